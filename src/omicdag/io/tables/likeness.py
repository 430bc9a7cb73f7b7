"""Whether a column's values are like those of the columns that are samples."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.measurements import is_measured

_MOST_ROWS, _MOST_COLUMNS = 2000, 50  # Enough for any difference that matters here.
_FEWEST_ROWS = 8
# Samples' distributions lie this far apart (Kolmogorov's distance) when one is shifted by 1 SD,
_FAR = 0.38
# and by chance less than once in ten thousand times beyond this over the root of the rows.
_FAR_BY_CHANCE = 2.3
# Where features have levels of their own, samples follow the median sample at least this well.
_CONCORDANT = 0.5


class Likeness:
    def __init__(self, layout: Layout) -> None:
        self.grid, self._layout = layout.grid, layout

    def unlike(self, columns: Sequence[int], samples: Sequence[int]) -> Bools:
        """Which columns differ from the samples by more than depth or biology would explain."""
        values, usual = self._values(columns), self._values(_some(samples))
        pooled = _typical_values(usual)
        if len(values) < _FEWEST_ROWS or not len(pooled):
            return np.zeros(len(columns), bool)
        if not is_measured(usual, ~np.isnan(usual)):
            return np.asarray((~np.isin(values, usual) & ~np.isnan(values)).mean(axis=0) > 0.5)
        other_type = _is_whole(values) != (_is_whole(usual).mean() > 0.5)
        other_type &= _is_whole(usual).std() == 0
        ranks = pd.DataFrame(np.hstack([values, usual])).rank(pct=True)
        level = ranks.iloc[:, len(columns) :].median(axis=1)
        with np.errstate(invalid="ignore", divide="ignore"):
            agreement = np.nan_to_num(ranks.apply(level.corr, min_periods=3).to_numpy(float))
        own, typical = agreement[: len(columns)], np.median(agreement[len(columns) :])
        # Each of a few samples agrees with their median by being part of it.
        if typical - usual.shape[1] ** -0.5 / 2 > _CONCORDANT:
            chance = _FAR_BY_CHANCE * (1 - own**2) / np.sqrt(len(values))
            return np.asarray(other_type | (own + chance < (typical + _CONCORDANT) / 2))
        spread = np.median([_distance(column, pooled) for column in usual.T])
        far = max(_FAR, 3 * float(spread), _FAR_BY_CHANCE / np.sqrt(len(values)))
        return np.asarray(other_type | [_distance(column, pooled) > far for column in values.T])

    def tells_apart(self, groups: Sequence[Sequence[int]]) -> bool:
        """Whether some group of columns is on another scale than the first, in every column."""
        first = self._values(_some(groups[0]))
        pooled = np.sort(first[~np.isnan(first)])
        if len(first) < _FEWEST_ROWS or not len(pooled):
            return False
        spread = max(_distance(column, pooled) for column in first.T)
        far = max(2 * _FAR, 2 * spread, _FAR_BY_CHANCE / np.sqrt(len(first)))
        for group in groups[1:_MOST_COLUMNS]:
            values = self._values(_some(group))
            types = {*_is_whole(first)}, {*_is_whole(values)}
            if types[0].isdisjoint(types[1]) or all(_distance(c, pooled) > far for c in values.T):
                return True
        return False

    def _values(self, columns: Sequence[int]) -> Floats:
        block = np.ix_(self._rows, np.asarray(columns, int))
        values = np.where(self._layout.is_number[block], self.grid.numbers[block], np.nan)
        return np.where(np.isinf(values), np.nan, values)

    @cached_property
    def _rows(self) -> Ints:
        count = len(self.grid.numbers)
        return np.arange(0, count, count // _MOST_ROWS + 1)


def _some(columns: Sequence[int]) -> Sequence[int]:
    return columns[:: len(columns) // _MOST_COLUMNS + 1]


def _typical_values(columns: Floats) -> Floats:
    """The sorted values of the two thirds of the columns that are most alike."""
    quartiles = pd.DataFrame(columns).quantile([0.25, 0.5, 0.75])
    oddness = quartiles.sub(quartiles.median(axis=1), axis=0).abs().sum(skipna=False).to_numpy()
    values = columns[:, np.argsort(oddness, kind="stable")[: len(oddness) - len(oddness) // 3]]
    return np.sort(values[~np.isnan(values)])


def _is_whole(values: Floats) -> Bools:
    return np.asarray(~(values % 1 > 0).any(axis=0))


def _distance(column: Floats, pooled: Floats) -> float:
    """The largest gap between the distribution functions of a column and of sorted values."""
    own = np.sort(column[~np.isnan(column)])
    if not len(own):
        return 0.0
    gaps = (
        np.searchsorted(own, own, side) / len(own)
        - np.searchsorted(pooled, own, side) / len(pooled)
        for side in ("left", "right")
    )
    return float(max(np.abs(gap).max() for gap in gaps))

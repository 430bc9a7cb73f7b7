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
# Two distributions are far apart when one value separates this share of them (Kolmogorov's
# distance), as a shift of 2.5 SD does. Real samples of log ratios reach half of that.
_FAR = 0.8
# Over the root of the number of rows, a distance or a correlation that chance rarely reaches.
_BY_CHANCE = 2.3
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
        return np.asarray(_of_other_type(values, usual) | _is_unrelated(values, usual, pooled))

    def tells_apart(self, groups: Sequence[Sequence[int]]) -> bool:
        """Whether some group of columns differs in type or scale from the first, in each column."""
        first = self._values(_some(groups[0]))
        pooled = _typical_values(first)
        if len(first) < _FEWEST_ROWS or not len(pooled):
            return False
        others = (self._values(_some(group)) for group in groups[1:_MOST_COLUMNS])
        return any(
            _of_other_type(values, first).all()
            or _of_other_type(first, values).all()
            or _is_far(values, pooled).all()
            for values in others
        )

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


def _of_other_type(values: Floats, usual: Floats) -> Bools:
    """Fractions beside whole numbers or the reverse, or one sign where the samples have both."""
    whole, usually_whole = (np.asarray(~(block % 1 > 0).any(axis=0)) for block in (values, usual))
    other = (whole != usually_whole[0]) & (usually_whole == usually_whole[0]).all()
    rarer_sign = np.minimum((usual < 0).sum(axis=0), (usual > 0).sum(axis=0))
    one_sign = ~((values < 0).any(axis=0) & (values > 0).any(axis=0))
    is_signed = np.median(rarer_sign) >= max(len(usual) / 4, _FEWEST_ROWS)
    return np.asarray((other | (one_sign & is_signed)) & ~np.isnan(values).all(axis=0))


def _is_unrelated(values: Floats, usual: Floats, pooled: Floats) -> Bools:
    """Samples follow the features' levels at any depth. Without such levels, they share a scale."""
    ranks = pd.DataFrame(np.hstack([values, usual])).rank(pct=True)
    level = ranks.iloc[:, values.shape[1] :].median(axis=1)
    with np.errstate(invalid="ignore", divide="ignore"):
        agreement = np.nan_to_num(ranks.apply(level.corr, min_periods=3).to_numpy(float))
    own, typical = agreement[: values.shape[1]], np.median(agreement[values.shape[1] :])
    # Each of a few samples agrees with their median by being part of it.
    if typical - usual.shape[1] ** -0.5 / 2 < _CONCORDANT:
        return _is_far(values, pooled)
    return np.asarray(own < min(typical / 2, typical - _BY_CHANCE / np.sqrt(len(values))))


def _is_far(values: Floats, pooled: Floats) -> Bools:
    far = max(_FAR, _BY_CHANCE / np.sqrt(len(values)))
    return np.array([_distance(column, pooled) > far for column in values.T])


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

"""Counts, intensities and proportions onto a logarithmic scale. Features are rows."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.study import Kind
from omicdag.prepare.source import Source
from omicdag.prepare.values.depth import FEWEST_FOR_DEPTH, SMALL_PANEL, Depth

HIGHEST_LOG = 30  # Logged values stay below about this.
_INTENSE = 1000
_FEWEST_SHARED_GAPS = 5  # Two samples can lack fewer of the same features by chance.


@dataclass(frozen=True, eq=False)
class Scale:
    """From the input's units to log2(value / size factor + shift).

    Attributes:
        shifts: That of each feature that is logged. The others stay as they are.
        zeros_are_gaps: Whether a zero says that a value was not measured.
    """

    shifts: dict[str, float] = field(default_factory=dict)
    depth: Depth | None = None
    zeros_are_gaps: bool = False

    @classmethod
    def fit(
        cls, values: Floats, names: list[str], kind: Kind, lowest: Floats, is_screen: bool
    ) -> Self:
        """From a glimpse of the samples, and each feature's lowest value in any of them."""
        if kind == "counts" and len(names) >= FEWEST_FOR_DEPTH:
            return cls(dict.fromkeys(names, 1.0), Depth.fit(values, names))
        loggable = (lowest >= 0) & (values > 0).any(axis=1)
        if (lowest < 0).sum() > loggable.sum() / 4 or not loggable.any():
            return cls()
        values, lowest = values[loggable], lowest[loggable]
        # In a screen, a zero is a knock-out.
        are_gaps = not is_screen and (come_by_plex(values == 0) or stay_far_from_zero(values))
        if not _are_amounts(np.where(values == 0, np.nan, values) if are_gaps else values):
            return cls(zeros_are_gaps=are_gaps)
        shifts = np.zeros(len(values)) if are_gaps else np.where(lowest == 0, _floors(values), 0)
        logged = (names[at] for at in np.flatnonzero(loggable))
        return cls(dict(zip(logged, shifts.tolist(), strict=True)), None, are_gaps)

    def only(self, names: list[str]) -> Self:
        return replace(self, shifts={n: self.shifts[n] for n in names if n in self.shifts})

    def shifts_of(self, names: list[str]) -> Floats:
        """NaN for a feature that is not logged."""
        return np.array([self.shifts.get(name, np.nan) for name in names])

    def sizes(self, source: Source) -> Floats:
        return self.depth.of(source) if self.depth else np.ones(len(source.samples))

    def apply(self, values: Floats, shifts: Array, sizes: Array | float = 1.0) -> Floats:
        """Rewrite the values, with which the others broadcast. What has no logarithm is NaN."""
        logged = ~np.isnan(shifts)
        if self.zeros_are_gaps:
            values[values == 0] = np.nan
        if not logged.any():
            return values
        if self.depth:
            values /= sizes
        values += np.nan_to_num(shifts)
        values[(values <= 0) & logged] = np.nan
        return np.log2(values, out=values, where=True if logged.all() else logged)

    def invert(self, values: Floats, name: str) -> Floats:
        return np.maximum(np.exp2(values) - self.shifts[name], 0) if name in self.shifts else values


def come_by_plex(absent: Bools) -> bool:
    """Whether samples come in sets that lack just the same features, as those run together do."""
    patterns = np.packbits(absent[:, absent.sum(axis=0) >= _FEWEST_SHARED_GAPS], axis=0).T
    distinct = len({pattern.tobytes() for pattern in patterns})
    return len(patterns) > absent.shape[1] / 4 and distinct <= len(patterns) / 2


def stay_far_from_zero(values: Floats) -> bool:
    """Whether zeros are common but small values are not, though amounts would pass through them."""
    zeros, positive = np.count_nonzero(values == 0), values[values > 0]
    if zeros < max(20, values.shape[1] + 1, values.size / 200) or not len(positive):
        return False
    # Raw intensities start in the hundreds, and their logarithms above 5.
    is_logged = positive.max() < 1.5 * HIGHEST_LOG
    small = np.count_nonzero(positive < (5 if is_logged else 100))
    return bool(20 * small < min(int(zeros), len(positive)))


def are_shares(values: Floats) -> bool:
    """Whether the samples add up to 1, 100 or a million, less any few features left out."""
    totals = np.nansum(values, axis=0)
    if len(values) < 3 or len(totals) < 3 or (values < 0).any() or not totals.any():
        return False
    whole = 10 ** np.round(np.log10(totals.max()))
    steady = totals.var() < np.nan_to_num(values).var(axis=1).sum() / 4
    return bool(steady and totals.max() < 1.02 * whole and np.median(totals) > 0.9 * whole)


def has_constant_total(values: Floats, is_logged: bool) -> bool:
    """Whether each sample was scaled to a common total, mean or median, which is an offset."""
    if not is_logged:
        return are_shares(values)
    # The median of values that are mostly at their floor is constant for another reason.
    if not 3 <= len(values) <= SMALL_PANEL or not np.median(values) > values.min():
        return False
    summaries = [values.mean(axis=0), np.median(values, axis=0)]
    if np.abs(values).max() < HIGHEST_LOG:
        summaries += [np.log((base**values).sum(axis=0)) / np.log(base) for base in (2, np.e, 10)]
    by_chance = np.median(values.var(axis=1)) / len(values)
    return any(summary.var() < 1e-3 * by_chance for summary in summaries)


def _are_amounts(values: Floats) -> bool:
    """Whether features with no negative value are amounts, and not their logarithms already."""
    some = values[:: max(len(values) // 500, 1)]
    some = some[(some > 0).any(axis=1)]
    logs = np.log2(np.where(some > 0, some, np.nan))
    levels = np.nanmean(logs, axis=1)
    # Raw intensities are large, and differ by orders of magnitude from feature to feature.
    is_large = np.median(levels) > np.log2(_INTENSE) or (
        len(some) >= 20 and np.quantile(levels, 0.25) > np.log2(HIGHEST_LOG)
    )
    if is_large and levels.std() > 1:
        return True
    has_skew = (some > 0).sum(axis=1) > 2
    if not has_skew.any():
        return False
    some, logs = some[has_skew], logs[has_skew]
    spread = np.median(np.nanstd(logs, axis=1))
    before, after = np.median(_skewness(some)), np.median(_skewness(logs))
    # A normalised table of logs may add up to a round number too, but varies little.
    if are_shares(values) and (spread > 0.2 or len(values) < 100):
        return True
    # Values that vary little may be logs in other units, unless a logarithm cures their skew.
    varied = spread > 0.35 or (spread > 0.1 and abs(after) < before / 4)
    large = (some > HIGHEST_LOG).any(axis=1).sum() >= max(2, len(some) / 4) and varied
    # Logs reach zero too. With zeros, small values pass only as parts of a whole.
    wide = spread > 0.7 and (not (some == 0).any() or np.nansum(values, axis=0).max() < 101)
    # Among a dozen samples skew is faint, but over many features it is plain.
    faint = min(0.5, 2.5 * np.sqrt(6 / some.size))
    skewed = (large and before > faint) or (wide and before > 0.5)
    return bool(skewed and abs(after) < before)


def _floors(values: Floats) -> Floats:
    """Half of each feature's smallest positive values: several, so that it is no one person's."""
    smallest = np.sort(np.where(values > 0, values, np.nan), axis=1)[:, :SMALLEST_GROUP]
    floors = np.exp(np.nanmean(np.log(smallest), axis=1)) / 2
    is_known = ~np.isnan(smallest[:, -1])
    return np.asarray(np.where(is_known, floors, np.exp(np.log(floors).mean())))


def _skewness(values: Floats) -> Floats:
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    squares = centred * centred
    variance = np.maximum(np.nanmean(squares, axis=1), 1e-100)
    return np.asarray(np.nanmean(squares * centred, axis=1) / variance**1.5)

"""How deeply each sample was sequenced, measured against a reference that can be kept."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.prepare.source import Source, of_stored

FEWEST_FOR_DEPTH = 10  # With fewer features, a sample's total is their signal and not its depth.
SMALL_PANEL = 100  # Up to here, the error of a sample's level is enough to link the features.
_ENOUGH_FOR_MEDIAN = 50
_FEW_READS = 5  # Beyond these a feature's noise is biological, so abundant ones get no extra say.


@dataclass(frozen=True, eq=False)
class Depth:
    """A typical sample's counts of some features.

    Attributes:
        by_median: Whether depth is the median ratio to these, or else a weighted total's.
        unit: That ratio's geometric mean in the study.
    """

    names: list[str]
    typical: Floats
    by_median: bool
    unit: float = 1.0

    @classmethod
    def fit(cls, counts: Floats, names: list[str]) -> Self | None:
        """From features by samples. None if depth does not vary, or cannot be told."""
        if len(counts) < FEWEST_FOR_DEPTH:
            return None
        seen = ~np.isnan(counts)
        used = ~(counts == 0).any(axis=1) & (seen.mean(axis=1) > 0.5)
        by_median = seen[used].sum(axis=0).min() >= min(_ENOUGH_FOR_MEDIAN, len(counts) / 2)
        if by_median:
            typical = np.exp(np.nanmean(np.log(counts[used]), axis=1))
        else:
            detections = (counts > 0).sum(axis=1)
            used = detections >= np.clip(detections.max(), 1, SMALLEST_GROUP)
            typical = np.nanmean(counts[used], axis=1)
        depth = cls([names[at] for at in np.flatnonzero(used)], typical, bool(by_median))
        logs = np.log(depth._ratios(counts[used].T, np.ones(len(typical), bool)))
        chance = 1e-12
        if by_median and len(counts) < SMALL_PANEL:
            # Here the median follows the features themselves. Dividing by it is worth its noise
            # only if it varies by more than it would by chance.
            scatter = np.median(np.nanvar(np.log(counts[used]) - logs, axis=1))
            chance += np.pi / 2 * scatter / len(typical)
        return replace(depth, unit=float(np.exp(logs.mean()))) if logs.var() > 3 * chance else None

    def of(self, source: Source) -> Floats:
        """Each sample's size factor, from the features that the source has."""
        known, sizes = set(source.names), np.ones(len(source.samples))
        present = np.array([name in known for name in self.names], bool)
        if present.any():
            panel = source.only([name for name in self.names if name in known])
            for rows, counts in panel.pieces(dense=self.by_median):
                sizes[rows] = self._ratios(counts, present) / self.unit
        return sizes

    def _ratios(self, counts: Any, present: Bools) -> Floats:
        typical = self.typical[present]
        if self.by_median:
            ratios = np.sort(np.where(counts <= 0, 0.5, counts) / typical, axis=1)  # Gaps go last.
            seen, rows = (~np.isnan(ratios)).sum(axis=1), np.arange(len(ratios))
            middle = np.sqrt(ratios[rows, (seen - 1) // 2] * ratios[rows, seen // 2])
            return np.where(seen > 0, middle, self.unit)
        weights = 1 / (typical + _FEW_READS)
        expected = weights @ typical - of_stored(np.isnan, counts) @ (weights * typical)
        total = of_stored(lambda values: np.fmax(values, 0), counts) @ weights
        return np.asarray((total + 0.1) / (expected + 0.1))

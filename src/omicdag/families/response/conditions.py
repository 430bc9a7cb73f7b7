"""A screen's samples, pooled by what was perturbed in them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.regression import project_out
from omicdag.core.stand_ins import origins

MAD_TO_SD = 1.4826
QUIET = 3.0  # In SDs. Values beyond this are responses, and say nothing of the noise.


@dataclass(frozen=True, eq=False)
class Conditions:
    """Arrays are features by conditions. The controls, if any, are one condition.

    Attributes:
        values: Features by samples, less the covariates' effects.
        code: Each sample's condition.
        counts: Each condition's samples.
        own: Whether the feature was perturbed.
        squares: The sums of squares about the `means`.
    """

    values: Floats
    code: Ints
    counts: Ints
    own: Bools
    means: Floats
    squares: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        from scipy.sparse import csr_array  # Slow to import, and few runs need it.

        values = project_out(data.values, data.basis)
        own = data.perturbed == np.arange(data.size)[:, None]
        marks = np.flatnonzero(data.features.role == "perturbation")
        own[origins(data.features)[marks]] |= data.values[marks] > 0
        feature, sample = np.nonzero(own)
        keys = np.vstack([np.packbits(own[own.any(axis=1)], axis=0), np.zeros(data.samples, int)])
        np.add.at(keys[-1], sample, _raised(values, feature, sample))
        whole = np.ascontiguousarray(keys.T).view(f"V{keys.itemsize * len(keys)}").ravel()
        _, first, code, counts = np.unique(whole, True, True, True)
        members = csr_array((np.ones(data.samples), (np.arange(data.samples), code)))
        means = values @ members / counts
        squares = np.maximum(np.square(values) @ members - counts * means**2, 0)
        return cls(values, code, counts, own[:, first], means, squares)

    @property
    def is_control(self) -> Bools:
        return np.asarray(~self.own.any(axis=0))


def _raised(values: Floats, feature: Ints, sample: Ints) -> Bools:
    """Tells over-expression from loss, where a feature had both: pooled, they would cancel."""
    perturbed, row = np.unique(feature, return_inverse=True)
    away = values[perturbed] - np.median(values[perturbed], axis=1, keepdims=True)
    limit = QUIET * MAD_TO_SD * np.median(np.abs(away), axis=1)[row]
    up, down = away[row, sample] > limit, away[row, sample] < -limit
    rarer = np.minimum(np.bincount(row, up), np.bincount(row, down))
    return np.asarray(up & (4 * rarer >= np.bincount(row))[row])

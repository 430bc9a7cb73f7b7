"""How the samples of one table depend on each other. Features are rows."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class SampleModel:
    """A feature's own variation has the covariance diag(spreads²) + loadings loadingsᵀ.

    Attributes:
        spreads: The size of each sample's noise.
        loadings: Samples by hidden factors. The longer a column, the more fully it is removed.
        worth: How much of an independent sample each counts as, once whitened.
    """

    spreads: Floats
    loadings: Floats
    worth: float = 1.0

    @classmethod
    def independent(cls, samples: int) -> Self:
        return cls(np.ones(samples), np.empty((samples, 0)))

    @property
    def count(self) -> int:
        return int(self.loadings.shape[1])

    @property
    def changes_values(self) -> bool:
        return bool(self.count or (self.spreads != 1).any())

    def take(self, rows: Ints | Bools) -> Self:
        return replace(self, spreads=self.spreads[rows], loadings=self.loadings[rows])

    def among(self, has: Bools) -> Self:
        """The same model in a study with further samples, of which it says nothing."""
        spreads, loadings = np.ones(len(has)), np.zeros((len(has), self.count))
        spreads[has], loadings[has] = self.spreads, self.loadings
        return replace(self, spreads=spreads, loadings=loadings)

    def whitened(self, rows: Floats) -> Floats:
        """Rows whose entries are independent. Every linear relation between them still holds."""
        return self._stretched(rows / self.spreads, -0.5)

    def coloured(self, rows: Floats) -> Floats:
        """The inverse of `whitened`. It overwrites the rows."""
        return np.multiply(self._stretched(rows, 0.5), self.spreads, out=rows)

    def _stretched(self, rows: Floats, power: float) -> Floats:
        if self.count:
            directions, variances = self._axes
            rows += (rows @ directions * (variances**power - 1)) @ directions.T
        return rows

    @cached_property
    def _axes(self) -> tuple[Floats, Floats]:
        scaled = self.loadings / self.spreads[:, None]
        directions, lengths, _ = np.linalg.svd(scaled, full_matrices=False)
        return directions, 1 + lengths**2

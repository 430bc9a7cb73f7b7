"""A table's model of its samples, from the spectrum of what a network leaves unexplained."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import betaincinv

from omicdag.arrays import Floats
from omicdag.core.dependence import SampleModel
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.pipeline.planning.plan import SAMPLES_PER_FACTOR

# Edges too weak to be found also make residuals correlate. This much is put down to them:
# above the edge of pure noise, and again above that level, which slopes alone only approach.
LEEWAY = 1.1


@dataclass(frozen=True, eq=False)
class Spectrum:
    """The directions among samples in which residuals vary more than noise would.

    Attributes:
        directions: Samples by factors; orthonormal, once samples are divided by their `spreads`.
        variances: The sum over features of their variance along each, in units of their noise.
        edge: The largest such variance that noise would give (Marchenko and Pastur).
    """

    spreads: Floats
    directions: Floats
    variances: Floats
    edge: float = 1.0

    @classmethod
    def flat(cls, samples: int) -> Self:
        return cls(np.ones(samples), np.empty((samples, 0)), np.empty(0))

    @classmethod
    def of(
        cls, residuals: Floats, fixed: Floats, spreads: Floats, count: int | None, least: float
    ) -> Self:
        """Of rows in units of their noise, less the `fixed` columns.

        It keeps `count` directions, or else those above both the noise and the `least` variance.
        """
        basis = span(fixed / spreads[:, None], intercept=False)
        rows = project_out(residuals / spreads, basis)
        features, dof = len(rows), len(basis) - basis.shape[1]
        side = rows if features < len(basis) else rows.T
        variances, vectors = np.linalg.eigh(side @ side.T)
        edge = LEEWAY * (1 + np.sqrt(features / dof)) ** 2
        if count is None:
            clear = int((variances > max(LEEWAY * edge, least)).sum())
            count = min(clear, min(features, dof) // SAMPLES_PER_FACTOR)
        variances, vectors = variances[::-1][:count], vectors[:, ::-1][:, :count]
        directions = vectors.T @ rows if side is rows else vectors.T
        directions = directions * inverse_spread(directions, 1) * np.copysign(1, directions[:, :1])
        return cls(spreads, directions.T, variances, float(edge))

    @property
    def count(self) -> int:
        return len(self.variances)

    @property
    def factors(self) -> Floats:
        return self.directions * self.spreads[:, None]

    def is_part_of(self, other: Self) -> bool:
        """Whether it has fewer factors, of which none is new."""
        shared = sum_of_squares(self.directions.T @ other.directions)
        return self.count < other.count and bool((shared > 0.5).all())

    def shrunk_to(self, level: float) -> SampleModel:
        """The model under which each direction is left with this variance."""
        excess = np.maximum(self.variances / level - 1, 1e-6)
        # Rounding keeps the traces of a change of units from growing with each pass.
        spreads, loadings = (
            part.astype(np.float32).astype(np.float64)
            for part in (self.spreads, self.factors * np.sqrt(excess))
        )
        return SampleModel(spreads, loadings)


def sample_worth(residuals: Floats, dof: int) -> float:
    """The share of `dof` independent samples that would make whitened residuals as correlated.

    The median pair is the judge, so that true edges that were missed count for nothing.
    """
    rows = residuals[residuals.any(axis=1)]
    if len(rows) < 2:
        return 1.0
    rows = rows * inverse_spread(rows, 1)
    squares = np.square(rows @ rows.T)[np.triu_indices(len(rows), 1)]
    inflation = np.median(squares) / betaincinv(0.5, (dof - 1) / 2, 0.5)
    error = 2.33 / np.sqrt(len(squares))  # The relative standard error of a median of such squares.
    return float(f"{1 / inflation:.2g}") if inflation > LEEWAY + 2 * error else 1.0

"""Whether the link between two features is the same in every group.

A slope changes with either end's scale, and a correlation with whatever makes the source vary more.
An edge has changed only if both have, so each test gives the larger of their two p-values.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import sizes
from omicdag.core.regression import project_out, sum_of_squares
from omicdag.core.significance import chi_square_p
from omicdag.families.gaussian.columns import Columns, rarity
from omicdag.families.gaussian.score import bic_form
from omicdag.runtime.threads import blocks, map_blocks

VALUES_PER_BLOCK = 1 << 20


@dataclass(frozen=True, eq=False)
class Group:
    """One group's samples, adjusted and standardised within it.

    Attributes:
        values: Columns by samples, and a last row of zeros that serves NONE.
        spread: Each feature's SD before that, in the input's units.
        rarity: What keeps two rare levels that meet in one sample from a correlation of 1.
    """

    columns: Columns
    values: Floats
    spread: Floats
    rarity: Floats
    dof: int

    @classmethod
    def of(cls, data: Dataset, plain: Floats, samples: Ints) -> Self:
        own = data.take(samples)
        columns = Columns.of(own, own.adjusted)
        spread = np.sqrt(sum_of_squares(project_out(plain[:, samples], own.basis)) / own.dof)
        values = np.vstack([columns.values, np.zeros(len(samples))])
        return cls(columns, values, spread, rarity(own, bic_form(own.dof)), own.dof)

    def regress(self, source: Ints, target: Ints, given: Ints) -> Floats:
        """Rows of the slope, its variance, the partial correlation's z and that one's variance."""
        given = self.columns.spread(given)[:, : self.dof // 3]
        size = VALUES_PER_BLOCK // (self.values.shape[1] * (given.shape[1] + 2))
        pieces = map_blocks(
            lambda rows: self._regress(source[rows], target[rows], given[rows]),
            blocks(len(source), size),
        )
        return np.hstack([np.empty((4, 0)), *pieces])

    def _regress(self, source: Ints, target: Ints, given: Ints) -> Floats:
        held, ends = self.values[given], self.values[np.column_stack([source, target])]
        gram = held @ held.mT + 1e-6 * np.eye(given.shape[1])
        weights = np.linalg.inv(gram) @ held
        x, y = np.moveaxis(ends - ends @ held.mT @ weights, 1, 0)
        xx, yy = (np.maximum(sum_of_squares(row), 1e-9) for row in (x, y))
        slope = np.einsum("ij,ij->i", x, y) / xx
        # The jackknife's variance holds under heavy tails and unequal noise, and the classical one
        # where a few samples, such as a mutation's carriers, happen to agree.
        leverage = (weights * held).sum(axis=1) + x * x / xx[:, None]
        left = np.maximum(self.dof / x.shape[1] - leverage, 0.05)
        residuals, freedom = y - slope[:, None] * x, np.maximum(self.dof - sizes(given) - 2, 1)
        variance = np.maximum(
            sum_of_squares(x * residuals / left) / xx**2 * self.dof / x.shape[1],
            sum_of_squares(residuals) / freedom / xx,
        )
        ridge = self.rarity[source] * self.rarity[target]
        correlation = (slope * xx / np.sqrt((xx + ridge) * (yy + ridge))).clip(-0.999, 0.999)
        return np.array([slope, variance + 1e-12, np.arctanh(correlation), 1 / freedom])


def difference_p(groups: list[Group], source: Ints, target: Ints, given: Ints) -> Floats:
    slope, variance, z, z_variance = np.stack([g.regress(source, target, given) for g in groups], 1)
    units = np.array([g.spread[target] / np.maximum(g.spread[source], 1e-100) for g in groups])
    varies = np.all([g.values[source].any(1) & g.values[target].any(1) for g in groups], axis=0)
    units[:, ~varies] = 1
    p = np.maximum(_unequal_p(slope * units, variance * units**2), _unequal_p(z, z_variance))
    return np.where(varies, p, 1.0)


def _unequal_p(estimates: Floats, variances: Floats) -> Floats:
    """Cochran's test that each column's estimates, one a group, are of the same thing."""
    mean = np.average(estimates, axis=0, weights=1 / variances) if estimates.size else estimates
    return chi_square_p((np.square(estimates - mean) / variances).sum(axis=0), len(estimates) - 1)

"""A study made ready for learning: complete, numeric and in a canonical order."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.regression import TOLERANCE, inverse_spread, project_out, span, sum_of_squares

OutcomeKind = Literal["continuous", "binary", "multinomial", "survival"]


@dataclass(frozen=True, eq=False)
class Outcome:
    """An outcome, per sample.

    Attributes:
        values: The measurement, the class as a code into `classes`, or the time.
        events: For survival, whether the time is an event's.
        strata: For survival, codes of groups with a baseline hazard of their own.
    """

    name: str
    kind: OutcomeKind
    values: Floats
    events: Bools
    strata: Ints
    classes: tuple[str, ...] = ()

    def take(self, rows: Ints) -> Self:
        return replace(
            self, values=self.values[rows], events=self.events[rows], strata=self.strata[rows]
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    """What methods learn from.

    Attributes:
        values: Features by samples, transformed but with the covariates' effects still in.
            Discrete features hold level codes from zero.
        levels: The number of levels of each feature, or None for continuous data.
        covariates: Samples by covariate columns, with no intercept.
        factors: Samples by hidden factors.
        perturbed: The feature perturbed in each sample, or -1.
        worth: How much of an independent sample each counts as, in the features' scores.
    """

    features: tuple[str, ...]
    values: Floats
    levels: Ints | None
    covariates: Floats
    factors: Floats
    perturbed: Ints
    outcome: Outcome | None = None
    worth: float = 1.0

    @classmethod
    def of(cls, values: Floats, levels: Ints | None = None) -> Self:
        """A bare matrix of features by samples."""
        features, samples = values.shape
        names, nothing = tuple(map(str, range(features))), np.empty((samples, 0))
        matrix = np.ascontiguousarray(values, np.float64)
        return cls(names, matrix, levels, nothing, nothing, np.full(samples, -1))

    @property
    def size(self) -> int:
        return len(self.features)

    @property
    def nodes(self) -> tuple[str, ...]:
        """The names of the features, and then of the outcome if there is one."""
        return self.features + ((self.outcome.name,) if self.outcome else ())

    @property
    def samples(self) -> int:
        return len(self.perturbed)

    def take(self, rows: Ints) -> Self:
        """The same study with only these samples."""
        return replace(
            self,
            values=self.values.take(rows, axis=1),
            covariates=self.covariates[rows],
            factors=self.factors[rows],
            perturbed=self.perturbed[rows],
            outcome=self.outcome.take(rows) if self.outcome else None,
        )

    @cached_property
    def basis(self) -> Floats:
        """An orthonormal basis for the mean, the covariates and the hidden factors."""
        return span(self.covariates, self.factors)

    @property
    def dof(self) -> int:
        """The sample count less the rank of what is adjusted for: N in every formula."""
        return self.samples - int(self.basis.shape[1])

    @cached_property
    def adjusted(self) -> Floats:
        """Residuals on `basis`, each with a sum of squares of `dof`, or all zero if constant."""
        residuals = project_out(self.values, self.basis)
        residuals[sum_of_squares(residuals) <= TOLERANCE**2 * sum_of_squares(self.values)] = 0
        residuals *= inverse_spread(residuals, self.dof)
        return residuals

    @cached_property
    def varying(self) -> Bools:
        """Which features still vary once the covariates are accounted for."""
        return np.asarray(self.adjusted.any(axis=1))

    @cached_property
    def groups(self) -> Ints:
        """A code for each combination of covariate values, on which discrete scores condition."""
        if not self.covariates.shape[1]:
            return np.zeros(self.samples, np.int64)
        return np.unique(self.covariates, axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def is_perturbed(self) -> Bools:
        """Which features are perturbed in some sample."""
        return np.isin(np.arange(self.size), self.perturbed)

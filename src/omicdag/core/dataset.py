"""A study made ready for learning: complete, numeric and in a canonical order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.nodes import Nodes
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

    @property
    def node(self) -> Nodes:
        kind = "categorical" if self.classes else self.kind
        return Nodes.of([self.name], kind=kind, levels=len(self.classes), role="outcome")

    def take(self, rows: Ints) -> Self:
        return replace(
            self, values=self.values[rows], events=self.events[rows], strata=self.strata[rows]
        )


@dataclass(frozen=True, eq=False)
class Dataset:
    """What methods learn from.

    Attributes:
        features: Every node but the outcome.
        values: Features by samples, transformed but with the covariates' effects still in.
            Discrete features hold level codes from zero.
        covariates: Samples by covariate columns, with no intercept.
        factors: Samples by hidden factors.
        perturbed: The feature perturbed in each sample, or -1.
        worth: How much of an independent sample each counts as, in the features' scores.
        measured: For each table that lacks some of the samples, which ones it has. Its values for
            the others are placeholders.
    """

    features: Nodes
    values: Floats
    covariates: Floats
    factors: Floats
    perturbed: Ints
    outcome: Outcome | None = None
    worth: float = 1.0
    measured: Mapping[str, Bools] = field(default_factory=dict)

    @classmethod
    def of(cls, values: Floats, levels: Ints | None = None) -> Self:
        """A bare matrix of features by samples. Those with levels are categorical."""
        nothing, matrix = np.empty((values.shape[1], 0)), np.ascontiguousarray(values, np.float64)
        features = Nodes.with_levels(map(str, range(len(values))), levels)
        return cls(features, matrix, nothing, nothing, np.full(len(nothing), -1))

    @property
    def size(self) -> int:
        return len(self.features)

    @cached_property
    def nodes(self) -> Nodes:
        """The features, and then the outcome if there is one."""
        return self.features + self.outcome.node if self.outcome else self.features

    @cached_property
    def levels(self) -> Ints | None:
        """Each feature's number of levels if all are discrete, so that tables of counts apply."""
        return self.features.levels if self.features.is_discrete.all() and self.size else None

    @property
    def kind(self) -> Literal["continuous", "discrete", "mixed"]:
        if self.levels is not None:
            return "discrete"
        return "mixed" if self.features.is_discrete.any() else "continuous"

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
            measured={
                name: has[rows] for name, has in self.measured.items() if not has[rows].all()
            },
        )

    def only(self, features: Ints) -> Self:
        """The same samples with only these features, numbered as they are given."""
        place = np.full(self.size + 1, -1)  # The last slot serves samples with no perturbation.
        place[features] = np.arange(len(features))
        return replace(
            self,
            features=self.features.take(features),
            values=self.values[features],
            perturbed=place[self.perturbed],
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
    def parts(self) -> list[tuple[Ints, Self]]:
        """The features in groups, each with the data in which their parents are to be judged.

        A node is explained in the samples that its own table has, whatever the other tables have.
        """
        partial = [name for name in self.features.tables if name in self.measured]
        parts = [
            (self.features.tables[name], self.take(np.flatnonzero(self.measured[name])))
            for name in partial
        ]
        whole = np.flatnonzero(~np.isin(self.features.table, partial))
        return [(whole, self), *parts] if len(whole) else parts

    @cached_property
    def adjusted(self) -> Floats:
        """Residuals on `basis`, each with a sum of squares of `dof`, or all zero if constant."""
        return self.residuals(self.values, np.arange(self.size))

    def residuals(self, rows: Floats, owners: Ints) -> Floats:
        """The same for any rows that belong to these features. They are zero where not measured."""
        residuals = project_out(rows, self.basis)
        for name, has in self.measured.items():
            own = np.flatnonzero(self.features.table[owners] == name)
            residuals[own] = 0
            if has.any():
                basis = span(self.basis[has], intercept=False)
                residuals[np.ix_(own, has)] = project_out(rows[np.ix_(own, has)], basis)
        residuals[sum_of_squares(residuals) <= TOLERANCE**2 * sum_of_squares(rows)] = 0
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

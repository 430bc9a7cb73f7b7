"""A study made ready for learning: complete, numeric and in a canonical order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dependence import SampleModel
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
        factors: Samples by hidden factors, table after table. Where there is no `dependence` to
            say how fully, they are removed like covariates.
        perturbed: The feature perturbed in each sample, or -1.
        worth: How much of an independent sample each counts as, in the features' scores.
        measured: For each table that lacks some of the samples, which ones it has. Its values for
            the others are placeholders.
        dependence: For each table whose samples are not independent, how they depend. See `given`.
        blocks: A code for each sample, if samples must be left out of a subsample together.
    """

    features: Nodes
    values: Floats
    covariates: Floats
    factors: Floats
    perturbed: Ints
    outcome: Outcome | None = None
    worth: float = 1.0
    measured: Mapping[str, Bools] = field(default_factory=dict)
    dependence: Mapping[str, SampleModel] = field(default_factory=dict)
    blocks: Ints | None = None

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
            dependence={name: model.take(rows) for name, model in self.dependence.items()},
            blocks=None if self.blocks is None else self.blocks[rows],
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

    def given(self, dependence: Mapping[str, SampleModel]) -> Self:
        """The same study under these models of its tables, with their factors and least worth."""
        models = {name: dependence[name] for name in sorted(dependence)}
        factors = np.hstack([self.factors[:, :0], *map(self._factors, models, models.values())])
        worth = min((model.worth for model in models.values()), default=1.0)
        return replace(self, dependence=models, factors=factors, worth=worth)

    def with_factors(self, kept: Bools) -> Self:
        """The same study, adjusted for only some of its factors."""
        tables, dependence = np.array(self.factor_tables, str), dict(self.dependence)
        for name in dependence.keys() & set(tables[~kept].tolist()):
            # The factors may have been rotated, so they are not the loadings' columns in turn.
            along = span(self.factors[:, kept & (tables == name)], intercept=False)
            turn, lengths, _ = np.linalg.svd(along.T @ dependence[name].loadings, False)
            dependence[name] = replace(dependence[name], loadings=along @ turn * lengths)
        return replace(self, dependence=dependence, factors=self.factors[:, kept])

    @property
    def factor_tables(self) -> tuple[str, ...]:
        """The table in which each factor was found."""
        if not self.dependence:
            return tuple(self.features.tables)[:1] * int(self.factors.shape[1])
        return tuple(name for name, model in self.dependence.items() for _ in range(model.count))

    def _factors(self, table: str, model: SampleModel) -> Floats:
        """Its loadings, made uncorrelated and of unit variance in the table's samples."""
        has = self.measured.get(table, np.ones(self.samples, bool))
        rows = project_out(model.loadings[has].T, span(self.covariates[has]))
        vectors, triangle = np.linalg.qr(rows.T)
        factors = np.zeros(model.loadings.shape)
        factors[has] = vectors * np.copysign(np.sqrt(has.sum()), triangle.diagonal())
        return factors

    @cached_property
    def basis(self) -> Floats:
        """An orthonormal basis for the mean, the covariates and the hidden factors."""
        return span(self.covariates, self.factors)

    @cached_property
    def dof(self) -> int:
        """The sample count less the rank of what a table is adjusted for: N in every formula."""
        most = max((model.count for model in self.dependence.values()), default=0)
        return self.samples - int(self._fixed.shape[1]) - most

    @property
    def parts(self) -> list[tuple[Ints, Self]]:
        """The features in groups, each with the data in which their parents are to be judged.

        A node is explained in its own table's samples, and under that table's model of them,
        whatever the other tables have.
        """
        return [(nodes, self if part is None else part) for nodes, part in self._parts]

    @cached_property
    def _parts(self) -> list[tuple[Ints, Self | None]]:
        """None stands for these data, which would never be freed if they referred to themselves."""
        tables = self.features.tables
        if len(tables) == 1 and not self.measured and self.dependence.keys() <= tables.keys():
            return [(np.arange(self.size), None)]
        apart = [name for name in tables if name in self.measured or name in self.dependence]
        rest = np.flatnonzero(~np.isin(self.features.table, apart))
        others = [(rest, self.given({}) if self.dependence else None)] if len(rest) else []
        return [*others, *((tables[name], self.part(name)) for name in apart)]

    def part(self, table: str) -> Self:
        """Every feature, in this table's samples and under its model of them."""
        part = self
        if model := self.dependence.get(table):
            part = self.given({table: model})
            part = replace(part, dependence=dict.fromkeys(self.features.tables, model))
        elif self.dependence:
            part = self.given({})
        return part.take(np.flatnonzero(self.measured[table])) if table in self.measured else part

    @cached_property
    def adjusted(self) -> Floats:
        """The features whitened, less what they are adjusted for.

        Each has a sum of squares of `dof`, or is all zero if nothing is left of it.
        """
        return self.residuals(self.values, np.arange(self.size))

    def residuals(self, rows: Floats, owners: Ints) -> Floats:
        """The same for any rows that belong to these features. They are zero where not measured."""
        residuals = np.zeros(rows.shape)
        for own, has, model in self._alike(owners):
            if own.all() and has.all():
                residuals = _less(rows, self._fixed, model)
            elif has.any():
                basis, cells = span(self._fixed[has], intercept=False), np.ix_(own, has)
                residuals[cells] = _less(rows[cells], basis, model and model.take(has))
        residuals[sum_of_squares(residuals) <= TOLERANCE**2 * sum_of_squares(rows)] = 0
        residuals *= inverse_spread(residuals, self.dof)
        return residuals

    def _alike(self, owners: Ints) -> Iterator[tuple[Bools, Bools, SampleModel | None]]:
        """The rows of each table, with its samples and its model."""
        everyone, tables = np.ones(self.samples, bool), self.features.table[owners]
        if not self.measured and not self.dependence:
            yield np.ones(len(owners), bool), everyone, None
            return
        for name in self.features.tables:
            yield tables == name, self.measured.get(name, everyone), self.dependence.get(name)

    @cached_property
    def _fixed(self) -> Floats:
        return span(self.covariates) if self.dependence else self.basis

    @cached_property
    def varying(self) -> Bools:
        """Which features still vary once the covariates are accounted for."""
        return np.asarray(self.adjusted.any(axis=1))

    @cached_property
    def groups(self) -> Ints:
        """A code for each combination of covariate values, on which discrete scores condition.

        The hidden factors of discrete data are populations, and count among the covariates.
        """
        columns = [self.covariates] if self.levels is None else [self.covariates, self.factors]
        if not (known := np.hstack(columns)).shape[1]:
            return np.zeros(self.samples, np.int64)
        return np.unique(known, axis=0, return_inverse=True)[1].ravel()

    @cached_property
    def is_perturbed(self) -> Bools:
        """Which features are perturbed in some sample."""
        return np.isin(np.arange(self.size), self.perturbed)


def _less(rows: Floats, basis: Floats, model: SampleModel | None) -> Floats:
    """The residuals of generalised least squares."""
    if model and model.changes_values:
        rows, basis = model.whitened(rows), np.linalg.qr(model.whitened(basis.T).T)[0]
    return project_out(rows, basis)

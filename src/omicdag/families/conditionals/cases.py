"""The samples to which conditionals are fitted, and the columns that nodes bring to regressions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.graph import runs, starts
from omicdag.core.nodes import Nodes
from omicdag.core.regression import project_out, span

FEWEST = 5  # A model may be shared, so no parameter may describe a smaller group than this.
NUMBER = -1  # The level of a column that holds a node's value itself.


@dataclass(frozen=True, eq=False)
class Columns:
    """A number or an ordered code takes one column, and categories an indicator each.

    The commonest category has none, nor has a rare one, which therefore acts as the commonest.

    Attributes:
        first: Where each node's columns begin.
        level: The category that a column flags, or NUMBER.
        commonest: Each node's commonest level.
    """

    first: Ints
    level: Ints
    commonest: Ints

    @cached_property
    def owner(self) -> Ints:
        return np.repeat(np.arange(len(self.first) - 1), np.diff(self.first))

    def of(self, nodes: Ints) -> tuple[Ints, Ints]:
        """These nodes' columns in turn, and for each its node's place among them."""
        return runs(self.first, nodes)


@dataclass(frozen=True, eq=False)
class Parts:
    """Each column as its mean, a part that hidden factors explain, and the rest.

    Attributes:
        loadings: Columns by factors.
        rest: Columns by samples, NaN where not measured. The covariates' effects are in no part.
        spent: The degrees of freedom that the mean, covariates and factors took from each.
    """

    mean: Floats
    loadings: Floats
    rest: Floats
    spent: Ints


@dataclass(frozen=True, eq=False)
class Cases:
    """A study on the model's scale. Its nodes are the features, any outcome, and then the factors.

    Attributes:
        data: The study with unranked values. Its factors are uncorrelated, with an SD of one.
    """

    data: Dataset
    factor_names: tuple[str, ...] = ()

    @cached_property
    def nodes(self) -> Nodes:
        return self.data.nodes + Nodes.of(self.factor_names, role="factor")

    @cached_property
    def values(self) -> Floats:
        """Nodes by samples, NaN where not measured. Discrete nodes hold codes."""
        data = self.data
        outcome = [data.outcome.values] if data.outcome else []
        values = np.vstack([data.values, *outcome, data.factors.T])
        for table, has in data.measured.items():
            values[np.ix_(self.nodes.table == table, ~has)] = np.nan
        return values

    def natural(self, nodes: Ints) -> Bools:
        """For each of these nodes, the samples in which it was left to its parents."""
        return np.asarray(self.data.perturbed != nodes[:, None])

    @cached_property
    def counts(self) -> Ints:
        """Nodes by levels: how many samples have each. A continuous node has none."""
        discrete, widest = np.flatnonzero(self.nodes.levels), max(self.nodes.levels.max(), 1)
        cells = discrete[:, None] * widest + self.values[discrete]
        cells = cells[~np.isnan(cells)].astype(np.int64)
        return np.bincount(cells, minlength=len(self.nodes) * widest).reshape(-1, widest)

    @cached_property
    def columns(self) -> Columns:
        nodes, counts = self.nodes, self.counts
        others = np.arange(counts.shape[1]) != counts.argmax(axis=1)[:, None]
        # What a perturbation did is the finding itself, even if it was made only once.
        fewest = np.where(nodes.role == "perturbation", 1, FEWEST)
        flags = (nodes.kind == "categorical")[:, None] & others & (counts >= fewest[:, None])
        varied = (counts * others).sum(axis=1) >= fewest
        number = (nodes.kind == "continuous") | ((nodes.kind == "ordered") & varied)
        taken = np.column_stack([number, flags])
        return Columns(starts(taken.sum(axis=1)), np.nonzero(taken)[1] - 1, counts.argmax(axis=1))

    def rows(self, columns: Ints) -> Floats:
        """These columns' values in each sample, NaN where not measured."""
        rows, level = self.values[self.columns.owner[columns]], self.columns.level[columns]
        flags = level != NUMBER
        rows[flags] = np.where(np.isnan(rows[flags]), np.nan, rows[flags] == level[flags, None])
        return rows

    def net_rows(self, columns: Ints) -> Floats:
        """The same less their means and the covariates' effects, and zero where not measured."""
        centred = np.nan_to_num(self.rows(columns) - self.parts.mean[columns, None])
        return project_out(centred, self._covariates)

    @cached_property
    def _covariates(self) -> Floats:
        return span(self.data.covariates)

    @cached_property
    def parts(self) -> Parts:
        data, owner = self.data, self.columns.owner
        rest = self.rows(np.arange(len(owner)))
        mean, spent = np.zeros(len(rest)), np.ones(len(rest), np.int64)
        loadings, table = np.zeros((len(rest), len(self.factor_names))), self.nodes.table[owner]
        masks = [(table == name, has) for name, has in data.measured.items()]
        masks.append((~np.isin(table, list(data.measured)), np.ones(data.samples, bool)))
        for own, has in masks:
            rows = rest[own].compress(has, axis=1)
            rest[own] = np.nan
            if has.sum() < FEWEST:
                continue
            basis, centre = span(data.covariates[has]), rows.mean(axis=1)
            rows = project_out(rows - centre[:, None], basis)
            factors = project_out(data.factors[has].T, basis)
            spent[own], mean[own] = basis.shape[1], centre
            if len(factors) and has.sum() >= basis.shape[1] + len(factors) + FEWEST:
                loadings[own] = rows @ np.linalg.pinv(factors)
                rows -= loadings[own] @ factors
                mean[own] -= loadings[own] @ data.factors[has].mean(axis=0)
                loadings[own] *= data.factors[has].std(axis=0) / data.factors.std(axis=0)
                spent[own] += len(factors)
            rest[own if has.all() else np.ix_(own, has)] = rows
        return Parts(mean, loadings, rest, spent)

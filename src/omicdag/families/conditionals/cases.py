"""The samples to which conditionals are fitted, and the columns that nodes bring to regressions."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.graph import runs, starts
from omicdag.core.nodes import Nodes
from omicdag.core.regression import project_out, span, sum_of_squares
from omicdag.runtime.threads import blocks

FEWEST = 5  # A model may be shared, so no parameter may describe a smaller group than this.
CELLS_AT_ONCE = 1 << 16  # Work on so many values stays in the processor's cache.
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
        variance: That of the rest.
        spent: The degrees of freedom that the mean, covariates and factors took from each.
    """

    mean: Floats
    loadings: Floats
    rest: Floats
    variance: Floats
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
        if not (outcome or self.factor_names or data.measured):
            return data.values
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
        counts = np.zeros((len(self.nodes), widest), np.int64)
        for part in blocks(len(discrete), CELLS_AT_ONCE // self.data.samples):
            counts[discrete[part]] = self.tally(discrete[part, None], np.array([widest]), False)
        return counts

    def tally(self, families: Ints, shape: Ints, natural: bool) -> Ints:
        """For each row of discrete nodes, a table of counts. It may be limited to the samples in
        which the last of them was `natural`.
        """
        cell = np.arange(len(families), dtype=np.float64)[:, None]
        for members, levels in zip(families.T, shape, strict=True):
            cell = cell * levels + self.values[members]
        if natural and self.data.is_perturbed.any():
            cell[~self.natural(families[:, -1])] = np.nan
        used = cell[~np.isnan(cell)] if np.isnan(cell.sum()) else cell.ravel()
        counts = np.bincount(used.astype(np.int64), minlength=len(families) * shape.prod())
        return counts.reshape(-1, *shape)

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
        codes = rows[flags]
        rows[flags] = (codes == level[flags, None]) + 0 * codes  # A gap stays one.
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
        data, table = self.data, self.nodes.table[self.columns.owner]
        width, count = len(table), len(self.factor_names)
        mean, variance = np.zeros((2, width))
        loadings, spent = np.zeros((width, count)), np.ones(width, np.int64)
        rest = np.empty((width, data.samples))
        groups = [(table == name, has) for name, has in data.measured.items()]
        groups.append((~np.isin(table, list(data.measured)), np.ones(data.samples, bool)))
        for flags, has in groups:
            if has.sum() < FEWEST:
                rest[flags] = np.nan
                continue
            basis, factors = span(data.covariates[has]), data.factors[has]
            if has.sum() < basis.shape[1] + count + FEWEST:
                factors = 0 * factors
            net = project_out(factors.T, basis)
            inverse, basis = np.linalg.pinv(net), span(basis, net.T, intercept=False)
            members, spent[flags] = np.flatnonzero(flags), basis.shape[1]
            for part in blocks(len(members), CELLS_AT_ONCE // data.samples):
                own = members[part]
                rows = self.rows(own)
                known = rows if has.all() else rows.compress(has, axis=1)
                centre = known.mean(axis=1)
                known -= centre[:, None]
                slopes = known @ inverse
                mean[own] = centre - slopes @ factors.mean(axis=0)
                # A factor may vary more in this table's samples than in all.
                loadings[own] = slopes * factors.std(axis=0, ddof=1)
                if basis.shape[1] > 1 or known is not rows:
                    rows[:, has] = known = project_out(known, basis)
                variance[own] = sum_of_squares(known) / max(has.sum() - basis.shape[1], 1)
                rest[own] = rows
        return Parts(mean, loadings, rest, variance, spent)

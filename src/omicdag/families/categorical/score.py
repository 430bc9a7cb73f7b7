"""Discrete BIC and BDeu, conditional on the covariates."""

from functools import cached_property

import numpy as np
from scipy.special import gammaln, xlogy

from omicdag.arrays import Bools, Floats, Ints, Singles
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.categorical.counting import bit_sets, sum_over_cells
from omicdag.families.categorical.memory import FamilyMemory
from omicdag.families.local import LocalScore


class DiscreteScore(LocalScore):
    """BDeu with the given equivalent sample size, or BIC if there is none."""

    def __init__(self, data: Dataset, equivalent_samples: float | None = None) -> None:
        assert data.levels is not None
        self._data, self._prior = data, equivalent_samples
        self._levels, self._groups = data.levels, int(data.groups.max()) + 1
        self._first = np.cumsum([0, *self._levels, self._groups])
        in_group = data.groups == np.arange(self._groups)[:, None]
        self._sets = bit_sets(np.vstack([self._indicators(np.arange(data.size)), in_group]))
        observed = data.perturbed != np.arange(data.size)[:, None]
        self._observed, self._samples = bit_sets(observed), np.maximum(observed.sum(axis=1), 1)
        self._counts = np.arange(data.samples + 1.0)
        self._log_gammas: dict[float, Floats] = {}

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        return self._memory.recall(nodes, parents, self._score)

    def _score(self, nodes: Ints, parents: Ints) -> Floats:
        rows = self.rows(parents)
        if self._prior is None:
            free = rows * (self._levels[nodes] - 1)
            penalty = free / 2 * np.log(self._samples[nodes])
            return np.asarray(self.log_likelihood(nodes, parents) - penalty)
        shapes, term = np.unique([rows * self._levels[nodes], rows], return_inverse=True)
        terms = np.array([self._log_gamma(self._prior / cells) for cells in shapes], ndmin=2)
        return self._sum(nodes, parents, terms, *term.reshape(2, -1))

    def log_likelihood(self, nodes: Ints, parents: Ints) -> Floats:
        """The maximised log-likelihood: minus the sample count times the conditional entropy."""
        only = np.zeros(len(nodes), np.int64)
        return self._sum(nodes, parents, self._n_log_n, only, only)

    def surprise(self, first: Ints, second: Ints, given: Ints) -> Floats:
        """Minus the log of the chance of each pair's table, given its margins in each row."""
        only, terms = np.zeros(len(first), np.int64), gammaln(self._counts + 1)[None, :]
        apart = self._sum(second, given, terms, only, only)
        return self._sum(second, np.column_stack([first, given]), terms, only, only) - apart

    def rows(self, parents: Ints) -> Floats:
        """The number of combinations of the covariates' and the parents' levels."""
        return np.asarray(np.append(self._levels, 1.0)[parents].prod(axis=1) * self._groups)

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        """A score test of each feature's levels against what the parents leave unexplained."""
        residuals = [self._residuals(v, row) for v, row in zip(nodes, parents, strict=True)]
        squares = np.square(np.vstack(residuals) @ self._design.T)
        by_node = np.add.reduceat(squares, np.cumsum(self._levels[nodes]) - self._levels[nodes])
        statistic = np.add.reduceat(by_node, self._first[:-2], axis=1)
        free = np.maximum(np.outer(self._levels[nodes] - 1, self._levels - 1), 1)
        return np.asarray((statistic - free) / np.sqrt(free), np.float32)[:, among]

    def _sum(self, nodes: Ints, parents: Ints, terms: Floats, cell: Ints, row: Ints) -> Floats:
        nodes, parents = np.ascontiguousarray(nodes), np.ascontiguousarray(parents)
        tables = self._sets, self._first, self._observed
        return sum_over_cells(*tables, nodes, parents, terms, cell, row)

    @cached_property
    def _memory(self) -> FamilyMemory:
        return FamilyMemory(self._data.size)

    @cached_property
    def _n_log_n(self) -> Floats:
        return np.asarray(xlogy(self._counts, self._counts))[None, :]

    def _log_gamma(self, prior: float) -> Floats:
        if prior not in self._log_gammas:
            self._log_gammas[prior] = gammaln(prior + self._counts) - gammaln(prior)
        return self._log_gammas[prior]

    def _indicators(self, features: Ints) -> Bools:
        values, levels = self._data.values, self._levels
        return np.vstack([values[f] == np.arange(levels[f])[:, None] for f in features])

    @cached_property
    def _design(self) -> Singles:
        indicators = self._indicators(np.arange(self._data.size)).astype(np.float32)
        indicators /= np.sqrt(np.maximum(indicators.sum(axis=1, keepdims=True), 1))
        return indicators

    def _residuals(self, node: int, parents: Ints) -> Singles:
        values, row, rows = self._data.values, self._data.groups, self._groups
        for parent in parents[parents != NONE]:
            row = row * self._levels[parent] + values[parent].astype(np.int64)
            rows *= self._levels[parent]
            if rows > len(row):
                row, rows = np.unique(row, return_inverse=True)[1], len(row)
        level, levels = values[node].astype(np.int64), self._levels[node]
        counts = np.bincount(level * rows + row, minlength=levels * rows).reshape(levels, rows)
        expected = (counts / np.maximum(counts.sum(axis=0), 1)).astype(np.float32)
        residuals = -expected.take(row, axis=1)
        residuals[level, np.arange(len(row))] += 1
        residuals *= np.sqrt(len(row) / np.maximum(counts.sum(axis=1, keepdims=True), 1))
        return np.asarray(residuals)

"""Covariances within each node's family, from which any of its regressions follows without data."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.graph import Graph, runs, starts
from omicdag.families.conditionals.cases import CELLS_AT_ONCE, FEWEST, Cases, Columns
from omicdag.runtime.threads import blocks

RIDGE = 1e-11  # Keeps a regression solvable when one parent is a sum of others.


@dataclass(frozen=True, eq=False)
class Regressions:
    """Terms, each with its regression, its arc's place among those chosen, and its column."""

    regression: Ints
    choice: Ints
    column: Ints
    slope: Floats
    intercept: Floats
    variance: Floats


@dataclass(frozen=True, eq=False)
class Moments:
    """A node's block covers the columns of its possible parents in `graph`, and then its own.

    It is taken within covariates and factors, over the samples in which all were measured and the
    node was not perturbed.

    Attributes:
        mean: Each column's mean.
        spread: Its SD, with the factors' part.
        loadings: Columns by hidden factors.
        centres: The means of each block's columns in its samples, block after block.
        covariances: The blocks, flattened likewise.
        freedom: Each block's degrees of freedom.
        worth: How much of an independent observation each of those is.
    """

    graph: Graph
    columns: Columns
    mean: Floats
    spread: Floats
    loadings: Floats
    centres: Floats
    covariances: Floats
    freedom: Floats
    worth: Floats

    @classmethod
    def of(cls, cases: Cases, graph: Graph) -> Self:
        data, parts, columns = cases.data, cases.parts, cases.columns
        members, first = _members(graph, columns)
        sizes, has_gaps = np.diff(first), bool(data.measured) or data.is_perturbed.any()
        first_cell = starts(sizes**2)
        centres, covariances = parts.mean[members], np.zeros(first_cell[-1])
        freedom = np.ones(graph.size)
        for size in np.unique(sizes[sizes > 0]).tolist():
            alike = np.flatnonzero(sizes == size)
            for part in blocks(len(alike), 4 * CELLS_AT_ONCE // (size * data.samples)):
                nodes = alike[part]
                places = first[nodes, None] + np.arange(size)
                rows, count = parts.rest[members[places]], np.full(len(nodes), data.samples)
                if has_gaps:
                    used = _usable(rows) & cases.natural(nodes)
                    used &= used.sum(axis=1, keepdims=True) >= FEWEST
                    rows, count = np.nan_to_num(rows) * used[:, None], used.sum(axis=1)
                    shift = rows.sum(axis=2) / np.maximum(count, 1)[:, None]
                    centres[places] += shift
                    rows -= shift[:, :, None] * used[:, None]
                free = count - parts.spent[members[places[:, -1]]]
                freedom[nodes] = np.maximum(free, 1)
                block = rows @ rows.mT / freedom[nodes, None, None]
                # With too few samples in common, nothing is known of how the columns go together.
                lacking = free < 2
                block[lacking] = np.eye(size) * parts.variance[members[places[lacking]], None]
                cells = first_cell[nodes, None] + np.arange(size**2)
                covariances[cells] = block.reshape(len(nodes), -1)
        spread = np.sqrt(parts.variance + np.square(parts.loadings).sum(axis=1))
        own = centres, covariances, freedom, np.array(data.worth)
        return cls(graph, columns, parts.mean, spread, parts.loadings, *own)

    @cached_property
    def _layout(self) -> tuple[Ints, Ints, Ints]:
        """Where each block's columns and cells begin, and each arc's columns within its block."""
        first = _members(self.graph, self.columns)[1]
        ahead = starts(np.diff(self.columns.first)[self.graph.source])
        place = ahead[:-1] - ahead[self.graph.first[self.graph.target]]
        return first, starts(np.diff(first) ** 2), place

    def regress(
        self, response: Ints, arcs: Ints, regression: Ints, rng: np.random.Generator | None = None
    ) -> Regressions:
        """Regress each `response` column on the sources of the arcs that `regression` gives it.

        `regression` is sorted. With `rng`, the slopes are drawn from their posterior.
        """
        first, first_cell, arc_place = self._layout
        column, choice = self.columns.of(self.graph.source[arcs])
        place = arc_place[arcs[choice]] + column - self.columns.first[self.columns.owner[column]]
        regression, node = regression[choice], self.columns.owner[response]
        size = np.diff(first)[node]
        own = size + response - self.columns.first[node + 1]
        counts = np.bincount(regression, minlength=len(response))
        first_term, slope, variance = starts(counts), np.empty(len(column)), np.empty(len(node))
        for count in np.unique(counts).tolist():
            alike = np.flatnonzero(counts == count)
            terms = first_term[alike, None] + np.arange(count)
            places = np.column_stack([place[terms], own[alike]])
            corners = first_cell[node[alike], None] + places * size[alike, None]
            block = self.covariances[corners[:, :, None] + places[:, None, :]]
            slope[terms], variance[alike] = self._solve(block, self.freedom[node[alike]], rng)
        explained = slope * self.centres[first[node[regression]] + place]
        intercept = self.centres[first[node] + own] - np.bincount(regression, explained, len(node))
        return Regressions(regression, choice, column, slope, intercept, variance)

    def _solve(
        self, block: Floats, freedom: Floats, rng: np.random.Generator | None
    ) -> tuple[Floats, Floats]:
        """The last column on the others, by Cholesky factors of their correlations."""
        sd, count = np.sqrt(np.einsum("nii->ni", block)), block.shape[1] - 1
        inverse = np.divide(1, sd, out=np.zeros(sd.shape), where=sd > 0)
        block *= inverse[:, :, None] * inverse[:, None, :]
        np.einsum("nii->ni", block)[:] = 1 + RIDGE
        factor, left = np.linalg.cholesky(block), np.maximum(freedom - count, 1)
        projected, unexplained = factor[:, -1, :-1], factor[:, -1, -1]
        if rng is not None:
            error = unexplained / np.sqrt(rng.chisquare(left) * self.worth)
            projected += error[:, None] * rng.standard_normal(projected.shape)
        slopes = np.linalg.solve(factor[:, :-1, :-1].mT, projected[:, :, None])[:, :, 0]
        return slopes * inverse[:, :-1] * sd[:, -1:], (
            unexplained * sd[:, -1]
        ) ** 2 * freedom / left


def _usable(rows: Floats) -> Bools:
    """For each block, the samples in which all its columns were measured.

    If that leaves out only a few, the difference from other blocks would describe them. They then
    stay in, with their gaps at the mean.
    """
    measured = ~np.isnan(rows)
    whole, partly = measured.all(axis=1), measured.any(axis=1)
    return np.where((partly & ~whole).sum(axis=1, keepdims=True) < FEWEST, partly, whole)


def _members(graph: Graph, columns: Columns) -> tuple[Ints, Ints]:
    """Every block's columns in turn, and where each block's begin."""
    each = np.arange(graph.size)
    families = Graph.of(np.append(graph.source, each), np.append(graph.target, each), graph.size)
    members, arc = runs(columns.first, families.source)
    return members, starts(np.bincount(families.target[arc], minlength=graph.size))

"""A discrete node with discrete parents: its frequencies in each combination of theirs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph, starts
from omicdag.core.parents import from_arcs
from omicdag.families.conditionals.base import Conditional, Labels, Parents
from omicdag.families.conditionals.cases import CELLS_AT_ONCE, FEWEST, Cases
from omicdag.runtime.threads import blocks

# A table with more rows than samples is mostly guesswork, unless it is as small as this.
SMALL_TABLE = 64
_NEARNESS = 1e-3  # The weight of a row for each parent in which it differs from one that it fills.


@dataclass(frozen=True, eq=False)
class Table(Conditional):
    """Each node's table has an axis for each parent, and a last one for its own levels."""

    name = "table"
    first_axis: Ints
    axes: Ints
    first_cell: Ints
    cells: Floats

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        """Not where covariates would confound the counts."""
        nodes = cases.nodes
        rows = np.bincount(graph.target, np.log(nodes.levels.clip(1))[graph.source], graph.size)
        countable = nodes.is_discrete & (cases.data.covariates.shape[1] == 0)
        small = rows <= np.log(max(cases.data.samples, SMALL_TABLE)) + 1e-9
        return np.asarray(nodes.is_discrete & ~graph.has_parent(~countable) & small)

    @classmethod
    def of(cls, tables: list[Floats]) -> Self:
        return cls(
            starts(np.array([table.ndim for table in tables])),
            np.concatenate([table.shape for table in tables]),
            starts(np.array([table.size for table in tables])),
            np.concatenate([table.ravel() for table in tables]),
        )

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        graph = graph.only(np.isin(graph.target, nodes))
        source, target = np.append(graph.source, nodes), np.append(graph.target, nodes)
        families = from_arcs(source, target, graph.size)[nodes]
        shapes = np.append(cases.nodes.levels, 0)[families]
        first_cell = starts(shapes.prod(axis=1, where=shapes > 0))
        cells = np.empty(first_cell[-1])
        kinds, kind_of = np.unique(shapes, axis=0, return_inverse=True)
        for kind, padded in enumerate(kinds):
            alike, shape = np.flatnonzero(kind_of == kind), padded[padded > 0]
            members, size = families[alike, : len(shape)], CELLS_AT_ONCE // cases.data.samples
            counts = [cases.tally(members[part], shape, True) for part in blocks(len(alike), size)]
            tables = _frequencies(np.concatenate(counts)).reshape(len(alike), -1)
            cells[first_cell[alike, None] + np.arange(shape.prod())] = tables
        return cls(starts((shapes > 0).sum(axis=1)), shapes[shapes > 0], first_cell, cells)

    def table(self, at: int) -> Floats:
        shape = self.axes[self.first_axis[at] : self.first_axis[at + 1]]
        return self.cells[self.first_cell[at] : self.first_cell[at + 1]].reshape(shape)

    def draw(self, at: int, parents: Parents, noise: Array) -> Array:
        table = self.table(at)
        row, codes = _row(parents, table.shape), np.zeros(len(noise), np.int16)
        for limits in table.reshape(-1, table.shape[-1]).cumsum(axis=1).T[:-1]:
            codes += noise > limits.take(row, mode="clip")
        return codes

    def log_chance(self, at: int, parents: Parents, value: float) -> Floats:
        table = self.table(at)
        with np.errstate(divide="ignore"):
            return np.asarray(np.log(table[..., int(value)]).take(_row(parents, table.shape)))

    def parameters(self, at: int, parents: Labels) -> Iterator[tuple[int | None, str, float]]:
        table = self.table(at)
        states = product(*([f"{name}={level}" for level in levels] for name, levels in parents))
        for state, chances in zip(states, table.reshape(-1, table.shape[-1]), strict=True):
            for level, chance in enumerate(chances.tolist()):
                yield level, ", ".join(state) or "(probability)", chance


def _row(parents: Parents, shape: tuple[int, ...]) -> Ints:
    row = np.zeros((), np.int32)
    for codes, levels in zip(parents, shape, strict=False):
        row = row * np.int32(levels) + codes.astype(np.int32)
    return row.astype(np.int64)


def _frequencies(counts: Array) -> Floats:
    """Maximum likelihood, except for groups that are too small to be described.

    A row with too few samples is the mean of the nearest rows that have enough. A level with too
    few has its overall frequency in every row.
    """
    given = tuple(range(1, counts.ndim - 1))
    overall = counts.sum(axis=given, keepdims=True)
    rare = overall < FEWEST
    overall = _shares(overall + (overall.sum(axis=-1, keepdims=True) == 0))
    counts = counts * ~rare
    filled = counts.sum(axis=-1, keepdims=True) >= FEWEST
    near = counts * filled
    for axis in given:
        near = near + _NEARNESS * near.sum(axis=axis, keepdims=True)
    common = overall * ~rare
    near = np.where(near.any(axis=-1, keepdims=True), near, common)
    chances = _shares(np.where(filled, counts, near)) * common.sum(axis=-1, keepdims=True)
    return np.asarray(chances + overall * rare)


def _shares(counts: Array) -> Floats:
    return np.asarray(counts / np.maximum(counts.sum(axis=-1, keepdims=True), 1e-300))

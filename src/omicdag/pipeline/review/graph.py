"""The network that the search believes in, before any limit on false edges is applied."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Ints
from omicdag.core.dag import depths
from omicdag.core.parents import NONE, from_arcs, keep
from omicdag.families.gaussian.score import MOST_PARENTS
from omicdag.pipeline.pairs import MAJORITY, with_dag


@dataclass(frozen=True, eq=False)
class Graph:
    """A DAG of `size` features. `rows` gives each arc's place in the table of pairs."""

    size: int
    source: Ints
    target: Ints
    rows: Ints

    @classmethod
    def believed(cls, pairs: pd.DataFrame, size: int, least: float = MAJORITY) -> Self:
        """The representative DAG of the pairs with this support: by default, a majority."""
        among = (pairs["source"] < size) & (pairs["target"] < size)
        rows = np.flatnonzero(among & (pairs["support"] >= least) & (pairs["doubt"] == ""))
        arcs = with_dag(pairs.iloc[rows], size)
        source, target = arcs[["source", "target"]].to_numpy(np.int64).T
        return cls(size, source, target, rows).only(arcs["in_dag"].to_numpy())

    def only(self, arcs: Bools) -> Self:
        return replace(
            self, source=self.source[arcs], target=self.target[arcs], rows=self.rows[arcs]
        )

    @cached_property
    def arcs_into(self) -> Ints:
        """For each node, the numbers of the arcs from its parents."""
        numbers = np.arange(len(self.source))
        return from_arcs(numbers, self.target, self.size)[:, : MOST_PARENTS - 1]

    @cached_property
    def parents(self) -> Ints:
        return np.append(self.source, NONE)[self.arcs_into]

    def other_parents(self, nodes: Ints, but: Ints) -> Ints:
        return keep(self.parents[nodes], self.parents[nodes] != but[:, None])

    @cached_property
    def rank(self) -> Ints:
        """Each node's place in an order that puts parents first."""
        return np.argsort(np.argsort(depths(self.source, self.target, self.size), kind="stable"))

    def joins(self, first: Ints, second: Ints) -> Bools:
        """Whether there is an arc either way. The arguments broadcast, and may hold NONE."""
        arcs = self._key(self.source, self.target)
        return np.asarray(np.isin(self._key(first, second), arcs))

    def neighbours(self, nodes: Ints, most: int) -> Ints:
        """Up to `most` for each of the nodes. A hub that is asked for again gives others."""
        ends, others = np.append(self.source, self.target), np.append(self.target, self.source)
        degree = np.bincount(ends, minlength=self.size)
        start, count = (np.cumsum(degree) - degree)[nodes, None], degree[nodes, None]
        slot = np.arange(most)
        place = start + (np.arange(len(nodes))[:, None] + slot) % np.maximum(count, 1)
        listed = np.append(others[np.argsort(ends, kind="stable")], NONE)
        return np.where(slot < count, listed[place], NONE)

    def _key(self, first: Ints, second: Ints) -> Ints:
        return np.asarray(np.minimum(first, second) * self.size + np.maximum(first, second))

"""A directed graph as its arcs, grouped by target, for graphs too uneven for rows of parents."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Ints


def starts(sizes: Ints) -> Ints:
    """Where each of some runs begins when they are laid end to end, and where the last ends."""
    return np.concatenate([[0], np.cumsum(sizes)]).astype(np.int64)


def runs(first: Ints, chosen: Ints) -> tuple[Ints, Ints]:
    """The items of the chosen runs in turn, and for each its run's place among the chosen."""
    sizes = first[chosen + 1] - first[chosen]
    run = np.repeat(np.arange(len(chosen)), sizes)
    return np.arange(len(run)) + (first[chosen] - starts(sizes)[:-1])[run], run


@dataclass(frozen=True, eq=False)
class Graph:
    """The parents of node v are `source[first[v]:first[v + 1]]`."""

    source: Ints
    first: Ints

    @classmethod
    def of(cls, source: Ints, target: Ints, nodes: int) -> Self:
        """Each node's parents keep the order in which they are given."""
        order = np.argsort(target, kind="stable")
        return cls(source[order], starts(np.bincount(target, minlength=nodes)))

    @property
    def size(self) -> int:
        return len(self.first) - 1

    @cached_property
    def target(self) -> Ints:
        return np.repeat(np.arange(self.size), np.diff(self.first))

    def parents(self, node: int) -> Ints:
        return self.source[self.first[node] : self.first[node + 1]]

    def only(self, arcs: Bools) -> Self:
        return self.of(self.source[arcs], self.target[arcs], self.size)

    def has_parent(self, among: Bools) -> Bools:
        return np.bincount(self.target[among[self.source]], minlength=self.size) > 0

    def ancestors(self, nodes: Ints) -> Bools:
        """Flags for these nodes and all that lead to them."""
        return np.asarray(self.upstream(nodes, np.ones((1, len(self.source)), bool))[0])

    def upstream(self, nodes: Ints, present: Bools) -> Bools:
        """The same in many graphs at once: each row of `present` flags the arcs of one."""
        reached = np.zeros((len(present), self.size), bool)
        reached[:, nodes] = True
        graph, node = np.nonzero(reached)
        while len(node):
            arc, run = runs(self.first, node)
            graph, node = graph[run], self.source[arc]
            fresh = present[graph, arc] & ~reached[graph, node]
            graph, node = np.divmod(np.unique(graph[fresh] * self.size + node[fresh]), self.size)
            reached[graph, node] = True
        return reached

    def downstream(self, nodes: Ints, present: Bools) -> Bools:
        """Flags for these nodes and all that they lead to."""
        order = np.argsort(self.source, kind="stable")
        return self.of(self.target, self.source, self.size).upstream(
            nodes, present.take(order, axis=1)
        )

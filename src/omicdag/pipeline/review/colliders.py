"""Colliders, and whether the model that they rest on fits.

A collider a -> c <- b rests on a and b being independent until c is known. Among co-regulated
features they seldom are: the search has only left out the weakest of three like edges.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import bdtr, bdtrc

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.information.dependence import dependence_of
from omicdag.pipeline.review.graph import Graph

LEVEL = 0.05
# Where the model fits, that share of colliders' parents test as dependent. Twice it is tolerated.
TOLERATED = 2 * LEVEL
REFUTED = 0.001  # A collider whose own parents are this dependent is none, however the rest fit.


@dataclass(frozen=True, eq=False)
class Colliders:
    """Rows of two arcs into one node from parents that are not joined, and their p-values."""

    arcs: Ints
    p_values: Floats

    @classmethod
    def of(cls, graph: Graph, is_drawn: Bools) -> Self:
        """Those with an arrow among the arcs that are drawn, untested."""
        one, other = np.triu_indices(graph.arcs_into.shape[1], 1)
        node, slot = np.nonzero(graph.arcs_into[:, other] != NONE)
        arcs = graph.arcs_into[node[:, None], np.column_stack([one, other])[slot]]
        arcs = arcs[is_drawn[arcs].any(axis=1) & ~graph.joins(*graph.source[arcs].T)]
        return cls(arcs, np.ones(len(arcs)))

    def tested(self, graph: Graph, data: Dataset) -> Self:
        """The graph says that a node is independent of any earlier one, given its own parents."""
        ends = graph.source[self.arcs]
        early, late = np.take_along_axis(ends, graph.rank[ends].argsort(axis=1), axis=1).T
        p_values = np.ones(len(ends))
        for nodes, part in data.parts:
            if len(rows := np.flatnonzero(np.isin(late, nodes))):
                given = graph.other_parents(late[rows], early[rows])
                p_values[rows] = dependence_of(part).test(early[rows], late[rows], given)
        return type(self)(self.arcs, p_values)

    def only(self, wanted: Bools) -> Self:
        return type(self)(self.arcs[wanted], self.p_values[wanted])


def fits(p_values: Floats, is_suspect: bool) -> bool:
    """Whether these tests bear the model out. If it is suspect, they must prove that they do."""
    failed, tests = int((p_values < LEVEL).sum()), len(p_values)
    if is_suspect:
        return bool(tests and bdtr(failed, tests, 2 * TOLERATED) < LEVEL)
    return not failed or bool(bdtrc(failed - 1, tests, TOLERATED) >= LEVEL)

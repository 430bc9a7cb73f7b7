"""Colliders, and whether the model that they rest on fits.

A collider a -> c <- b rests on a and b being independent until c is known. Among co-regulated
features they are not: the search has only left out the weakest of three like edges, and what it
left out leans the way that a path through c would.
"""

from dataclasses import dataclass
from enum import IntEnum
from typing import Self

import numpy as np
from scipy.special import ndtri

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.gaussian.score import GaussianScore, bic_form
from omicdag.families.information.dependence import dependence_of
from omicdag.pipeline.review.graph import Graph

# The mean lean, in standard errors, is near 0 in simulations, with noise and thresholds too. In
# real expression data, where colliders point either way, it is from 0.3 to 0.9.
TOLERATED = 0.25
# Two parents that were picked for their luck with a child lean that way too, by this over N.
LUCK = 10
SURE = 1.645  # One-sided, at 5%.
REFUTED = 3.3  # Parents this dependent (p < 0.001) make no collider, however well the rest fit.


class Standing(IntEnum):
    """What is known of a table before its colliders are checked."""

    SOUND = 0  # They count unless the check refutes the model.
    SUSPECT = 1  # It has noise or hidden factors, so the check must prove that the model fits.
    UNFIT = 2  # It has so much noise that the check would see nothing.


@dataclass(frozen=True, eq=False)
class Colliders:
    """Rows of two arcs into one node from parents that are not joined."""

    graph: Graph
    arcs: Ints

    @classmethod
    def of(cls, graph: Graph, is_drawn: Bools) -> Self:
        """Those of which at least one arc is drawn."""
        slots = np.column_stack(np.triu_indices(graph.arcs_into.shape[1], 1))
        node, pair = np.nonzero((graph.arcs_into != NONE)[:, slots[:, 1]])
        arcs = graph.arcs_into[node[:, None], slots[pair]]
        return cls(graph, arcs[is_drawn[arcs].any(axis=1) & ~graph.joins(*graph.source[arcs].T)])

    def only(self, wanted: Bools) -> Self:
        return type(self)(self.graph, self.arcs[wanted])

    def leans(self, data: Dataset) -> Floats:
        """The z-score of each two parents' dependence, positive if a path would give that sign.

        The graph says that a node is independent of any earlier one, given its own parents.
        """
        graph, leans = self.graph, np.zeros(len(self.arcs))
        ends = graph.source[self.arcs]
        early, late = np.take_along_axis(ends, graph.rank[ends].argsort(axis=1), axis=1).T
        for nodes, part in data.parts:
            if not len(rows := np.flatnonzero(np.isin(late, nodes))):
                continue
            given = graph.other_parents(late[rows], early[rows])
            p_values = dependence_of(part).test(early[rows], late[rows], given)
            fit = GaussianScore(part.adjusted, part.dof, bic_form(part.dof)).slopes
            direct = fit(late[rows], np.column_stack([early[rows], given]))[0][:, 0]
            path = fit(graph.target[self.arcs[rows, 0]], ends[rows])[0].prod(axis=1)
            leans[rows] = -ndtri(np.maximum(p_values, 1e-300) / 2) * np.sign(direct * path)
        return leans


def fits(leans: Floats, dof: float, standing: int = Standing.SOUND) -> bool:
    """Whether z-scores that the model puts at 0 bear it out."""
    if standing == Standing.UNFIT or not len(leans):
        return standing == Standing.SOUND
    mean, margin = leans.clip(-REFUTED, REFUTED).mean(), SURE / np.sqrt(len(leans))
    if standing == Standing.SUSPECT:
        return bool(abs(mean) + margin < TOLERATED)
    return bool(mean - margin < TOLERATED + LUCK / dof)

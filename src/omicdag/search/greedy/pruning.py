"""Conditional dependence of neighbours, given the other nodes that both are joined to."""

from itertools import combinations

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.parents import NONE, from_arcs
from omicdag.search.arc_sets import among, arc_keys

MOST_COMMON = 8  # Two hubs can share thousands of neighbours, and order 2 tries every pair.


def conditioning_sets(first: Ints, second: Ints, nodes: int, order: int) -> tuple[Ints, Ints]:
    """Every set of `order` common neighbours of each edge: the edge's place, and the set.

    Edges come once each, strongest first.
    """
    common = common_neighbours(first, second, nodes, first, second)
    edges, sets = [np.empty(0, np.int64)], [np.empty((0, order), np.int64)]
    for columns in combinations(range(common.shape[1]), order):
        edges.append(np.flatnonzero(common[:, columns[-1]] != NONE))
        sets.append(common[edges[-1]][:, columns])
    return np.concatenate(edges), np.vstack(sets)


def within_two_steps(first: Ints, second: Ints, nodes: int, one: Ints, other: Ints) -> Bools:
    """Which pairs of `one` and `other` these edges join, directly or by a common neighbour."""
    joined = among(
        np.sort(arc_keys(np.r_[first, second], np.r_[second, first])), arc_keys(one, other)
    )
    return np.asarray(
        joined | (common_neighbours(first, second, nodes, one, other) != NONE).any(axis=1)
    )


def common_neighbours(first: Ints, second: Ints, nodes: int, one: Ints, another: Ints) -> Ints:
    """A row for each pair of `one` and `another`.

    Only the end with fewer neighbours is looked through.
    """
    end, other = np.column_stack([first, second]).ravel(), np.column_stack([second, first]).ravel()
    degree, neighbours = np.bincount(end, minlength=nodes), other[np.argsort(end, kind="stable")]
    near, far = np.where(degree[one] <= degree[another], [one, another], [another, one])
    edge = np.repeat(np.arange(len(near)), degree[near])
    slot = np.arange(len(edge)) - np.searchsorted(edge, edge)
    reached = neighbours[(np.cumsum(degree) - degree)[near[edge]] + slot]
    shared = among(np.sort(arc_keys(other, end)), arc_keys(reached, far[edge]))
    edge, reached = edge[shared], reached[shared]
    early = np.arange(len(edge)) - np.searchsorted(edge, edge) < MOST_COMMON
    return from_arcs(reached[early], edge[early], len(one))

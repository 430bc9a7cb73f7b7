from itertools import permutations

import networkx as nx
import numpy as np
import pytest

from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, no_parents, to_arcs
from omicdag.families.local import LocalScore
from omicdag.search.greedy.climbing import Landscape, climb


class TableScore(LocalScore):
    """Reads each family's score from a table of nodes by bit masks."""

    def __init__(self, table):
        self.table = table

    def local(self, nodes, parents):
        return self.table[nodes, np.where(parents == NONE, 0, 1 << parents.clip(0)).sum(axis=1)]

    def affinity(self, nodes, parents, among):
        raise AssertionError("Climbing is given its candidates.")


def climbed(table, allowed, *, most=9, penalty=0.0, tabu=0):
    size = len(table)
    candidates = np.full((size, size), NONE)
    for u, v in allowed:
        candidates[v, u] = u
    nodes = np.arange(size)
    landscape = Landscape(TableScore(table), Rules.free(size), nodes, candidates, most, penalty)
    parents, gain = climb(landscape, no_parents(size), tabu)
    return set(zip(*to_arcs(parents), strict=True)), gain


def total(table, arcs, penalty=0.0):
    masks = [sum(1 << u for u, w in arcs if w == v) for v in range(len(table))]
    return table[range(len(table)), masks].sum() - penalty * len(arcs)


def steepest_ascent(table, allowed, most, penalty):
    arcs = set()
    while True:
        moves = [
            arcs - {(u, v)} if (u, v) in arcs else arcs - {(v, u)} | {(u, v)} for u, v in allowed
        ]
        graphs = filter(nx.is_directed_acyclic_graph, map(nx.DiGraph, moves))
        legal = [set(g.edges) for g in graphs if all(k <= most for _, k in g.in_degree)]
        best = max([arcs, *legal], key=lambda option: total(table, option, penalty))
        if best == arcs:
            return arcs
        arcs = best


def rugged(seed, size=7):
    rng = np.random.default_rng(seed)
    table = rng.standard_normal((size, 1 << size)) + 0.7 * np.bitwise_count(np.arange(1 << size))
    return table, [arc for arc in permutations(range(size), 2) if rng.random() < 0.8]


@pytest.mark.parametrize("seed", range(25))
def test_without_tabu_each_step_is_the_best_that_leaves_a_dag(seed):
    (table, allowed), most, penalty = rugged(seed), 2 + seed % 4, 0.3 * (seed % 2)
    arcs, gain = climbed(table, allowed, most=most, penalty=penalty)
    assert arcs == steepest_ascent(table, allowed, most, penalty)
    assert gain == pytest.approx(total(table, arcs, penalty) - total(table, set()))


@pytest.mark.parametrize("seed", range(10))
def test_a_long_tabu_walk_returns_a_dag_and_its_true_gain(seed):
    table, allowed = rugged(seed)
    arcs, gain = climbed(table, allowed, tabu=8)
    assert nx.is_directed_acyclic_graph(nx.DiGraph(arcs))
    assert gain == pytest.approx(total(table, arcs) - total(table, set()))


def test_tabu_crosses_a_valley():
    table = np.zeros((3, 8))
    table[2, [1, 2, 3]] = -1, -1, 5
    assert climbed(table, [(0, 2), (1, 2)]) == (set(), 0)
    assert climbed(table, [(0, 2), (1, 2)], tabu=1) == ({(0, 2), (1, 2)}, 5)

from itertools import combinations

import networkx as nx
import numpy as np
import pytest

from omicdag.core.parents import no_parents
from omicdag.search.exact.families import unbeaten_families
from omicdag.search.exact.local_networks import local_parents, neighbourhoods
from omicdag.search.greedy.pruning import conditioning_sets, within_two_steps
from tests.search.brute_force import FunctionScore, all_dags, as_rows, as_sets, everyone_else


@pytest.mark.parametrize("radius", [1, 2])
def test_a_neighbourhood_holds_the_nodes_within_the_radius_nearest_first(radius):
    graph = nx.gnm_random_graph(20, 30, seed=0)
    lists = as_rows([set(graph[v]) for v in graph])
    whole = neighbourhoods(lists, radius, 20)
    for v, members in enumerate(whole):
        distance = nx.single_source_shortest_path_length(graph, v, radius)
        assert set(members[members >= 0]) == set(distance)
        assert [distance[u] for u in members[members >= 0]] == sorted(distance.values())
    assert (neighbourhoods(lists, radius, 3) == whole[:, :3]).all()


@pytest.mark.parametrize("seed", range(8))
def test_a_node_gets_its_parents_from_every_best_local_dag(seed):
    weight = np.random.default_rng(seed).choice([-1, 1, 2], (4, 4))
    score = FunctionScore(lambda v, parents: sum(weight[u, v] for u in parents))

    def scorer(nodes, lists):
        return unbeaten_families(score, nodes, lists, no_parents(len(nodes)), 3, 0)

    lists = everyone_else(4)
    members = neighbourhoods(lists, 1, 4)
    best = max(map(score.total, all_dags(4)))
    optima = [dag for dag in all_dags(4) if score.total(dag) == best]
    pooled = tuple(frozenset().union(*(dag[v] for dag in optima)) for v in range(4))
    assert as_sets(local_parents(scorer, lists, members, True)) == pooled
    alone = tuple({u for u in range(4) if u != v and weight[u, v] > 0} for v in range(4))
    assert as_sets(local_parents(scorer, lists, members, False)) == alone


def test_pairs_within_two_steps_are_those_that_networkx_finds():
    graph = nx.gnm_random_graph(20, 25, seed=0)
    pairs = list(combinations(graph, 2))
    near = within_two_steps(*np.array(graph.edges).T, 20, *np.array(pairs).T)
    reach = dict(nx.all_pairs_shortest_path_length(graph, 2))
    assert near.tolist() == [b in reach[a] for a, b in pairs]


@pytest.mark.parametrize("order", [1, 2])
def test_conditioning_sets_are_those_of_common_neighbours(order):
    graph = nx.gnm_random_graph(12, 35, seed=1)
    first, second = np.array(graph.edges).T
    edge, given = conditioning_sets(first, second, 12, order)
    expected = {
        (at, frozenset(chosen))
        for at, ends in enumerate(graph.edges)
        for chosen in combinations(nx.common_neighbors(graph, *ends), order)
    }
    assert set(zip(edge.tolist(), as_sets(given), strict=True)) == expected
    assert len(edge) == len(expected) > 0

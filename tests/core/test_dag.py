import networkx as nx
import numpy as np
import pytest

from omicdag.core import dag
from omicdag.core.dag import accept_acyclic, depths


@pytest.mark.parametrize("seed", range(10))
def test_an_arc_is_accepted_unless_it_closes_a_cycle(seed, monkeypatch):
    monkeypatch.setattr(dag, "VISITS_PER_CALL", 500 * seed)
    source, target = np.random.default_rng(seed).integers(0, 12, (2, 50))
    graph, expected = nx.empty_graph(12, nx.DiGraph), []
    for u, v in zip(source, target, strict=True):
        expected.append(not nx.has_path(graph, v, u))
        if expected[-1]:
            graph.add_edge(u, v)
    assert accept_acyclic(source, target, 12).tolist() == expected


@pytest.mark.parametrize("seed", range(5))
def test_depth_is_the_topological_generation(seed):
    rng = np.random.default_rng(seed)
    source, target = rng.permutation(15)[np.argwhere(np.triu(rng.random((15, 15)) < 0.2, 1))].T
    graph = nx.empty_graph(15, nx.DiGraph)
    graph.add_edges_from(zip(source, target, strict=True))
    expected = {v: i for i, layer in enumerate(nx.topological_generations(graph)) for v in layer}
    assert dict(enumerate(depths(source, target, 15))) == expected


def test_a_graph_may_have_no_arcs():
    nothing = np.empty(0, np.int64)
    assert accept_acyclic(nothing, nothing, 3).tolist() == []
    assert depths(nothing, nothing, 3).tolist() == [0, 0, 0]

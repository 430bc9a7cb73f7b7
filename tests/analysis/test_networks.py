import networkx as nx
import numpy as np
import pytest

from omicdag.analysis.simulate.networks import random_network


def graph_of(nodes, edges, shape):
    network = random_network(nodes, edges, shape, np.random.default_rng(0))
    return nx.DiGraph(zip(network.source.tolist(), network.target.tolist(), strict=True))


@pytest.mark.parametrize("shape", ["random", "hubs"])
@pytest.mark.parametrize(("nodes", "edges"), [(5, 0), (2, 1), (6, 15), (30, 10), (200, 400)])
def test_a_network_is_a_dag_with_the_edges_asked_for(nodes, edges, shape):
    graph = graph_of(nodes, edges, shape)
    assert nx.is_directed_acyclic_graph(graph)
    assert graph.number_of_edges() == edges
    assert set(graph) <= set(range(nodes))


@pytest.mark.parametrize("shape", ["random", "hubs"])
def test_numbering_does_not_betray_the_order(shape):
    assert 0.4 < np.mean([a < b for a, b in graph_of(1000, 2000, shape).edges]) < 0.6


def test_only_preferential_attachment_makes_hubs():
    random, hubs = (graph_of(1000, 2000, shape).out_degree for shape in ("random", "hubs"))
    assert max(dict(random).values()) < 20 < max(dict(hubs).values())


def test_samples_have_the_covariance_that_the_equations_imply():
    rng = np.random.default_rng(0)
    network = random_network(8, 14, "random", rng)
    slopes = np.zeros((8, 8))
    slopes[network.target, network.source] = network.weights
    total = np.linalg.inv(np.eye(8) - slopes)
    expected = total * network.variances @ total.T
    scale = np.sqrt(np.outer(expected.diagonal(), expected.diagonal()))
    assert np.cov(network.sample(50_000, rng)) / scale == pytest.approx(expected / scale, abs=0.03)
    assert ((abs(network.weights) >= 0.25) & (abs(network.weights) <= 1)).all()
    assert set(np.sign(network.weights)) == {-1, 1}

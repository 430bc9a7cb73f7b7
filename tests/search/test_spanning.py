from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.information import dependence
from omicdag.families.information.dependence import dependence_of
from omicdag.search.trees.spanning import spanning_forest
from tests.families.pinned import pinned_data


def modules(seed, size=90):
    """Tight groups, each larger than a list of partners, so that the lists run out."""
    rng = np.random.default_rng(seed)
    return rng.standard_normal((size, 40)) + 2 * rng.standard_normal((3, 40))[np.arange(size) % 3]


def arcs_of(data, rules, floor=0.0, root=NONE):
    parent = spanning_forest(dependence_of(data), rules, floor, root)
    return {(u, v) for v, u in enumerate(parent.tolist()) if u != NONE}


def skeleton(arcs):
    return set(map(frozenset, arcs))


def information(values):
    return -np.log1p(-np.square(np.corrcoef(values) * (1 - np.eye(len(values))))) / 2


def test_the_tree_is_bnlearns():
    expected = [(0, 4), (1, 2), (1, 4), (2, 3), (4, 5)]
    assert skeleton(arcs_of(pinned_data(), Rules.free(6))) == skeleton(expected)


@pytest.mark.parametrize("floor", [0.0, 0.8])
@pytest.mark.parametrize("seed", range(3))
def test_the_forest_is_kruskals_whatever_the_blocks(seed, floor, monkeypatch):
    monkeypatch.setattr(dependence, "PAIRS_PER_BLOCK", 90 * 10**seed)
    values = modules(seed)
    weights = information(values)
    expected = nx.maximum_spanning_tree(nx.from_numpy_array(weights * (weights >= floor)))
    assert skeleton(arcs_of(Dataset.of(values), Rules.free(90), floor)) == skeleton(expected.edges)


def test_a_root_directs_the_same_tree():
    values = modules(0)
    expected = nx.bfs_tree(nx.maximum_spanning_tree(nx.from_numpy_array(information(values))), 7)
    assert arcs_of(Dataset.of(values), Rules.free(90), root=7) == set(expected.edges)


def test_with_regulators_the_tree_is_the_best_arborescence():
    values, regulators = modules(1, 30), np.arange(30) % 4 == 0
    graph = nx.from_numpy_array(information(values) * regulators[:, None], create_using=nx.DiGraph)
    found = arcs_of(Dataset.of(values), replace(Rules.free(30), regulators=regulators))
    assert skeleton(found) == skeleton(nx.maximum_spanning_arborescence(graph).edges)
    assert all(regulators[source] for source, _ in found)


@pytest.mark.parametrize("seed", range(20))
def test_random_rules_are_obeyed(seed):
    rng = np.random.default_rng(seed)
    required = {(int(rng.integers(v)), v) for v in range(1, 24) if rng.random() < 0.2}
    forbidden = set(map(tuple, np.argwhere(rng.random((24, 24)) < 0.3).tolist())) - required
    regulators, usable = rng.random((2, 24)) < 0.85
    listed = (np.array(sorted(arcs), np.int64).reshape(-1, 2) for arcs in (required, forbidden))
    root = 0 if seed % 2 else NONE
    arcs = arcs_of(Dataset.of(modules(seed, 24)), Rules(regulators, usable, *listed), root=root)
    assert required < arcs
    assert nx.is_branching(nx.DiGraph(arcs))
    assert not arcs & forbidden
    assert all(regulators[u] and usable[u] and usable[v] and v != root for u, v in arcs - required)

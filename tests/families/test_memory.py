import numpy as np

from omicdag.families.categorical.memory import FamilyMemory
from tests.search.brute_force import as_rows


def plain(nodes, parents):
    return nodes * 1e6 + ((parents + 1) ** 3).sum(axis=1)


def test_recalled_scores_are_right_when_families_evict_each_other():
    rng, memory = np.random.default_rng(0), FamilyMemory(40)
    for _ in range(4):
        parents = as_rows([rng.choice(40, rng.integers(5), replace=False) for _ in range(3000)])
        nodes = rng.integers(2, size=len(parents))
        assert (memory.recall(nodes, parents, plain) == plain(nodes, parents)).all()


def test_a_family_is_not_scored_again_in_another_order():
    memory, node = FamilyMemory(4), np.array([0])
    first = memory.recall(node, np.array([[1, 2]]), plain)
    assert memory.recall(node, np.array([[2, 1, -1]]), None) == first

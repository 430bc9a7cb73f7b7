import numpy as np
import pytest

from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE
from omicdag.search.trees.branches import Growth, Thresholds

THRESHOLDS = Thresholds(child=0.3, branch=0.01, sibling=0.1)


def grown(table, release=False):
    """`table[f, b, g]` is the information of f and b given g; the last g stands for none."""
    size = len(table)
    growth = Growth(lambda f, b, g: table[f, b, g], Rules.free(size), THRESHOLDS, release)
    growth.grow(0, np.ones(size, bool))
    return {child: parent for child, parent in enumerate(growth.parent.tolist()) if parent != NONE}


def table_of(size, marginal, conditional=None):
    table = np.zeros((size, size, size + 1))
    for (a, b, *given), value in (marginal | (conditional or {})).items():
        table[[a, b], [b, a], given[0] if given else NONE] = value
    return table


def literal_tree(table, release):
    """The paper's three routines, one feature at a time."""
    parent, free = {}, set(range(1, len(table)))

    def prime(f, b):
        return max(table[f, b, NONE], table[f, b, parent[b]])

    def structure_layer(pool, bottom):
        assigned, layer = {f: max(bottom, key=lambda b: prime(f, b)) for f in pool}, []
        for f in sorted(pool, key=lambda f: -prime(f, assigned[f])):
            siblings = [child for child in layer if parent[child] == assigned[f]]
            if all(table[f, sibling, assigned[f]] <= 0.1 for sibling in siblings):
                parent[f] = assigned[f]
                layer.append(f)
        return layer

    while free and table[first := max(free, key=lambda f: table[f, 0, NONE]), 0, NONE] >= 0.01:
        parent[first], bottom = 0, [first]
        free.remove(first)
        while pool := {f for f in free if any(prime(f, b) >= 0.3 for b in bottom)}:
            while pool:
                bottom = structure_layer(pool, bottom)
                free -= set(bottom)
                pool = set() if release else pool & free
    return parent


@pytest.mark.parametrize("release", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_growth_follows_the_paper(seed, release):
    table = np.random.default_rng(seed).exponential(0.05 + 0.01 * seed, (25, 25, 26))
    table = np.where(np.tri(25, dtype=bool)[..., None], table, table.transpose(1, 0, 2))
    assert grown(table, release) == literal_tree(table, release)


def test_a_branch_needs_the_filter_and_a_child_needs_ffc():
    marginal = {(0, 1): 0.5, (1, 2): 0.3, (0, 3): 0.01, (1, 3): 0.29, (0, 4): 0.009}
    assert grown(table_of(5, marginal)) == {1: 0, 2: 1, 3: 0}


def test_information_given_the_grandparent_is_enough():
    assert grown(table_of(3, {(0, 1): 0.5}, {(1, 2, 0): 0.4})) == {1: 0, 2: 1}


@pytest.mark.parametrize(
    ("shared", "release", "parent"), [(0.1, False, 1), (0.2, False, 2), (0.2, True, 0)]
)
def test_a_dependent_sibling_moves_down_or_is_released(shared, release, parent):
    table = table_of(4, {(0, 1): 0.5, (1, 2): 0.6, (1, 3): 0.4, (0, 3): 0.1}, {(2, 3, 1): shared})
    assert grown(table, release) == {1: 0, 2: 1, 3: parent}

import numpy as np
import pytest

from omicdag.core.parents import NONE
from omicdag.families.categorical.counting import bit_sets, sum_over_cells


@pytest.mark.parametrize("samples", [1, 63, 64, 65, 130])
def test_bit_sets_keep_every_intersection(samples):
    members = np.random.default_rng(samples).random((4, samples)) < 0.6
    sets = bit_sets(members)
    shared = np.bitwise_count(sets[:, None] & sets).sum(axis=2)
    assert shared.tolist() == (members.astype(int) @ members.T).tolist()


def test_each_family_sums_its_own_terms_over_its_own_samples():
    parent, child = np.array([0, 0, 0, 1, 1, 1]), np.array([0, 0, 1, 1, 1, 1])
    everyone = np.ones(6, bool)
    sets = bit_sets(np.array([parent == 0, parent == 1, child == 0, child == 1, everyone]))
    observed = bit_sets(np.array([everyone, np.arange(6) < 5]))
    powers = np.arange(7.0) ** np.array([[2], [3]])
    nodes, parents = np.array([1, 0]), np.array([[0], [NONE]])
    cell_term, row_term = np.array([1, 0]), np.array([0, 1])
    totals = sum_over_cells(
        sets, np.array([0, 2, 4, 5]), observed, nodes, parents, powers, cell_term, row_term
    )
    assert totals.tolist() == [2**3 + 1**3 + 2**3 - 3**2 - 2**2, 3**2 + 3**2 - 6**3]

import numpy as np
import pytest
from scipy.stats import ttest_ind

from omicdag.core.dataset import Dataset
from omicdag.families.information.dependence import DiscreteDependence
from omicdag.families.information.permutation import PermutationNull
from omicdag.search.trees.roots import root_merits
from tests.families.literal import z_score


def star(features):
    rng = np.random.default_rng(0)
    latent = rng.standard_normal((features, 50))
    latent[1 : features // 2] += 0.7 * latent[0]
    return Dataset.of(np.digitize(latent, [-0.5, 0.5]), np.full(features, 3))


def merits(data, trials, among):
    null = PermutationNull(data, np.array(trials), 3000, np.random.default_rng(1))
    return root_merits(DiscreteDependence(data), null, np.array(trials), among)


def test_merit_is_welchs_t_against_ten_permuted_copies_of_each_feature():
    """The copies' mean z-score has a standard error of 0.06, which moves t by about 0.25."""
    data, rng, expected = star(30), np.random.default_rng(2), []
    noise = rng.permuted(data.values.repeat(10, axis=0), axis=1)
    for root in (0, 1, 29):
        real, copies = (
            [z_score(data.values[root], row, data.groups, 300, rng) for row in rows]
            for rows in (np.delete(data.values, root, axis=0), noise)
        )
        expected.append(ttest_ind(real, copies, equal_var=False).statistic)
    assert expected[0] > expected[2] + 2
    assert merits(data, [0, 1, 29], np.ones(30, bool)) == pytest.approx(expected, abs=0.6)


def test_features_that_are_taken_do_not_count():
    data, among = star(20), np.arange(20) % 2 == 0
    rest = Dataset.of(data.values[among], data.levels[among])
    expected = merits(rest, [0, 1, 9], np.ones(10, bool))
    assert merits(data, [0, 2, 18], among) == pytest.approx(expected, abs=0.15)

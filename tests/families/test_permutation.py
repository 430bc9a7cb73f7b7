from dataclasses import replace

import numpy as np
import pytest

from omicdag.core.dataset import Dataset
from omicdag.families.information import permutation
from omicdag.families.information.dependence import DiscreteDependence
from omicdag.families.information.permutation import PermutationNull
from omicdag.runtime.threads import thread_pool
from tests.families.literal import z_score


def uneven_data(features=12, samples=50, groups=1):
    """Features with two to four levels of unequal sizes, more or less tied to the first."""
    rng = np.random.default_rng(0)
    latent = rng.standard_normal((features, samples))
    latent[1:] += rng.uniform(0, 1, (features - 1, 1)) * latent[0]
    levels = 2 + np.arange(features) % 3
    cuts = [np.sort(rng.uniform(-1, 1, count - 1)) for count in levels]
    data = Dataset.of(np.array(list(map(np.digitize, latent, cuts))), levels)
    return replace(data, covariates=(np.arange(samples) ** 2 % 5 % groups)[:, None] * 1.0)


def shared_z(data, root, permutations):
    roots = np.array([root])
    null = PermutationNull(data, roots, permutations, np.random.default_rng(1))
    return null.z_scores(roots, DiscreteDependence(data).against_all(roots))[0]


def literal_z(data, root, features, draws):
    rng = np.random.default_rng(2)
    return [z_score(data.values[root], data.values[f], data.groups, draws, rng) for f in features]


@pytest.mark.parametrize("groups", [1, 2])
@pytest.mark.parametrize("root", [0, 2])
def test_the_shared_null_gives_the_z_scores_of_literal_permutation(root, groups):
    """An SD from 20,000 skewed draws has a standard error of up to 1.3%, on either side."""
    data, others = uneven_data(groups=groups), np.delete(np.arange(12), root)
    expected = literal_z(data, root, others, 20_000)
    assert np.ptp(expected) > 2
    assert shared_z(data, root, 20_000)[others] == pytest.approx(expected, rel=0.06, abs=0.04)


def test_merging_similar_counts_changes_z_scores_little(monkeypatch):
    monkeypatch.setattr(permutation, "MOST_PROFILES", 30)
    data = uneven_data(features=120, samples=120)
    expected = literal_z(data, 0, range(1, 13), 4000)
    assert shared_z(data, 0, 2000)[1:13] == pytest.approx(expected, rel=0.15, abs=0.15)


def test_a_feature_that_no_permutation_changes_scores_zero():
    data = uneven_data(groups=2)
    data.values[3], data.values[6] = 0, data.groups
    assert shared_z(data, 0, 50)[[3, 6]].tolist() == [0, 0]


def test_threads_do_not_change_the_draws():
    data = uneven_data()
    with thread_pool(2):
        threaded = shared_z(data, 0, 12_000)
    assert threaded.tolist() == shared_z(data, 0, 12_000).tolist()

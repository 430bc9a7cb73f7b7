from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest
from scipy.special import betaln
from scipy.stats import chi2_contingency, hypergeom

from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, no_parents
from omicdag.families.categorical.score import DiscreteScore
from omicdag.families.categorical.strata import mantel_haenszel
from omicdag.families.categorical.swaps import SwapScore, discrete_score

NOTHING = np.empty(0, np.int64)


def grouped(values, groups):
    values = np.asarray(values, np.float64)
    data = Dataset.of(values, values.max(axis=1).astype(np.int64) + 1)
    return replace(data, covariates=np.asarray(groups, np.float64)[:, None])


def slow_swaps(data, node, parents):
    tosses = Counter()
    for group in np.unique(data.groups):
        members = np.flatnonzero((data.groups == group) & (data.perturbed != node))
        for two in combinations(members, 2):
            (low, a), (high, b) = sorted(
                (tuple(data.values[parents, s]), data.values[node, s]) for s in two
            )
            if low != high and a != b:
                tosses[low, high, a, b] += 2 / len(members)
    coins = {(low, high, min(a, b), max(a, b)) for low, high, a, b in tosses}
    counts = [(tosses[x, y, a, b], tosses[x, y, b, a]) for x, y, a, b in coins]
    return sum(
        betaln(1 + heads, 1 + tails) + (heads + tails) * np.log(2) for heads, tails in counts
    )


@pytest.mark.parametrize("seed", range(4))
def test_swaps_match_a_count_of_every_pair(seed):
    rng = np.random.default_rng(seed)
    data = grouped(rng.integers(0, 3, (5, 70)), rng.integers(0, 18, 70))
    data = replace(data, perturbed=np.where(rng.random(70) < 0.1, 0, NONE))
    parents = np.array([[1, 2, 3], [4, NONE, NONE], [0, 3, NONE], [NONE] * 3])
    expected = [slow_swaps(data, node, row[row != NONE]) for node, row in enumerate(parents)]
    assert SwapScore(data).local(np.arange(4), parents) == pytest.approx(expected)


def test_over_all_swaps_within_pairs_the_bayes_factor_averages_one():
    parent, child = [0, 1, 0, 1, 2, 0, 1, 1, 1, 0], np.array([0, 1, 0, 1, 1, 2, 0, 1, 0, 1])
    factors = []
    for flips in product([0, 1], repeat=5):
        data = grouped([parent, child[np.arange(10) ^ np.repeat(flips, 2)]], np.arange(10) // 2)
        factors.append(np.exp(SwapScore(data).local(np.array([1]), np.array([[0]]))[0]))
    assert np.mean(factors) == pytest.approx(1)
    assert max(factors) > 1.5


def test_large_groups_score_as_studies_of_their_own():
    rng = np.random.default_rng(0)
    values, groups = rng.integers(0, 3, (2, 90)), np.arange(90) % 3
    family = np.array([1]), np.array([[0]])
    apart = [Dataset.of(values[:, groups == group], np.array([3, 3])) for group in range(3)]
    expected = sum(DiscreteScore(data, 2.0).local(*family) for data in apart)
    assert discrete_score(grouped(values, groups), 2.0).local(*family) == pytest.approx(expected)


def test_one_group_gives_pearsons_statistic_and_pairs_give_mcnemars():
    rng = np.random.default_rng(0)
    values = np.array([rng.integers(0, 3, 80), rng.integers(0, 4, 80)])
    counts = np.bincount(4 * values[0] + values[1]).reshape(3, 4)
    expected = chi2_contingency(counts).statistic * 79 / 80, 6
    assert mantel_haenszel(grouped(values, np.zeros(80)), 0, 1, NOTHING) == pytest.approx(expected)

    after = [0, 1] * 9 + [1, 0] * 3 + [1, 1] * 8
    paired = grouped([[0, 1] * 20, after], np.arange(40) // 2)
    assert mantel_haenszel(paired, 0, 1, NOTHING) == pytest.approx(((9 - 3) ** 2 / (9 + 3), 1))


def test_surprise_is_the_hypergeometric_chance():
    samples = np.arange(50)
    data = grouped([samples < 5, (samples >= 3) & (samples < 10)], np.zeros(50))
    surprise = DiscreteScore(data).surprise(np.array([0]), np.array([1]), no_parents(1))
    assert surprise == pytest.approx(-hypergeom.logpmf(2, 50, 5, 7))

from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.information.dependence import dependence_of

FIRST, SECOND = np.array([0, 1, 4]), np.array([1, 2, 0])
GIVEN = np.array([[NONE, NONE], [0, NONE], [2, 3]])


def chained(samples=60):
    return np.random.default_rng(0).standard_normal((5, samples)).cumsum(axis=0)


def batches(samples=60):
    return (np.arange(samples) % 2.0)[:, None]


def discrete():
    return Dataset.of(np.digitize(chained(), [-0.7, 0.7]), np.full(5, 3))


def entropy(*columns):
    return stats.entropy(list(Counter(zip(*columns, strict=True)).values()))


def test_gaussian_information_and_p_values_match_a_regression():
    data = replace(Dataset.of(chained()), covariates=batches())
    dependence = dependence_of(data)
    found = dependence.information(FIRST, SECOND, GIVEN), dependence.test(FIRST, SECOND, GIVEN)
    for a, b, given, information, p in zip(FIRST, SECOND, GIVEN, *found, strict=True):
        design = np.column_stack([np.ones(60), batches(), data.values[given[given != NONE]].T])
        pair = data.values[[a, b]].T
        r = np.corrcoef((pair - design @ np.linalg.lstsq(design, pair)[0]).T)[0, 1]
        freedom = 60 - design.shape[1] - 1
        assert information == pytest.approx(-np.log(1 - r**2) / 2)
        assert p == pytest.approx(stats.f.sf(freedom * r**2 / (1 - r**2), 1, freedom))


def test_discrete_information_is_conditional_on_the_covariates():
    data = replace(discrete(), covariates=batches())
    found = dependence_of(data).information(FIRST, SECOND, GIVEN)
    for a, b, given, information in zip(FIRST, SECOND, GIVEN, found, strict=True):
        x, y, z = data.values[a], data.values[b], [data.groups, *data.values[given[given != NONE]]]
        expected = entropy(x, *z) + entropy(y, *z) - entropy(x, y, *z) - entropy(*z)
        assert information == pytest.approx(expected)


def test_discrete_p_value_is_the_g_test():
    data = discrete()
    table = stats.contingency.crosstab(data.values[0], data.values[4]).count
    expected = stats.chi2_contingency(table, lambda_="log-likelihood").pvalue
    assert dependence_of(data).test(np.array([0]), np.array([4])) == pytest.approx([expected])


@pytest.mark.parametrize("data", [Dataset.of(chained()), discrete()])
def test_a_block_agrees_with_its_pairs(data):
    dependence, nodes = dependence_of(data), np.array([3, 1])
    pairs = np.repeat(nodes, 5), np.tile(np.arange(5), 2)
    block = dependence.against_all(nodes)
    expected = dependence.information(*pairs) * (pairs[0] != pairs[1])
    assert block.ravel() == pytest.approx(expected)
    p = dependence.p_values(block, nodes[:, None], np.arange(5))
    assert p.ravel() == pytest.approx(dependence.p_values(expected, *pairs))


def test_twins_are_finite_and_a_constant_is_independent():
    values = chained()
    values[1], values[2] = values[0], 7.0
    dependence = dependence_of(Dataset.of(values))
    block = dependence.against_all(np.array([0]))[0, 1:3]
    pairs = dependence.information(np.array([0, 0]), np.array([1, 2]))
    for twin, constant in (block, pairs):
        assert 10 < twin < 20
        assert constant == 0

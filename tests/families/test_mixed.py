from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, keep
from omicdag.families.scores import BIC, BGe
from omicdag.pipeline.effects.features import feature_effects

LEVELS = np.array([0, 3, 0, 4, 2, 0])


def mixed(seed=0, samples=80):
    rng = np.random.default_rng(seed)
    values = rng.normal(size=(len(LEVELS), samples)) + rng.normal(size=samples)
    for node in np.flatnonzero(LEVELS):
        values[node] = rng.permutation(LEVELS[node])[
            values[node].argsort().argsort() * LEVELS[node] // samples
        ]
    return Dataset.of(values, LEVELS)


def indicators(data, nodes):
    rows = [
        data.values[v] == np.arange(1, LEVELS[v])[:, None] if LEVELS[v] else data.values[[v]]
        for v in nodes
    ]
    return np.vstack([np.empty((0, data.samples)), *rows]).T


def literal_gain(data, node, parents):
    """BIC of a multivariate regression on indicators, less that with no parents."""
    y, x = indicators(data, [node]), indicators(data, parents)
    design = np.column_stack([np.ones(data.samples), x])
    left, whole = y - design @ np.linalg.lstsq(design, y)[0], y - y.mean(axis=0)
    wilks = np.linalg.det(left.T @ left) / np.linalg.det(whole.T @ whole)
    return -data.dof / 2 * np.log(wilks) - x.shape[1] * y.shape[1] / 2 * np.log(data.dof)


@pytest.mark.parametrize("node", range(len(LEVELS)))
def test_every_family_has_the_score_of_a_regression_on_indicators(node):
    data, others = mixed(node), np.delete(np.arange(len(LEVELS)), node)
    members = np.arange(32)[:, None] >> np.arange(5) & 1 == 1
    expected = [literal_gain(data, node, others[chosen]) for chosen in members]
    score = BIC().bind(data)
    table = score.families(np.array([node]), others[None], 5)[0]
    each = score.local(np.full(32, node), keep(np.tile(others, (32, 1)), members))
    np.testing.assert_allclose(table - table[0], expected, atol=1e-6)
    np.testing.assert_allclose(each, table, atol=1e-6)
    added = score.gains(np.array([node]), others[None, :2], np.append(others[2:], NONE)[None])[0]
    np.testing.assert_allclose(added[0], [*(table[[7, 11, 19]] - table[3]), -np.inf], atol=1e-6)


def test_an_edge_scores_alike_both_ways_however_the_levels_are_numbered():
    data = mixed()
    renumbered = data.values.copy()
    renumbered[3] = (renumbered[3] + 1) % 4
    gains = [
        BGe().bind(some).gains(np.array([3, 1]), np.empty((2, 0), int), np.array([[1], [3]]))[0]
        for some in (data, replace(data, values=renumbered))
    ]
    assert np.ptp(gains) < 1e-8


def test_two_rare_levels_that_meet_earn_no_more_than_the_exact_test_gives():
    values = np.zeros((3, 200))
    values[:2, :3], values[2] = 1, np.random.default_rng(0).normal(size=200)
    score = BGe().bind(Dataset.of(values, np.array([2, 2, 0])))
    gain = score.gains(np.array([0]), np.empty((1, 0), int), np.array([[1]]))[0]
    assert 0 < gain < -np.log(stats.fisher_exact([[3, 0], [0, 197]]).pvalue)


def test_a_category_and_a_number_have_the_correlation_ratio_of_an_anova():
    data = mixed()
    pair = np.array([3]), np.array([0]), np.empty((1, 0), int)
    row = feature_effects(data, *pair).iloc[0]
    test = stats.f_oneway(*(data.values[0, data.values[3] == level] for level in range(4)))
    assert row["effect"] ** 2 == pytest.approx(3 * test.statistic / (3 * test.statistic + 76))
    assert np.log(row["p_value"]) == pytest.approx(np.log(test.pvalue), rel=0.01)
    assert row["effect_low"] < row["effect"] < row["effect_high"]


def test_a_node_is_scored_in_the_samples_of_its_own_table():
    data, has = mixed(), np.arange(80) < 30
    features = replace(data.features, table=np.array(["small", *["large"] * 5]))
    score = BIC().bind_parts(replace(data, features=features, measured={"small": has}))
    gains = score.gains(np.array([0, 2]), np.empty((2, 0), int), np.array([[1], [1]]))[0][:, 0]
    expected = literal_gain(data.take(np.flatnonzero(has)), 0, [1]), literal_gain(data, 2, [1])
    np.testing.assert_allclose(gains, expected, atol=1e-6)

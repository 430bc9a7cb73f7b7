from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.local import LocalScore
from omicdag.families.scores import BIC, BGe, BGeCM
from tests.methods.small_problems import random_study
from tests.search.brute_force import FunctionScore, all_dags, as_rows

LITERAL = {"center": False, "scale": False}
SIX_ROWS = np.array([(1, 2, 0), (2, 3, 1), (0, 1, 1), (3, 5, 2), (1, 1, 4), (2, 2, 3)], float)
TWO_GROUPS = np.repeat(np.eye(2), 3, axis=0)
SCORES = [BGe(), BGe(tau=0.3, delta=5), BGeCM(upsilon=2.0), BIC()]


def one(score, node, parents):
    return score.local(np.array([node]), as_rows([parents]))[0]


def with_covariates(nodes=6, samples=30, seed=0):
    covariates = np.random.default_rng([seed, 1]).normal(size=(samples, 2))
    data = random_study(nodes, samples, seed)
    return replace(data, values=data.values + covariates[:, 0], covariates=covariates)


@pytest.mark.parametrize(
    ("score", "covariates", "expected"),
    [
        (BGe(**LITERAL), TWO_GROUPS[:, :0], [-16.8690801474, -10.2678976148, -11.8441043692]),
        (BGeCM(upsilon=1, **LITERAL), TWO_GROUPS, [-15.0116536437, -10.4689117879, -11.7012294762]),
        (BGe(**LITERAL), TWO_GROUPS, [-8.9665199096, -7.0106713519, -6.9233367705]),
    ],
    ids=["BGe", "BGeCM", "residual"],
)
def test_reference_values(score, covariates, expected):
    bound = score.bind(replace(Dataset.of(SIX_ROWS.T), covariates=covariates))
    assert [one(bound, 1, p) for p in ([], [0], [0, 2])] == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("parents", [[], [1], [1, 2, 5]])
def test_bgecm_is_the_papers_multivariate_t_density(parents):
    data, tau, delta, upsilon = with_covariates(), 0.7, 3.0, 0.4
    x, q, k = data.values[parents].T, data.covariates, len(parents)
    shape = tau / (delta + k) * (np.eye(data.samples) + x @ x.T / tau + q @ q.T / upsilon)
    expected = stats.multivariate_t(shape=shape, df=delta + k).logpdf(data.values[0])
    score = BGeCM(tau, delta, upsilon=upsilon, **LITERAL)
    assert one(score.bind(data), 0, parents) == pytest.approx(expected)


def test_bic_is_the_penalised_likelihood_of_least_squares():
    data = with_covariates()
    n, y, x = data.dof, data.adjusted[0], data.adjusted[[2, 3]].T
    rss = np.linalg.lstsq(x, y)[1][0]
    expected = -n / 2 * (np.log(2 * np.pi * rss / n) + 1) - 2 * np.log(n)
    assert n == 27
    assert one(BIC().bind(data), 0, [2, 3]) == pytest.approx(expected)


@pytest.mark.parametrize("score", SCORES, ids=repr)
def test_equivalent_dags_score_alike(score):
    bound = score.bind(with_covariates(nodes=4))
    totals, classes = FunctionScore(lambda v, parents: one(bound, v, parents)), {}
    for dag in all_dags(4):
        pairs = frozenset(frozenset((u, v)) for v in range(4) for u in dag[v])
        couples = ((frozenset(two), v) for v in range(4) for two in combinations(dag[v], 2))
        colliders = frozenset((two, v) for two, v in couples if two not in pairs)
        classes.setdefault((pairs, colliders), []).append(totals.total(dag))
    assert len(classes) == 185
    assert max(np.ptp(scores) for scores in classes.values()) < 1e-7


@pytest.mark.parametrize("perturbed", [False, True])
@pytest.mark.parametrize("score", SCORES, ids=repr)
def test_shortcuts_agree_with_scoring_each_family_alone(score, perturbed):
    data = with_covariates(nodes=8, samples=40, seed=3)
    if perturbed:
        data = replace(data, perturbed=np.arange(40) % 5 - 1)
    bound, nodes = score.bind(data), np.array([0, 1, 2])
    parents = as_rows([set(), {3}, {0, 4, 5}])
    options = np.array([[1, 6, 7], [2, 7, NONE], [1, 6, 7]])
    added, swapped = bound.gains(nodes, parents, options)
    slow_added, slow_swapped = LocalScore.gains(bound, nodes, parents, options)
    assert added == pytest.approx(slow_added)
    # The parent to give up is chosen by its residual, which the determinant can just overturn.
    assert swapped == pytest.approx(slow_swapped, abs=0.5)
    assert bound.losses(nodes, parents) == pytest.approx(LocalScore.losses(bound, nodes, parents))
    candidates = np.tile([3, 4, 5, 6, 7], (3, 1))
    expected = LocalScore.families(bound, nodes, candidates, 3)
    assert bound.families(nodes, candidates, 3) == pytest.approx(expected)


def test_a_perturbed_node_is_scored_without_its_own_samples():
    data = replace(random_study(4, 30, 1), perturbed=np.where(np.arange(30) < 6, 0, -1))
    others = Dataset.of(data.values[:, 6:])

    def gain(study):
        score = BIC().bind(study)
        return one(score, 0, [1, 2]) - one(score, 0, [])

    assert gain(data) == pytest.approx(gain(others))


def test_with_samples_to_spare_tau_follows_the_residual_variance():
    rng = np.random.default_rng(0)
    sources = rng.normal(size=(5, 2000))
    values = np.vstack([sources, 0.8**0.5 * sources + 0.2**0.5 * rng.normal(size=(5, 2000))])
    assert BGe().settled(Dataset.of(values)).tau == 0.2
    assert BGe().settled(Dataset.of(values[:, :100])).tau == 1


@pytest.mark.parametrize("upsilon", [0.1, 10])
def test_upsilon_is_recovered_from_the_data(upsilon):
    rng = np.random.default_rng(0)
    groups = np.repeat(np.eye(4), 15, axis=0)
    values = rng.normal(size=(500, 60)) + rng.normal(0, upsilon**-0.5, (500, 4)) @ groups.T
    found = BGeCM().settled(replace(Dataset.of(values), covariates=groups)).upsilon
    assert found == pytest.approx(upsilon, rel=0.3)

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats
from sklearn.linear_model import LogisticRegression
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE, no_parents
from omicdag.families.outcome.score import LOGISTIC_RIDGE, OutcomeScore

BOTH = np.arange(2)


def scored(x, kind, y, covariates=None, events=None, strata=None, levels=None):
    zeros = np.zeros(len(y), np.int64)
    classes = tuple(map(str, np.unique(y))) if kind in ("binary", "multinomial") else ()
    events, strata = zeros > 0 if events is None else events, zeros if strata is None else strata
    data = replace(
        Dataset.of(x, levels), outcome=Outcome("y", kind, y * 1.0, events, strata, classes)
    )
    return OutcomeScore(data if covariates is None else replace(data, covariates=covariates))


def features(rng, count=2, samples=150):
    return stats.zscore(rng.standard_normal((count, samples)), axis=1, ddof=1)


def test_cox_with_ties_strata_and_a_covariate_matches_r():
    """The values are from coxph(Surv(time, event) ~ age + a + b + strata(s)), survival 3.8."""
    i = np.arange(40)
    x = np.array([np.sin(i * i), np.cos(3 * i) + i / 40])
    time, age = np.round(6 - 2 * x[0] + x[1] + i * 5 % 4), (i * 7 % 11.0)[:, None]
    score = scored(x, "survival", time, age, events=i % 5 != 0, strata=i % 3)
    fit = score.estimates(BOTH)
    assert fit.coefficients[0, 1:] == pytest.approx([1.1011108310, -0.6607610568], rel=5e-7)
    assert fit.errors[0, 1:] == pytest.approx([0.2746018196, 0.2271942513], rel=5e-7)
    sets = np.array([[NONE, NONE], [0, NONE], [0, 1]])
    expected = np.array([-56.986388686, -50.952166627, -46.490476542])
    assert score.log_likelihood(sets) == pytest.approx(expected, rel=1e-7)
    assert score.local(BOTH, sets) == pytest.approx(expected - np.arange(3) / 2 * np.log(32))
    assert score.likelihood_ratios()[0][0] == pytest.approx(2 * (expected[1] - expected[0]))


@pytest.mark.parametrize("seed", range(5))
def test_cox_matches_scikit_survival(seed):
    rng = np.random.default_rng(seed)
    x, age = features(rng), rng.normal(60, 10, (150, 1))
    time = np.ceil(10 * rng.exponential(np.exp(-x[0] + 0.5 * x[1] - (age[:, 0] - 60) / 20)))
    events = rng.random(150) < 0.7
    model = CoxPHSurvivalAnalysis(ties="efron", tol=1e-14)
    model.fit(np.column_stack([age, x.T]), Surv.from_arrays(events, time))
    fit = scored(x, "survival", time, age, events).estimates(BOTH)
    assert fit.coefficients[0, 1:] == pytest.approx(model.coef_[1:], rel=5e-7)


@pytest.mark.parametrize("separated", [False, True])
def test_logistic_matches_scikit_learn_with_the_same_prior(separated):
    rng = np.random.default_rng(0)
    x = features(rng)
    y = x[0] + (0 if separated else rng.logistic(size=150)) > 0.3
    model = LogisticRegression(C=1 / LOGISTIC_RIDGE, solver="newton-cholesky", tol=1e-12).fit(
        x.T, y
    )
    fit = scored(x, "binary", y).estimates(BOTH)
    assert fit.coefficients[0, 1:] == pytest.approx(model.coef_[0], rel=1e-6)
    assert np.isfinite(fit.errors).all()


def test_multinomial_tends_to_scikit_learns_unpenalised_fit():
    rng = np.random.default_rng(0)
    x, batch = features(rng, samples=20_000), rng.integers(2, size=(20_000, 1)) * 1.0
    utility = np.array([[0, 0], [1, 0.3], [-0.5, 0.8]]) @ x + np.outer([0, 1, -1], batch)
    y = (utility + rng.gumbel(size=utility.shape)).argmax(axis=0)
    model = LogisticRegression(C=1e9, tol=1e-9).fit(np.column_stack([x.T, batch]), y)
    fit = scored(x, "multinomial", y, batch).estimates(BOTH)
    expected = (model.coef_[1:] - model.coef_[0])[:, :2]
    assert fit.coefficients[:, fit.columns != NONE] == pytest.approx(expected, abs=1e-3)


def test_multinomial_under_separation_is_the_penalised_maximum():
    x = features(np.random.default_rng(0), 1, 60)
    y = np.digitize(x[0], [-0.5, 0.5])

    def loss(beta):
        eta = np.vstack([np.zeros(60), beta[:2, None] + beta[2:, None] * x])
        fit = special.log_softmax(eta, axis=0)[y, np.arange(60)].sum()
        return LOGISTIC_RIDGE * beta[2:] @ beta[2:] / 2 - fit

    best, score = optimize.minimize(loss, np.zeros(4)), scored(x, "multinomial", y)
    assert score.log_likelihood(np.array([[0]])) == pytest.approx([-best.fun], abs=1e-4)
    assert score.estimates(np.array([0])).coefficients[:, 1] == pytest.approx(best.x[2:], abs=1e-3)


def test_linear_matches_least_squares():
    rng = np.random.default_rng(0)
    x = features(rng, 1)
    y = stats.zscore(x[0] + rng.standard_normal(150), ddof=1)
    line, score = stats.linregress(x[0], y), scored(x, "continuous", y)
    fit = score.estimates(np.array([0]))
    assert (fit.coefficients[0, 1], fit.errors[0, 1]) == pytest.approx((line.slope, line.stderr))
    assert score.likelihood_ratios()[0] == pytest.approx([-149 * np.log1p(-(line.rvalue**2))])


def test_a_discrete_parent_enters_as_indicators():
    rng = np.random.default_rng(0)
    x = rng.integers(3, size=(1, 3000))
    y = rng.random(3000) < np.array([0.4, 0.6, 0.45])[x[0]]
    table = stats.contingency.crosstab(x[0], y).count
    g = stats.chi2_contingency(table, lambda_="log-likelihood")
    statistic, freedom = scored(x, "binary", y, levels=np.array([3])).likelihood_ratios()
    assert (statistic[0], freedom[0]) == pytest.approx((g.statistic, g.dof), rel=5e-3)


@pytest.mark.parametrize("kind", ["continuous", "binary", "multinomial", "survival"])
def test_perfect_constant_and_twin_parents_give_finite_answers(kind):
    x = features(np.random.default_rng(0), 3, 80)
    x[1], x[2] = x[0], 0
    y = {"binary": x[0] > 0, "multinomial": np.digitize(x[0], [-1, 0, 1])}.get(kind, x[0] + 9)
    score = scored(x, kind, y, events=np.ones(80, bool))
    sets = np.array([[NONE, NONE], [0, NONE], [0, 1], [2, NONE]])
    nothing, perfect, twins, constant = values = score.local(np.zeros(4, np.int64), sets)
    assert np.isfinite(values).all()
    assert perfect > nothing > constant
    assert twins > nothing
    fit = score.estimates(np.array([0]))
    assert np.isfinite([fit.coefficients, fit.errors]).all()


@pytest.mark.parametrize("kind", ["continuous", "binary", "survival"])
def test_affinity_points_to_the_missing_parent(kind):
    rng = np.random.default_rng(0)
    x = features(rng, 30, 300)
    risk = 1.5 * x[4] + x[9] + rng.gumbel(size=300)
    y = {"binary": risk > 0.5, "survival": np.exp(-risk)}.get(kind, risk)
    score, node = scored(x, kind, y, events=rng.random(300) < 0.8), np.array([30])
    assert score.affinity(node, no_parents(1), slice(None)).argmax() == 4
    assert score.affinity(node, np.array([[4]]), slice(None)).argmax() == 9


def test_mixed_parents_match_least_squares_on_their_own_codings():
    rng = np.random.default_rng(0)
    number, dose, group = rng.normal(size=80), rng.integers(0, 3, 80), rng.integers(0, 3, 80)
    y = number + dose - (group == 1) + rng.normal(size=80)
    nodes = Nodes.of("abc", kind=["continuous", "ordered", "categorical"], levels=[0, 3, 3])
    outcome = Outcome("y", "continuous", y, np.zeros(80, bool), np.zeros(80, int))
    data = replace(Dataset.of(np.array([number, dose, group])), features=nodes, outcome=outcome)
    design = np.column_stack(
        [np.ones(80), number / number.std(ddof=1), dose, group == 1, group == 2]
    )
    expected = np.linalg.lstsq(design, y / y.std(ddof=1), rcond=None)[0]
    fitted = OutcomeScore(data).estimates(np.arange(3))
    assert fitted.coefficients[0, 1:] == pytest.approx(expected[1:], abs=1e-5)

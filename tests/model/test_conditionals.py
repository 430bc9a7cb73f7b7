import numpy as np
import pandas as pd
import pytest
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from scipy.stats import kstest

from omicdag.core.dataset import Outcome
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from tests.model.fitting import fitted


def conditional(model, name):
    return model.conditional(model.nodes.number[name])


def linear(model, name):
    own, at = conditional(model, name)
    row = own.first_row[at + 1] - 1
    return np.append(own.intercept[row], own.slope[own.first_term[row] : own.first_term[row + 1]])


def least_squares(y, *columns):
    design = np.column_stack([np.ones(len(y)), *columns])
    beta, squares = np.linalg.lstsq(design, y)[:2]
    return beta, np.sqrt(squares[0] / (len(y) - design.shape[1]))


def test_a_gaussian_node_is_the_least_squares_fit_on_numbers_categories_and_factors():
    rng = np.random.default_rng(0)
    factor = standardised(rng.normal(size=(1, 90)))[0]
    a, kind = 1e4 + 30 * rng.normal(size=90) + 20 * factor, rng.choice(3, 90, p=[0.2, 0.6, 0.2])
    y = 0.05 * a + (kind == 2) - factor + rng.normal(size=90)
    frame = pd.DataFrame({"a": a, "kind": kind, "y": y})
    model = fitted(frame, [("a", "y"), ("kind", "y")], factor[:, None])
    beta, sd = least_squares(y, a, kind == 0, kind == 2, factor)
    assert linear(model, "y") == pytest.approx(beta, rel=1e-8)
    own, at = conditional(model, "y")
    assert own.sd[at] == pytest.approx(sd)


def test_covariates_are_held_at_their_average():
    rng = np.random.default_rng(1)
    batch = rng.integers(2, size=80).astype(float)
    a = 3 * batch + rng.normal(size=80)
    y = a - 5 * batch + rng.normal(size=80)
    model = fitted(pd.DataFrame({"a": a, "y": y}), [("a", "y")], covariates=batch[:, None])
    intercept, slope = linear(model, "y")
    assert slope == pytest.approx(least_squares(y, a, batch)[0][1])
    assert intercept + slope * a.mean() == pytest.approx(y.mean())


def test_a_node_is_fitted_without_the_samples_in_which_it_was_perturbed():
    rng = np.random.default_rng(2)
    a = rng.normal(size=60)
    y, perturbed = 2 + a + rng.normal(size=60), np.where(np.arange(60) < 20, 1, -1)
    y[:20] = -9
    model = fitted(pd.DataFrame({"a": a, "y": y}), [("a", "y")], perturbed=perturbed)
    assert linear(model, "y") == pytest.approx(least_squares(y[20:], a[20:])[0])


def test_a_table_holds_the_frequencies():
    rng = np.random.default_rng(3)
    frame = pd.DataFrame(
        {n: rng.integers(k, size=600) for n, k in {"a": 2, "b": 3, "y": 4}.items()}
    )
    own, at = conditional(fitted(frame, [("a", "y"), ("b", "y")]), "y")
    expected = pd.crosstab([frame["a"], frame["b"]], frame["y"], normalize="index")
    assert own.table(at).reshape(6, 4) == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("child", ["discrete", "continuous"])
def test_no_parameter_tells_a_small_group_from_the_rest(child):
    rng = np.random.default_rng(4)
    group = np.repeat([0, 1, 2], [3, 60, 40])
    y = rng.integers(2, size=103) if child == "discrete" else rng.normal(size=103)
    y[:3] = 1 if child == "discrete" else 9
    own, at = conditional(fitted(pd.DataFrame({"group": group, "y": y}), [("group", "y")]), "y")
    if child == "discrete":
        assert own.table(at)[0, 1] == pytest.approx(y[3:].mean())
    else:
        assert np.ptp(own.predictor(at, [np.array([0, 1])])) == 0


def test_a_rare_level_is_as_likely_whatever_the_parents():
    a, y = np.repeat([0, 1], 50), np.tile([0, 1], 50)
    y[:2] = 2
    own, at = conditional(fitted(pd.DataFrame({"a": a, "y": y}), [("a", "y")]), "y")
    assert own.table(at)[:, 2] == pytest.approx([0.02, 0.02])
    assert own.table(at).sum(axis=1) == pytest.approx(1)


def test_a_logistic_node_maximises_the_penalised_likelihood():
    rng = np.random.default_rng(5)
    a = rng.normal(10, 3, 200)
    y = (rng.random(200) < expit((a - 12) / 2)).astype(int)

    def loss(beta):
        fit = log_expit((2 * y - 1) * (beta[0] + beta[1] * a)).sum()
        return (beta[1] * a.std() / 2.5) ** 2 / 2 - fit

    model = fitted(pd.DataFrame({"a": a, "y": y}), [("a", "y")])
    assert linear(model, "y") == pytest.approx(minimize(loss, [0, 0], tol=1e-9).x, rel=1e-4)


def test_a_batch_that_moves_two_discrete_nodes_is_not_taken_for_an_effect():
    rng = np.random.default_rng(6)
    batch = rng.integers(2, size=4000)
    a, y = (rng.random((2, 4000)) < 0.15 + 0.7 * batch).astype(int)
    model = fitted(pd.DataFrame({"a": a, "y": y}), [("a", "y")], covariates=batch[:, None] * 1.0)
    own, at = conditional(model, "y")
    assert own.chances(at, [np.arange(2)], 2)[:, 1] == pytest.approx([0.5, 0.5], abs=0.04)


def test_survival_recovers_the_hazard_the_baseline_and_the_censoring():
    rng = np.random.default_rng(7)
    a = rng.normal(5, 2, 3000)
    time = 30 * (rng.exponential(size=3000) / np.exp(0.4 * (a - 5))) ** (1 / 1.5)
    end = 50 * rng.weibull(3, 3000)
    outcome = Outcome("t", "survival", np.minimum(time, end), time < end, np.zeros(3000, int))
    model = fitted(pd.DataFrame({"a": a}), [("a", "t")], outcome=outcome)
    own, _ = conditional(model, "t")
    assert own.slope == pytest.approx([0.4], abs=0.03)
    assert own.baseline == pytest.approx([1.5, 30], rel=0.06)
    assert own.censoring == pytest.approx([3, 50], rel=0.08)
    assert kstest(model.sample(3000, rng)[1], time).pvalue > 0.001


def test_gaussian_noise_is_standard_normal_and_independent():
    own, _ = conditional(fitted(pd.DataFrame({"a": np.arange(9.0)}), []), "a")
    noise = own.noise(200_000, np.random.default_rng(8))
    assert kstest(noise, "norm").pvalue > 0.01
    assert abs(np.corrcoef(np.square(noise).reshape(2, -1))[0, 1]) < 0.01
    assert len(own.noise(7, np.random.default_rng(8))) == 7


@pytest.mark.parametrize("lacking", [1, 20])
def test_a_table_that_lacks_samples_is_fitted_in_its_own_unless_that_singles_out_a_few(lacking):
    rng = np.random.default_rng(9)
    a = rng.normal(size=60)
    y, has = a + rng.normal(size=60), np.arange(60) >= lacking
    nodes = Nodes.of(["a", "y"], table=["rna", "protein"])
    model = fitted(
        pd.DataFrame({"a": a, "y": y}), [("a", "y")], features=nodes, measured={"protein": has}
    )
    filled = least_squares(np.where(has, y, y[has].mean()), a)
    assert linear(model, "y") == pytest.approx(
        (filled if lacking < 5 else least_squares(y[has], a[has]))[0]
    )

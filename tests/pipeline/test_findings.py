import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.nonparametric import kaplan_meier_estimator
from sksurv.util import Surv

import omicdag as od
from omicdag.core.dataset import Outcome
from omicdag.model.phrases import outcome_phrase
from omicdag.pipeline.outcome.curves import curves

SURVIVAL = od.Survival("time", "event")
SETS = {
    name: [f"G{n}" for n in range(at, at + 15)] for name, at in (("A", 0), ("B", 40), ("C", 100))
}


def cohort(samples=200):
    """Two programmes and a batch of equal size. Survival depends on one programme, g150 and age."""
    rng = np.random.default_rng(0)
    factors = rng.normal(size=(samples, 3))
    factors[:, 2] = rng.choice([-1, 1], samples)
    values = rng.normal(size=(samples, 160))
    values[:, :120] += factors.repeat(40, axis=1)
    values[:, [*range(15), *range(40, 55)]] += factors[:, :2].repeat(15, axis=1) / 2
    age = rng.normal(60, 10, samples)
    risk = 0.8 * factors[:, 0] - 0.7 * values[:, 150] + (age - 60) / 20
    sheet = {
        "age": age,
        "plate": np.where(factors[:, 2] > 0, "x", "y"),
        "time": rng.exponential(100 * np.exp(-risk)),
        "event": rng.random(samples) < 0.8,
    }
    ids = [f"s{number}" for number in range(samples)]
    return pd.DataFrame(values, ids).add_prefix("g"), pd.DataFrame(sheet, ids), factors


@pytest.fixture(scope="module")
def network():
    frame, sheet, _ = cohort()
    sets = SETS | {"C": [f"g{n}" for n in range(125, 140)]}
    return od.learn(
        frame, samples=sheet, outcome=SURVIVAL, adjust="age", gene_sets=sets, resamples=2
    )


def test_each_factor_is_one_programme_under_its_name_or_its_batch(network):
    described = {factor["label"]: factor for factor in network.run["hidden_factors"]}
    assert described.keys() == {"A", "B", ""}
    assert [other["name"] for other in described[""]["goes_with"]] == ["plate"]
    for label, first in (("A", 0), ("B", 40)):
        own = network.factors[network.factors["label"] == label]
        assert set(own["feature"].head(40)) == {f"g{n}" for n in range(first, first + 40)}


def test_a_sets_p_value_is_fishers_with_bonferronis_correction(network):
    hit = next(f for f in network.run["hidden_factors"] if f["label"] == "A")["gene_sets"][0]
    table = [[hit["overlap"], 10 - hit["overlap"]], [15 - hit["overlap"], 135 + hit["overlap"]]]
    expected = stats.fisher_exact(table, alternative="greater").pvalue
    assert hit["p_value"] == pytest.approx(expected * 3 * 3 * 3)


def test_a_factor_carries_one_signal_and_an_edge_the_other(network):
    signals = network.signals.set_index("role")
    assert signals.index.sort_values().tolist() == ["factor", "feature"]
    labels = network.factors.groupby("factor")["label"].first()
    assert labels[signals.loc["factor", "node"]] == "A"
    assert network.edges.query("target == 'time'")["source"].tolist() == ["g150"]
    phrase = outcome_phrase(network.result, "g150", signals.loc["feature"])
    assert phrase.startswith("higher g150, longer survival (hazard ratio 0.")


def test_the_covariates_ratio_is_that_of_a_cox_model(network):
    frame, sheet, factors = cohort()
    x = np.column_stack([sheet["age"] / sheet["age"].std(), factors[:, 0], frame["g150"]])
    cox = CoxPHSurvivalAnalysis().fit(x, Surv.from_dataframe("event", "time", sheet))
    (age,) = network.run["outcome"]["covariates"]
    assert age["effect"] == pytest.approx(np.exp(cox.coef_[0]), rel=0.1)


def test_one_persons_samples_do_not_validate_each_other():
    rng = np.random.default_rng(1)
    people = np.arange(30).repeat(4)
    frame = pd.DataFrame(rng.normal(size=(30, 80))[people] + 2 * rng.normal(size=(120, 80)))
    sheet = pd.DataFrame({"patient": people, "status": people % 2})
    frame, sheet = (
        table.rename(index=lambda n: f"s{n}") for table in (frame.add_prefix("g"), sheet)
    )
    options = {"outcome": "status", "method": "chow-liu", "transform": "none"}
    grouped, leaky = (
        od.learn(frame, samples=table, **options).run["outcome"]["performance"]["model"]
        for table in (sheet, sheet[["status"]])
    )
    assert grouped["low"] < 0.5 < 0.62 < leaky["value"]


def test_curves_are_kaplan_meiers_with_no_step_of_a_few():
    rng = np.random.default_rng(2)
    time, events = rng.exponential(30, 123), rng.random(123) < 0.7
    codes = np.repeat([0, 1, 2], [60, 60, 3])
    drawn = curves(Outcome("t", "survival", time, events, np.zeros(123, int)), codes, "abc")
    assert [group["name"] for group in drawn["groups"]] == ["a", "b"]
    times, chances = kaplan_meier_estimator(events[:60], time[:60])
    pairs = zip(drawn["times"], drawn["groups"][0]["survival"], strict=False)
    shown = {at: chance for at, chance in pairs if chance is not None}
    expected = np.append(1, chances)[np.searchsorted(times, list(shown), side="right")]
    assert list(shown.values()) == pytest.approx(expected, abs=1e-3)
    steps = np.diff([np.sum(events[:60] & (time[:60] <= at)) for at in shown])
    assert len(steps) > 2
    assert ((steps == 0) | (steps >= 5)).all()

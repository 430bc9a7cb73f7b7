import re

import numpy as np
import pandas as pd
import pytest
from scipy.stats import chi2_contingency, pearsonr
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

import omicdag as od

SAMPLES = 400
SURVIVAL = od.Survival("time", "event")


def planted():
    """p, q -> mid -> hub -> left, right; hub -> time; batch -> u, v; near ~ source -> sink."""
    rng = np.random.default_rng(0)
    names = "p q mid hub left right u v source near sink lone x y"
    f = pd.DataFrame(rng.normal(size=(SAMPLES, 14)), columns=names.split())
    batch = np.arange(SAMPLES) % 2
    f["mid"] += f["p"] + f["q"]
    f["hub"] += f["mid"]
    f["left"] += 0.5 * f["hub"]
    f["right"] -= 0.5 * f["hub"]
    f["u"] += 2 * batch
    f["v"] += 2 * batch
    f["near"] = f["source"] + 0.3 * f["near"]
    f["sink"] += 2 * f["source"]
    f["y"] += f["x"]
    f["x2"], f["flat"] = 3 * f["x"], 1.0
    time = rng.exponential(np.exp(-0.5 * f["hub"]))
    sheet = pd.DataFrame({"batch": batch, "time": time, "event": rng.random(SAMPLES) < 0.8})
    return f, sheet


@pytest.fixture(scope="module")
def study():
    frame, sheet = planted()
    return od.read(frame, samples=sheet, labels={"hub": "TP53"})


@pytest.fixture(scope="module")
def network(study):
    return od.learn(study, adjust="batch", outcome=SURVIVAL, resamples=5, transform="none")


def test_an_edge_has_its_support_its_associations_and_its_collider(network):
    frame, _ = planted()
    found = network.explain("mid", "p")
    assert (found.source, found.target, found.directed, found.is_edge) == ("p", "mid", True, True)
    assert found.support > 0.9
    r, p_value = pearsonr(frame["p"], frame["mid"])
    assert found.marginal.effect == pytest.approx(r, rel=1e-4)
    assert np.log(found.marginal.p_value) == pytest.approx(np.log(p_value), rel=1e-3)
    assert found.adjusted.given == ("batch", "q")
    assert "collider: p and q both have an edge with mid" in str(found)


def test_an_undirected_edge_says_so_and_a_twin_stands_for_its_alias(network):
    found = network.explain("x2", "y")
    assert found.is_edge
    assert not found.directed
    assert "x2 is a twin of x" in str(found)
    assert "no arrow" in str(found)


@pytest.mark.parametrize(
    ("a", "b", "cause", "names"),
    [
        ("p", "hub", "mediator", ("mid",)),
        ("left", "right", "common cause", ("hub",)),
        ("u", "v", "covariate", ("batch",)),
        ("near", "sink", "near twin", ("source",)),
        ("time", "mid", "mediator", ("hub",)),
        ("lone", "p", "no association", ()),
        ("x", "x2", "twins", ("x",)),
        ("flat", "p", "dropped", ("flat",)),
    ],
)
def test_a_missing_edge_is_put_down_to_what_was_planted(network, a, b, cause, names):
    found = network.explain(a, b)
    assert (found.cause, found.explained_by) == (cause, names)


def test_display_names_are_taken_and_shown(network):
    assert "left <- TP53 -> right" in str(network.explain("left", "right"))
    assert network.explain("TP53", "left").source == "hub"


def test_the_outcomes_marginal_ratio_matches_scikit_survival(network):
    frame, sheet = planted()
    scaled = frame[["hub"]] / frame["hub"].std()
    cox = CoxPHSurvivalAnalysis().fit(scaled, Surv.from_dataframe("event", "time", sheet))
    found = network.explain("time", "hub")
    assert found.marginal.effect == pytest.approx(np.exp(cox.coef_[0]), rel=1e-3)
    assert "assumed" in str(found)


def test_constraints_are_named(study):
    forbid = [("x", "y"), ("y", "x2"), ("hub", "time")]
    network = od.learn(
        study, outcome=SURVIVAL, method="anneal", forbid=forbid, require=[("lone", "p")]
    )
    assert network.explain("x", "y").cause == "constraint"
    assert "--forbid lists TP53 -> time" in str(network.explain("hub", "time"))
    assert "You required it" in str(network.explain("lone", "p"))
    network = od.learn(study, method="anneal", regulators=["p", "q"])
    assert "x is not in --regulators" in str(network.explain("x", "y"))


def test_a_hidden_factor_is_named():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(200, 300)) + np.outer(np.arange(200) % 2, [1.4, -1.4] * 150)
    network = od.learn(pd.DataFrame(values).add_prefix("g"), resamples=0, hidden=1)
    causes = [network.explain(f"g{n}", f"g{n + 1}") for n in range(0, 20, 2)]
    assert sum(found.explained_by == ("hidden factor 1",) for found in causes) >= 8


def test_a_weak_pair_lacks_evidence_and_a_tree_lacks_room():
    rng = np.random.default_rng(2)
    frame = pd.DataFrame(np.linalg.qr(rng.normal(size=(200, 30)))[0]).add_prefix("g")
    frame["g1"] += 0.17 * frame["g0"]
    # A cycle of four, in which the weakest edge is still strong given the other two nodes.
    precision = np.eye(4)
    for at, weight in enumerate([0.5, 0.48, 0.46, 0.42]):
        precision[at, (at + 1) % 4] = precision[(at + 1) % 4, at] = -weight
    cycle = ["g2", "g3", "g4", "g5"]
    frame[cycle] = frame[cycle].to_numpy() @ np.linalg.cholesky(np.linalg.inv(precision)).T
    network = od.learn(frame, method="chow-liu", transform="none")
    assert network.explain("g0", "g1").cause == "too little evidence"
    assert network.explain("g2", "g5").cause == "not chosen"


def test_discrete_features_get_cramers_v():
    rng = np.random.default_rng(3)
    levels = [rng.integers(3, size=600)]
    for _ in range(2):
        levels.append(np.where(rng.random(600) < 0.7, levels[-1], rng.integers(3, size=600)))
    frame = pd.DataFrame(np.array(["lo", "mid", "hi"])[np.array(levels).T], columns=list("abc"))
    sheet = pd.DataFrame({"age": rng.normal(50, 9, 600)})
    found = od.learn(od.read(frame, samples=sheet), method="exact", adjust="age").explain("a", "c")
    statistic = chi2_contingency(pd.crosstab(frame["a"], frame["c"]))[0]
    assert found.marginal.effect == pytest.approx(np.sqrt(statistic / 1200))
    assert (found.explained_by, found.adjusted.given) == (("b",), ("age", "b"))


def test_without_data_it_says_what_it_still_can(network, tmp_path):
    network.save(tmp_path, data=False)
    loaded = od.load(tmp_path)
    edge, gap = loaded.explain("p", "mid"), loaded.explain("p", "hub")
    assert edge.marginal is None
    assert edge.adjusted.effect == pytest.approx(network.explain("p", "mid").adjusted.effect, 1e-5)
    assert gap.cause == "unknown"
    assert "p -> mid -> TP53" in str(gap)
    assert "--no-data" in str(gap)


@pytest.mark.parametrize(
    ("a", "b", "message"), [("tp53", "p", "Did you mean 'TP53'"), ("TP53", "hub", "two different")]
)
def test_bad_names_are_refused(network, a, b, message):
    with pytest.raises(od.InputError, match=message):
        network.explain(a, b)


def test_a_factor_and_a_signals_members_are_explained():
    rng = np.random.default_rng(3)
    programme = rng.normal(size=(300, 1))
    values = rng.normal(size=(300, 60))
    values[:, :30] += programme
    values[:, 58] = values[:, 59] + 0.1 * rng.normal(size=300)
    data = pd.DataFrame(values, columns=[f"g{at:02}" for at in range(60)])
    y = programme[:, 0] + 0.3 * (values[:, 58] + values[:, 59]) + rng.normal(size=300)
    network = od.learn(data, outcome=pd.Series(y, name="y"), resamples=2)

    assert network.explain("factor 1", "y").cause == "signal"
    loading = np.corrcoef(values[:, 0], programme[:, 0])[0, 1]
    said = re.search(r"correlates with it at (\S+),", str(network.explain("g00", "Factor1")))
    assert float(said[1]) == pytest.approx(loading, abs=0.05)
    causes = {network.explain(name, "y").cause for name in ("g58", "g59")}
    assert "signal" in causes <= {"signal", "edge"}

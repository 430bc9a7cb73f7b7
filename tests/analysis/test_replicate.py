import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import r2_score, roc_auc_score
from sksurv.metrics import concordance_index_censored

import omicdag as od

SURVIVAL = od.Survival("time", "event")


def cohort(seed, samples=300, slope=1.0):
    """a, b -> c -> d and e -> f. The outcomes depend on d, f and age."""
    rng = np.random.default_rng(seed)
    ids = [f"{seed}-{number}" for number in range(samples)]
    f = pd.DataFrame(rng.normal(size=(samples, 6)), ids, list("abcdef"))
    f["c"] += f["a"] - f["b"]
    f["d"] += 0.7 * f["c"]
    f["f"] += slope * f["e"]
    age = rng.normal(60, 10, samples)
    risk = 0.7 * f["d"] - 0.7 * f["f"] + (age - 60) / 15
    sheet = {
        "age": age,
        "time": rng.exponential(np.exp(-risk)),
        "event": rng.random(samples) < 0.8,
        "status": np.where(risk + rng.logistic(size=samples) > 0, "case", "control"),
        "size": risk + rng.normal(size=samples),
    }
    return f, pd.DataFrame(sheet, ids)


def study(frame, sheet, **options):
    return od.read(frame, samples=sheet, **options)


def learned(outcome=None, **options):
    options = {"method": "exact", "edge_penalty": 3, "transform": "none"} | options
    return od.learn(study(*cohort(0)), outcome=outcome, **options)


@pytest.fixture(scope="module")
def network():
    return learned(SURVIVAL, adjust="age")


def row(replication, *ends):
    edges = replication.edges
    return edges[edges[["source", "target"]].isin(ends).all(axis=1)].iloc[0]


def scores(network, frame, sheet):
    """The stored coefficients on this cohort's own z-scores: with the features, and without."""
    arrays = network.result.arrays
    table = frame.join(sheet["age"])[arrays["predictor_names"]]
    z = ((table - table.mean()) / table.std()).to_numpy()
    return [z @ arrays[f"predictor_{model}"][0, :-1] for model in ("full", "baseline")]


def test_each_edge_is_tested_given_its_other_parents(network):
    frame, sheet = cohort(1, samples=40)
    found = network.replicate(study(frame, sheet))
    design = np.column_stack([frame["a"], frame["b"], sheet["age"], np.ones(40)])
    slopes, squares = np.linalg.lstsq(design, frame["c"])[:2]
    t = slopes[0] / np.sqrt(squares[0] / 36 * np.linalg.inv(design.T @ design)[0, 0])
    assert row(found, "a", "c")["p_value"] == pytest.approx(stats.t.sf(t, 36), rel=1e-4)
    adjusted = stats.false_discovery_control(found.edges["p_value"])
    assert found.edges["adjusted_p_value"].tolist() == pytest.approx(adjusted)


def test_a_reversed_effect_does_not_replicate(network):
    found = network.replicate(study(*cohort(1, slope=-1)))
    edge = row(found, "e", "f")
    assert (edge["sign"], edge["replicates"]) == ("opposite", False)
    assert edge["p_value"] > 0.99
    assert found.share == pytest.approx(5 / 6)
    assert "5 of 6 tested edges replicate" in str(found)


def test_unrelated_features_replicate_at_the_nominal_rate():
    first = od.simulate(150, 150, seed=0).data
    network = od.learn(first, method="anneal", hidden=0)
    noise = pd.DataFrame(np.random.default_rng(0).normal(size=first.shape), columns=first.columns)
    assert len(network.edges) > 150
    assert 0.01 < network.replicate(noise).share < 0.1


def test_the_second_cohorts_own_hidden_batch_is_removed():
    rng = np.random.default_rng(0)
    first = pd.DataFrame(rng.normal(size=(200, 300))).add_prefix("g")
    first.iloc[:, :20] += first.iloc[:, 20:40].to_numpy()
    shifts = np.outer(np.arange(200) % 2, np.repeat([1.2, -1.2], 150))
    second = (rng.normal(size=(200, 300)) + shifts).round(4)
    network, second = od.learn(first, method="anneal"), pd.DataFrame(second).add_prefix("g")
    assert network.replicate(second, hidden=0).share > 0.7
    assert network.replicate(second).share < 0.3


def test_c_index_uses_the_first_cohorts_coefficients(network):
    frame, sheet = cohort(1)
    found = network.replicate(study(1000 * frame + 5, sheet)).prediction
    estimates = found.network, found.covariates_alone
    for estimate, risk in zip(estimates, scores(network, frame, sheet), strict=True):
        expected = concordance_index_censored(sheet["event"], sheet["time"], risk)[0]
        assert estimate.value == pytest.approx(expected, abs=1e-4)
    assert found.network.value > 0.75


def test_auc_and_r2_use_the_first_cohorts_coefficients():
    frame, sheet = cohort(1)
    network = learned("status", adjust="age")
    found = network.replicate(study(frame, sheet)).prediction
    expected = roc_auc_score(sheet["status"] == "case", scores(network, frame, sheet)[0])
    assert (found.metric, found.network.value) == ("AUC", pytest.approx(expected, abs=1e-3))

    network = learned("size", adjust="age")
    expected = r2_score(stats.zscore(sheet["size"], ddof=1), scores(network, frame, sheet)[0])
    found = network.replicate(study(frame, sheet)).prediction
    assert (found.metric, found.network.value) == ("R²", pytest.approx(expected, abs=1e-4))


def test_the_summary_leads_with_the_outcomes_edges(network):
    frame, sheet = cohort(1)
    found = network.replicate(study(frame.assign(d=-frame["d"]), sheet))
    lines = str(found).splitlines()
    assert lines[0] == "1 of 2 tested edges of the outcome, time, replicates."
    assert any(
        line.startswith("  higher d, shorter survival: does not replicate") for line in lines
    )
    assert found.signals.set_index("node").loc[["d", "f"], "replicates"].tolist() == [False, True]


def programmes(seed):
    """Two factors of 30 features each. The first shortens survival."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(150, 2))
    frame = pd.DataFrame(
        factors.repeat(30, axis=1) * ([1, -1] * 30) + rng.normal(size=(150, 60))
    ).add_prefix("g")
    sheet = pd.DataFrame({"time": rng.exponential(np.exp(-factors[:, 0])), "event": 1})
    return study(*(table.rename(index=lambda n: f"{seed}-{n}") for table in (frame, sheet)))


def test_decoys_show_what_replicates_anyway():
    network = od.learn(programmes(0), method="chow-liu")
    found = network.replicate(programmes(1))
    # Half of all pairs share a factor, and the others pass one time in twenty.
    assert found.chance == pytest.approx(0.49, abs=0.06)
    assert f"So do {found.chance:.0%} of" in str(found)
    assert network.replicate(programmes(1), hidden=2).chance < 0.15


def test_a_factor_and_its_signal_are_found_again():
    network = od.learn(programmes(0), outcome=SURVIVAL, resamples=2)
    found = network.replicate(programmes(1))
    assert found.factors["replicates"].tolist() == [True, True]
    assert found.signals["node"].str.startswith("factor").tolist() == [True]
    assert found.signals["replicates"].all()


def test_named_and_mixed_tables_with_nodes_of_the_sheet():
    def layers(seed):
        frame, sheet = cohort(seed)
        mutations = pd.DataFrame({"d": frame["d"] > 0.5, "e": frame["e"] > 0}).astype(int)
        return study({"rna": frame, "mut": mutations}, sheet)

    network = od.learn(layers(0), nodes="status", tiers="mut,rna", resamples=2)
    found = network.replicate(layers(1))
    assert found.edges["tested"].all()
    assert row(found, "mut:d", "rna:d")[["sign", "replicates"]].tolist() == ["same", True]
    assert found.edges[["source", "target"]].eq("status").any(axis=None)
    with pytest.raises(od.InputError, match="mut=FILE rna=FILE"):
        network.replicate(cohort(1)[0])


def test_a_time_course_is_tested_on_its_lags():
    def course(seed):
        rng = np.random.default_rng(seed)
        values = rng.normal(size=(200, 3))
        for now in range(1, 200):
            values[now] += 0.5 * values[now - 1] + [0, 0.8 * values[now - 1, 0], 0]
        frame = pd.DataFrame(values, [f"{seed}-{n}" for n in range(200)], list("abc"))
        return study(frame, pd.DataFrame({"hour": range(200)}, frame.index))

    network = od.learn(course(0), time="hour", resamples=2)
    same = network.replicate(course(0)).edges
    assert same["effect"].tolist() == pytest.approx(network.edges["effect"].tolist())
    assert row(network.replicate(course(1)), "a", "b")["replicates"]


def test_classes_are_matched_by_name_or_by_event():
    network, (frame, sheet) = learned("status"), cohort(1)
    expected = network.replicate(study(frame, sheet)).prediction.network
    assert expected.value > 0.75
    assert network.replicate(study(frame, sheet), event="control").prediction.network == expected
    sheet["sick"] = sheet["status"].map({"case": "A", "control": "B"})
    found = network.replicate(study(frame, sheet), outcome="sick", event="A")
    assert (found.prediction.network, found.share) == (expected, 1)


def test_absent_features_and_co_parents_are_named(network):
    frame, sheet = cohort(1)
    found = network.replicate(study(frame.drop(columns="b").assign(f=1.5), sheet))
    assert found.absent == {"b": "not measured", "f": "constant"}
    assert not row(found, "b", "c")["tested"]
    assert row(found, "a", "c")["note"] == "tested without the absent b"
    assert (found.counts["tested"], found.share) == (3, 1)
    assert found.prediction.left_out == ("b", "f")


def test_absent_columns_are_said_and_others_can_be_named(network):
    frame, sheet = cohort(1)
    found = network.replicate(frame)
    assert found.prediction is None
    assert found.counts["tested"] == 4
    assert "lacks age" in " ".join(found.notes)
    renamed = study(frame, sheet.rename(columns={"time": "os", "event": "dead"}))
    found = network.replicate(renamed, outcome=od.Survival("os", "dead"))
    pd.testing.assert_frame_equal(found.edges, network.replicate(study(frame, sheet)).edges)


def test_display_names_and_twins_stand_in_for_absent_ids():
    (frame, sheet), (frame2, _) = cohort(0), cohort(1)
    first = study(frame.assign(z=-frame["e"]), sheet, labels={"a": "TP53"})
    second = frame2.assign(z=-frame2["e"]).drop(columns="e").rename(columns={"a": "TP53"})
    found = od.learn(first, method="exact", edge_penalty=3).replicate(second)
    assert found.share == found.counts["tested"] / 4 == 1
    assert row(found, "e", "f")[["sign", "note"]].tolist() == ["", "z stands for its twin e"]


def test_a_result_without_data_gives_the_same_answer(network, tmp_path):
    network.save(tmp_path, data=False)
    second = study(*cohort(1))
    assert str(od.load(tmp_path).replicate(second)) == str(network.replicate(second))


def test_shared_samples_are_pointed_out(network):
    assert "no independent test" in " ".join(network.replicate(study(*cohort(0))).notes)


def test_discrete_levels_are_matched_by_name():
    def cut(seed):
        frame, sheet = cohort(seed, samples=600)
        return frame.apply(lambda x: pd.qcut(x, 3, ["low", "mid", "high"]).astype(str)), sheet

    (frame, sheet), (frame2, sheet2) = cut(0), cut(1)
    network = od.learn(study(frame, sheet), outcome="status", method="exact")
    kept = frame2["d"] != "high"  # The first level in sorted order, so every code shifts.
    found = network.replicate(study(frame2[kept], sheet2[kept]))
    names = ["d", "f"]
    indicators = pd.get_dummies(frame[names], drop_first=True)
    model = LogisticRegression(C=100).fit(indicators, sheet["status"] == "case")
    odds = model.decision_function(pd.get_dummies(frame2[names])[list(indicators)][kept])
    expected = roc_auc_score(sheet2["status"][kept] == "case", odds)
    assert found.prediction.network.value == pytest.approx(expected, abs=0.03)
    assert found.counts["signed"] == 0
    assert found.share > 0.7


def test_aliased_and_unseen_covariate_levels_do_no_harm():
    (frame, sheet), (frame2, sheet2) = cohort(0), cohort(1)
    sheet["site"] = sheet["batch"] = np.tile(list("xyz"), 100)
    sheet2["batch"] = np.tile(list("uv"), 150)
    network = od.learn(study(frame, sheet), outcome=SURVIVAL, adjust="batch,site", method="exact")
    shifted = frame2.add(9 * (sheet2["batch"] == "u"), axis=0)
    found = network.replicate(study(shifted, sheet2)).prediction
    assert (found.left_out, found.covariates_alone) == (("batch", "site"), None)
    assert found.network.value > 0.7


def test_a_root_outcome_and_an_empty_network():
    second = study(*cohort(1))
    found = learned("status", method="tlbsla", edge_penalty=None).replicate(second)
    assert row(found, "status", "d")["replicates"]
    empty = learned(SURVIVAL, edge_penalty=1e6).replicate(second)
    assert "no edge to test" in str(empty)
    assert empty.as_record()["share"] is None


@pytest.mark.parametrize(
    ("change", "options", "message"),
    [
        (lambda frame: frame.add_prefix("x"), {}, "No feature of the network"),
        (lambda frame: (frame > 0).astype(int), {}, "values='continuous'"),
        (lambda frame: frame.head(7), {"adjust": []}, "more samples"),
        (lambda frame: frame, {"outcome": "status"}, "outcome is survival"),
        (lambda frame: frame, {"adjust": "agee"}, "Did you mean 'age'"),
    ],
)
def test_a_cohort_that_cannot_be_compared_is_refused(network, change, options, message):
    frame, sheet = cohort(1)
    with pytest.raises(od.InputError, match=message):
        network.replicate(study(change(frame), sheet), **options)

import numpy as np
import pytest

import omicdag as od
from omicdag.errors import InputError

ROWS = np.arange(60)
DIED = ROWS % 3 == 0
SURVIVAL = od.Survival("time", "status")


def survival(censored, dead):
    return {"time": ROWS + 1.0, "status": [dead if died else censored for died in DIED]}


@pytest.mark.parametrize("codes", [(0, 1), ("0.0", "1.0"), (False, True), ("FALSE", "TRUE")])
def test_flags_are_taken_as_they_are(prepared, table, codes):
    result = prepared(table, survival(*codes), outcome=SURVIVAL)
    np.testing.assert_array_equal(result.data.outcome.events, DIED)
    assert (
        "The outcome time is survival (20 events, 40 censored)." in result.decisions.shareable_notes
    )


@pytest.mark.parametrize("codes", [("1", "2"), ("Alive", "Dead"), ("0:LIVING", "1:DECEASED")])
def test_other_codes_need_the_event_named(prepared, table, codes):
    with pytest.raises(InputError, match=f"holds {codes[0]}, {codes[1]}.*--event"):
        prepared(table, survival(*codes), outcome=SURVIVAL)
    result = prepared(table, survival(*codes), outcome=SURVIVAL, event=f" {codes[1].lower()} ")
    np.testing.assert_array_equal(result.data.outcome.events, DIED)
    with pytest.raises(InputError, match="--event gone is not a value"):
        prepared(table, survival(*codes), outcome=SURVIVAL, event="gone")


def test_an_unknown_status_is_not_taken_for_censoring(prepared, table):
    sheet = survival("Alive", "Dead")
    sheet["status"][:3] = ["DEAD.", "Unknown", "Moved away"]
    result = prepared(table, sheet, outcome=SURVIVAL, event="Dead")
    assert "Dropped 1 sample without a value for status: S01." in result.decisions.notes
    assert (
        "The outcome time is survival (20 events, 39 censored): "
        "censored where status is Alive, Moved away." in result.decisions.notes
    )


def test_times_below_zero_are_named_and_zero_is_kept(prepared, table):
    result = prepared(table, survival(0, 1) | {"time": ROWS - 1.0}, outcome=SURVIVAL)
    assert "Dropped 1 sample with a time below zero: S00." in result.decisions.notes
    np.testing.assert_array_equal(result.data.outcome.values, np.arange(59))


def test_a_study_without_events_is_refused(prepared, table):
    with pytest.raises(InputError, match="marks 0 events"):
        prepared(table, survival(0, 0), outcome=SURVIVAL)


@pytest.mark.parametrize(
    ("name", "cells", "kind", "classes"),
    [
        ("y", ["case", "control"] * 30, "binary", ("control", "case")),
        ("y", [1, 0] * 30, "binary", ("0", "1")),
        ("y", [10, 9] * 30, "binary", ("9", "10")),
        ("y", ["responder", "non-responder"] * 30, "binary", ("non-responder", "responder")),
        ("risk_score", [1, 0] * 30, "binary", ("0", "1")),
        ("y", [3, 1, 2] * 20, "multinomial", ("1", "2", "3")),
        ("subtype", ROWS % 6, "multinomial", tuple("012345")),
        ("y", ROWS % 10, "continuous", ()),
        ("y", ROWS / 7, "continuous", ()),
    ],
)
def test_the_kind_of_an_outcome(prepared, table, name, cells, kind, classes):
    outcome = prepared(table, {name: cells}, outcome=name).data.outcome
    assert (outcome.kind, outcome.classes) == (kind, classes)
    found = [classes[int(code)] for code in outcome.values] if classes else outcome.values
    assert list(map(str, found)) == list(map(str, cells if classes else np.array(cells, float)))


def test_one_class_against_the_rest(prepared, table):
    outcome = prepared(table, {"y": list("xyz") * 20}, outcome="y", event="y").data.outcome
    assert outcome.classes == ("x or z", "y")
    assert outcome.values.tolist() == [0, 1, 0] * 20


@pytest.mark.parametrize(
    ("cells", "message"),
    [(["x"] * 60, "the same in every"), ([f"c{r}" for r in ROWS], "60 classes")],
)
def test_an_outcome_without_usable_classes_is_refused(prepared, table, cells, message):
    with pytest.raises(InputError, match=message):
        prepared(table, {"y": cells}, outcome="y")


def test_a_feature_that_separates_the_classes_has_a_finite_effect(table):
    edges = od.learn(table.assign(ill=(table["c"] > 0) * 1), outcome="ill", threads=1).edges
    assert edges[["source", "target"]].to_numpy().tolist() == [["c", "ill"]]
    assert 1 < edges["effect"].iloc[0] < np.inf

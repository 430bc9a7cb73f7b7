"""Survival and its covariates as clinical sheets really hold them."""

import numpy as np
import pytest

import omicdag as od
from omicdag.errors import InputError

DAYS = np.arange(60) * 17.0 + 30
DEAD = np.arange(60) % 3 == 0


def split(death="days_to_death", follow_up="days_to_last_follow_up"):
    times = {death: np.where(DEAD, DAYS, np.nan), follow_up: np.where(DEAD, np.nan, DAYS)}
    return {**times, "status": DEAD * 1, "days_to_birth": -DAYS}


@pytest.mark.parametrize("time", ["days_to_death", "days_to_last_follow_up"])
def test_times_in_two_columns_are_joined(prepared, table, time):
    outcome = prepared(table, split(), outcome=od.Survival(time, "status")).data.outcome
    np.testing.assert_array_equal(outcome.values, DAYS)
    np.testing.assert_array_equal(outcome.events, DEAD)


@pytest.mark.parametrize("other", ["months_to_last_follow_up", "seen"])
def test_a_doubtful_second_column_must_be_named(prepared, table, other):
    sheet = split(follow_up=other)
    with pytest.raises(InputError, match=f"40 of the 40 censored samples.*{other}"):
        prepared(table, sheet, outcome=od.Survival("days_to_death", "status"))
    result = prepared(table, sheet, outcome=od.Survival(f"days_to_death+{other}", "status"))
    np.testing.assert_array_equal(result.data.outcome.values, DAYS)


@pytest.mark.parametrize("name", ["censorship", "is_censored", "CNSR", "alive"])
def test_a_column_that_may_mark_survivors_needs_its_event(prepared, table, name):
    sheet, outcome = {"time": DAYS, name: ~DEAD * 1}, od.Survival("time", name)
    with pytest.raises(InputError, match="--event VALUE"):
        prepared(table, sheet, outcome=outcome)
    assert (prepared(table, sheet, outcome=outcome, event="0").data.outcome.events == DEAD).all()


@pytest.mark.parametrize(("events", "warned"), [(3, True), (20, False)])
def test_few_events_are_pointed_out(prepared, table, events, warned):
    sheet = {"time": DAYS, "event": (np.arange(60) < events) * 1}
    notes = prepared(table, sheet, outcome=od.Survival("time", "event")).decisions.notes
    assert any("too few" in note for note in notes) == warned


def test_a_covariate_that_nearly_fixes_the_outcome_is_named(prepared, table):
    case = np.arange(60) % 2
    sheet = {"case": case, "plate": case ^ (np.arange(60) < 6), "sex": np.arange(60) // 30}
    notes = prepared(table, sheet, outcome="case", adjust=("plate", "sex")).decisions.notes
    assert [note[:33] for note in notes if "agree" in note] == ["plate and case agree in 90% of th"]

"""Constants, twins and missing values."""

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.errors import InputError


def test_useless_features_are_dropped_with_their_reasons(prepared, table):
    batch = np.arange(60) % 3
    table = table.assign(flat=0.1, empty=np.nan, by_batch=batch * 1.7 + 0.2)
    table["holes"] = table["a"].where(np.arange(60) < 29)
    result = prepared(table, {"batch": batch}, adjust=("batch",))
    assert result.data.features.names == tuple("abcdef")
    assert result.decisions.dropped == {
        "empty": "mostly missing",
        "holes": "mostly missing",
        "flat": "constant",
        "by_batch": "constant once adjusted",
    }


def test_a_table_of_constants_is_refused(prepared, table):
    with pytest.raises(InputError, match="No feature is left"):
        prepared(table * 0 + 1.5)


def test_features_that_are_constant_in_a_resample_gain_no_edge(table):
    table[["x", "y"]] = 0.5
    table.loc["S03", "x"] = table.loc["S04", "y"] = 9.5
    assert od.learn(table, threads=1).edges.empty


def test_one_twin_stands_for_the_others(prepared, table, rng):
    table = table.assign(copy=table["a"], inverse=3 - 2 * table["a"])
    table["near"] = table["b"] + rng.normal(0, 0.03, 60)
    table["related"] = table["c"] + rng.normal(0, 0.2, 60)
    assert prepared(table).decisions.aliases == {"copy": "a", "inverse": "a", "near": "b"}


def test_a_twin_keeps_the_whole_edge(table):
    table["b"] += 2 * table["a"]
    table["twin"] = table["a"]
    edges = od.learn(table, threads=1).edges
    assert [{*edge} for edge in edges[["source", "target"]].to_numpy()] == [{"a", "b"}]
    assert edges["support"].iloc[0] > 0.95


def test_one_wild_sample_makes_no_twins(prepared, table):
    table.loc["S00"] = 5000
    assert prepared(table).data.size == 6


def test_features_with_a_read_or_two_are_not_twins(prepared, table, rng):
    counts = pd.DataFrame(rng.poisson(50, (60, 12)), table.index).add_prefix("G")
    counts[["x", "y"]] = 0
    counts.loc["S09", ["x", "y"]] = 1
    decisions = prepared(counts).decisions
    assert decisions.dropped == dict.fromkeys("xy", "detected in fewer than 3 samples")


@pytest.mark.parametrize("amounts", [False, True])
def test_a_sum_of_other_features_is_named_and_dropped(prepared, table, amounts):
    table = (1000 * np.exp(table) if amounts else table).round(3)
    table["all"] = table["a"] + table["b"] + table["f"]
    assert prepared(table).decisions.dropped == {"all": "a sum of a, b and f"}


def test_identical_samples_are_named_but_not_in_what_is_shared(prepared, table, rng):
    wide = pd.DataFrame(rng.normal(size=(60, 30)), table.index)
    wide.loc["S41"] = wide.loc["S02"]
    decisions = prepared(wide, transform="none").decisions
    assert "Kept 1 sample identical to another: S41 = S02." in decisions.notes
    assert "S41" not in "".join(decisions.shareable_notes)


def test_a_gap_is_filled_from_its_own_batch(prepared, table):
    batch = np.arange(60) % 2
    table["a"] += 100 * batch
    table.iloc[:16, 0] = np.nan
    result = prepared(table, {"batch": batch}, adjust=("batch",))
    np.testing.assert_allclose(result.plain[0], 100 * batch, atol=4)


def test_discrete_gaps_get_observed_levels_and_twins_are_merged(prepared, table, rng):
    words = pd.DataFrame(rng.choice(["lo", "mid", "hi"], (60, 3)), table.index, list("abc"))
    words["copy"] = words["c"]
    words.iloc[:5, 0] = None
    result = prepared(words)
    assert result.level_names == (("hi", "lo", "mid"),) * 3
    assert result.decisions.aliases == {"copy": "c"}
    assert [result.level_names[0][int(c)] for c in result.plain[0, 5:]] == list(words["a"][5:])


def test_the_most_variable_are_chosen_after_adjusting(prepared, table):
    batch = np.arange(60) % 2
    table[["c", "e"]] *= 5
    table["a"] += 100 * batch
    result = prepared(table, {"batch": batch}, adjust=("batch",), most_variable=2)
    assert result.data.features.names == ("c", "e")


@pytest.mark.parametrize("seed", range(40))
def test_any_small_table_is_learnt_or_cleanly_refused(seed):
    rng = np.random.default_rng(seed)
    shape = rng.choice([1, 2, 3, 9, 25]), rng.choice([1, 2, 12, 60])
    draws = [rng.normal(size=shape), rng.poisson(0.2, shape), rng.lognormal(9, 3, shape)]
    values = [*draws, rng.poisson(40, shape), rng.integers(2, size=shape)][seed % 5]
    table = pd.DataFrame(values).add_prefix("G").mask(rng.random(shape) < rng.choice([0, 0.3]))
    table["batch"] = rng.integers(rng.choice([1, 2, 9]), size=shape[0])
    options = [{"adjust": ["batch"]}, {"average": "batch"}, {"outcome": "batch"}][seed % 3]
    try:
        network = od.learn(table, resamples=2, threads=1, **options)
    except InputError:
        return
    assert network.edges["support"].between(0.5, 1).all()


def test_one_sample_is_refused_as_such(prepared, table):
    with pytest.raises(InputError, match="The data hold only 1 sample"):
        prepared(table[:1])

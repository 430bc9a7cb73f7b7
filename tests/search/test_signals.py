from dataclasses import replace

import numpy as np
import pytest

from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.nodes import Nodes
from omicdag.search.signals import find_signals

KINDS = ["continuous", "binary", "multinomial", "survival"]


def with_outcome(values, drive, kind, rng):
    n = len(drive)
    y, events, classes = drive + rng.normal(size=n), np.zeros(n, bool), ()
    if kind == "survival":
        y, events = rng.exponential(np.exp(-drive)), rng.random(n) < 0.8
    elif kind != "continuous":
        cuts = [0] if kind == "binary" else [-0.6, 0.6]
        y, classes = np.digitize(y, cuts).astype(float), tuple("abc"[: len(cuts) + 1])
    outcome = Outcome("y", kind, y, events, np.zeros(n, int), classes)
    return replace(Dataset.of(values), outcome=outcome)


def near_copies(rng, likeness=0.96, samples=200):
    """Ten blocks of six."""
    shared = rng.normal(size=(10, samples)).repeat(6, axis=0)
    return np.sqrt(likeness) * shared + np.sqrt(1 - likeness) * rng.normal(size=shared.shape)


@pytest.mark.parametrize("kind", KINDS)
def test_sets_hold_their_causes_and_stay_within_their_blocks(kind):
    rng, held = np.random.default_rng(1), []
    for _ in range(8):
        values = near_copies(rng)
        signals = find_signals(with_outcome(values, 0.8 * (values[0] - values[20]), kind, rng))[:2]
        assert sorted(tuple(set(signal.members // 6)) for signal in signals) == [(0,), (3,)]
        held += [bool({0, 20} & set(signal.members)) for signal in signals]
    assert np.mean(held) >= 0.85


@pytest.mark.parametrize("kind", KINDS)
def test_an_unrelated_outcome_has_no_firm_signal(kind):
    rng = np.random.default_rng(2)
    runs = [with_outcome(near_copies(rng), np.zeros(200), kind, rng) for _ in range(10)]
    assert sum(signal.support > 0.9 for data in runs for signal in find_signals(data)) <= 1


def test_shares_match_the_exact_posterior_of_a_linear_model():
    rng = np.random.default_rng(3)
    values = near_copies(rng, samples=400)[:6]
    data = with_outcome(values, 0.3 * values[0], "continuous", rng)
    r2 = np.corrcoef(values, data.outcome.values)[-1, :-1] ** 2
    g = np.geomspace(4, 399, 6)[:, None]
    exact = np.exp(199 * np.log1p(g) - 199.5 * np.log1p(g * (1 - r2))).mean(axis=0)
    signal = find_signals(data)[0]
    assert signal.shares == pytest.approx(exact[signal.nodes] / exact.sum(), abs=0.02)


def test_a_factor_carries_what_its_features_only_reflect():
    rng = np.random.default_rng(4)
    factor = rng.normal(size=200)
    data = with_outcome(factor + rng.normal(size=(30, 200)), factor, "survival", rng)
    signal = find_signals(replace(data, factors=factor[:, None]))[0]
    assert signal.members.tolist() == [30]


def test_a_category_with_no_trend_is_found_beside_a_number():
    rng = np.random.default_rng(5)
    values = np.vstack([rng.integers(0, 3, 200), rng.normal(size=(9, 200))])
    data = with_outcome(values, 1.5 * (values[0] == 1) + values[4], "binary", rng)
    nodes = Nodes.with_levels(data.features, np.array([3] + [0] * 9))
    assert {signal.lead for signal in find_signals(replace(data, features=nodes))[:2]} == {0, 4}


def test_rules_and_the_limit_are_obeyed():
    rng = np.random.default_rng(6)
    values = rng.normal(size=(8, 200))
    data = with_outcome(values, values[0] + values[1] + 0.5 * values[2], "continuous", rng)
    rules = replace(Rules.free(8), required=np.array([[5, 8]]), forbidden=np.array([[0, 8]]))
    assert [signal.lead for signal in find_signals(data, rules, most=2)] == [5, 1]

from itertools import combinations

import numpy as np
import pytest
from sklearn.metrics import r2_score, roc_auc_score
from sksurv.metrics import concordance_index_censored

from omicdag.core.dataset import Outcome
from omicdag.families.outcome.discrimination import discrimination


def outcome(kind, values, events=None, strata=None):
    nothing = np.zeros(len(values), int)
    events, strata = (nothing if given is None else given for given in (events, strata))
    return Outcome("y", kind, np.asarray(values, float), events.astype(bool), strata)


def survival(rng, samples):
    risk = rng.normal(size=samples).round(1)
    return risk, np.ceil(5 * rng.exponential(np.exp(-risk))), rng.random(samples) < 0.7


def test_c_index_matches_scikit_survival_with_ties():
    risk, time, events = survival(np.random.default_rng(0), 3_000)
    found = discrimination(outcome("survival", time, events), risk[None, :])
    assert found.value == pytest.approx(concordance_index_censored(events, time, risk)[0])


def test_c_index_compares_only_within_strata():
    risk, time, events = survival(np.random.default_rng(1), 200)
    strata = np.arange(200) % 2
    counts = sum(
        np.array(concordance_index_censored(events[rows], time[rows], risk[rows])[1:4])
        for rows in (strata == 0, strata == 1)
    )
    found = discrimination(outcome("survival", time, events, strata), risk[None, :])
    assert found.value == pytest.approx((counts[0] + counts[2] / 2) / counts.sum())


def test_auc_matches_scikit_learn():
    rng = np.random.default_rng(2)
    classes = rng.integers(2, size=150)
    score = (classes + rng.normal(size=150)).round(1)
    found = discrimination(outcome("binary", classes), score[None, :])
    assert found.value == pytest.approx(roc_auc_score(classes, score))


def test_auc_of_several_classes_is_the_mean_over_pairs():
    rng = np.random.default_rng(3)
    classes = rng.integers(3, size=150)
    logits = np.eye(3)[classes].T + rng.normal(size=(3, 150))
    aucs = [
        roc_auc_score(classes[rows] == b, (logits[b] - logits[a])[rows])
        for a, b in combinations(range(3), 2)
        for rows in [np.isin(classes, [a, b])]
    ]
    found = discrimination(outcome("multinomial", classes), logits[1:] - logits[0])
    assert found.value == pytest.approx(np.mean(aucs))


def test_r2_is_on_the_outcomes_own_scale():
    rng = np.random.default_rng(4)
    signal = rng.normal(size=100)
    values, score = 50 + 7 * (signal + rng.normal(size=100)), 0.6 * (signal - signal.mean())
    expected = r2_score(values, values.mean() + values.std(ddof=1) * score)
    found = discrimination(outcome("continuous", values), score[None, :])
    assert found.value == pytest.approx(expected)


def test_the_interval_is_as_wide_as_the_spread_between_cohorts():
    rng, estimates = np.random.default_rng(5), []
    for _ in range(300):
        risk, time, events = survival(rng, 120)
        estimates.append(discrimination(outcome("survival", time, events), risk[None, :]))
    spread = np.std([estimate.value for estimate in estimates])
    width = np.mean([estimate.high - estimate.low for estimate in estimates])
    assert width == pytest.approx(2 * 1.96 * spread, rel=0.15)

from itertools import product

import numpy as np
import pytest
from scipy import stats
from scipy.special import logsumexp
from sklearn.linear_model import LassoCV, LogisticRegression, RidgeCV
from sksurv.linear_model import CoxPHSurvivalAnalysis
from sksurv.util import Surv

from omicdag.core.dataset import Outcome
from omicdag.families.outcome import large_effects
from omicdag.families.outcome.large_effects import SIZES, LargeEffects
from omicdag.families.outcome.shrinkage import shrunken_fit


def outcome(kind, values, events=None, classes=()):
    events = np.zeros(len(values), bool) if events is None else events
    return Outcome("y", kind, values.astype(float), events, np.zeros(len(values), int), classes)


def test_large_effects_match_enumeration(monkeypatch):
    rng = np.random.default_rng(0)
    x = rng.normal(size=(3, 60)) + 0.5 * rng.normal(size=60)
    y = 0.5 * x[0] + rng.normal(size=60)
    # So many imagined effects leave the prior as it is given.
    monkeypatch.setattr(large_effects, "IMAGINED", np.full(5, 1e6))
    sets = list(product(SIZES[1:] ** 2, repeat=3))
    covariances = [np.eye(60) + x.T * sizes @ x for sizes in sets]
    logs = np.array([stats.multivariate_normal(cov=c).logpdf(y) for c in covariances])
    means = [
        sizes * (x @ np.linalg.solve(c, y)) for sizes, c in zip(sets, covariances, strict=True)
    ]
    effects = LargeEffects(3)
    effects.consider(x @ y)
    evidence = [effects.fit(x, y, 1.0) for _ in range(5)][-1]
    assert effects.coefficients == pytest.approx(np.exp(logs - logsumexp(logs)) @ means, abs=0.01)
    exact = logsumexp(logs) - np.log(len(sets)) - stats.norm.logpdf(y).sum()
    assert evidence == pytest.approx(exact, abs=0.1)


def test_covariates_alone_match_other_libraries():
    rng = np.random.default_rng(1)
    x = rng.normal(size=(2, 400))
    drive, events = x[0] - 0.5 * x[1], rng.random(400) < 0.7
    time, classes = (
        rng.exponential(np.exp(-drive)),
        np.digitize(drive + rng.logistic(size=400), [-1, 1]),
    )
    cox = CoxPHSurvivalAnalysis().fit(x.T, Surv.from_arrays(events, time)).coef_
    fitted = shrunken_fit(outcome("survival", time, events), x, x[:0])
    assert fitted[0, :2] == pytest.approx(cox, abs=0.02)
    logistic = LogisticRegression(C=2.5**2).fit(x.T, classes).coef_
    fitted = shrunken_fit(outcome("multinomial", classes, classes=tuple("abc")), x, x[:0])
    assert fitted[:, :2] == pytest.approx(logistic[1:] - logistic[0], abs=0.05)


@pytest.mark.parametrize(
    ("causes", "peer"), [(4, LassoCV(cv=3)), (300, RidgeCV(np.geomspace(1, 1e4)))]
)
def test_one_model_keeps_up_with_the_right_peer(causes, peer):
    rng = np.random.default_rng(2)
    x, slopes = rng.normal(size=(300, 150)), np.zeros(300)
    slopes[:causes] = rng.choice([-1, 1], causes) * np.sqrt(0.7 / causes)
    y = slopes @ x + np.sqrt(0.3) * rng.normal(size=150)
    ours = shrunken_fit(outcome("continuous", y), x[:0], x)[0, :-1]
    error, peers_error = (np.square(b - slopes).sum() for b in (ours, peer.fit(x.T, y).coef_))
    assert error < peers_error + 0.03


def test_a_class_of_three_gets_no_profile():
    rng = np.random.default_rng(3)
    x, classes = rng.normal(size=(20, 80)), np.repeat([0, 1, 2], [40, 37, 3])
    x[0, classes == 2] += 6
    fitted = shrunken_fit(outcome("multinomial", classes, classes=tuple("abc")), x[:0], x)
    assert abs(fitted[1, 0]) < 0.2

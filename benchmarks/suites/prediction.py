"""The outcome's predictor against tuned lasso and ridge regressions, on the same folds."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import LassoCV, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import StratifiedKFold
from sksurv.linear_model import CoxnetSurvivalAnalysis
from sksurv.util import Surv

from benchmarks.harness import Table
from omicdag.core.dataset import Outcome
from omicdag.families.outcome.discrimination import METRICS, discrimination
from omicdag.families.outcome.shrinkage import shrunken_fit
from omicdag.model.predictor import FARTHEST, linear

COHORTS = ("breast_nki295", "breast_nki70", "breast_gse3143", "breast_gse7390", "ovarian_tcga")
CLASSES = (
    ("breast_gse7390", "er"),
    ("breast_nki70", "ER"),
    ("breast_nki70", "N"),
    ("breast_nki295", "event"),
)
MODELS = ("omicdag", "Lasso", "Ridge")
SHORT_PATH = {"n_alphas": 20, "alpha_min_ratio": 0.15, "tol": 1e-5}


def run(context):
    cases = [
        (kind, *size) for kind in ("survival", "binary", "continuous") for size in ((5, 1), (20, 3))
    ]
    yield Table("prediction_sparse", [simulated(context, *case) for case in cases])
    rows = [
        {"Cohort": f"`{name}`", **crossed(context, *cohort(context, name), 2)} for name in COHORTS
    ]
    means = {model: f"{np.mean([float(row[model]) for row in rows]):.3f}" for model in MODELS}
    yield Table("prediction_survival", [*rows, {"Cohort": "Mean", **means}])
    rows = [
        {
            "Cohort": f"`{name}`",
            "Class": column,
            **crossed(context, *cohort(context, name, column), 1),
        }
        for name, column in CLASSES
    ]
    yield Table("prediction_classes", rows)


def outcome_of(kind, values, events=None):
    events = np.zeros(len(values), bool) if events is None else np.asarray(events, bool)
    classes = ("no", "yes") * (kind == "binary")
    return Outcome(
        "y", kind, np.asarray(values, float), events, np.zeros(len(values), int), classes
    )


def cohort(context, name, column=None):
    """The 2,000 most variable genes, and survival or a column of two classes."""
    x, sheet = context.expression(f"survival/{name}"), context.sheet(f"survival/{name}")
    x = x.loc[sheet.index, x.var().nlargest(2000).index].to_numpy()
    if column:
        return x, outcome_of("binary", pd.factorize(sheet[column])[0])
    return x, outcome_of("survival", sheet["time"], sheet["event"])


def drawn(kind, drive, rng):
    if kind == "survival":
        time, end = rng.exponential(np.exp(-drive)), rng.exponential(2, len(drive))
        return outcome_of(kind, np.minimum(time, end), time < end)
    if kind == "binary":
        return outcome_of(kind, 1.7 * drive + rng.logistic(size=len(drive)) > 0)
    outcome = outcome_of(kind, drive + rng.normal(size=len(drive)))
    return replace(outcome, values=outcome.values / outcome.values.std())


def simulated(context, kind, causes, variance):
    values = []
    for seed in context.seeds(6):
        rng = np.random.default_rng(seed)
        x = rng.normal(size=(1200, 1000)) + 0.6 * rng.normal(size=(1200, 100)).repeat(10, axis=1)
        drive = x[:, rng.choice(1000, causes, replace=False)] @ rng.choice([-1, 1], causes)
        outcome = drawn(kind, drive / drive.std() * np.sqrt(variance), rng)
        values.append(judged(x, outcome, np.arange(200), np.arange(200, 1200)))
    return {"Outcome": kind.title(), "Causes": causes, "Measure": METRICS[kind], **cells(values)}


def folds(outcome, seed):
    labels = outcome.values if outcome.classes else outcome.events
    return StratifiedKFold(5, shuffle=True, random_state=seed).split(labels, labels)


def crossed(context, x, outcome, rounds):
    return cells(
        [
            judged(x, outcome, *fold)
            for seed in context.seeds(rounds)
            for fold in folds(outcome, seed)
        ]
    )


def cells(values):
    return {
        model: f"{value:.3f}" for model, value in zip(MODELS, np.mean(values, axis=0), strict=True)
    }


def judged(x, outcome, train, test):
    z, known = (x - x[train].mean(axis=0)) / x[train].std(axis=0), outcome.take(train)
    with warnings.catch_warnings(action="ignore"):
        theirs = [z[test] @ slopes for slopes in peers(z[train], known)]
    scores = [linear(ours(z[train], known), z[test].T.clip(-FARTHEST, FARTHEST))[0], *theirs]
    return [discrimination(outcome.take(test), row[None]).value for row in scores]


def ours(z, outcome):
    rows = np.ascontiguousarray(z.T).clip(-FARTHEST, FARTHEST)
    return shrunken_fit(outcome, rows[:0], rows)


def peers(z, outcome):
    """The slopes of the lasso and of ridge. Ridge is fitted to principal components, for speed."""
    left, strengths, axes = np.linalg.svd(z, full_matrices=False)
    components, y = left * strengths, outcome.values
    if outcome.kind == "survival":
        penalties = np.geomspace(300, 0.05, 16) * max(z.shape[1] / 1000, 0.2)
        ridge = coxnet(components, outcome, l1_ratio=1e-6, alphas=penalties, tol=1e-5)
        return coxnet(z, outcome, l1_ratio=1.0, **SHORT_PATH), ridge @ axes
    if outcome.kind == "continuous":
        lasso, ridge = LassoCV(alphas=20, eps=0.03), RidgeCV(np.geomspace(1, 1e5, 15))
    else:
        sparse = {"penalty": "l1", "solver": "liblinear", "random_state": 0}
        lasso = LogisticRegressionCV(Cs=np.geomspace(0.02, 3, 8), scoring="neg_log_loss", **sparse)
        ridge = LogisticRegressionCV(Cs=np.geomspace(1e-4, 1, 8), scoring="neg_log_loss")
    return lasso.fit(z, y).coef_.ravel(), ridge.fit(components, y).coef_.ravel() @ axes


def coxnet(z, outcome, **settings):
    """The slopes at the penalty with the best C-index in five inner folds."""
    y = Surv.from_arrays(outcome.events, outcome.values)
    whole = CoxnetSurvivalAnalysis(**settings).fit(z, y)
    merit = np.zeros(len(whole.alphas_))
    for train, test in folds(outcome, 0):
        inner = CoxnetSurvivalAnalysis(**settings | {"alphas": whole.alphas_}).fit(
            z[train], y[train]
        )
        for at, risk in enumerate((z[test] @ inner.coef_).T):
            merit[at] += discrimination(outcome.take(test), risk[None]).value
    return whole.coef_[:, merit.argmax()]

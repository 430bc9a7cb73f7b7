"""How well scores predict an outcome: Harrell's C-index, the AUC or R², with a 95% interval."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np
from scipy.special import ndtri

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Outcome
from omicdag.core.regression import standardised
from omicdag.runtime.threads import blocks

METRICS = {"survival": "C-index", "binary": "AUC", "multinomial": "AUC", "continuous": "R²"}
_PAIRS_PER_BLOCK = 1 << 22


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.2f} (95% interval {self.low:.2f} to {self.high:.2f})"


def discrimination(outcome: Outcome, scores: Floats, widening: float = 1.0) -> Estimate:
    """`scores` are linear predictors: a row for each class but the first, or else one row.

    Samples are compared within their strata. The interval comes from each sample's influence on
    the estimate, times `widening`.
    """
    if outcome.kind == "survival":
        value, influence = _concordance(scores[0], outcome.values, outcome.events, outcome.strata)
    elif outcome.kind == "continuous":
        value, influence = _explained(scores[0], outcome.values)
    else:
        value, influence = _pairwise_auc(scores, outcome.values.astype(np.int64), outcome.strata)
    margin = float(widening * ndtri(0.975) * np.linalg.norm(influence))
    lowest = -np.inf if outcome.kind == "continuous" else 0.0
    return Estimate(value, max(value - margin, lowest), min(value + margin, 1.0))


def _concordance(risk: Floats, time: Floats, events: Bools, strata: Ints) -> tuple[float, Floats]:
    """Of the pairs in one stratum whose order is known, the share that the risks put right."""
    right, known = np.zeros((2, len(risk)))
    failed = np.flatnonzero(events)
    for block in blocks(len(failed), max(_PAIRS_PER_BLOCK // len(risk), 1)):
        first = failed[block, None]
        outlived = (time > time[first]) | ((time == time[first]) & ~events)
        outlived &= strata == strata[first]
        credit = outlived * (np.sign(np.round(risk[first] - risk, 9)) + 1) / 2
        for totals, pairs in ((right, credit), (known, outlived)):
            totals[failed[block]] += pairs.sum(axis=1)
            totals += pairs.sum(axis=0)
    if not known.any():
        return np.nan, known
    value = float(right.sum() / known.sum())
    return value, 2 * (right - value * known) / known.sum()


def _pairwise_auc(scores: Floats, classes: Ints, strata: Ints) -> tuple[float, Floats]:
    """The mean AUC over pairs of classes. Unlike one against the rest, it needs no intercepts."""
    logits = np.vstack([np.zeros(len(classes)), scores])
    values, influence = [], np.zeros(len(classes))
    for low, high in combinations(np.unique(classes), 2):
        rows = np.flatnonzero((classes == low) | (classes == high))
        same = np.zeros(len(rows))
        odds = logits[high, rows] - logits[low, rows]
        value, own = _concordance(odds, same, classes[rows] == high, strata[rows])
        if np.isfinite(value):
            values.append(value)
            influence[rows] += own
    return (float(np.mean(values)), influence / len(values)) if values else (np.nan, influence)


def _explained(predicted: Floats, observed: Floats) -> tuple[float, Floats]:
    """Both are taken in SDs about the mean, so R² can be below zero."""
    actual = standardised(observed[None, :])[0]
    errors, total = np.square(actual - predicted + predicted.mean()), actual @ actual
    value = float(1 - errors.sum() / total)
    return value, ((1 - value) * np.square(actual) - errors) / total

"""Fitting the outcome's predictor, and finding by cross-validation how good it is."""

from dataclasses import dataclass, replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Outcome
from omicdag.core.regression import standardised
from omicdag.families.outcome.discrimination import Estimate, discrimination
from omicdag.families.outcome.shrinkage import shrunken_fit
from omicdag.model.predictor import Predictor, Scaling, linear
from omicdag.pipeline.outcome.inputs import Inputs
from omicdag.runtime.threads import map_blocks

FOLDS = 5
FEWEST_TO_VALIDATE = 2 * FOLDS  # Events, or samples outside the largest class.
# Each sample both trains and tests, which under no association doubles the estimate's variance.
WIDENING = np.sqrt(2)


@dataclass(frozen=True, eq=False)
class Validation:
    """`scores` are each sample's, from the model that was fitted without its fold."""

    scores: Floats
    model: Estimate
    covariates_alone: Estimate | None


def fit_predictor(inputs: Inputs, rows: Ints | None = None) -> Predictor:
    """From these samples alone, their means and SDs included; by default, from all."""
    rows = np.arange(inputs.values.shape[1]) if rows is None else rows
    values, outcome, units = inputs.values.take(rows, axis=1), inputs.outcome.take(rows), (0.0, 1.0)
    if outcome.kind == "continuous":
        units = outcome.values.mean(), outcome.values.std(ddof=1)
        outcome = replace(outcome, values=standardised(outcome.values[None, :])[0])
    scaling, held = Scaling.of(values), inputs.held[:, rows]
    covariates, features = np.split(scaling.scores(values), [(~inputs.terms.is_feature).sum()])
    fixed = np.vstack([held, covariates])
    full, alone = (
        shrunken_fit(outcome, fixed, x)[:, len(held) :] for x in (features, features[:0])
    )
    baseline = np.hstack([alone[:, :-1], np.zeros((len(full), len(features))), alone[:, -1:]])
    if outcome.kind == "survival":  # Hazards are relative to the average sample's.
        full[:, -1] = baseline[:, -1] = 0
    return Predictor(inputs.terms, scaling, full, baseline, np.array(units))


def validated(inputs: Inputs, folds: Ints) -> Validation:
    """Samples are compared only within a fold, since two folds' models differ in their level."""
    outcome = inputs.outcome

    def held_out(fold: int) -> Floats:
        predictor = fit_predictor(inputs, np.flatnonzero(folds != fold))
        scores = predictor.scaling.scores(inputs.values[:, folds == fold])
        both = np.array([linear(predictor.full, scores), linear(predictor.baseline, scores)])
        if outcome.kind != "continuous":
            return both
        mean, spread = predictor.outcome
        return np.asarray(
            (mean + spread * both - outcome.values.mean()) / outcome.values.std(ddof=1)
        )

    pieces = np.concatenate(map_blocks(held_out, list(range(FOLDS))), axis=2)
    full, baseline = pieces[:, :, np.argsort(np.argsort(folds, kind="stable"))]
    within = replace(outcome, strata=outcome.strata * FOLDS + folds)
    alone = None if inputs.terms.is_feature.all() else discrimination(within, baseline, WIDENING)
    return Validation(full, discrimination(within, full, WIDENING), alone)


def can_validate(outcome: Outcome) -> bool:
    if outcome.classes:
        informative = len(outcome.values) - np.bincount(outcome.values.astype(np.int64)).max()
    else:
        informative = (
            outcome.events.sum() if outcome.kind == "survival" else len(outcome.values) // 2
        )
    return bool(informative >= FEWEST_TO_VALIDATE)


def folds_of(outcome: Outcome, rng: np.random.Generator, groups: Ints | None = None) -> Ints:
    """Folds alike in their classes or events. Samples of one group share a fold."""
    groups = np.arange(len(outcome.values)) if groups is None else groups
    _, first, member = np.unique(groups, return_index=True, return_inverse=True)
    kind = outcome.values if outcome.classes else outcome.events
    order = np.lexsort((rng.random(len(first)), kind[first]))
    return np.asarray(np.argsort(order)[member] % FOLDS)

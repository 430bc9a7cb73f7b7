"""Hidden factors, such as an unrecorded batch: what a network leaves unexplained in many features.

Ordinary principal components would also remove a real hub with all its targets. But a network can
soak up a factor with false edges, so faint factors are tried too: a real one grows once the network
is refitted beside it. The evidence for network and factors together then decides.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Literal

import numpy as np

from omicdag.core.dataset import Dataset
from omicdag.methods.base import Fit, Method, Problem
from omicdag.pipeline.deconfound.factor_model import (
    CLEAR,
    FAINT,
    NOTABLE,
    STEPS_PER_PASS,
    FactorModel,
)
from omicdag.pipeline.resample import ample

FEWEST_FEATURES = 20
SMALL_PANEL = 300
MOST_ATTEMPTS = 3
MIMICKED = 4  # The most factors that are sought in place of edges.
CROWDED = 2.5  # Parents a node. A network that mimics a factor has more.
FAINT_PER_ATTEMPT = 3
SMALL_STUDY = 50_000  # Values. Here factors hide best, and trials cost least.
HARMLESS_INFLATION = 1.1  # Simulated networks stay below this, whatever edges are missed.
DISCOUNT = 3.0  # Above 1, since the faint dependences have a long tail.
FEWEST_WORTH = 20  # Samples.


def fit_with_factors(
    method: Method, problem: Problem, count: int | Literal["auto"]
) -> tuple[Dataset, Fit]:
    """Fit a network and its factors in turn.

    Args:
        method: One whose `state` holds a graph.
        count: How many factors to take, or "auto" for those that the evidence supports.
    """
    is_tall = problem.data.samples > 2 * ample(problem.data)
    model = (_from_some_samples if is_tall else _fitted)(method, problem, count)
    return model.data, model.fit


def _fitted(method: Method, problem: Problem, count: int | Literal["auto"]) -> FactorModel:
    if count == 0 or (count == "auto" and problem.data.size < FEWEST_FEATURES):
        return FactorModel(method, problem, problem.data, method.fit(problem))
    first = method.fit(replace(problem, purpose="trial"))
    model = FactorModel(method, problem, problem.data, first)
    if count != "auto":
        return _best(model.settled(count), _from_components(model, count)).searched("answer")
    model = _with_supported_factors(model)
    if model.data.size < SMALL_PANEL or _worth(model) == 1:
        # A factor, or faint dependence, may only have come from a hasty search.
        model = model.searched("answer")
        if (pruned := _pruned(model, 0)) is not model:
            model = pruned.searched("answer")
    if (worth := _worth(model)) < 1:
        model = replace(model, data=replace(model.data, worth=worth)).searched("answer")
    return model


def _from_some_samples(
    method: Method, problem: Problem, count: int | Literal["auto"]
) -> FactorModel:
    """For tall data, where more samples only make the search slower and its peaks sharper."""
    rows = np.sort(problem.rng.choice(problem.data.samples, ample(problem.data), replace=False))
    found = _fitted(method, replace(problem, data=problem.data.take(rows)), count)
    whole = replace(found, problem=problem, data=problem.data)
    if found.count:
        whole = whole.refitted(found.count, STEPS_PER_PASS)
    worth = found.data.worth * len(rows) / problem.data.samples if found.data.worth < 1 else 1
    return replace(whole, data=replace(whole.data, worth=worth)).searched("trial")


def _with_supported_factors(model: FactorModel) -> FactorModel:
    for _ in range(MOST_ATTEMPTS):
        trial = _with_more_factors(model)
        if trial.count <= model.count or trial.evidence <= model.evidence:
            break
        model = trial
    if model.mean_parents > CROWDED:
        trial = _from_components(model, min(model.count + MIMICKED, model.above(0)))
        model = _best(model, _pruned(trial, 1))
    return _best(model, *_as_batches(model)) if model.data.size < SMALL_PANEL else model


def _best(*models: FactorModel) -> FactorModel:
    return max(models, key=lambda model: model.evidence)


def _from_components(model: FactorModel, count: int) -> FactorModel:
    """With many samples, edges can mimic a factor so well that the residuals show no trace."""
    return model.without_edges().refitted(count, 1).settled(count)


def _as_batches(model: FactorModel) -> Iterator[FactorModel]:
    batched = replace(model, in_batches=True)
    if model.count:
        yield batched.refitted(model.count, STEPS_PER_PASS).settled(model.count)
    if model.mean_parents > CROWDED:
        for count in range(1, min(MIMICKED, model.above(0)) + 1):
            yield _from_components(batched, count)


def _with_more_factors(model: FactorModel) -> FactorModel:
    small = model.data.values.size <= SMALL_STUDY
    if model.above(FAINT if small else NOTABLE) <= model.count:
        return model
    count = min(model.above(FAINT), max(model.above(CLEAR), model.count) + FAINT_PER_ATTEMPT)
    trial = model.refitted(count, STEPS_PER_PASS if small else 1)
    if trial.above(CLEAR) <= model.count:
        return model
    trial = trial.settled()
    if trial.evidence <= model.evidence and not small:
        return model
    return _pruned(trial, model.count + 1)


def _pruned(model: FactorModel, fewest: int) -> FactorModel:
    """Beside real factors, false ones can hide in the evidence for the whole."""
    trial = model
    while trial.count > fewest:
        fewer = trial.refitted(trial.count - 1, STEPS_PER_PASS)
        if fewer.evidence <= trial.evidence:
            break
        trial = fewer
    return model if trial is model else trial.settled(trial.count)


def _worth(model: FactorModel) -> float:
    """Real features are all faintly related, and the luckiest of those pairs would become edges.

    So each sample counts for less, as far as the residuals are more correlated than chance allows.
    """
    excess = max(model.inflation - HARMLESS_INFLATION, 0)
    worth = max(1 / (1 + DISCOUNT * excess), FEWEST_WORTH / model.data.dof, 0.01)
    return min(round(worth, 2), 1)

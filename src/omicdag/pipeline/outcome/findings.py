"""All that a run says of its outcome, beside the edges."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.regression import project_out, span
from omicdag.families.outcome.discrimination import METRICS
from omicdag.model.predictor import RISK_GROUPS, risk_groups
from omicdag.pipeline.outcome.curves import curves
from omicdag.pipeline.outcome.inputs import Inputs
from omicdag.pipeline.outcome.prediction import (
    FOLDS,
    Validation,
    can_validate,
    fit_predictor,
    folds_of,
    validated,
)
from omicdag.pipeline.outcome.ratios import covariate_ratios
from omicdag.pipeline.outcome.signals import plain_nodes, reported, signal_table
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.recording.record import Findings
from omicdag.prepare.sheet.individuals import individuals
from omicdag.prepare.sheet.outcomes import summary
from omicdag.runtime.progress import watcher
from omicdag.search.signals import Signal

MOST_CURVES = 30


def outcome_findings(plan: Plan, data: Dataset, signals: list[Signal], linked: Ints) -> Findings:
    """`linked` are the features that have an edge with the outcome."""
    if (outcome := data.outcome) is None:
        return Findings(None)
    signals, nodes = reported(signals, plan, set(linked.tolist())), plain_nodes(plan, data)
    leads, inputs = [signal.lead for signal in signals], Inputs.of(plan.prepared)
    with watcher().task("Fitting the predictor"):
        predictor, validation = fit_predictor(inputs), _validation(plan, inputs)
    record = {
        "name": outcome.name,
        "kind": outcome.kind,
        "summary": summary(outcome),
        **_performance(outcome.kind, validation),
        "covariates": covariate_ratios(inputs, nodes.only(np.array(leads, np.int64))),
        "curves": [],
    }
    if outcome.kind == "survival":
        shown = list(dict.fromkeys([*leads, *linked.tolist()]))[:MOST_CURVES]
        record["curves"] = list(_node_curves(nodes, shown, plan.prepared.level_names))
        risks = (validation.scores if validation else predictor.scores(inputs.values))[0]
        predictor = replace(predictor, outcome=np.array([risks.mean(), risks.std()]))
        drawn = curves(outcome, risk_groups(risks, *predictor.outcome), RISK_GROUPS)
        if validation and drawn:
            record["curves"].append({"of": "risk", "name": "cross-validated risk", **drawn})
    return Findings(record, {"signals": signal_table(signals, nodes, plan)}, predictor.arrays())


def _validation(plan: Plan, inputs: Inputs) -> Validation | None:
    fitted = (
        "The outcome was predicted by one Bayesian regression on any covariates, a few large "
        "effects and a small effect of every feature, with prior variances estimated from the data"
    )
    if not can_validate(inputs.outcome):
        plan.prepared.decisions.state(fitted)
        return None
    plan.prepared.decisions.state(f"{fitted}, and refitted whole in {FOLDS}-fold cross-validation")
    # One person's samples share a fold, unless that leaves too few people to share out.
    people = individuals(plan.prepared.sheet)
    groups = people if len(np.unique(people)) >= 2 * FOLDS else None
    rng = np.random.default_rng([plan.settings.seed, FOLDS])
    validation = validated(inputs, folds_of(inputs.outcome, rng, groups))
    return validation if np.isfinite(validation.model.value) else None


def _performance(kind: str, validation: Validation | None) -> dict[str, Any]:
    if validation is None:
        few = {"survival": "events", "continuous": "samples"}.get(kind, "samples in a class")
        reason = f"There are too few {few} to measure how well the outcome can be predicted."
        return {"performance": None, "why_no_performance": reason}
    alone = validation.covariates_alone
    return {
        "performance": {
            "metric": METRICS[kind],
            "folds": FOLDS,
            "chance": 0.0 if kind == "continuous" else 0.5,
            "model": asdict(validation.model),
            "covariates_alone": alone and asdict(alone),
        }
    }


def _node_curves(
    data: Dataset, shown: list[int], level_names: Sequence[Sequence[str]]
) -> Iterator[dict[str, Any]]:
    """By level, or by halves of what the covariates leave of the node."""
    assert data.outcome is not None
    for node in shown:
        rows = np.flatnonzero(data.measured.get(data.features.table[node], np.ones(data.samples)))
        values = data.values[node, rows]
        if data.features.is_discrete[node]:
            codes, names = values.astype(np.int64), level_names[node]
        else:
            values = project_out(values, span(data.covariates[rows])).round(9)
            codes, names = (values > np.median(values)).astype(np.int64), ("low", "high")
        if drawn := curves(data.outcome.take(rows), codes, names):
            yield {"of": "node", "name": data.features[node], **drawn}

"""The outcome's signals, as arcs and as a table."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.core.arrows import Reason
from omicdag.core.citations import WANG_SIGNALS
from omicdag.core.dataset import Dataset
from omicdag.methods.base import Fit
from omicdag.model.result import typed_table
from omicdag.pipeline.effects.outcome import effects_in_place_of_leads
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.selection import within_rate
from omicdag.search.signals import COVERAGE, Signal, find_signals, with_factors_as_nodes
from omicdag.wording import percent

COLUMNS = {
    "signal": "int64",
    "support": "float64",  # the probability that the association is real
    "node": "str",
    "share": "float64",  # the probability that this node is its carrier, if so
    "role": "str",  # feature or factor
    "effect": "float64",  # of this node, beside the other signals' leads
    "effect_type": "str",
    "effect_low": "float64",
    "effect_high": "float64",
    "p_value": "float64",
    "note": "str",
}


def signals_of(plan: Plan, data: Dataset) -> list[Signal]:
    """Those that are likelier than not. `data` has the hidden factors."""
    if data.outcome is None or plan.too_few_samples:
        return []
    plan.prepared.decisions.state(
        "Independent associations with the outcome were sought among all features and any hidden "
        "factors by stepwise regression with Bayes factors, on all samples, and each was reported "
        f"with the smallest set of nodes that was {percent(COVERAGE)} likely to hold its carrier",
        WANG_SIGNALS,
    )
    return find_signals(data, plan.problem.rules, plan.settings.max_parents)


def with_outcome_arcs(fit: Fit, signals: list[Signal], data: Dataset) -> Fit:
    """A feature leads to the outcome with the probability that it carries some signal."""
    absent = np.ones(data.size + data.factors.shape[1])
    for signal in signals:
        absent[signal.nodes] *= 1 - signal.support * signal.shares
    source = np.flatnonzero(absent[: data.size] < 1)
    chance = 1 - absent[source]
    target, reason = (np.full(len(source), value) for value in (data.size, Reason.OUTCOME))
    return fit.joined(Fit(source, target, chance, chance, reason, chance))


def reported(signals: list[Signal], plan: Plan, parents: set[int]) -> list[Signal]:
    """Those within --fdr, and any other whose lead has earned an edge."""
    support = np.array([signal.support for signal in signals])
    optional = np.array([np.isfinite(signal.log_odds) for signal in signals], bool)
    passes = np.ones(len(signals), bool)
    passes[optional] = within_rate(support[optional], plan.settings.fdr) | plan.settings.keep_all
    has_edge = parents if plan.settings.method.gives_posterior else set()
    return [s for s, kept in zip(signals, passes, strict=True) if kept or s.lead in has_edge]


def plain_nodes(plan: Plan, data: Dataset) -> Dataset:
    """The features unranked, as ratios are given, and then the factors."""
    return with_factors_as_nodes(replace(data, values=plan.prepared.plain))


def signal_table(signals: list[Signal], nodes: Dataset, plan: Plan) -> pd.DataFrame:
    if not signals:
        return typed_table(COLUMNS)
    sets = [signal.members for signal in signals]
    members, sizes = np.concatenate(sets), list(map(len, sets))
    effects = effects_in_place_of_leads(nodes, sets, plan.prepared.level_names)
    return typed_table(
        COLUMNS,
        signal=np.arange(1, len(signals) + 1).repeat(sizes),
        support=np.repeat([signal.support for signal in signals], sizes),
        node=np.array(nodes.features.names, object)[members],
        share=np.concatenate([s.shares[:size] for s, size in zip(signals, sizes, strict=True)]),
        role=nodes.features.role[members],
        **{name: effects[name] for name in COLUMNS if name in effects},
    )

"""The result's tables, with names in place of node numbers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.core.arrows import Reason
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import FREE
from omicdag.core.regression import project_out, sum_of_squares
from omicdag.core.stand_ins import is_stand_in
from omicdag.core.study import Study
from omicdag.model.result import (
    EDGE_COLUMNS,
    NEAR_MISS_COLUMNS,
    NODE_COLUMNS,
    RANKING_COLUMNS,
    typed_table,
)
from omicdag.pipeline.effects.features import residual_sds
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.recording.edge_marks import edge_marks
from omicdag.pipeline.stand_ins import plainly

NEAR_MISSES = 2_000
OUTCOME_NEAR_MISSES = 10
FEWEST_NEAR_MISSES = 20
WORTH_LISTING = 0.05


def edge_table(edges: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    reasons = np.array(["" if reason == Reason.NONE else reason.name.lower() for reason in Reason])
    edges = edges.assign(arrow_reason=reasons[edges["reason"].to_numpy(np.int64)])
    # Many edges have full support, and among those the clearest come first.
    rounded = edges["support"].round(6)
    edges = edges.iloc[np.lexsort((-edges["size"].astype(float).round(5), -rounded))]
    if not plan.settings.resamples:
        edges = edges.assign(support=np.nan, direction_support=np.nan)
    marks = edge_marks(edges, plan)
    types = EDGE_COLUMNS | {
        name: str(marks[name].dtype) for name in marks if name not in EDGE_COLUMNS
    }
    return _named(types, edges.assign(**marks), plan)


def ranking_table(ranking: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    return _named(RANKING_COLUMNS, ranking, plan)


def near_miss_table(
    rejected: pd.DataFrame, ranking: pd.DataFrame, edges: pd.DataFrame, plan: Plan
) -> pd.DataFrame:
    """The rejected pairs with some support and, if those are few, the next in the ranking."""
    outcome = plan.problem.data.size
    rejected = rejected.rename(columns={"reason": "arrow", "why_not": "reason"})
    reason = "too few samples" if plan.too_few_samples else "not chosen by the search"
    ranked = ranking[(ranking["target"] == outcome) | (ranking.index < 3 * len(edges) + 100)]
    parts = [edges.assign(reason=""), rejected, ranked.assign(support=0.0, reason=reason)]
    pairs = pd.concat([part[list(NEAR_MISS_COLUMNS)] for part in parts if len(part)] or [rejected])
    ends = np.sort(pairs[["source", "target"]].to_numpy(np.int64), axis=1)
    fresh = ~pd.Index(ends[:, 0] * (outcome + 1) + ends[:, 1]).duplicated()
    fresh &= pairs["reason"].to_numpy() != ""
    into_outcome, others = (pairs[fresh & ((ends[:, 1] == outcome) == x)] for x in (True, False))
    count = np.clip((others["support"] >= WORTH_LISTING).sum(), FEWEST_NEAR_MISSES, NEAR_MISSES)
    pairs = pd.concat([into_outcome.head(OUTCOME_NEAR_MISSES), others.head(count)])
    if not plan.settings.resamples:
        pairs = pairs.assign(support=np.nan)
    return _named(NEAR_MISS_COLUMNS, pairs, plan)


def node_table(study: Study, plan: Plan, data: Dataset, parents: Ints) -> pd.DataFrame:
    decisions, nodes = plan.prepared.decisions, data.nodes
    shown = data.features.take(np.flatnonzero(~is_stand_in(data.features)))
    names = [*sorted({*shown, *decisions.dropped}), *nodes.names[data.size :]]
    at = np.array([nodes.number.get(name, -1) for name in names])  # A last slot serves the dropped.
    tables = study.tables.items()
    table_of = {
        feature: name for name, table in tables for feature in study.features[table.columns]
    }
    table_of |= dict(zip(nodes, nodes.table.tolist(), strict=True))
    counts = {name: int(has.sum()) for name, has in data.measured.items()}
    spread = dict(zip(data.features, _unexplained(plan, data, parents), strict=True))
    return typed_table(
        NODE_COLUMNS,
        name=np.array(names, object),
        label=np.array([study.labels.get(name, name) for name in names], object),
        role=np.append(nodes.role, "feature")[at],
        table=[table_of.get(name, "") for name in names],
        kind=np.append(nodes.kind, "")[at],
        tier=np.append(np.where(nodes.tier == FREE, np.nan, nodes.tier + 1), np.nan)[at],
        samples=np.append([counts.get(name, data.samples) for name in nodes.table], np.nan)[at],
        residual_sd=[spread.get(name, np.nan) for name in names],
        transform=[", ".join(decisions.transforms.get(name, ())) for name in names],
        dropped=[decisions.dropped.get(name, "") for name in names],
        alias_of=np.array([decisions.aliases.get(name, "") for name in names], object),
    )


def _unexplained(plan: Plan, data: Dataset, parents: Ints) -> Floats:
    """Each continuous feature's residual SD, in the input's units or their log."""
    spreads = np.full(data.size, np.nan)
    if data.levels is None:
        for nodes, part in replace(data, values=plan.prepared.plain).parts:
            residuals = project_out(part.values[nodes], part.basis)
            spreads[nodes] = np.sqrt(sum_of_squares(residuals) / max(part.dof, 1))
        spreads *= residual_sds(data, parents)
    return np.where(data.features.is_discrete, np.nan, spreads)


def _named(types: dict[str, str], table: pd.DataFrame, plan: Plan) -> pd.DataFrame:
    nodes = plan.problem.data.nodes
    names, table = np.array(nodes.names, object), plainly(table, nodes)
    ends = {end: names[table[end].to_numpy(np.int64)] for end in ("source", "target")}
    return typed_table(types, **{name: table[name] for name in types} | ends)

"""From a method's answer to a result: review, select, estimate, and fit the model."""

import numpy as np

from omicdag.core.study import Study
from omicdag.methods.base import Fit, Problem
from omicdag.methods.given import Given
from omicdag.model.result import Result
from omicdag.pipeline.effects.covariates import covariate_effects
from omicdag.pipeline.effects.features import dag_parents
from omicdag.pipeline.factors.findings import factor_findings
from omicdag.pipeline.factors.rotation import rotated
from omicdag.pipeline.outcome.findings import outcome_findings
from omicdag.pipeline.outcome.signals import signals_of, with_outcome_arcs
from omicdag.pipeline.pairs import pairs_of
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.ranking import ranking_of
from omicdag.pipeline.recording import tables
from omicdag.pipeline.recording.decoys import decoys_of
from omicdag.pipeline.recording.fitted_model import model_arrays
from omicdag.pipeline.recording.record import record_of
from omicdag.pipeline.recording.statements import state_arrows
from omicdag.pipeline.recording.stored_data import arrays_of
from omicdag.pipeline.regulons.activities import activity_table
from omicdag.pipeline.regulons.opinion import second_opinion
from omicdag.pipeline.review.review import reviewed
from omicdag.pipeline.selection import Selection
from omicdag.pipeline.stand_ins import folded


def concluded(study: Study, plan: Plan, problem: Problem, fit: Fit) -> Result:
    prepared, method, data = plan.prepared, plan.settings.method, rotated(problem.data)
    signals = signals_of(plan, data)
    if method.gives_posterior:
        fit = with_outcome_arcs(fit, signals, data)
    fit, ranked = second_opinion(folded(fit, data), plan)
    pairs, review = reviewed(pairs_of(fit, problem.rules), plan, data)
    edges, rejected = Selection(plan, data).split(pairs)
    state_arrows(plan, edges)

    ranking, parents = ranking_of(ranked, plan, edges), dag_parents(edges, data.size)
    ends = np.sort(edges[["source", "target"]].to_numpy(np.int64), axis=1)
    beside_outcome = ends[ends[:, 1] == data.size, 0]
    factors = factor_findings(plan, data, study.labels)
    outcome = outcome_findings(plan, data, signals, beside_outcome)
    found = {"outcome": outcome.record, "hidden_factors": factors.record}
    carriers = None if isinstance(method, Given) else outcome.tables.get("signals")
    arrays = arrays_of(prepared, data) | outcome.arrays
    arrays |= model_arrays(prepared, data, edges, carriers)
    arrays["decoys"] = decoys_of(data, ends, plan.settings.seed)
    activities = activity_table(prepared, plan.settings.constraints, edges)
    return Result(
        edges=tables.edge_table(edges, plan),
        ranking=tables.ranking_table(ranking, plan),
        near_misses=tables.near_miss_table(rejected, ranking, edges, plan),
        nodes=tables.node_table(study, plan, data, parents),
        covariate_effects=covariate_effects(prepared, data, problem.score, parents),
        run=record_of(study, plan, data, fit, edges, **found) | review,
        arrays=arrays,
        tables=outcome.tables | factors.tables | activities,
    )

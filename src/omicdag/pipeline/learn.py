"""From a study to a result: prepare, find hidden factors, resample, select, estimate."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from omicdag.core.study import Study
from omicdag.errors import counted
from omicdag.methods.base import Fit, Problem
from omicdag.model.result import Result
from omicdag.pipeline import tables
from omicdag.pipeline.deconfound.fit import deconfounded_fit
from omicdag.pipeline.effects.covariates import covariate_effects
from omicdag.pipeline.effects.features import dag_parents
from omicdag.pipeline.pairs import pairs_of
from omicdag.pipeline.plan import Plan, make_plan
from omicdag.pipeline.ranking import ranking_of
from omicdag.pipeline.record import record_of
from omicdag.pipeline.resample import Job, average, resample
from omicdag.pipeline.review.review import reviewed
from omicdag.pipeline.selection import Selection
from omicdag.pipeline.settings import Settings
from omicdag.pipeline.statements import state_arrows, state_search
from omicdag.pipeline.stored_data import arrays_of
from omicdag.runtime.executors import Executor
from omicdag.runtime.progress import watcher
from omicdag.runtime.threads import thread_pool


@dataclass(frozen=True)
class Resources:
    """Where the work is done. None of this changes the result."""

    threads: int | None = None
    executor: Executor | None = None
    checkpoints: Path | None = None


def learn(study: Study, settings: Settings, resources: Resources) -> Result:
    with thread_pool(resources.threads) as pool:
        plan = make_plan(study, settings)
        if plan.too_few_samples:
            return _conclude(study, plan, plan.problem, Fit.empty())
        with watcher().task("Searching"):
            problem, fit = deconfounded_fit(plan)
        state_search(plan)
        if count := plan.settings.resamples:
            # A fresh copy of the data leaves behind what has been derived from them.
            shared = replace(problem, data=replace(problem.data), start=fit.state)
            job = Job(settings.method, shared)
            fits = resample(job, count, resources.executor or pool, resources.checkpoints)
            mean = average(fits, problem.data.size + 1)
            fit = replace(mean, notes=fit.notes, details=fit.details)
            plan.prepared.decisions.state(
                f"The search was repeated on {counted(count, 'subsample')}, and an edge's support "
                "is its mean probability across them"
            )
        return _conclude(study, plan, problem, fit)


def _conclude(study: Study, plan: Plan, problem: Problem, fit: Fit) -> Result:
    data = problem.data
    pairs, review = reviewed(pairs_of(fit, problem.rules), plan, data)
    edges, rejected = Selection(plan, data).split(pairs)
    state_arrows(plan, edges)
    ranking, parents = ranking_of(fit, plan), dag_parents(edges, data.size)
    ends = np.sort(edges[["source", "target"]].to_numpy(np.int64), axis=1)
    beside_outcome = ends[ends[:, 1] == data.size, 0]
    return Result(
        edges=tables.edge_table(edges, plan),
        ranking=tables.ranking_table(ranking, plan),
        near_misses=tables.near_miss_table(rejected, ranking, edges, plan),
        nodes=tables.node_table(study, plan, data, parents),
        covariate_effects=covariate_effects(plan.prepared, data, problem.score, parents),
        run=record_of(study, plan, data, fit, edges) | review,
        arrays=arrays_of(plan.prepared, data, beside_outcome),
    )

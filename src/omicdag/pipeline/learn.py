"""From a study to a result: prepare, find hidden factors, resample, select, estimate."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from omicdag.core.study import Study
from omicdag.errors import counted
from omicdag.methods.base import Fit, Problem
from omicdag.methods.consensus import Consensus
from omicdag.model.result import Result
from omicdag.pipeline import tables
from omicdag.pipeline.deconfound.hidden import fit_with_factors
from omicdag.pipeline.effects.covariates import covariate_effects
from omicdag.pipeline.effects.features import dag_parents
from omicdag.pipeline.pairs import pairs_of
from omicdag.pipeline.plan import Plan, make_plan
from omicdag.pipeline.ranking import ranking_of
from omicdag.pipeline.record import record_of
from omicdag.pipeline.resample import Job, average, resample
from omicdag.pipeline.selection import Selection
from omicdag.pipeline.settings import Settings
from omicdag.pipeline.stored_data import model_of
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
            problem, fit = _fit_every_sample(plan)
        if count := plan.settings.resamples:
            # A fresh copy of the data leaves behind what has been derived from them.
            shared = replace(problem, data=replace(problem.data), start=fit.state)
            job = Job(settings.method, shared)
            fits = resample(job, count, resources.executor or pool, resources.checkpoints)
            mean = average(fits, problem.data.size + 1)
            fit = replace(mean, notes=fit.notes, details=fit.details)
        return _conclude(study, plan, problem, fit)


def _fit_every_sample(plan: Plan) -> tuple[Problem, Fit]:
    """The problem with its hidden factors, and the method's answer to it."""
    method, problem, hidden = plan.settings.method, plan.problem, plan.settings.hidden
    if not hidden and not method.finds_hidden:
        return problem, method.fit(problem)
    scout, scouted = method, problem
    if not method.finds_hidden:
        # The method may honour required edges that the scout cannot, such as an outcome's child.
        rules = replace(problem.rules, required=problem.rules.required[:0])
        scout, scouted = Consensus(), replace(problem, rules=rules)
    data, fit = fit_with_factors(scout, scouted, hidden or 0)
    if count := data.factors.shape[1]:
        plan.prepared.decisions.note(f"Adjusting for {counted(count, 'hidden factor')} as well")
    if data.worth < 1:
        plan.prepared.decisions.note(
            f"Faint dependence remains among all the features, so each sample counts as "
            f"{data.worth:.2g} of an independent one"
        )
    problem = replace(problem, data=data)
    return problem, fit if scout is method else method.fit(problem)


def _conclude(study: Study, plan: Plan, problem: Problem, fit: Fit) -> Result:
    data = problem.data
    edges, rejected = Selection(plan, data).split(pairs_of(fit, problem.rules))
    ranking, parents = ranking_of(fit, plan), dag_parents(edges, data.size)
    ends = np.sort(edges[["source", "target"]].to_numpy(np.int64), axis=1)
    beside_outcome = ends[ends[:, 1] == data.size, 0]
    return Result(
        edges=tables.edge_table(edges, plan),
        ranking=tables.ranking_table(ranking, plan),
        near_misses=tables.near_miss_table(rejected, ranking, edges, plan),
        nodes=tables.node_table(study, plan, data, parents),
        covariate_effects=covariate_effects(plan.prepared, data, problem.score, parents),
        run=record_of(study, plan, data, fit, edges),
        model=model_of(plan.prepared, data, beside_outcome),
    )

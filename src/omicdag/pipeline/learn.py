"""From a study to a result: plan, model the samples, search, resample and conclude."""

from dataclasses import dataclass, replace
from pathlib import Path

from omicdag.core.study import Study
from omicdag.errors import counted
from omicdag.methods.base import Fit
from omicdag.model.result import Result
from omicdag.pipeline.conclusion import concluded
from omicdag.pipeline.deconfound.fit import deconfounded_fit
from omicdag.pipeline.planning.plan import make_plan
from omicdag.pipeline.planning.settings import Settings
from omicdag.pipeline.recording.statements import state_search
from omicdag.pipeline.resample import Job, average, resample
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
            return concluded(study, plan, plan.problem, Fit.empty())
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
        return concluded(study, plan, problem, fit)

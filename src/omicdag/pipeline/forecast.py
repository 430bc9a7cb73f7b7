"""What a run would do and roughly what it would cost, without learning anything."""

from dataclasses import dataclass

from omicdag.core.study import Study
from omicdag.pipeline.plan import Plan, make_plan
from omicdag.pipeline.settings import Settings
from omicdag.runtime.threads import allowed_cpus, thread_pool

# Measured on one core of a recent server, for one round of the order search.
SECONDS_PER_FEATURE = 1.5e-4
SECONDS_PER_PRODUCT = 4e-11
ROUNDS_ON_EVERY_SAMPLE = 6
BASE_BYTES = 250e6
BYTES_PER_FEATURE = 12e3


@dataclass(frozen=True)
class Forecast:
    """Times and memory are right to within a factor of about three."""

    notes: tuple[str, ...]
    method: str
    score: str | None
    resamples: int
    seconds: float
    memory_bytes: float


def forecast(study: Study, settings: Settings, threads: int | None) -> Forecast:
    with thread_pool(threads):
        plan = make_plan(study, settings)
    if plan.too_few_samples:
        plan.prepared.decisions.note_privately(plan.too_few_samples)
    settings = plan.settings
    return Forecast(
        tuple(plan.prepared.decisions.notes),
        settings.method.name,
        settings.score.name if settings.score else None,
        settings.resamples or 0,
        *_cost(plan, study, threads or allowed_cpus()),
    )


def _cost(plan: Plan, study: Study, threads: int) -> tuple[float, float]:
    data, resamples = plan.problem.data, plan.settings.resamples or 0
    products = data.size**2 * data.samples
    one_round = SECONDS_PER_FEATURE * data.size + SECONDS_PER_PRODUCT * products
    seconds = 2 + one_round * (ROUNDS_ON_EVERY_SAMPLE + resamples) / min(threads, allowed_cpus())
    one_search = 3 * data.values.nbytes + BYTES_PER_FEATURE * data.size
    searches = 1 + min(threads, resamples)
    return seconds, BASE_BYTES + 2 * study.nbytes + searches * one_search

"""What a run would do and roughly what it would cost, without learning anything."""

import time
from dataclasses import dataclass

from omicdag.core.dataset import Dataset
from omicdag.core.study import Study
from omicdag.pipeline.planning.plan import Plan, make_plan
from omicdag.pipeline.planning.settings import Settings
from omicdag.runtime.threads import allowed_cpus, thread_pool


@dataclass(frozen=True)
class _Rounds:
    """A method's search in rounds of the order search: over the features, and over their pairs."""

    features: float
    pairs: float
    share_to_resample: float = 1


# These and the seconds were measured on one core of a recent server; the preparation benchmarks
# compare them with real runs.
_ROUNDS = {
    "consensus": _Rounds(6, 6, 1 / 6),
    "anneal": _Rounds(10, 16),
    "causnet": _Rounds(1, 2),
    "chow-liu": _Rounds(1, 10),
    "dag": _Rounds(1, 0),
    "exact": _Rounds(1, 1),
    "lbn": _Rounds(4, 6),
    "sparse-candidate": _Rounds(12, 30),
    "tlbsla": _Rounds(4, 70),
}
_SECONDS_TO_START = 1.5
_SECONDS_PER_FEATURE, _SECONDS_PER_PRODUCT = 4e-5, 1.2e-11
_SECONDS_PER_COUNT = 2e-7  # A discrete score reads every sample for each table that it fills.
_SECONDS_PER_SUBSET, _MOST_SUBSETS = 2e-8, 2**26  # Past these, exact search prunes or gives up.
_SECONDS_TO_DECONFOUND = 2e-9  # For each product in the covariance of the shorter side.
_BASE_BYTES, _BYTES_PER_FEATURE = 250e6, 12e3
_COPIES, _COPIES_PER_SEARCH = 5, 2  # Of the prepared values.


@dataclass(frozen=True)
class Forecast:
    """Memory is right to within about a half, and time to a factor of about three."""

    notes: tuple[str, ...]
    method: str
    score: str | None
    resamples: int
    seconds: float
    memory_bytes: float


def forecast(study: Study, settings: Settings, threads: int | None) -> Forecast:
    start = time.perf_counter()
    with thread_pool(threads):
        plan = make_plan(study, settings)
    planning = time.perf_counter() - start
    if plan.too_few_samples:
        plan.prepared.decisions.note_privately(plan.too_few_samples)
    settings, threads = plan.settings, threads or allowed_cpus()
    return Forecast(
        tuple(plan.prepared.decisions.notes),
        settings.method.name,
        settings.score.name if settings.score else None,
        settings.resamples or 0,
        _SECONDS_TO_START + planning + _seconds(plan) / min(threads, allowed_cpus()),
        _BASE_BYTES
        + study.nbytes
        + _bytes(plan.problem.data, min(threads, settings.resamples or 1)),
    )


def _seconds(plan: Plan) -> float:
    data, settings = plan.problem.data, plan.settings
    rounds = _ROUNDS.get(settings.method.name, _ROUNDS["anneal"])
    counting = 0 if data.levels is None else _SECONDS_PER_COUNT * data.samples
    search = rounds.features * data.size * (_SECONDS_PER_FEATURE + counting)
    search += rounds.pairs * data.size**2 * data.samples * _SECONDS_PER_PRODUCT
    if settings.method.name == "exact":
        search += data.size * min(2**data.size, _MOST_SUBSETS) * _SECONDS_PER_SUBSET
    products = data.values.size * min(data.values.shape) if settings.hidden else 0
    searches = 1 + rounds.share_to_resample * (settings.resamples or 0)
    return float(searches * search + products * _SECONDS_TO_DECONFOUND)


def _bytes(data: Dataset, at_once: int) -> float:
    one_search = _COPIES_PER_SEARCH * data.values.nbytes + _BYTES_PER_FEATURE * data.size
    return float(
        _COPIES * data.values.nbytes + _BYTES_PER_FEATURE * data.size + at_once * one_search
    )

"""`read`, `learn`, and `check` and `compare`, which take the same options."""

from contextlib import nullcontext
from os import PathLike
from pathlib import Path
from typing import Any

from omicdag.analysis.compare import compare as comparing
from omicdag.api.comparison import Comparison
from omicdag.api.network import Network
from omicdag.api.options import OPTIONS
from omicdag.api.request import settings_of
from omicdag.api.spelling import public
from omicdag.io import read as reading
from omicdag.pipeline import learn as pipeline
from omicdag.pipeline.planning.forecast import Forecast, forecast
from omicdag.runtime.executors import Executor, dask_client
from omicdag.runtime.threads import thread_pool

read = public(reading.read)


@public
def learn(
    data: object,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoints: str | PathLike[str] | None = None,
    **options: Any,
) -> Network:
    """Learn a network, or raise `InputError` if the data or the request cannot be used.

    Where an option names a file, the names or pairs themselves will do. `outcome` may also be a
    `Survival` or a Series, and `method` and `score` objects with settings of their own.

    Args:
        data: A `Study`, or anything that `read` takes. In memory, samples are in rows.
        threads: How many threads to use; by default, every CPU that the job is allowed.
        executor: A Dask client or any `concurrent.futures` executor, to run the resamples.
        scheduler: The address of a Dask scheduler, for the same.
        checkpoints: A folder in which finished resamples are kept, and looked for.
    """
    with dask_client(scheduler) if scheduler else nullcontext(executor) as workers:
        folder = None if checkpoints is None else Path(checkpoints).expanduser()
        resources = pipeline.Resources(threads, workers, folder)
        return Network(pipeline.learn(*settings_of(data, options), resources))


learn.__doc__ = (learn.__doc__ or "").rstrip() + "".join(
    f"\n        {name}: {option.help}" for name, option in OPTIONS.items()
)


@public
def compare(data: object, *, by: str, threads: int | None = None, **options: Any) -> Comparison:
    """Find the edges that differ between the groups of the column `by`. Options are `learn`'s."""
    study, settings = settings_of(data, options)
    with thread_pool(threads):
        return Comparison(comparing.compare(study, str(by), settings))


@public
def check(data: object, *, threads: int | None = None, **options: Any) -> Forecast:
    """Say how `learn` would understand the data and what it would cost. Nothing is learned."""
    return forecast(*settings_of(data, options), threads)

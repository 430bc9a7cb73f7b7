"""`learn`, and `check`, which takes the same options."""

from contextlib import nullcontext
from dataclasses import fields
from os import PathLike
from pathlib import Path
from typing import Unpack

from omicdag.api.network import Network
from omicdag.api.options import (
    Arcs,
    DesignOptions,
    Names,
    chosen,
    constraints_of,
    tidied,
)
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.core.study import Study
from omicdag.families.scores import SCORES, Score
from omicdag.io.read import read
from omicdag.methods.base import Method
from omicdag.methods.catalogue import METHODS
from omicdag.pipeline import learn as pipeline
from omicdag.pipeline.forecast import Forecast, forecast
from omicdag.pipeline.settings import Settings
from omicdag.runtime.executors import Executor, dask_client


class Options(DesignOptions, total=False):
    """The keywords of `learn` and `check`. None stands for an option's default."""

    method: Method | str | None
    score: Score | str | None
    most_variable: int | None
    features: Names | None
    regulators: Names | None
    require: Arcs | None
    forbid: Arcs | None
    fdr: float | None
    keep_all: bool | None
    resamples: int | None
    max_parents: int | None
    edge_penalty: float | None
    seed: int | None


def learn(
    data: object,
    *,
    threads: int | None = None,
    executor: Executor | None = None,
    scheduler: str | None = None,
    checkpoints: str | PathLike[str] | None = None,
    **options: Unpack[Options],
) -> Network:
    """Learn a network.

    Args:
        data: A `Study`, or anything that `read` takes. In memory, samples are in rows.
        method: A method, or its name; `Consensus` by default.
        score: A score, or its name; the default follows the method and the data.
        adjust: Columns of the sheet or of the table whose effects are removed.
        categorical: Columns to take as categories, whatever they look like.
        numeric: Columns to take as numbers, whatever they look like.
        average: A column, such as the donor, within whose values rows are averaged first.
        hidden: The number of hidden factors, or "auto".
        outcome: A column, or a `Survival`.
        event: The value that marks an event, or the class to set against the rest.
        perturbed: The column that names the feature knocked out or down in each sample.
        transform: "auto", or "none" to take the values exactly as given.
        most_variable: How many features to keep, by variance after adjustment.
        features: The features to use, as names or a file.
        regulators: The features that may be parents of others, as names or a file.
        require: Edges that must be present, as (source, target) pairs or a file.
        forbid: Edges that must be absent, likewise.
        fdr: The share of false edges to accept; 0.1 by default.
        keep_all: Whether to report all that the method returns.
        resamples: How many subsamples to repeat the method on.
        max_parents: The most parents that a node may have.
        edge_penalty: The cost of an edge in log-score units.
        seed: The seed of every random choice; 0 by default.
        threads: How many threads to use; by default, every CPU that the job is allowed.
        executor: A Dask client or any `concurrent.futures` executor, to run the resamples.
        scheduler: The address of a Dask scheduler, for the same.
        checkpoints: A folder in which finished resamples are kept, and looked for.

    Raises:
        InputError: If the data or the request cannot be used.
    """
    with dask_client(scheduler) if scheduler else nullcontext(executor) as workers:
        study = read(data)
        folder = None if checkpoints is None else Path(checkpoints).expanduser()
        resources = pipeline.Resources(threads, workers, folder)
        return Network(pipeline.learn(study, _settings(study, options), resources))


def check(data: object, *, threads: int | None = None, **options: Unpack[Options]) -> Forecast:
    """Say how `learn` would understand the data and what it would cost. Nothing is learned."""
    study = read(data)
    return forecast(study, _settings(study, options), threads)


def _settings(study: Study, options: Options) -> Settings:
    given = tidied(options, Options.__optional_keys__, study)
    given["method"] = chosen("--method", given.get("method", "consensus"), METHODS)
    if "score" in given:
        given["score"] = chosen("--score", given["score"], SCORES)
    design = Design(**{f.name: given.pop(f.name) for f in fields(Design) if f.name in given})
    constraints = constraints_of(study, *(given.pop(f.name, None) for f in fields(Constraints)))
    return Settings(design=design, constraints=constraints, **given)

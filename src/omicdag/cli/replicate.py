"""`omicdag replicate`."""

import json as json_module
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omicdag.analysis.replicate.replication import COLUMNS
from omicdag.api.network import load
from omicdag.cli.reading import Reading
from omicdag.cli.request import outcome_of
from omicdag.cli.terminal import reporting, say
from omicdag.errors import InputError
from omicdag.output.store.tsv import write_tsv


def replicate(
    folder: Path,
    data: Path,
    /,
    *,
    output: Annotated[Path | None, Parameter(name=["--output", "-o"])] = None,
    json: bool = False,
    adjust: list[str] | None = None,
    categorical: list[str] | None = None,
    numeric: list[str] | None = None,
    average: str | None = None,
    hidden: str | None = None,
    outcome: str | None = None,
    survival: str | None = None,
    event: str | None = None,
    strata: str | None = None,
    perturbed: str | None = None,
    transform: str | None = None,
    threads: int | None = None,
    reading: Reading = Reading(),
) -> None:
    """Test a network's edges in a second cohort.

    Options that are left out follow the first cohort, where this one has the same columns.

    Args:
        folder: The folder that learn wrote.
        data: The second cohort's measurements.
        output: A file for the table of edges.
        json: Print JSON, with every edge, in place of the summary.
        adjust: This cohort's covariates, such as batch,age; "" for none.
        categorical: Columns to take as categories, whatever they look like.
        numeric: Columns to take as numbers, whatever they look like.
        average: Average the rows of each value of this column first.
        hidden: auto, or how many hidden factors to find in this cohort and remove; 0 for none.
        outcome: The column of the outcome.
        survival: The columns TIME,EVENT of a survival outcome.
        event: The value that means the event happened, or the class to set against the rest.
        strata: A column whose groups each have their own baseline hazard.
        perturbed: The column that names the feature knocked out or down in each sample.
        transform: auto, or none to take the values exactly as given.
        threads: How many threads to use; by default, every CPU that the job is allowed.
    """
    network = load(folder)
    if output:
        output = output.expanduser()
        _check_replaceable(output)
    with nullcontext() if json else reporting():
        study = reading.read(data)
        replication = network.replicate(
            study,
            adjust=adjust,
            categorical=categorical,
            numeric=numeric,
            average=average,
            hidden=hidden,
            outcome=outcome_of(study, outcome, survival, strata),
            event=event,
            perturbed=perturbed,
            transform=transform,
            threads=threads,
        )
    if output:
        try:
            write_tsv(replication.edges, output)
        except OSError as error:
            raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    if json:
        say(json_module.dumps(replication.as_record(), indent=2))
    else:
        say(f"\n{replication}")
        say(f"Each edge is in {output}." if output else "For each edge's test, add -o FILE.")


def _check_replaceable(path: Path) -> None:
    """Only an earlier table of this command's may be overwritten."""
    header = "\t".join(COLUMNS).encode()
    try:
        if not path.parent.is_dir():
            raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
        if path.is_file() or path.is_dir():
            with path.open("rb") as file:
                if file.read(len(header)) not in (header, b""):
                    raise InputError(f"{path} holds something else. Choose another name for -o.")
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}. Give -o a file.") from error

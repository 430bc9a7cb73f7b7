"""`omicdag replicate`."""

import json as json_module
from contextlib import nullcontext
from pathlib import Path

from omicdag.analysis.replicate.replication import COLUMNS
from omicdag.api.network import load
from omicdag.cli.request import Describing, OptionalOutput, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.errors import InputError
from omicdag.output.store.tsv import write_tsv


def replicate(
    folder: Path,
    data: list[str],
    /,
    *,
    output: OptionalOutput = None,
    json: bool = False,
    threads: Threads = None,
    design: Describing = Describing(),
) -> None:
    """Test a network's edges in a second cohort.

    Options that are left out follow the first cohort, where this one has the same columns.
    --adjust "" leaves out every covariate.

    Args:
        folder: The folder that learn wrote.
        data: The second cohort's measurements.
        output: A file for the table of edges.
        json: Print JSON, with every edge, in place of the summary.
    """
    network = load(folder)
    if output:
        output = output.expanduser()
        _check_replaceable(output)
    with nullcontext() if json else reporting():
        study, options = call_of(data, design)
        replication = network.replicate(study, threads=threads, **options)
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

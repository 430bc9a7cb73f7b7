"""`omicdag replicate`."""

import json as json_module
from contextlib import nullcontext
from pathlib import Path

from omicdag.analysis.replicate.replication import COLUMNS
from omicdag.api.network import load
from omicdag.cli.request import Describing, OptionalOutput, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.output.store.table_file import TableFile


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
    """Test a network's edges, signals, factors and predictor in a second cohort.

    Options that are left out follow the first cohort, where this one has the same columns.
    --adjust "" leaves out every covariate.

    Args:
        folder: The folder that learn wrote.
        data: The second cohort's measurements.
        output: A file for the table of edges.
        json: Print JSON, with every edge, in place of the summary.
    """
    network = load(folder)
    table = TableFile(output, COLUMNS) if output else None
    with nullcontext() if json else reporting():
        study, options = call_of(data, design)
        replication = network.replicate(study, threads=threads, **options)
    if table:
        table.write(replication.edges)
    if json:
        say(json_module.dumps(replication.as_record(), indent=2))
    else:
        say(f"\n{replication}")
        say(f"Each edge is in {output}." if output else "For each edge's test, add -o FILE.")

"""`omicdag learn`."""

import shutil
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omicdag.api import learning
from omicdag.api.network import Network
from omicdag.cli.reading import Reading
from omicdag.cli.request import Request
from omicdag.cli.terminal import reporting, say
from omicdag.errors import examples
from omicdag.output.store.folder import check_writable
from omicdag.output.summary import summarise

CHECKPOINTS = ".omicdag-checkpoints"


def learn(
    data: Path,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    no_data: bool = False,
    scheduler: str | None = None,
    reading: Reading = Reading(),
    request: Request = Request(),
) -> Network:
    """Learn a network, and write it to a folder.

    Args:
        data: A table of measurements, or a folder of HTSeq counts.
        output: The folder for the result. An earlier result there is replaced.
        no_data: Leave sample-level values out of every output.
        scheduler: The address of a Dask scheduler, to spread the resamples over its workers.
    """
    output = output.expanduser()
    check_writable(output)
    with reporting():
        study = reading.read(data)
        network = learning.learn(
            study, scheduler=scheduler, checkpoints=output / CHECKPOINTS, **request.options(study)
        )
        network.save(output, data=not no_data)
    shutil.rmtree(output / CHECKPOINTS, ignore_errors=True)
    _conclude(network, output)
    return network


def _conclude(network: Network, output: Path) -> None:
    summary = summarise(network.result)
    lines = ["", f"{summary.headline}.", *summary.sentences, *network.run["search"]["notes"]]
    misses, outcome = network.near_misses, network.run["outcome"]
    if outcome:
        misses = misses[misses["target"] == outcome["name"]]
    reached = outcome and outcome["name"] in {*network.edges["source"], *network.edges["target"]}
    if len(misses) and (network.edges.empty or (outcome and not reached)):
        nearest = [
            f"{source} - {target}" + (f" (support {support:.2f})" if support > 0 else "")
            for source, target, support, _ in misses.head(3).to_numpy()
        ]
        lines.append(f"Nearest misses: {examples(nearest)}.")
    say(
        "\n".join([*lines, f"Open {output / 'report.html'}; the edges are in edges.tsv beside it."])
    )

"""`omicdag learn`."""

import shutil
from pathlib import Path

from omicdag.api import learning
from omicdag.api.network import Network
from omicdag.cli.request import Output, Request, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.errors import examples
from omicdag.output.store.folder import check_writable
from omicdag.output.summary import summarise

CHECKPOINTS = ".omicdag-checkpoints"


def learn(
    data: list[str],
    /,
    *,
    output: Output,
    no_data: bool = False,
    scheduler: str | None = None,
    threads: Threads = None,
    request: Request = Request(),
) -> Network:
    """Learn a network, and write it to a folder.

    Args:
        data: A table of measurements or a folder of them; or several, each as NAME=PATH.
        output: The folder for the result. An earlier result there is replaced.
        no_data: Leave sample-level values out of every output.
        scheduler: The address of a Dask scheduler, to spread the resamples over its workers.
    """
    output = output.expanduser()
    check_writable(output)
    with reporting():
        study, options = call_of(data, request)
        network = learning.learn(
            study, threads=threads, scheduler=scheduler, checkpoints=output / CHECKPOINTS, **options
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

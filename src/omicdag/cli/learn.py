"""`omicdag learn`."""

import shutil

from omicdag.api import learning
from omicdag.api.network import Network
from omicdag.cli.request import Output, Request, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.output.store.folder import check_writable
from omicdag.output.summary import paragraphs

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
        no_data: Leave all that names or describes one person, or a few, out of every output.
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
    for lines in paragraphs(network.result):
        say("\n".join(["", *lines]))
    say(f"\nOpen {output / 'report.html'}; the edges are in edges.tsv beside it.")
    return network

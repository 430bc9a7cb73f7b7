"""`omicdag compare`."""

from omicdag.api import learning
from omicdag.cli.request import Output, Request, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.output.comparison import COMPARISON
from omicdag.output.store.folder import check_writable


def compare(
    data: list[str],
    /,
    *,
    by: str,
    output: Output,
    threads: Threads = None,
    request: Request = Request(),
) -> None:
    """Find the edges that differ between groups of samples. Takes every option of learn.

    Args:
        data: A table of measurements or a folder of them; or several, each as NAME=PATH.
        by: The column of the sheet that gives each sample's group.
        output: The folder for the table, the figure and the page.
    """
    output = output.expanduser()
    check_writable(output, COMPARISON)
    with reporting():
        study, options = call_of(data, request)
        comparison = learning.compare(study, by=by, threads=threads, **options)
        comparison.save(output)
    say(f"\n{comparison}\nOpen {output / 'report.html'}; the table is differences.tsv beside it.")

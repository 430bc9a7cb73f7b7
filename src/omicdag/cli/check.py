"""`omicdag check`."""

from typing import Annotated

from cyclopts import Parameter

from omicdag.api import learning
from omicdag.cli.request import OptionalOutput, Request, Threads, call_of
from omicdag.cli.terminal import reporting, say
from omicdag.errors import counted
from omicdag.output.store.folder import check_writable


def check(
    data: list[str],
    /,
    *,
    output: OptionalOutput = None,
    no_data: Annotated[bool, Parameter(show=False)] = False,
    scheduler: Annotated[str | None, Parameter(show=False)] = None,
    threads: Threads = None,
    request: Request = Request(),
) -> None:
    """Say what was read and what would be done; learn nothing. Takes every option of learn.

    Args:
        data: A table of measurements or a folder of them; or several, each as NAME=PATH.
        output: A folder to check for whether it could take the result.
    """
    if output is not None:
        check_writable(output.expanduser())
    with reporting():
        study, options = call_of(data, request)
        expected = learning.check(study, threads=threads, **options)
    score = f" with the {expected.score} score" if expected.score else ""
    minutes = round(expected.seconds / 60)
    time = counted(minutes, "minute") if minutes > 1 else f"{expected.seconds:.0f} s"
    say(
        f"Would run {expected.method}{score} and {counted(expected.resamples, 'resample')}."
        f"\nExpect roughly {time} and {expected.memory_bytes / 1e9:.1f} GB of memory."
    )

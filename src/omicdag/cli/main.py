"""The `omicdag` command. Each subcommand is imported only when it is run."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, Parameter

from omicdag.api.spelling import on_command_line
from omicdag.errors import InputError
from omicdag.version import __version__

REFUSED, INTERRUPTED = 2, 130
COMMANDS = {
    "demo": "Simulate a cancer study, learn it, and put it to work.",
    "learn": "Learn a network, and write it to a folder.",
    "check": "Say what was read and what would be done; learn nothing.",
    "compare": "Find the edges that differ between groups of samples.",
    "explain": "Say why two features have an edge, or why not.",
    "replicate": "Test a network's edges in a second cohort.",
    "predict": "Predict the outcome of new samples.",
    "query": "Say what some nodes would be, if others were seen or set.",
    "targets": "Rank what to knock down to move a node or the outcome.",
    "power": "Estimate what a study of each size would find again.",
    "export": "Write the fitted model as BIF, or as a table of coefficients.",
    "plot": "Draw a saved network, or one feature's neighbourhood.",
    "evaluate": "Compare a network with the true edges.",
    "simulate": "Write a simulated study and its true edges.",
}


def run(arguments: Sequence[str]) -> int:
    """Run one command, and return its exit status."""
    app = App(
        name="omicdag",
        help="Learn Bayesian networks from omics studies.",
        version=__version__,
        help_format="plaintext",
        default_parameter=Parameter(negative=()),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for place, (name, purpose) in enumerate(COMMANDS.items()):
        app.command(f"omicdag.cli.{name}:{name}", name=name, help=purpose, sort_key=place)
    token = on_command_line.set(True)
    try:
        app(arguments, exit_on_error=False, print_error=False)
    except (InputError, CycloptsError) as error:
        return _stop(f"Error: {error}", REFUSED)
    except MemoryError:
        return _stop("Error: Out of memory. Try --most-variable, or fewer --threads.", REFUSED)
    except KeyboardInterrupt:
        return _stop("Interrupted. The same command goes on from what was finished.", INTERRUPTED)
    finally:
        on_command_line.reset(token)
    return 0


def _stop(message: str, status: int) -> int:
    print(message, file=sys.stderr, flush=True)
    return status


def main() -> None:
    # Imports make many objects and no garbage, yet collection took a fifth of a short run.
    gc.set_threshold(200_000)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    status = run(sys.argv[1:])
    if status == INTERRUPTED:
        os._exit(status)  # An ordinary exit would wait for every worker thread.
    sys.exit(status)

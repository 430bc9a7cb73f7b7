"""`omicdag query`."""

import json as json_module
import sys
from pathlib import Path

from omicdag.api.network import Network, load
from omicdag.cli.terminal import say
from omicdag.errors import InputError


def query(
    folder: Path,
    nodes: list[str],
    /,
    *,
    given: list[str] | None = None,
    do: list[str] | None = None,
    json: bool = False,
) -> None:
    """Say what some nodes would be, if others were seen or set to have certain values.

    Args:
        folder: The folder that learn wrote.
        nodes: The nodes to ask about.
        given: NODE=VALUE, as seen in a sample, in the input's units. Repeatable.
        do: NODE=VALUE, as set by an experiment. Repeatable.
        json: Print JSON. The notes then go to the standard error.
    """
    network = load(folder)
    seen, fixed = _values(network, "--given", given), _values(network, "--do", do)
    answer = network.query(nodes, given=seen, do=fixed)
    say(json_module.dumps(answer, indent=2) if json else str(answer))
    if json:
        errors = [f"The sampling error for {n} is {x:.2g}." for n, x in answer.errors.items()]
        print(
            *errors,
            *answer.notes,
            sep="\n",
            end="\n" * bool(errors or answer.notes),
            file=sys.stderr,
        )


def _values(network: Network, option: str, texts: list[str] | None) -> dict[str, str]:
    """Names and levels may hold = too, so a text is cut after the longest name that starts it."""
    names, values = {*network.nodes["name"], *network.nodes["label"]}, {}
    for text in texts or ():
        signs = [at for at, letter in enumerate(text) if letter == "="]
        if not signs:
            raise InputError(f"{option} takes NODE=VALUE, not {text!r}.")
        cut = max((at for at in signs if text[:at] in names), default=signs[0])
        name, value = text[:cut].strip(), text[cut + 1 :]
        if name in values:
            raise InputError(f"{option} names {name} twice.")
        values[name] = value
    return values

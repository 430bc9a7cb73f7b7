"""`omicdag plot`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omicdag.api.network import load
from omicdag.cli.terminal import say
from omicdag.errors import InputError
from omicdag.output.figure.figure import write_figure


def plot(
    folder: Path,
    /,
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    around: str | None = None,
    radius: int = 1,
    effects: bool = False,
) -> None:
    """Draw a saved network, or one feature's neighbourhood.

    Args:
        folder: The folder that learn wrote.
        output: The figure's file, ending in .svg, .pdf or .png.
        around: The feature to centre on.
        radius: How many edges away from it to go.
        effects: Write each edge's effect beside it.
    """
    output = output.expanduser()
    try:
        write_figure(load(folder).result, output, around=around, radius=radius, effects=effects)
    except OSError as error:
        raise InputError(f"Cannot write {output}: {error.strerror}.") from error
    say(f"Wrote {output}.")

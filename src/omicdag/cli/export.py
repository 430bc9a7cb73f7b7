"""`omicdag export`."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from omicdag.api.network import load
from omicdag.cli.terminal import say
from omicdag.errors import InputError
from omicdag.output.exports.parameters import BIF_START, COLUMNS
from omicdag.output.store.table_file import TableFile


def export(folder: Path, /, *, output: Annotated[Path, Parameter(name=["--output", "-o"])]) -> None:
    """Write the fitted model for other programs.

    Args:
        folder: The folder that learn wrote.
        output: A file ending in .bif, for a discrete network, or in .tsv, for the coefficients.
    """
    output = output.expanduser()
    if output.suffix.lower() == ".tsv":
        TableFile(output, COLUMNS).write(load(folder).coefficients)
    elif output.suffix.lower() != ".bif":
        raise InputError(f"Cannot export to {output.name}: end the name in .bif or .tsv.")
    elif output.is_file() and not output.read_bytes().startswith(BIF_START.encode()):
        raise InputError(f"{output} holds something else. Choose another name for -o.")
    else:
        load(folder).save_bif(output)
    say(f"Wrote {output}.")

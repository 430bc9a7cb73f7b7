"""The one table that a command writes to `-o FILE`."""

from collections.abc import Iterable
from pathlib import Path

import pandas as pd

from omicdag.errors import InputError
from omicdag.output.store.tsv import write_tsv


class TableFile:
    """Made before the work starts, so that a bad name costs no time.

    An existing file is overwritten only if it is empty or starts with `leading_columns`, as an
    earlier table of the same command does.
    """

    def __init__(self, path: Path, leading_columns: Iterable[str]) -> None:
        self.path = path = path.expanduser()
        header = "\t".join(leading_columns).encode()
        try:
            if not path.parent.is_dir():
                raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
            if path.is_file() or path.is_dir():
                with path.open("r+b") as file:
                    start = file.read(len(header) + 1)
                if start not in (header + b"\t", header + b"\n", b""):
                    raise InputError(f"{path} holds something else. Choose another name for -o.")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Give -o a file.") from error

    def write(self, table: pd.DataFrame) -> None:
        try:
            write_tsv(table, self.path)
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error

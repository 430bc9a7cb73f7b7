"""A table parsed into numbers, before anything is known about its rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Array, Floats
from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.tables.cells import GROUPED, CellParser, as_text, clean
from omicdag.io.tables.table import Table

# Ids are looked for in this many columns, whose text is kept so that 001 does not become 1.
ID_COLUMNS = 8


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells as `CellParser` leaves them.

    Attributes:
        lines: Each row's line in the file, or None for a table in memory.
        verbatim: The text of the first few columns.
        decimal_comma: Whether the file is of a kind that has no commas between thousands.
        first_column: The number of column 0 as the user sees it; a worksheet may start anywhere.
    """

    name: str
    header: Sequence[str]
    lines: Sequence[int] | None
    numbers: Floats
    marks: Array
    words: Sequence[str]
    verbatim: Sequence[Sequence[str]]
    decimal_comma: bool = False
    first_column: int = 1

    def cell(self, row: int, column: int) -> str:
        if column < len(self.verbatim):
            return self.verbatim[column][row]
        number = self.numbers[row, column]
        return self.words[int(number)] if self.marks[row, column] >= GROUPED else as_text(number)

    def text(self, column: int) -> list[str]:
        if column < len(self.verbatim):
            return list(self.verbatim[column])
        return [self.cell(row, column) for row in range(len(self.numbers))]

    def place(self, row: int, column: int) -> str:
        line = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        title = f" ({self.header[column]!r})" if self.header[column] else ""
        return f"{self.name}, {line}, column {column + self.first_column}{title}"


def parse_grid(table: Table) -> Grid:
    source, width = table.source, len(table.header)
    limits.check(source.name, (source.most_rows - 2) * (width - 1), limits.MAX_VALUES, "values")
    numbers = np.empty((source.most_rows, width))
    marks = np.zeros(numbers.shape, np.uint8)
    parser = CellParser()
    lines: list[int] = []
    starts: list[str] = []
    for at, row in enumerate(table.rows):
        parser.parse(row.cells, numbers[at], marks[at])
        lines.append(row.line)
        starts += row.cells[:ID_COLUMNS]
    if not lines:
        raise InputError(f"{source.name} has a header but no rows of values. Export it again.")
    kept = min(width, ID_COLUMNS)
    verbatim = [list(map(clean, starts[at::kept])) for at in range(kept)]
    return Grid(
        source.name,
        table.header,
        lines,
        numbers[: len(lines)],
        marks[: len(lines)],
        parser.words,
        verbatim,
        decimal_comma=source.delimiter == ";",
        first_column=source.first_column,
    )

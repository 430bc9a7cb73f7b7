"""A table parsed into numbers, before anything is known about its rows and columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from omicdag.arrays import Array, Floats
from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.source import ID_COLUMNS, Row
from omicdag.io.tables.cells import GROUPED, CellParser, as_text, texts
from omicdag.io.tables.table import Table

_SPARE_LINES = 100  # For titles, comments and the header.


@dataclass(frozen=True, eq=False)
class Grid:
    """Cells as `CellParser` leaves them.

    Attributes:
        lines: Each row's line in the file, or None for a table in memory.
        verbatim: The cells of the first few columns, as text or as a frame's objects.
        decimal_comma: Whether the file is of a kind that has no commas between thousands.
        first_column: The number of column 0 as the user sees it; a worksheet may start anywhere.
    """

    name: str
    header: Sequence[str]
    lines: Sequence[int] | None
    numbers: Floats
    marks: Array
    words: Sequence[str]
    verbatim: Sequence[Any]
    decimal_comma: bool = False
    first_column: int = 1
    _cleaned: dict[int, list[str]] = field(default_factory=dict, init=False)

    def cell(self, row: int, column: int) -> str:
        if column < len(self.verbatim):
            return as_text(self.verbatim[column][row])
        number = self.numbers[row, column]
        return self.words[int(number)] if self.marks[row, column] >= GROUPED else as_text(number)

    def text(self, column: int) -> list[str]:
        if column < len(self.verbatim):
            if column not in self._cleaned:
                self._cleaned[column] = texts(self.verbatim[column]).tolist()
            return list(self._cleaned[column])
        return [self.cell(row, column) for row in range(len(self.numbers))]

    def place(self, row: int, column: int) -> str:
        line = f"row {row + 1}" if self.lines is None else f"line {self.lines[row]}"
        title = f" ({self.header[column]!r})" if self.header[column] else ""
        return f"{self.name}, {line}, column {column + self.first_column}{title}"


def parse_grid(table: Table) -> Grid:
    source, width = table.source, len(table.header)
    limits.check(source.name, source.most_rows - _SPARE_LINES, limits.MAX_SAMPLES, "rows")
    limits.check(source.name, (source.most_rows - 2) * (width - 1), limits.MAX_VALUES, "values")
    numbers = np.empty((source.most_rows, width))
    marks = np.zeros(numbers.shape, np.uint8)
    parser, kept = CellParser(), min(width, ID_COLUMNS)
    lines: list[int] = []
    starts: list[str] = []
    for at, row in enumerate(table.rows):
        if width > kept:
            _parse_rest(parser, row, numbers[at, kept:], marks[at, kept:])
        lines.append(row.line)
        starts += row.front[:kept]
    if not lines:
        raise InputError(f"{source.name} has a header but no rows of values. Export it again.")
    numbers, marks = numbers[: len(lines)], marks[: len(lines)]
    # Where reading a whole number stops.
    if (too_long := numbers[:, kept:] == 2.0**63).any():
        raise InputError(
            f"{source.name}, line {lines[too_long.any(axis=1).argmax()]}: a whole number has too "
            "many digits. Write it with an exponent, as in 1e20."
        )
    numbers[:, :kept], marks[:, :kept] = (a.reshape(-1, kept) for a in parser.parsed(starts))
    return Grid(
        source.name,
        table.header,
        lines,
        numbers,
        marks,
        parser.words,
        [starts[at::kept] for at in range(kept)],
        decimal_comma=source.delimiter == ";",
        first_column=source.first_column,
    )


def _parse_rest(parser: CellParser, row: Row, numbers: Floats, marks: Array) -> None:
    if row.counts:
        counts = np.fromstring(row.counts.replace(row.delimiter, "\t"), np.int64, sep="\t")
        if len(counts) == len(numbers):  # It skips empty cells.
            numbers[:] = counts
            return
    parser.parse(row.cells[ID_COLUMNS:], numbers, marks)

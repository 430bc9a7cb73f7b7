"""Numbered rows of text cells: what a delimited file and a worksheet have in common."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

import numpy as np

from omicdag.errors import InputError

# Ids are looked for in this many columns, whose text is kept so that 001 does not become 1.
ID_COLUMNS = 8

_HEAD_ROWS = 60
_HEAD_CELLS = 200_000


class Row(NamedTuple):
    """A line's cells: those of `front`, then any that are still joined in `counts`.

    A long run of whole numbers stays one text, since making a string of each would take longer
    than reading them.
    """

    line: int
    front: list[str]
    counts: str = ""
    delimiter: str = ""

    @property
    def cells(self) -> list[str]:
        return self.front + self.counts.split(self.delimiter) if self.counts else self.front

    @property
    def width(self) -> int:
        if not self.counts:
            return len(self.front)
        # In half the time that str.count takes.
        separators = np.frombuffer(self.counts.encode(), np.uint8) == ord(self.delimiter)
        return len(self.front) + int(np.count_nonzero(separators)) + 1

    @property
    def filled(self) -> list[int]:
        """The positions of the cells that hold something."""
        return [position for position, cell in enumerate(self.cells) if cell.strip()]

    @property
    def is_comment(self) -> bool:
        return self.front[0].lstrip().startswith(("#", "```"))


@dataclass
class Source:
    """Rows that can be read once, with the first few held for a look ahead. None is blank.

    Attributes:
        worksheet: The worksheet that was asked for, if it is among the `worksheets`.
    """

    name: str
    rest: Generator[Row, None, None]
    most_rows: int
    delimiter: str = ""
    first_column: int = 1
    notes: list[str] = field(default_factory=list)
    worksheet: str | None = None
    worksheets: tuple[str, ...] = ()
    head: list[Row] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        rows = cells = 0
        for row in self.rest:
            self.head.append(row)
            rows += not row.is_comment
            cells += row.width
            if rows >= _HEAD_ROWS or (rows >= 5 and cells >= _HEAD_CELLS):
                break
        if not self.head:
            raise InputError(f"{self.name} is empty. Export or download it again.")

    def __iter__(self) -> Iterator[Row]:
        return chain(self.head, self.rest)

    @property
    def format(self) -> str:
        separators = {"\t": "tab", ",": "comma", ";": "semicolon", " ": "space"}
        return f"{separators[self.delimiter]}-separated text" if self.delimiter else "a worksheet"


def is_blank(cells: list[str]) -> bool:
    return not any(map(str.strip, cells))

"""Numbered rows of text cells: what a delimited file and a worksheet have in common."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from omicdag.errors import InputError

_HEAD_ROWS = 60
_HEAD_CELLS = 200_000


class Row(NamedTuple):
    line: int
    cells: list[str]

    @property
    def filled(self) -> list[int]:
        """The positions of the cells that hold something."""
        return [position for position, cell in enumerate(self.cells) if cell.strip()]

    @property
    def is_comment(self) -> bool:
        return self.cells[0].lstrip().startswith(("#", "```"))


@dataclass
class Source:
    """Rows that can be read once, with the first few held for a look ahead. None is blank."""

    name: str
    rest: Generator[Row, None, None]
    most_rows: int
    delimiter: str = ""
    first_column: int = 1
    notes: list[str] = field(default_factory=list)
    head: list[Row] = field(init=False, default_factory=list)

    def __post_init__(self) -> None:
        rows = cells = 0
        for row in self.rest:
            self.head.append(row)
            rows += not row.is_comment
            cells += len(row.cells)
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

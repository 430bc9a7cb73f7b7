"""The rows of a short list, from a file or from memory, split from any header."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.files import FilePath
from omicdag.io.opening import frame_rows, open_rows
from omicdag.io.source import Row, Source
from omicdag.io.tables.cells import as_text, clean
from omicdag.io.tables.frames import as_frame
from omicdag.io.tables.vocabulary import plain

ListSource = FilePath | pd.DataFrame | Iterable[Any]

_PROTECTED = re.compile(r"'+[=+\-@]")
# First lines that no misspelt name explains. R calls an unnamed column x or V1.
_TITLE = re.compile(r"^(x|V1)$|(?i:genes|list|symbol|names|regulators|edges|network)")
_MOST_TITLE_ROWS = 10


@dataclass(frozen=True)
class Listing:
    """Rows of any length. `titles` is the header as written, and empty if there is none."""

    name: str
    titles: list[str]
    rows: list[Row]

    @property
    def header(self) -> list[str]:
        return list(map(plain, self.titles))

    def column(self, at: int) -> list[str]:
        return [row.cells[at] if at < len(row.cells) else "" for row in self.rows]

    def titled(self, titles: Collection[str]) -> list[int]:
        return [at for at, title in enumerate(self.header) if title in titles]

    def used_columns(self) -> list[int]:
        return sorted({at for row in self.rows for at in row.filled})

    def hits(self, known: Collection[str]) -> list[int]:
        """How many known names each column holds."""
        known = frozenset(known) if isinstance(known, Sequence) else known
        hits = [0] * max((len(row.cells) for row in self.rows), default=0)
        for row in self.rows:
            for at, cell in enumerate(row.cells):
                hits[at] += cell in known
        return hits


def read_listing(
    source: ListSource, known: frozenset[str], titles: Collection[str], *, one_column: bool = False
) -> Listing:
    """`titles` are the words that mark a header. With `one_column`, names may hold spaces."""
    if isinstance(source, str | PathLike):
        with open_rows(Path(source).expanduser()) as opened:
            _refuse_tetrad(opened)
            return _split_header(opened.name, _tidy_rows(opened, known, one_column), known, titles)
    if len(getattr(source, "shape", ())) == 2 and (frame := as_frame(source)) is not None:
        header, *rows = frame_rows(frame, "the table")
        return Listing("the table", header.cells, _filled(rows))
    if not isinstance(source, Iterable):
        raise InputError(f"A list must be a path or a collection, not {type(source).__name__}.")
    # A set has no order of its own, and the result must not depend on the hash seed.
    items = sorted(source, key=str) if isinstance(source, set | frozenset) else source
    records = ([i] if isinstance(i, str) or not isinstance(i, Iterable) else i for i in items)
    rows = [Row(line, [as_text(value) for value in cells]) for line, cells in enumerate(records, 1)]
    if rows and _is_all_titles(rows[0], known, titles):
        return Listing("the list", rows[0].cells, _filled(rows[1:]))
    return Listing("the list", [], _filled(rows))


def _refuse_tetrad(source: Source) -> None:
    if clean(source.head[0].cells[0]).casefold() == "/knowledge":
        raise InputError(
            f"{source.name} is a Tetrad knowledge file, which mixes several kinds of rule. Give "
            "its tiers to --tiers, and its edges to --forbid and --require, each as a plain list."
        )


def _filled(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.filled]


def _tidy_rows(source: Source, known: frozenset[str], one_column: bool) -> list[Row]:
    def whole(row: Row) -> str:
        return clean(source.delimiter.join(row.cells))

    # The separator that was detected may be part of a name, as in 1,3-diol or 'lactic acid'.
    split_is_known = any(known.intersection(r.cells) for r in source.head if whole(r) not in known)
    keep_lines = one_column and source.delimiter == " " and not split_is_known
    rows, size = [], 0
    for row in source:
        size += len(row.cells)
        limits.check(source.name, size, limits.MAX_TEXT_CELLS, "cells")
        is_one_name = keep_lines or (source.delimiter and whole(row) in known)
        cells = [whole(row)] if is_one_name else map(clean, row.cells)
        tidy = Row(row.line, [_unprotected(cell, known) for cell in cells])
        if not tidy.is_comment or tidy.cells[0] in known:
            rows.append(tidy)
    return _filled(rows)


def _unprotected(cell: str, known: frozenset[str]) -> str:
    """Undo the apostrophe that keeps a spreadsheet from running a name as a formula."""
    return cell[1:] if _PROTECTED.match(cell) and cell not in known else cell


def _split_header(
    name: str, rows: list[Row], known: frozenset[str], titles: Collection[str]
) -> Listing:
    for at, row in enumerate(rows[:_MOST_TITLE_ROWS]):
        if known.intersection(row.cells) and not _is_all_titles(row, known, titles):
            break
        header = [plain(cell) for cell in row.cells]
        below = rows[at + 1 : at + 2]
        is_narrow = bool(below) and len(row.filled) < len(below[0].filled) - 1
        if any(title in titles for title in header) and not is_narrow:
            # R writes no header for its row names.
            lacks_corner = bool(below) and below[0].filled[-1] == len(header)
            return Listing(name, [""] * lacks_corner + row.cells, rows[at + 1 :])
    first = rows[0].cells if rows else []
    if known and known.isdisjoint(first) and _TITLE.search(" ".join(first).strip()):
        return Listing(name, [], rows[1:])
    return Listing(name, [], rows)


def _is_all_titles(row: Row, known: frozenset[str], titles: Collection[str]) -> bool:
    """'source, target' is a header even in a study with a feature named target."""
    first = row.cells[:2]
    return (
        len(first) == 2 and all(plain(c) in titles for c in first) and not known.issuperset(first)
    )

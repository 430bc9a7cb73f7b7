"""One input, opened only as far as a format needs in order to recognise and read it."""

import sys
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cached_property
from pathlib import Path

import numpy as np
import pandas as pd
from fastnumbers import try_array

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.files import container, decoding
from omicdag.io.opening import open_rows
from omicdag.io.options import ReadOptions
from omicdag.io.source import Row, Source
from omicdag.io.tables.cells import as_text, clean
from omicdag.io.tables.frames import as_frame, frame_grid, only_counts
from omicdag.io.tables.grid import Grid, parse_grid
from omicdag.io.tables.parquet import load_parquet
from omicdag.io.tables.table import Table, find_table
from omicdag.io.tables.vocabulary import ID_HEADERS, INDEX_HEADERS, plain

_USUAL_WORKSHEETS = {"data", "counts", "expression", "matrix"}
_FOLDER_DEPTH = 4  # As far as sample/outs/filtered_feature_bc_matrix/matrix.mtx.gz.


class Opened(ExitStack):
    """A path or an object in memory. Use it in a `with` statement.

    Attributes:
        kind: A file's `Container`, or else folder, frame or object.
        given: The object, if it is no path.
        request: The options, without a layer that named a worksheet.
        used: The files that the study comes from. A reader of several files sets it.
    """

    def __init__(self, given: object, request: ReadOptions) -> None:
        super().__init__()
        self.request, self.given = request, given
        self.path = given if isinstance(given, Path) else Path()
        self.frame = None if isinstance(given, pd.Series) else as_frame(given)
        self.source: Source | None = None
        self.used: list[Path] = []
        self._worksheet, self._is_read = request.layer, False
        if not isinstance(given, Path):
            self.kind = "object" if self.frame is None else "frame"
            self.name = "the array" if self.frame is None else "the DataFrame"
        elif given.is_dir():
            self.kind, self.name = "folder", given.resolve().name
        else:
            self.kind, self.name, self.used = container(given), given.name, [given]
            self._open_file()

    def _open_file(self) -> None:
        if self.kind == "parquet":
            self.frame = load_parquet(self.path)
        elif self.kind in ("text", "workbook"):
            self.source = source = self._open_rows()
            self.name = source.name
            layer = None if source.worksheet else self.request.layer
            self.request = replace(self.request, layer=layer, worksheets=source.worksheets)

    def _open_rows(self) -> Source:
        rows = open_rows(self.path, worksheet=self._worksheet, usual_worksheets=_USUAL_WORKSHEETS)
        return self.enter_context(rows)

    @property
    def head(self) -> list[Row]:
        """The first rows of a text file or a worksheet; none for anything else."""
        return self.source.head if self.source else []

    @cached_property
    def header(self) -> list[str]:
        """The titles of a table's columns; none for anything that is no table."""
        if self.frame is not None:
            index = [self.frame.index.name] * self._has_row_ids
            return [as_text(title) for title in (*index, *self.frame.columns)]
        return self._table.header if self.source else []

    @cached_property
    def titles(self) -> list[str]:
        """The header without case, spaces or punctuation."""
        return [plain(title) for title in self.header]

    def find(self, titles: Iterable[str]) -> list[int]:
        """The position of each of these titles that the header has, in the order given."""
        return [self._positions[title] for title in map(plain, titles) if title in self._positions]

    @cached_property
    def files(self) -> list[Path]:
        """The visible files in a folder and a few levels below it, without the sample sheets."""
        if self.kind != "folder":
            return []
        with decoding(self.name, "a folder"):
            found = [
                path
                for depth in range(1, _FOLDER_DEPTH + 1)
                for path in sorted(self.path.glob("/".join(["[!.]*"] * depth)))
                if path.is_file()
            ]
            return [path for path in found if not any(map(path.samefile, self.request.sheets))]

    def grid(self, needed: int | None = None) -> Grid:
        """The whole table as numbers. A line may stop short after `needed` fields."""
        if self.frame is not None:
            return frame_grid(self.frame, self.name)
        return parse_grid(self._unread_table(needed))

    def columns(self, positions: Sequence[int], needed: int | None = None) -> pd.DataFrame:
        """Some columns under their positions, with each row's line or number as the index."""
        if self.frame is not None:
            frame, offset = self.frame, self._has_row_ids
            taken = {
                at: (frame.iloc[:, at - offset] if at >= offset else frame.index).array
                for at in positions
            }
            return pd.DataFrame(taken, range(1, len(frame) + 1))
        return read_columns(self._unread_table(needed), positions)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {title: at for at, title in reversed(list(enumerate(self.titles)))}

    @property
    def _has_row_ids(self) -> bool:
        index = None if self.frame is None else self.frame.index
        return index is not None and index.nlevels == 1 and not only_counts(index)

    @cached_property
    def _table(self) -> Table:
        assert self.source
        return find_table(self.source, self._holds_values)

    def _unread_table(self, needed: int | None) -> Table:
        table = self._table
        if self._is_read:
            table = find_table(self._open_rows(), self._holds_values)
        self._is_read = True
        return replace(table, needed=needed)

    def _holds_values(self, row: Row) -> bool:
        """Numbers can be names too (Entrez ids, masses), if the corner cell or a sheet says so."""
        corner, *rest = (clean(cell) for cell in row.cells)
        filled = [cell.replace(",", ".") for cell in rest if cell]
        if 2 * np.isfinite(try_array(filled, on_fail=np.nan)).sum() <= len(filled):
            return False
        if len(set(filled)) < len(filled):
            return plain(corner) not in ID_HEADERS
        return plain(corner) not in ID_HEADERS | INDEX_HEADERS and (
            2 * self.request.matches(rest) <= len(filled)
        )


def read_columns(table: Table, positions: Sequence[int]) -> pd.DataFrame:
    """Some columns of a table as text. Equal cells share one string, since ids repeat."""
    name = table.source.name
    limits.check(name, table.source.most_rows * len(positions), limits.MAX_VALUES, "values")
    lines: list[int] = []
    picked: list[str] = []
    for row in table.rows:
        lines.append(row.line)
        picked += map(sys.intern, map(row.cells.__getitem__, positions))
    if not lines:
        raise InputError(f"{name} has a header but no rows of values. Export it again.")
    cells = np.array(picked, object).reshape(len(lines), -1)
    return pd.DataFrame(cells, lines, list(positions), dtype=object)

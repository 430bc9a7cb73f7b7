"""A sample sheet as columns of text, before it is joined to the samples."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd

from omicdag.core import limits
from omicdag.errors import InputError, examples
from omicdag.io.files import FilePath, container, digests
from omicdag.io.opening import open_rows
from omicdag.io.source import Row
from omicdag.io.tables import cells
from omicdag.io.tables.assembly import distinct
from omicdag.io.tables.cells import texts
from omicdag.io.tables.frames import as_frame, declared
from omicdag.io.tables.parquet import load_parquet
from omicdag.io.tables.table import Table, find_table, no_header

SheetSource = FilePath | pd.DataFrame

_USUAL_WORKSHEETS = {"samples", "samplesheet", "sampleinfo", "metadata", "meta", "clinical"}


@dataclass(frozen=True)
class Sheet:
    """Columns by their headers. Row names, which have no header, are under the empty one."""

    name: str
    columns: dict[str, list[str]]
    decimal_comma: bool = False
    notes: list[str] = field(default_factory=list)
    sources: dict[str, str] = field(default_factory=dict)
    categorical: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def counts_rows(self, title: str) -> bool:
        """Whether a column is only the numbers from 0 that pandas gives to rows."""
        column = self.columns[title]
        return not title and set(column) == {str(row) for row in range(len(column))}

    def values(self, title: str) -> list[str]:
        """A column that is not the ids, with any sure decimal commas turned into points."""
        column = self.columns[title]
        numbers, marks = cells.CellParser().parsed(column)
        if self.decimal_comma:
            marks[marks == cells.COMMA_OR_THOUSANDS] = cells.COMMA
        if np.isin(marks, (cells.WORD, cells.GROUPED)).any() or cells.doubtful_comma(
            numbers, marks
        ):
            return column
        return [cell.replace(",", ".") for cell in column]


def read_sheet(given: SheetSource, samples: Collection[str] = ()) -> Sheet:
    """`samples`, where they are known, help to tell the header from the first row."""
    if (frame := as_frame(given)) is not None:
        return _frame_sheet(frame, "the sheet")
    if not isinstance(given, str | PathLike):
        raise InputError(f"A sheet must be a path or a DataFrame, not {type(given).__name__}.")
    path = Path(given).expanduser()
    if container(path) == "parquet":
        return replace(_frame_sheet(load_parquet(path), path.name), sources=digests(path))

    def is_data(row: Row) -> bool:
        return any(cells.clean(cell) in samples for cell in row.cells)

    with open_rows(path, usual_worksheets=_USUAL_WORKSHEETS) as source:
        columns = _columns(find_table(source, is_data))
    return Sheet(source.name, columns, source.delimiter == ";", source.notes, digests(path))


def _frame_sheet(frame: pd.DataFrame, name: str) -> Sheet:
    limits.check("The sheet", frame.size, limits.MAX_TEXT_CELLS, "cells")
    levels = [frame.index.get_level_values(at) for at in range(frame.index.nlevels)]
    columns = [*levels, *(column for _, column in frame.items())]
    # An index that copies a column, as set_index(drop=False) leaves it, needs no name.
    titles = ["" if level.name in frame.columns else level.name for level in levels]
    names = distinct([cells.as_text(title) for title in [*titles, *frame.columns]])
    text = [texts(pd.Series(column)).tolist() for column in columns]
    spans = [cells.as_text(title) for title, dtype in frame.dtypes.items() if dtype.kind == "m"]
    notes = [f"Took the durations in {examples(spans)} as days."] if spans else []
    return Sheet(
        name, dict(zip(names, text, strict=True)), notes=notes, categorical=declared(frame)
    )


def _columns(table: Table) -> dict[str, list[str]]:
    name = table.source.name
    rows = []
    for row in table.rows:
        rows.append([cells.clean(cell) for cell in row.cells])
        limits.check(name, len(rows) * len(table.header), limits.MAX_TEXT_CELLS, "cells")
    if not rows:
        raise InputError(f"{name} has a header but no rows. Add one row for each sample.")
    used = [
        (at, title, list(column))
        for at, (title, column) in enumerate(
            zip(table.header, zip(*rows, strict=True), strict=True)
        )
        if title or any(column)
    ]
    for at, title, column in used[1:]:
        if not title and all(column):
            raise no_header(name, at + table.source.first_column)
    kept = used[:1] + [entry for entry in used[1:] if entry[1]]
    titles = distinct([title for _, title, _ in kept])
    return {title: column for title, (_, _, column) in zip(titles, kept, strict=True)}

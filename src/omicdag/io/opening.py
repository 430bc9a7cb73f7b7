"""Open any table, on disk or in memory, as rows of text."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import pandas as pd

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.files import container
from omicdag.io.source import Row, Source
from omicdag.io.tables.cells import as_text
from omicdag.io.tables.delimited import SEPARATORS, open_delimited
from omicdag.io.tables.parquet import load_parquet
from omicdag.io.tables.workbook import open_worksheet


@contextmanager
def open_rows(
    path: Path,
    *,
    worksheet: str | None = None,
    usual_worksheets: Collection[str] = (),
    separators: str = SEPARATORS,
) -> Iterator[Source]:
    match container(path):
        case "workbook":
            source = open_worksheet(path, worksheet, usual_worksheets)
        case "parquet":
            source = frame_rows(load_parquet(path), path.name)
        case "hdf5":
            raise InputError(f"{path.name} is an HDF5 file. Give this table as text or xlsx.")
        case "matrix market":
            raise InputError(f"{path.name} is a Matrix Market file. Give a table as text or xlsx.")
        case "text":
            source = open_delimited(path, separators)
    with closing(source.rest):
        yield source


def frame_rows(frame: pd.DataFrame, name: str) -> Source:
    """A frame as it would be saved, with its index unless that only counts the rows."""
    limits.check(name, frame.size, limits.MAX_TEXT_CELLS, "cells")
    if not len(frame.columns):
        raise InputError(f"There are no columns in {name}. Check how it was filtered.")
    keep_index = not pd.api.types.is_integer_dtype(frame.index) or frame.index.name is not None
    header = [frame.index.name] * keep_index + list(frame.columns)
    records = [header, *frame.itertuples(index=keep_index, name=None)]
    rows = (Row(line, list(map(as_text, cells))) for line, cells in enumerate(records, 1))
    return Source(name, rows, len(records))

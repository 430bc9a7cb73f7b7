"""A spreadsheet in which every name is a text cell, so that MARCH1 never becomes a date."""

import math
import os
from collections.abc import Callable
from datetime import datetime
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.model.lookup import labelled_edges
from omicdag.model.result import Result
from omicdag.output.methods_text import methods_text
from omicdag.output.summary import paragraphs

_NEAR_MISSES = 200
_NUMBER_FORMATS = {"p_value": "0.0E+00"} | dict.fromkeys(("tier", "samples", "lag", "signal"), "0")


def write_workbook(result: Result, path: str | os.PathLike[str]) -> None:
    """Write the sheets Edges, Signals if there are any, Near misses, Nodes and About."""
    import xlsxwriter

    content = BytesIO()
    with xlsxwriter.Workbook(content, {"constant_memory": True}) as book:
        # A fixed date gives the same bytes for the same result.
        book.set_properties({"created": datetime(2000, 1, 1)})
        _add_table(book, "Edges", labelled_edges(result))
        if len(signals := result.tables.get("signals", pd.DataFrame())):
            _add_table(book, "Signals", signals)
        _add_table(book, "Near misses", result.near_misses.head(_NEAR_MISSES))
        _add_table(book, "Nodes", result.nodes)
        _add_about(book, result)
    Path(path).write_bytes(content.getvalue())


def _add_table(book: Any, title: str, table: pd.DataFrame) -> None:
    sheet = book.add_worksheet(title)
    sheet.freeze_panes(1, 0)
    sheet.autofilter(0, 0, len(table), len(table.columns) - 1)
    writers: list[Callable[[int, int, Any], None]] = []
    columns = []
    for column, name in enumerate(table.columns):
        values, kind = table[name].tolist(), table[name].dtype.kind
        width, number_format = 8, "General"
        if kind == "b":
            writers.append(sheet.write_boolean)
        elif kind in "fi":
            writers.append(sheet.write_number)
            number_format = _NUMBER_FORMATS.get(name, "0.000")
            values = [value if math.isfinite(value) else "" for value in values]
        else:
            writers.append(partial(_write_text, sheet))
            width, number_format = min(max(map(len, values), default=0), 60), "@"
        columns.append(values)
        style = book.add_format({"num_format": number_format})
        sheet.set_column(column, column, max(width, len(name) + 2) + 2, style)
    sheet.write_row(0, 0, table.columns, book.add_format({"bold": True, "bottom": 1}))
    for row, cells in enumerate(zip(*columns, strict=True), 1):
        for column, cell in enumerate(cells):
            if cell != "":
                writers[column](row, column, cell)


def _add_about(book: Any, result: Result) -> None:
    methods = methods_text(result)
    rows = [
        *(("Result", "\n".join(lines)) for lines in paragraphs(result)),
        *(("Data", note) for note in result.run["shareable_notes"]),
        ("Methods", methods.paragraph),
        *(("Reference", reference) for reference in methods.references),
    ]
    sheet = book.add_worksheet("About")
    sheet.set_column(0, 0, 12, book.add_format({"bold": True, "valign": "top"}))
    sheet.set_column(1, 1, 120, book.add_format({"text_wrap": True, "valign": "top"}))
    for row, cells in enumerate(rows):
        for column, text in enumerate(cells):
            _write_text(sheet, row, column, text)


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would take this for its own markup and write it unescaped.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)

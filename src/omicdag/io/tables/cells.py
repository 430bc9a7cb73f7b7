"""What a cell says: a name, a number, a word or nothing."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from datetime import datetime, time, timedelta
from typing import Any

import numpy as np
import pandas as pd
from fastnumbers import try_array

from omicdag.arrays import Array, Floats
from omicdag.errors import InputError
from omicdag.io.tables.vocabulary import MISSING, MISSING_AMONG_NUMBERS

# Marks for the cells that are not plain numbers or plainly missing.
PLAIN = 0
COMMA = 1  # 0,5: surely a decimal comma
COMMA_OR_THOUSANDS = 2  # 1,234
GROUPED = 3  # 1.234,5: meant as a number, but not read as one
GAP_OR_WORD = 4  # None
WORD = 5
_GAP = (np.nan, PLAIN)

_COMMA_OR_THOUSANDS = re.compile(r"\s*[-+−]?[1-9]\d{0,2},\d{3}\s*")
_POINT_OR_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_GROUPED = re.compile(r"[-+−]?\d{1,3}([.,'’\s]\d{3})+([.,]\d+)?")


def clean(cell: str) -> str:
    """Text on one line, without the padding and the spelling of accents that nobody can see."""
    if cell.isascii() and cell.isprintable():
        return cell.strip()
    text = cell.strip().strip("\0\ufeff\u200b").strip()
    return unicodedata.normalize("NFC", " ".join(text.splitlines()))


def as_text(value: object) -> str:
    """A value from a workbook or a frame as one would type it. Missing is empty."""
    if isinstance(value, str):
        return clean(value)
    if isinstance(value, float | np.floating):
        if value != value:
            return ""
        return str(int(value)) if value.is_integer() and abs(float(value)) < 1e16 else str(value)
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, bytes):
        return clean(value.decode(errors="replace"))
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, timedelta | np.timedelta64):
        return as_text(pd.Timedelta(value) / pd.Timedelta(days=1))
    return str(value)


def texts(column: Any) -> Array:
    """A column's cells as text. Each distinct value is spelt once."""
    cells = np.array(column, object) if isinstance(column, list) else column
    try:
        codes, values = pd.factorize(cells)
    except TypeError:  # Cells such as lists have no hash.
        codes, values = pd.factorize(np.array(list(map(str, cells)), object))
    return np.array([*map(as_text, values), ""], object)[codes]


def value_text(cell: str) -> str | None:
    """A sheet's cell, or None if it marks a missing value."""
    text = clean(cell)
    return None if text.casefold() in MISSING else text


class CellParser:
    """Turns cells into numbers. A word becomes its index in `words`, with a mark that says so."""

    def __init__(self) -> None:
        self.words: list[str] = []
        self._seen: dict[str, tuple[float, int]] = {}

    def parse(self, cells: Sequence[str], numbers: Floats, marks: Array) -> None:
        """Fill `numbers` and `marks`, which start as PLAIN."""
        try_array(cells, numbers, on_fail=np.nan)
        for at in np.isnan(numbers).nonzero()[0].tolist():
            meaning = self._seen.get(cells[at]) or self._unusual(cells[at])
            if meaning is not _GAP:
                numbers[at], marks[at] = meaning

    def parsed(self, cells: Sequence[str]) -> tuple[Floats, Array]:
        numbers, marks = np.empty(len(cells)), np.zeros(len(cells), np.uint8)
        self.parse(cells, numbers, marks)
        return numbers, marks

    def code(self, word: str) -> float:
        self.words.append(word)
        return len(self.words) - 1

    def _unusual(self, cell: str) -> tuple[float, int]:
        if "," in cell and _COMMA_OR_THOUSANDS.fullmatch(cell):
            return float(cell.replace(",", ".").replace("−", "-")), COMMA_OR_THOUSANDS
        if "_" not in cell and ("," in cell or "−" in cell):
            try:
                return float(cell.replace(",", ".").replace("−", "-")), COMMA * ("," in cell)
            except ValueError:
                pass
        text = clean(cell)
        if text.casefold() in MISSING:
            meaning = _GAP
        elif text.casefold() in MISSING_AMONG_NUMBERS:
            meaning = self.code(text), GAP_OR_WORD
        else:
            meaning = self.code(text), GROUPED if _GROUPED.fullmatch(text) else WORD
        self._seen[cell] = meaning
        return meaning


def doubtful_comma(numbers: Floats, marks: Array) -> tuple[int, ...] | None:
    """The position of a comma that the other cells do not show to be a decimal comma."""
    commas = (marks == COMMA) | (marks == COMMA_OR_THOUSANDS)
    if not commas.any():
        return None
    others = np.abs(numbers[(marks == PLAIN) & np.isfinite(numbers)])
    # Beside 0,5 a 1.234 could be thousands; with no 0,5 in sight, so could 1,234 beside 980.
    rivals = (others > 1) & (others % 1 != 0) if (marks == COMMA).any() else others > 0
    if not rivals.any():
        return None
    return tuple(int(at) for at in np.unravel_index(commas.argmax(), commas.shape))


def doubtful_point(cells: Iterable[str]) -> str | None:
    """A cell such as 4.201, if all that the others hold are its like and whole numbers to 999."""
    pointed, whole = [], 0
    for cell in cells:
        if _POINT_OR_THOUSANDS.fullmatch(cell):
            pointed.append(cell)
        elif cell.isdecimal() and len(cell) <= 3:
            whole += len(cell) > 1
        elif value_text(cell):
            return None
    # True decimals are whole once in a thousand times, and some would lose a trailing zero.
    return pointed[0] if len(pointed) >= 3 and 20 * whole >= max(len(pointed), 21) else None


def numbers(column: "pd.Series[str]") -> Floats | None:
    """A sheet's column as numbers, NaN where missing, or None if it is not numeric.

    Raises:
        InputError: If it holds numbers, but their commas could mark decimals or thousands.
    """
    cells = [as_text(value) for value in column]
    values, marks = CellParser().parsed(cells)
    gaps = marks == GAP_OR_WORD
    values[gaps | np.isinf(values)] = np.nan
    if (marks == WORD).any() or (gaps.any() and np.isnan(values).all()):
        return None
    doubt = tuple(np.flatnonzero(marks == GROUPED)) or doubtful_comma(values, marks)
    if doubt:
        raise InputError(f"Column {column.name!r} of the sheet: {unclear_number(cells[doubt[0]])}")
    if cell := doubtful_point(cells):
        raise InputError(f"Column {column.name!r} of the sheet: {unclear_number(cell)}")
    return values


def unclear_number(cell: str) -> str:
    return (
        f"the separator in {cell!r} could mark decimals or thousands. "
        "Save the numbers with no thousands separators, and a fixed number of decimals."
    )


def find_column(name: str, columns: Iterable[str]) -> str | None:
    """The exact match, or else the only match that ignores case and stray spaces."""
    listed = list(columns)
    if name in listed:
        return name
    wanted = clean(name).casefold().split()
    matches = [column for column in listed if clean(column).casefold().split() == wanted]
    return matches[0] if len(matches) == 1 else None

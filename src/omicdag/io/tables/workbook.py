"""One worksheet of an Excel or OpenDocument workbook as rows."""

import re
import zipfile
from collections.abc import Collection, Generator, Iterable, Sequence
from pathlib import Path

from omicdag.core import limits
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding
from omicdag.io.source import Row, Source, is_blank
from omicdag.io.tables.cells import as_text, find_column
from omicdag.io.tables.vocabulary import plain

_PROSE = {"readme", "about", "notes", "info", "legend", "contents", "cover", "instructions"}
_EXTENT = re.compile(rb'<(?:\w+:)?dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def open_worksheet(path: Path, wanted: str | None, usual_names: Collection[str]) -> Source:
    """The worksheet asked for, or else one with a usual name, or else the first table."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    with decoding(path.name, "a workbook"), path.open("rb") as stream:
        _check_archive(path)
        book = CalamineWorkbook.from_filelike(stream)
        shown = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        choices = sorted(shown, key=lambda t: (plain(t) not in usual_names, plain(t) in _PROSE))
        # A layer that names no worksheet may yet name a quantity.
        if found := wanted and find_column(wanted, book.sheet_names):
            choices = [found]
        sheets = (book.get_sheet_by_name(title, load_merged_cells=False) for title in choices)
        sheet = next((sheet for sheet in sheets if sheet.end), None)
        if sheet is None or sheet.start is None or sheet.end is None:
            raise InputError(f"{path.name} is empty. Export or download it again.")
        name, notes = path.name, []
        if others := [title for title in shown if title != sheet.name]:
            name = f"{path.name} (worksheet {sheet.name})"
            notes = [f"Took worksheet {sheet.name} of {path.name}, not {examples(others)}."]
        rows = _rows(name, sheet.iter_rows())
        return Source(
            name,
            rows,
            sheet.end[0] + 1,
            first_column=sheet.start[1] + 1,
            notes=notes,
            worksheet=found,
            worksheets=tuple(shown),
        )


def _check_archive(path: Path) -> None:
    if not zipfile.is_zipfile(path):
        return
    with zipfile.ZipFile(path) as archive:
        members = archive.infolist()
        for member in members:
            if member.filename.startswith("xl/worksheets/"):
                with archive.open(member) as worksheet:
                    _check_extent(path.name, worksheet.read(4096))
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise InputError(f"{path.name} is a zip archive, not a workbook. Unpack it first.")
    size = sum(member.file_size for member in members)
    limits.check(path.name, size, limits.MAX_WORKBOOK_BYTES, "bytes after decompression")


def _check_extent(name: str, start: bytes) -> None:
    """A worksheet is loaded as a full rectangle, however far its last cell lies from the rest."""
    if corner := _EXTENT.search(start):
        letters, rows = corner.groups()
        columns = sum((letter - 64) * 26**place for place, letter in enumerate(letters[::-1]))
        if columns * int(rows) > limits.MAX_WORKBOOK_CELLS:
            raise InputError(
                f"{name} has a worksheet that reaches to cell {(letters + rows).decode()}, over "
                f"the limit of {limits.MAX_WORKBOOK_CELLS:,} cells. Delete stray cells far from "
                "the table, or save it as text."
            )


def _rows(name: str, rows: Iterable[Sequence[object]]) -> Generator[Row, None, None]:
    with decoding(name, "a workbook"):
        for line, values in enumerate(rows, 1):
            if not is_blank(cells := [as_text(value) for value in values]):
                yield Row(line, cells)

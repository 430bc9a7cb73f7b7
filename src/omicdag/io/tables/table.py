"""Find a table's header among titles and comments, and hold its rows to the header's width."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

from omicdag.core import limits
from omicdag.errors import InputError, counted
from omicdag.io.source import Row, Source, is_blank
from omicdag.io.tables.cells import clean
from omicdag.io.tables.vocabulary import ID_HEADERS, plain

_MOST_TITLE_ROWS = 20


@dataclass(frozen=True)
class Table:
    """A header and the rows below it, which can be read once.

    Attributes:
        needed: How many fields a line must have, in a format that omits trailing empty ones.
    """

    source: Source
    header: list[str]
    body: Iterable[Row]
    needed: int | None = None

    @cached_property
    def rows(self) -> Iterator[Row]:
        """The rows, each as long as the header."""
        named = max((at + 1 for at, title in enumerate(self.header) if title), default=0)
        return _aligned(self.source.name, self.header, self.body, self.needed or named)


def find_table(source: Source, is_data: Callable[[Row], bool]) -> Table:
    """The table in a source. `is_data` recognises rows that cannot be the header."""
    header = _header(source, is_data)
    if titles := [row for row in source.head if row.line < header.line and not row.is_comment]:
        source.notes.append(
            f"Skipped {counted(len(titles), 'line')} above the header of {source.name}."
        )
    names = [clean(cell) for cell in header.cells]
    if _lacks_corner(header, [row for row in source.head if row.line > header.line]):
        names.insert(0, "")
    return table_below(source, names, (row for row in source if row.line > header.line))


def table_below(source: Source, names: list[str], rows: Iterable[Row]) -> Table:
    """The table with a header that is already known."""
    limits.check(source.name, len(names) - 1, limits.MAX_FEATURES, "columns")
    return Table(source, names, rows)


def header_names(row: Row) -> list[str]:
    """A header's cells, without the empty ones that a spreadsheet pads it with."""
    return [clean(cell) for cell in row.cells[: row.filled[-1] + 1]]


def no_header(name: str, column: int) -> InputError:
    return InputError(
        f"{name}, column {column}: it has values but no header. Name or remove it, or shift the "
        "header right if it lacks a cell above the ids."
    )


def _header(source: Source, is_data: Callable[[Row], bool]) -> Row:
    rows = [row for row in source.head if not row.is_comment]
    if not rows:
        raise InputError(f"{source.name} holds only comment lines. Export the table again.")
    sizes = [len(row.filled) for row in rows]
    width = sorted(sizes[len(rows) // 2 :])[len(rows) // 4]
    wide = [at for at, size in enumerate(sizes) if 2 * size > width]
    for at in wide[:_MOST_TITLE_ROWS]:
        # Details of an export can be nearly as wide as a narrow table, but not as its header.
        if _names_ids(rows[at]) and all(size < sizes[at] for size in sizes[:at]):
            return rows[at]
        if is_data(rows[at]):
            break
    first = rows[wide[0]]
    above = [row for row in source.head if row.line < first.line][-1:]
    fits = bool(above) and len(above[0].filled) in (width - 1, width, len(first.filled))
    if fits and (is_data(first) or (above[0].is_comment and _names_ids(above[0]))):
        cells = above[0].cells
        return Row(above[0].line, [cells[0].strip().lstrip("#"), *cells[1:]])
    if is_data(first) and not _lacks_corner(first, rows[wide[0] + 1 :]):
        raise InputError(
            f"{source.name}, line {first.line}: this looks like data, not a header. Add a row of "
            "column names, starting with 'sample' or 'gene' to say what the rows are."
        )
    return first


def _names_ids(row: Row) -> bool:
    return any(plain(row.cells[at]) in ID_HEADERS for at in row.filled[:2])


def _lacks_corner(header: Row, body: list[Row]) -> bool:
    """R writes no header for its row names."""
    lengths = Counter(row.width for row in body).most_common(1)
    if not lengths or lengths[0][0] != len(header.cells) + 1:
        return False
    beyond = header.filled[-1] + 1
    return any(not is_blank(row.cells[beyond:]) for row in body)


def _aligned(name: str, header: list[str], rows: Iterable[Row], needed: int) -> Iterator[Row]:
    width = len(header)
    for row in rows:
        if row.is_comment and (len(row.filled) == 1 or row.width != width):
            continue
        if row.width == width:
            yield row
        elif len(cells := row.cells) >= needed and is_blank(cells[width:]):
            yield Row(row.line, cells[:width] + [""] * (width - len(cells)))
        else:
            raise InputError(
                f"{name}, line {row.line}, column {min(len(cells), width) + 1}: the line has "
                f"{counted(len(cells), 'field')} but the header has {width:,}. Look for a stray "
                "or missing separator, a note below the table, or a file that was cut short."
            )

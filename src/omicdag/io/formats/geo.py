"""GEO series matrix files: annotation lines that start with '!', then a marked table."""

from collections.abc import Iterator
from itertools import chain

from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.opened import Opened
from omicdag.io.source import Row
from omicdag.io.tables.assembly import Columns, assemble
from omicdag.io.tables.cells import clean
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.measurements import Block, measure
from omicdag.io.tables.table import header_names, table_below


def recognises(data: Opened) -> bool:
    starts = ("!series_", "!sample_")
    return any(row.cells[0].casefold().startswith(starts) for row in data.head[:5])


def read(data: Opened) -> Study:
    source = data.source
    assert source
    data.request.refuse_layer(data.name)
    data.request.refuse_samples_in_rows(data.name)
    rows = iter(source)
    annotations = []
    for row in rows:
        if _tag(row) == "!series_matrix_table_begin":
            break
        if _tag(row).startswith("!sample_"):
            annotations.append(row)
    body = _until_end(source.name, rows)
    header, first = next(body, None), next(body, None)
    if header is None or first is None:
        raise InputError(
            f"{source.name} is a GEO series matrix with an empty table, as is usual for "
            "sequencing studies. Download the counts from the series' supplementary files."
        )
    names = header_names(header)
    grid = parse_grid(table_below(source, names, chain([first], body)))
    return assemble(
        source.name,
        measure(Block(grid, range(len(grid.numbers)), range(1, len(names)), True)),
        names[1:],
        grid.text(0),
        described="a GEO series matrix, samples in columns (from the format)",
        sheet=_sheet(annotations, len(names) - 1),
    )


def _tag(row: Row) -> str:
    return clean(row.cells[0]).casefold()


def _until_end(name: str, rows: Iterator[Row]) -> Iterator[Row]:
    for row in rows:
        if _tag(row) == "!series_matrix_table_end":
            return
        yield row
    raise InputError(f"{name} ends before its table does. It was cut short: download it again.")


def _sheet(annotations: list[Row], samples: int) -> Columns:
    """Every characteristic, and the other annotations that differ between samples."""
    columns: dict[str, list[str | None]] = {}
    for row in annotations:
        field = _tag(row).removeprefix("!sample_")
        cells = [clean(cell) for cell in row.cells[1 : samples + 1]]
        is_characteristic = field.startswith("characteristics")
        if field == "geo_accession" or (len(set(cells)) == 1 and not is_characteristic):
            continue
        for sample, cell in enumerate(cells):
            title, value = field, cell
            # A sample that lacks one characteristic has the later ones moved up a line.
            if is_characteristic and ":" in cell:
                key, value = map(str.strip, cell.split(":", 1))
                title = f"{key} (ch2)" if field.endswith("ch2") else key or field
            if value:
                column = columns.setdefault(title, [None] * samples)
                column[sample] = f"{column[sample]}; {value}" if column[sample] else value
    return columns

"""GCT 1.2 and 1.3: a version, the dimensions, then a table with annotations on both sides."""

from itertools import islice

from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.opened import Opened
from omicdag.io.source import Source
from omicdag.io.tables.assembly import assemble, distinct
from omicdag.io.tables.cells import clean
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.identifiers import feature_labels
from omicdag.io.tables.measurements import Block, measure
from omicdag.io.tables.table import header_names, table_below

# How the Connectivity Map's tools write a missing annotation.
_NO_ANNOTATION = "-666"


def recognises(data: Opened) -> bool:
    return any(header_names(row) in (["#1.2"], ["#1.3"]) for row in data.head[:1])


def read(data: Opened) -> Study:
    source = data.source
    assert source
    data.request.refuse_layer(data.name)
    data.request.refuse_samples_in_rows(data.name)
    version = clean(source.head[0].cells[0]).lstrip("#")
    features, samples, feature_fields, sample_fields = _dimensions(source, version)
    names = header_names(source.head[2])
    first = 1 + feature_fields
    if len(names) != first + samples:
        raise _miscounted(source, "samples", samples, max(len(names) - first, 0))
    table = table_below(source, names, islice(source, 3, None))
    fields = [[clean(cell) for cell in row.cells] for row in islice(table.rows, sample_fields)]
    grid = parse_grid(table)
    if len(grid.numbers) != features:
        raise _miscounted(source, "features", features, len(grid.numbers))
    rows = range(features)
    return assemble(
        source.name,
        measure(Block(grid, rows, range(first, len(names)), True)),
        names[first:],
        grid.text(0),
        described=f"GCT {version}, samples in columns (from the format)",
        sheet={
            title: [None if cell == _NO_ANNOTATION else cell for cell in field[first:]]
            for title, field in zip(distinct([f[0] for f in fields]), fields, strict=True)
        },
        labels=[
            "" if label == _NO_ANNOTATION else label
            for label in feature_labels(grid, range(1, first), rows)
        ],
    )


def _dimensions(source: Source, version: str) -> list[int]:
    """The numbers of features, samples, feature annotations and sample annotations."""
    stated = " ".join(source.head[1].cells).split() if len(source.head) > 2 else []
    expected = 2 if version == "1.2" else 4
    if len(stated) != expected or not all(n.isdecimal() and len(n) < 10 for n in stated):
        raise InputError(
            f"{source.name}, line 2: GCT {version} needs {expected} whole numbers here, and a "
            "table below them. Export the file again."
        )
    return [*map(int, stated), 1, 0][:4]


def _miscounted(source: Source, noun: str, stated: int, found: int) -> InputError:
    return InputError(
        f"{source.name}, line 2: it announces {stated:,} {noun} but the table has {found:,}. "
        "Download the file again, or correct that line if the table was edited."
    )

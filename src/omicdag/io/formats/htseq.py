"""A folder of htseq-count files: one per sample, each a list of ids and counts."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from omicdag.arrays import Floats
from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding, digests
from omicdag.io.opening import open_rows
from omicdag.io.tables.assembly import assemble, distinct
from omicdag.io.tables.cells import clean
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.measurements import Block, Measurements, measure
from omicdag.io.tables.table import table_below
from omicdag.io.tables.vocabulary import COUNTER, ID_HEADERS, plain

_ENDING = re.compile(r"([._-](htseq|counts?)|\.(txt|tsv|csv|tab|out|gz|bz2|xz))+$", re.IGNORECASE)
_NOT_COUNTS = re.compile(r"readme|manifest|md5|.*\.(md|log|sh|r|py|json|pdf)$", re.IGNORECASE)


def read_htseq_folder(folder: Path, sheets: list[Path]) -> Study:
    """`sheets` are not counts, even if they lie in the folder."""
    name = folder.resolve().name
    with decoding(name, "a folder"):
        files = sorted(p for p in folder.iterdir() if p.is_file() and not p.name.startswith("."))
        files = [path for path in files if not any(map(path.samefile, sheets))]
    skipped = [path.name for path in files if _NOT_COUNTS.match(path.name)]
    files = [path for path in files if path.name not in skipped]
    if not files:
        raise InputError(f"The folder {name} has no count files. Give the path of your table.")
    first, labels = _counts(files[0])
    limits.check_shape(name, len(files), len(first))
    values = np.empty((len(files), len(first)))
    for row, path in zip(values, files, strict=True):
        counts = _counts(path)[0] if path != files[0] else first
        if differing := sorted(counts.keys() ^ first.keys()):
            raise InputError(
                f"{path.name} and {files[0].name} differ in their features "
                f"({examples(differing, 3)}). Count every sample against the same annotation, "
                "and check that neither file was cut short."
            )
        row[:] = [counts[feature] for feature in first]
    study = assemble(
        name,
        Measurements(values),
        [clean(_ENDING.sub("", path.name)) or path.name for path in files],
        list(first),
        described="a folder of HTSeq counts, one file per sample, without the summary rows",
        sheet={"file": [path.name for path in files]},
        labels=labels,
        kind="counts",
        notes=[f"Skipped files that are not counts: {examples(skipped)}."] if skipped else [],
    )
    return replace(study, sources=digests(*files))


def _counts(path: Path) -> tuple[dict[str, float], list[str]]:
    """Counts by id, and the names that --additional-attr puts between the two."""
    with open_rows(path) as source:
        rows = (row for row in source if not row.is_comment and not _is_counter(row.cells[0]))
        filled = max((row.filled[-1] + 1 for row in source.head if not row.is_comment), default=0)
        grid = parse_grid(table_below(source, ["id"] + ["count"] * (filled - 1), rows))
    ids = grid.text(0)
    has_header = plain(ids[0]) in ID_HEADERS or not ids[0]
    kept = range(has_header, len(ids))
    last = len(grid.header) - 1
    measured = measure(Block(grid, kept, [last], True))
    counts: Floats = measured.values[0]
    several = last > 1 and grid.cell(-1, last - 1).replace(".", "").isdecimal()
    if not last or measured.levels or several or not (counts >= 0).all():
        raise InputError(
            f"{path.name} is not an HTSeq file, with an id and one count on each line. Move it "
            "out of the folder, or give the path of your table instead of a folder."
        )
    labels = grid.text(1)[has_header:] if last > 1 else []
    return dict(zip(distinct(ids[has_header:]), counts.tolist(), strict=True)), labels


def _is_counter(cell: str) -> bool:
    return COUNTER.fullmatch(cell.strip()) is not None

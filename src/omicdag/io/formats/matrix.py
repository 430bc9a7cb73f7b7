"""A plain table, either way round: cBioPortal, salmon, R, pandas and hand-made files."""

from dataclasses import replace

import numpy as np

from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.opened import Opened
from omicdag.io.options import ReadOptions
from omicdag.io.tables import cells, vocabulary
from omicdag.io.tables.assembly import (
    assemble,
    distinct,
    not_samples,
    unnamed_features,
    unnamed_samples,
)
from omicdag.io.tables.frames import declared, only_counts, without_blanket_categories
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.identifiers import feature_ids, feature_labels, without_summaries
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.measurements import FEW_LEVELS, Block, measure
from omicdag.io.tables.orientation import orient
from omicdag.io.tables.samples import sample_columns


def recognises(data: Opened) -> bool:
    return True


def read(data: Opened) -> Study:
    if data.source:
        _refuse_triangle(data)
        return _read_grid(data.grid(), data.request, data.source.format)
    assert data.frame is not None
    data.frame = frame = without_blanket_categories(data.frame)
    if data.kind == "parquet":
        study = _read_grid(data.grid(), data.request, "Parquet")
    else:
        axis = data.request.samples_in or "rows"
        reason = "" if data.request.samples_in else "the default"
        if only_counts(frame.columns):
            unnamed = unnamed_features if axis == "rows" else unnamed_samples
            data.frame = frame.set_axis(unnamed(frame.shape[1]), axis="columns")
        study = _read_grid(data.grid(), replace(data.request, samples_in=axis), "in memory", reason)
    known = {*study.sheet.columns, *study.levels}
    return replace(study, categorical={t: o for t, o in declared(frame).items() if t in known})


def _refuse_triangle(data: Opened) -> None:
    widths = [len(row.filled) for row in data.head]
    if any(widths[at : at + 4] == [1, 2, 3, 4] for at in range(3)):
        raise not_samples(data.name, "triangular")


def _read_grid(grid: Grid, request: ReadOptions, file_format: str, reason: str = "") -> Study:
    """`reason` says where `request.samples_in` came from, if not from the user."""
    layout = Layout(grid)
    if len(layout.columns) < 2 and grid.lines is not None:
        raise InputError(
            f"{grid.name} has only one column. A table needs ids and values, separated by tabs, "
            "commas, semicolons or spaces."
        )
    id_columns = [(grid.header[at], grid.text(at)) for at in layout.id_columns]
    header = [grid.header[at] for at in layout.columns if at not in layout.id_columns[:1]]
    axis, found = orient(grid.name, header, id_columns, request)
    described = f"{file_format}, samples in {axis} ({reason or found})"
    read = _samples_in_rows if axis == "rows" else _samples_in_columns
    return read(layout, request, described)


def _samples_in_rows(layout: Layout, request: ReadOptions, described: str) -> Study:
    grid, notes = layout.grid, list[str]()
    request.refuse_layer(grid.name)
    id_column = _sample_id_column(layout, request)
    columns = [at for at in layout.columns if at != id_column]
    layout.require_names(columns)
    if id_column is None:
        ids = unnamed_samples(len(grid.numbers))
        if grid.lines is not None:
            notes.append("Found no column of sample ids, so the samples are numbered.")
    else:
        ids = grid.text(id_column)
    rows = without_summaries(range(len(ids)), ids, notes)
    columns = without_summaries(columns, grid.header, notes)
    if id_column is not None and (blank := [row for row in rows if not ids[row]]):
        raise InputError(
            f"{grid.place(blank[0], id_column)}: the sample has no id. Name it, or remove the "
            "row if it holds units or totals."
        )

    moved = _label_columns(layout, columns) if request.kind != "discrete" else []
    columns = sorted({*columns} - {*moved})
    titles = distinct([grid.header[at] for at in moved])
    if moved:
        notes.append(
            f"Moved the text columns to the sheet, for --nodes or --adjust: {examples(titles)}."
        )
    study = assemble(
        grid.name,
        measure(Block(grid, rows, columns, False), discrete=request.kind == "discrete"),
        [ids[row] for row in rows],
        [grid.header[at] for at in columns],
        described=described,
        sheet={t: [grid.cell(r, at) for r in rows] for t, at in zip(titles, moved, strict=True)},
        notes=notes,
    )
    return replace(study, moved=titles)


def _label_columns(layout: Layout, columns: list[int]) -> list[int]:
    """The text beside measurements, which describes the samples: a class, a batch, remarks."""
    if not layout.holds_amounts(columns):
        return []
    first = next(at for at in columns if not layout.is_text[at])
    later = [at for at in columns if at > first and layout.is_text[at]]
    # Among the measurements, text with some numbers is a feature with cells such as <LOD.
    labels = [at for at in later if not layout.number_counts[at]]
    mostly_text = 2 * len(later) > sum(at >= first for at in columns)
    return [at for at in columns if at < first] + ([] if mostly_text else labels)


def _sample_id_column(layout: Layout, request: ReadOptions) -> int | None:
    candidates = layout.id_columns
    is_short = len(layout.grid.numbers) <= FEW_LEVELS
    if is_short and layout.is_text[layout.columns].all():
        # In a short table of categories, a feature too may never repeat itself.
        candidates = [at for at in candidates if layout.is_id(at) or request.sheet_ids]
    unique = [at for at in candidates if layout.is_unique(at)]
    for at in [*unique, *layout.columns[:1]]:
        ids = layout.grid.text(at)
        # A column of counts holds some of the numbers 1 to 20 by chance, but not only those.
        if request.matches(ids) > (0 if at in unique else 0.9 * len(ids)):
            return at
    for at in candidates:
        if at in unique or not layout.is_text[at] or layout.titles[at] in ("", "id", "sample"):
            return at
    named = (at for at in candidates if layout.titles[at] in vocabulary.SAMPLE_HEADERS)
    return next((at for at in named if layout.titles[at].startswith("sample")), None)


def _samples_in_columns(layout: Layout, request: ReadOptions, described: str) -> Study:
    grid, notes = layout.grid, list[str]()
    id_columns, ids = feature_ids(layout)
    if not ids:
        ids = unnamed_features(len(grid.numbers))
        notes.append("Found no column of feature ids, so the features are numbered.")
    others = [at for at in layout.columns if at not in id_columns]
    samples = sample_columns(layout, others, request, notes)
    columns = without_summaries(list(samples), grid.header, notes)
    annotations = [at for at in others if at not in samples]
    # cBioPortal leaves the symbol empty where only the Entrez id is known.
    for at in annotations:
        if layout.titles[at] in vocabulary.FEATURE_HEADERS:
            ids = [own or other for own, other in zip(ids, grid.text(at), strict=True)]

    rows = without_summaries(range(len(ids)), ids, notes)
    if blank := [row for row in rows if not ids[row]]:
        if len(blank) == len(rows):
            raise InputError(f"{grid.place(0, id_columns[0])}: the ids are empty. Fill them in.")
        rows = [row for row in rows if ids[row]]
        notes.append(f"Left out {counted(len(blank), 'row')} with no feature id.")
    leading = _leading_text_rows(layout, rows, columns) if request.kind != "discrete" else []
    rows = rows[len(leading) :]
    names = distinct([ids[row] for row in leading])
    if leading:
        notes.append(
            f"Moved the text rows to the sheet, for --nodes or --adjust: {examples(names)}."
        )
    study = assemble(
        grid.name,
        measure(Block(grid, rows, columns, True), discrete=request.kind == "discrete"),
        [samples[at] for at in columns],
        [ids[row] for row in rows],
        described=described,
        sheet={
            n: [grid.cell(r, at) for at in columns] for n, r in zip(names, leading, strict=True)
        },
        labels=feature_labels(grid, annotations, rows),
        kind=_kind(layout, ids),
        notes=notes,
    )
    return replace(study, moved=names)


def _leading_text_rows(layout: Layout, rows: list[int], columns: list[int]) -> list[int]:
    for count, row in enumerate(rows):
        words = np.count_nonzero(layout.grid.marks[row, columns] == cells.WORD)
        if words <= np.count_nonzero(layout.is_number[row, columns]):
            return rows[:count] if count and layout.holds_amounts(columns) else []
    return []


def _kind(layout: Layout, ids: list[str]) -> Kind | None:
    """Counts, where the counting tool has left its traces."""
    name = layout.grid.name.casefold()
    # Salmon's tables of counts and of TPM have the same header, and differ only in name.
    salmon = "gene_counts" in name or "transcript_counts" in name
    if salmon and "salmon" in name:
        return "counts"
    return "counts" if any(map(vocabulary.COUNTER.fullmatch, ids[:4] + ids[-5:])) else None

"""A plain table, either way round: cBioPortal, salmon, R, pandas and hand-made files."""

from collections.abc import Sequence

import numpy as np

from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.options import ReadOptions
from omicdag.io.tables import cells, vocabulary
from omicdag.io.tables.assembly import assemble, distinct, unnamed_features, unnamed_samples
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.measurements import FEW_LEVELS, Block, measure
from omicdag.io.tables.orientation import orient


def read_matrix(grid: Grid, request: ReadOptions, file_format: str, reason: str = "") -> Study:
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


def feature_labels(grid: Grid, annotations: Sequence[int], rows: Sequence[int]) -> list[str]:
    """Display names from the annotation column that holds symbols, if there is one."""
    titles = {vocabulary.plain(grid.header[at]): at for at in reversed(annotations)}
    named = sorted(at for title, at in titles.items() if title in vocabulary.LABEL_HEADERS)
    for at in named + [titles[t] for t in ("name", "gene", "description") if t in titles]:
        text = grid.text(at)
        # GTEx keeps symbols under Description, where others keep sentences.
        if at in named or 10 * sum(" " in cell for cell in text) < len(text):
            return [text[row] for row in rows]
    return []


def _samples_in_rows(layout: Layout, request: ReadOptions, described: str) -> Study:
    grid, notes = layout.grid, list[str]()
    id_column = _sample_id_column(layout, request)
    columns = [at for at in layout.columns if at != id_column]
    layout.require_names(columns)
    if id_column is None:
        ids = unnamed_samples(len(grid.numbers))
        if grid.lines is not None:
            notes.append("Found no column of sample ids, so the samples are numbered.")
    else:
        ids = grid.text(id_column)
    rows = _without_summaries(range(len(ids)), ids, notes)
    columns = _without_summaries(columns, grid.header, notes)
    if id_column is not None and (blank := [row for row in rows if not ids[row]]):
        raise InputError(
            f"{grid.place(blank[0], id_column)}: the sample has no id. Name it, or remove the "
            "row if it holds units or totals."
        )

    moved = _label_columns(layout, columns) if request.kind != "discrete" else []
    columns = sorted({*columns} - {*moved})
    titles = distinct([grid.header[at] for at in moved])
    if moved:
        notes.append(f"Moved the text columns to the sheet: {examples(titles)}.")
    return assemble(
        grid.name,
        measure(Block(grid, rows, columns, False), discrete=request.kind == "discrete"),
        [ids[row] for row in rows],
        [grid.header[at] for at in columns],
        described=described,
        sheet={t: [grid.cell(r, at) for r in rows] for t, at in zip(titles, moved, strict=True)},
        notes=notes,
    )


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
    if layout.id_columns or _holds_whole_ids(layout, layout.columns[0]):
        id_column = (layout.id_columns or layout.columns)[0]
        ids = grid.text(id_column)
    else:
        id_column, ids = None, unnamed_features(len(grid.numbers))
        notes.append("Found no column of feature ids, so the features are numbered.")
    others = [at for at in layout.columns if at != id_column]
    annotations = _annotation_columns(layout, others, request)
    columns = _without_summaries(sorted({*others} - {*annotations}), grid.header, notes)
    layout.require_names(columns)
    if annotations:
        titles = examples(grid.header[at] or f"column {at + 1}" for at in annotations)
        notes.append(f"Took these columns as annotations, not samples: {titles}.")
    # cBioPortal leaves the symbol empty where only the Entrez id is known.
    for at in annotations:
        if layout.titles[at] in vocabulary.FEATURE_HEADERS:
            ids = [own or other for own, other in zip(ids, grid.text(at), strict=True)]

    rows = _without_summaries(range(len(ids)), ids, notes)
    if blank := [row for row in rows if not ids[row]]:
        if len(blank) == len(rows):
            raise InputError(f"{grid.place(0, id_column or 0)}: the ids are empty. Fill them in.")
        rows = [row for row in rows if ids[row]]
        notes.append(f"Left out {counted(len(blank), 'row')} with no feature id.")
    leading = _leading_text_rows(layout, rows, columns) if request.kind != "discrete" else []
    rows = rows[len(leading) :]
    names = distinct([ids[row] for row in leading])
    if leading:
        notes.append(f"Moved the leading text rows to the sheet: {examples(names)}.")
    return assemble(
        grid.name,
        measure(Block(grid, rows, columns, True), discrete=request.kind == "discrete"),
        [grid.header[at] for at in columns],
        [ids[row] for row in rows],
        described=described,
        sheet={
            n: [grid.cell(r, at) for at in columns] for n, r in zip(names, leading, strict=True)
        },
        labels=feature_labels(grid, annotations, rows),
        kind=_kind(layout, ids),
        notes=notes,
    )


def _holds_whole_ids(layout: Layout, column: int) -> bool:
    """Entrez ids under an unfamiliar header. In memory, ids would be the index."""
    whole = all(cell.isdecimal() for cell in layout.grid.text(column))
    return whole and layout.grid.lines is not None


def _annotation_columns(layout: Layout, columns: list[int], request: ReadOptions) -> list[int]:
    # In a table of categories every column is text, so only its header can give one away.
    numeric = (layout.number_counts[columns] > 2 * layout.word_counts[columns]).any()
    numeric = numeric and request.kind != "discrete"

    def is_annotation(at: int) -> bool:
        # A sample with many cells such as <LOD is still a sample, and gets a message.
        is_prose = layout.word_counts[at] > 10 * layout.number_counts[at]
        return layout.titles[at] in vocabulary.ANNOTATION_HEADERS or bool(numeric and is_prose)

    found = filter(is_annotation, columns)
    return [at for at in found if not request.matches([layout.grid.header[at]])]


def _leading_text_rows(layout: Layout, rows: list[int], columns: list[int]) -> list[int]:
    for count, row in enumerate(rows):
        words = np.count_nonzero(layout.grid.marks[row, columns] == cells.WORD)
        if words <= np.count_nonzero(layout.is_number[row, columns]):
            return rows[:count] if count and layout.holds_amounts(columns) else []
    return []


def _without_summaries(positions: Sequence[int], ids: Sequence[str], notes: list[str]) -> list[int]:
    """Leave out read counters wherever they are, and totals at the end."""
    kept = [at for at in positions if not vocabulary.COUNTER.fullmatch(ids[at])]
    while kept and vocabulary.plain(ids[kept[-1]]) in vocabulary.TOTAL_HEADERS:
        kept.pop()
    if dropped := sorted({*positions} - {*kept}):
        notes.append(f"Left out summaries: {examples(ids[at] for at in dropped)}.")
    return kept


def _kind(layout: Layout, ids: list[str]) -> Kind | None:
    """Counts, where the counting tool has left its traces."""
    name = layout.grid.name.casefold()
    # Salmon's tables of counts and of TPM have the same header, and differ only in name.
    salmon = "gene_counts" in name or "transcript_counts" in name
    if salmon and "salmon" in name:
        return "counts"
    return "counts" if any(map(vocabulary.COUNTER.fullmatch, ids[:4] + ids[-5:])) else None

"""Join sample sheets to a study by id, and say what did not match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PureWindowsPath

import pandas as pd

from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.sheets import barcodes
from omicdag.io.sheets.sheet import Sheet
from omicdag.io.tables.assembly import distinct, sheet_frame, unnamed_samples
from omicdag.io.tables.cells import find_column, texts
from omicdag.io.tables.vocabulary import ID_HEADERS, SAMPLE_HEADERS, SAMPLE_ID_HEADERS, plain

# Other names for a sample that a format supplies: GEO's title, and the file it was counted from.
_ALIASES = ("title", "file")


@dataclass(frozen=True)
class _Link:
    """Each sample's key, and the column of the sheet in which to look it up."""

    keys: Sequence[str]
    column: str
    matched: int
    barcode_length: int | None = None


def join_sheets(study: Study, sheets: list[Sheet]) -> Study:
    """Join the best-matching sheet first: a patient sheet needs the sample sheet's PATIENT_ID."""
    waiting = list(sheets)
    while waiting:
        links = [_best_link(study, sheet) for sheet in waiting]
        best = max(range(len(waiting)), key=lambda at: links[at].matched)
        study = _join(study, waiting.pop(best), links[best])
    return _with_sample_types(study)


def with_sheet_ids(study: Study, sheets: list[Sheet]) -> Study:
    """Samples that bear their files' names, renamed as a sheet of files and samples says.

    GDC names every file by a random code, so only its sample sheet lets two tables meet.
    """
    for sheet in sheets if "file" in study.sheet else []:
        link = _best_link(study, sheet)
        titles = [t for t in sheet.columns if plain(t) in SAMPLE_ID_HEADERS and t != link.column]
        if titles and link.matched == len(study.samples):
            name_of = dict(zip(sheet.columns[link.column], sheet.columns[titles[0]], strict=True))
            names = distinct([name_of.get(key, "") for key in link.keys])
            if all(names):
                note = f"Named the samples by the column {titles[0]!r} of {sheet.name}."
                renamed = study.sheet.set_axis(names)
                return replace(study, samples=names, sheet=renamed, notes=(*study.notes, note))
    return study


def _with_sample_types(study: Study) -> Study:
    """Normal tissue gets its patient's row too, so it must be easy to leave out."""
    normal = sum(map(barcodes.is_normal, study.samples)) if barcodes.level(study.samples) else 0
    if normal in (0, len(study.samples)) or "tcga_tissue" in study.sheet:
        return study
    tissues = ["normal" if barcodes.is_normal(sample) else "tumour" for sample in study.samples]
    note = (
        f"By their barcodes, {normal:,} of the samples are normal tissue. The sheet's column "
        "tcga_tissue says which: --where tcga_tissue=tumour leaves them out."
    )
    sheet = study.sheet.assign(tcga_tissue=pd.Series(tissues, study.sheet.index, object))
    return replace(study, sheet=sheet, notes=(*study.notes, note))


def _best_link(study: Study, sheet: Sheet) -> _Link:
    def link(keys: Sequence[str], column: str) -> _Link:
        ids = set(sheet.columns[column]) - {""}
        matched = sum(key in ids for key in keys)
        # Row numbers from 0 would give samples 1, 2 and 3 each their neighbour's row.
        is_chance = matched < len(keys) and sheet.counts_rows(column)
        return _Link(keys, column, 0 if is_chance else matched)

    def merit(candidate: _Link) -> tuple[float, bool, bool]:
        # Row numbers or ages can match numeric ids as well as the real column does.
        title = plain(candidate.column)
        weight = 2 if title in ID_HEADERS else 1
        return candidate.matched * weight, title.startswith("sample"), title in SAMPLE_HEADERS

    links = [link(study.samples, column) for column in sheet.columns]
    for own in study.sheet.columns:
        shared = find_column(own, sheet.columns)
        is_key = plain(own) in SAMPLE_HEADERS or plain(own).endswith("id")
        if own in _ALIASES or (shared and is_key):
            keys = texts(study.sheet[own]).tolist()
            columns = [shared] if shared and own not in _ALIASES else list(sheet.columns)
            links += [link(keys, column) for column in columns]
            if own == "file":
                names = [PureWindowsPath(key).name for key in keys]
                links += [link(names, column) for column in columns]
    best = max(links, key=merit)
    by_barcode = _barcode_link(study, sheet) if best.matched < len(study.samples) else None
    return by_barcode if by_barcode and by_barcode.matched > best.matched else best


def _barcode_link(study: Study, sheet: Sheet) -> _Link | None:
    """TCGA barcodes meet at the level of the sample if both sides name it, else of the patient."""
    links = []
    # Samples that are named after their files may have got barcodes from another sheet.
    own = [list(study.samples), *(texts(column).tolist() for _, column in study.sheet.items())]
    samples = max(own, key=lambda ids: barcodes.level(ids) or 0)
    for title, column in sheet.columns.items():
        if length := min(barcodes.level(samples) or 0, barcodes.level(column) or 0):
            keys = [barcodes.cut(sample, length) for sample in samples]
            ids = set(_barcodes(column, length)) - {""}
            links.append(_Link(keys, title, sum(key in ids for key in keys), length))
    return max(links, key=lambda k: (k.matched and k.barcode_length, k.matched), default=None)


def _barcodes(column: list[str], length: int) -> list[str]:
    """A patient's barcode in the data stands for the tumour, not for the normal tissue."""
    unwanted = length == barcodes.PATIENT
    return ["" if unwanted and barcodes.is_normal(c) else barcodes.cut(c, length) for c in column]


def _join(study: Study, sheet: Sheet, link: _Link) -> Study:
    if link.matched:
        rows, notes = _rows_by_id(study, sheet, link)
        id_column = "" if link.barcode_length else link.column
    elif list(study.samples) == unnamed_samples(len(study.samples)):
        rows, notes = _rows_by_position(study, sheet)
        id_column = ""
    else:
        raise _nothing_matches(study, sheet)
    columns = {title: texts(study.sheet[title]).tolist() for title in study.sheet}
    titles = [title for title in sheet.columns if title not in ("", id_column)]
    if replaced := [title for title in titles if title in columns]:
        notes.append(f"Columns of {sheet.name} replaced earlier ones: {examples(replaced)}.")
    for title in titles:
        cells = sheet.values(title)
        columns[title] = ["" if row is None else cells[row] for row in rows]
    return replace(
        study,
        sheet=sheet_frame({str(title): cells for title, cells in columns.items()}, study.samples),
        categorical={
            title: order for title, order in study.categorical.items() if title not in titles
        }
        | {title: order for title, order in sheet.categorical.items() if title in titles},
        notes=(*study.notes, *sheet.notes, *notes),
        sources={**study.sources, **_apart(sheet.sources, study)},
    )


def _apart(sources: dict[str, str], study: Study) -> dict[str, str]:
    """Two folders may each hold a file of the same name."""
    return {
        name if study.sources.get(name, digest) == digest else f"{name} (sheet)": digest
        for name, digest in sources.items()
    }


def _rows_by_id(study: Study, sheet: Sheet, link: _Link) -> tuple[list[int | None], list[str]]:
    wanted = set(link.keys) - {""}
    ids = sheet.columns[link.column]
    ids = _barcodes(ids, link.barcode_length) if link.barcode_length else ids
    contents = [cells for title, cells in sheet.columns.items() if title not in ("", link.column)]
    row_of: dict[str, int] = {}
    for row, key in enumerate(ids):
        earlier = row_of.setdefault(key, row)
        if key in wanted and any(cells[row] != cells[earlier] for cells in contents):
            raise InputError(
                f"There are different rows for {key!r} in {sheet.name}. Keep one row for each id."
            )
    row_of.pop("", None)
    by = f"column {link.column!r}" if link.column else "its row names"
    if link.barcode_length:
        by += f", as TCGA {'patients' if link.barcode_length == barcodes.PATIENT else 'samples'}"
    notes = [f"Matched {link.matched:,} of {len(link.keys):,} samples to {sheet.name} by {by}."]
    lacking = [s for s, key in zip(study.samples, link.keys, strict=True) if key not in row_of]
    unused = [key for key in row_of if key not in wanted]
    if lacking:
        notes.append(f"No row in {sheet.name} for: {examples(lacking)}.")
    if unused:
        rows = counted(len(unused), "row")
        notes.append(f"Ignored {rows} of {sheet.name} with no sample: {examples(unused, 3)}.")
    if near := _near_matches(lacking, unused):
        notes.append(f"Not joined, though nearly the same: {examples(near, 3)}.")
    return [row_of.get(key) for key in link.keys], notes


def _rows_by_position(study: Study, sheet: Sheet) -> tuple[list[int | None], list[str]]:
    count, length = len(study.samples), len(next(iter(sheet.columns.values())))
    if length != count:
        raise InputError(
            f"The {count:,} samples have no ids, and {sheet.name} has {counted(length, 'row')}. "
            "Give both the same ids, or the same number of rows."
        )
    # A frame that was sorted still carries each row's position in its index.
    row_of = {key: row for row, key in enumerate(sheet.columns.get("", []))}
    rows = [row_of.get(str(position)) for position in range(count)]
    note = f"Joined {sheet.name} by position, since the samples have no ids."
    return list(range(count)) if None in rows else rows, [note]


def _near_matches(samples: Sequence[str], ids: Sequence[str]) -> list[str]:
    """Pairs that differ as R and Excel change ids: in punctuation, case, an X, leading zeros."""

    def core(name: str) -> str:
        return plain(name).removeprefix("x").lstrip("0")

    by_core = {core(name): name for name in ids if core(name)}
    return [f"{s!r} and {by_core[core(s)]!r}" for s in samples if core(s) in by_core]


def _nothing_matches(study: Study, sheet: Sheet) -> InputError:
    named = [ids for title, ids in sheet.columns.items() if plain(title) in ID_HEADERS]
    ids = [cell or "(empty)" for cell in (named or list(sheet.columns.values()))[0]]
    every = [cell for column in sheet.columns.values() for cell in column]
    if near := _near_matches(study.samples, every):
        remedy = f"Spell them the same way; these are nearly the same: {examples(near, 3)}."
    elif 2 * len(set(study.features).intersection(ids)) > len(ids):
        remedy = "Its ids match the features instead: set --samples-in the other way."
    else:
        remedy = f"It has ids such as {examples(ids[:3])}; give it a column of the sample ids."
    return InputError(
        f"No column of {sheet.name} holds the sample ids ({examples(study.samples, 3)}). {remedy}"
    )

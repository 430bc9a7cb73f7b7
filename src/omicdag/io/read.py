"""The one way in: data in any form, with its sheets and labels, becomes a `Study`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from omicdag.core.study import Study, per_table
from omicdag.errors import InputError
from omicdag.io.codes import without_codes
from omicdag.io.files import FilePath, digests
from omicdag.io.formats.catalogue import read_any
from omicdag.io.lists import read_labels
from omicdag.io.matching import Ids
from omicdag.io.named import check_names, joined
from omicdag.io.options import AXES, KINDS, ReadOptions, choice, missing_codes
from omicdag.io.sheets.joining import join_sheets, with_sheet_ids
from omicdag.io.sheets.sheet import Sheet, SheetSource, read_sheet
from omicdag.io.tables.orientation import UnclearAxisError
from omicdag.io.tables.vocabulary import SAMPLE_ID_HEADERS, plain

PerTable = str | Sequence[str] | Mapping[str, str] | None


def read(
    data: object,
    *,
    samples: SheetSource | Sequence[SheetSource] | None = None,
    samples_in: PerTable = None,
    values: PerTable = None,
    layer: PerTable = None,
    missing: float | Sequence[float] | Mapping[str, Any] | PerTable = None,
    labels: FilePath | Mapping[Any, Any] | None = None,
) -> Study:
    """Read a study. Nothing that is passed in is changed.

    Args:
        data: A file, a folder of counts, a data frame, a dense or sparse array, an AnnData,
            or a `Study` to add to. A mapping of names to any of those gives named tables;
            `samples_in`, `values`, `layer` and `missing` can then be mappings too.
        samples: One or more sample sheets, as files or DataFrames, to be joined by id.
        samples_in: "rows" or "columns". In memory the default is rows; a file is asked to show it.
        values: "counts", "continuous" or "discrete".
        layer: An AnnData layer, a worksheet, or a quantity such as MaxQuant's "iBAQ".
        missing: The numbers that stand for a missing value, or "none".
        labels: Display names by feature id, as a mapping or a file.

    Raises:
        InputError: If the input cannot be read, or could be read in more than one way.
    """
    tables: Mapping[str, object] = {"": data}
    if isinstance(data, Mapping):
        check_names(list(tables := data))
    axes = per_table("--samples-in", samples_in, tables)
    kinds, layers = per_table("--values", values, tables), per_table("--layer", layer, tables)
    is_list = isinstance(missing, list | tuple) and not any("=" in str(code) for code in missing)
    codes = per_table("--missing", [missing] if is_list else missing, tables)
    given: list[Any] = list(samples) if isinstance(samples, list | tuple) else [samples]
    given = [sheet for sheet in given if sheet is not None]
    try:
        # The sheets' ids orient the data, and the data's ids then confirm the sheets' headers.
        sheets = [read_sheet(sheet) for sheet in given]
        sheet_ids = _possible_ids(sheets)
        requests = {
            name: ReadOptions(
                choice("--samples-in", axes[name], AXES),
                choice("--values", kinds[name], KINDS),
                layers[name],
                missing_codes(codes[name]),
                sheet_ids,
                tuple(_path(sheet) for sheet in given if _is_path(sheet)),
            )
            for name in tables
        }
        studies = _read_tables(tables, requests)
        if len(studies) > 1:
            studies = {name: with_sheet_ids(study, sheets) for name, study in studies.items()}
        study = joined(studies) if isinstance(data, Mapping) else studies[""]
        study = join_sheets(study, [read_sheet(sheet, frozenset(study.samples)) for sheet in given])
    except MemoryError as error:
        raise InputError(
            "There is not enough memory to read the data. Keep only the samples and features "
            "that you need, or use a larger machine."
        ) from error
    return study if labels is None else _labelled(study, labels)


def _read_tables(
    tables: Mapping[str, object], requests: Mapping[str, ReadOptions]
) -> dict[str, Study]:
    """A table that does not show where its samples are is read again with the others' ids."""
    studies, unclear = dict[str, Study](), list[str]()
    for name, table in tables.items():
        try:
            studies[name] = _read_table(table, requests[name], name)
        except UnclearAxisError:
            if len(unclear) == len(tables) - 1:
                raise
            unclear.append(name)
    others = tuple(frozenset(study.samples) for study in studies.values() if unclear)
    for name in unclear:
        request = replace(requests[name], sheet_ids=requests[name].sheet_ids + others)
        studies[name] = _read_table(tables[name], request, name)
    return studies


def _read_table(table: object, request: ReadOptions, name: str) -> Study:
    missing = request.missing
    if isinstance(table, Study):  # Its codes were settled when it was read.
        request.refuse_layer("A Study")
        study, missing = table, missing or ()
    else:
        study = read_any(_path(table) if _is_path(table) else table, request)
    study = replace(study, kind=request.kind or study.kind)
    return without_codes(study, f"the table {name}" if name else "the table", missing)


def _possible_ids(sheets: list[Sheet]) -> tuple[frozenset[str], ...]:
    """The columns that are distinct enough to be ids. A frame's row numbers are not."""
    found = []
    for sheet in sheets:
        # Other columns may name features, such as the gene knocked out in each sample.
        named = {t: c for t, c in sheet.columns.items() if plain(t) in SAMPLE_ID_HEADERS}
        for title, column in (named or sheet.columns).items():
            ids = frozenset(column) - {""}
            if 2 * len(ids) > len(column) and not sheet.counts_rows(title):
                found.append(ids)
    return tuple(found)


def _labelled(study: Study, labels: FilePath | Mapping[Any, Any]) -> Study:
    """An id that names no table is labelled in every table, and so is each version or repeat."""
    ids = Ids(study.features, tables=study.tables)
    given, found = read_labels(labels, ids), {}
    for name in sorted(given, key=lambda name: (len(name), name)):  # The fullest name wins.
        for feature in ids.find(name):
            prefix = f"{feature.partition(':')[0]}:" if study.tables else ""
            found[feature] = prefix + given[name].removeprefix(prefix)
    note = f"Found display names for {len(found):,} of {len(study.features):,} features."
    return replace(
        study,
        labels={**study.labels, **found},
        notes=(*study.notes, note),
        sources={**(digests(_path(labels)) if _is_path(labels) else {}), **study.sources},
    )


def _is_path(given: object) -> bool:
    return isinstance(given, str | PathLike)


def _path(given: Any) -> Path:
    return Path(given).expanduser()

"""Recognise a data file by its content and hand it to its reader."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from fastnumbers import try_array

from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.files import container, digests
from omicdag.io.formats.annotated import read_h5ad
from omicdag.io.formats.featurecounts import is_featurecounts, read_featurecounts
from omicdag.io.formats.frames import frame_grid
from omicdag.io.formats.gct import is_gct, read_gct
from omicdag.io.formats.geo import is_series_matrix, read_series_matrix
from omicdag.io.formats.matrix import read_matrix
from omicdag.io.formats.maxquant import is_protein_groups, read_protein_groups
from omicdag.io.formats.parquet import load_parquet
from omicdag.io.opening import open_rows
from omicdag.io.options import ReadOptions
from omicdag.io.source import Row, Source
from omicdag.io.tables.cells import clean
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.table import find_table
from omicdag.io.tables.vocabulary import ID_HEADERS, INDEX_HEADERS, plain

_USUAL_WORKSHEETS = {"data", "counts", "expression", "matrix"}
_SALMON_QUANT = ["name", "length", "effectivelength", "tpm", "numreads"]


def read_file(path: Path, request: ReadOptions) -> Study:
    match container(path):
        case "hdf5":
            study = read_h5ad(path, request)
        case "parquet":
            request.refuse_layer(path.name)
            study = read_matrix(frame_grid(load_parquet(path), path.name), request, "Parquet")
        case kind:
            with open_rows(path, worksheet=request.layer, usual_worksheets=_USUAL_WORKSHEETS) as s:
                study = _read_rows(s, replace(request, layer=None) if kind != "text" else request)
            study = replace(study, notes=(*study.notes, *s.notes))
    return replace(study, sources=digests(path))


def _read_rows(source: Source, request: ReadOptions) -> Study:
    if source.head[0].cells[0].startswith("%%MatrixMarket"):
        raise InputError(f"{source.name} is a Matrix Market file, with no ids. Convert it to h5ad.")
    if is_series_matrix(source):
        _refuse_options(source, request)
        return read_series_matrix(source)
    if is_gct(source):
        _refuse_options(source, request)
        return read_gct(source)
    table = find_table(source, lambda row: _holds_values(row, request))
    if is_protein_groups(table):
        _refuse_options(source, replace(request, layer=None))
        return read_protein_groups(table, request.layer)
    if is_featurecounts(table):
        _refuse_options(source, request)
        return read_featurecounts(table)
    if [plain(title) for title in table.header] == _SALMON_QUANT:
        raise InputError(
            f"{source.name} is salmon's output for one sample. Merge the samples into one table "
            "of counts, for example with tximport."
        )
    request.refuse_layer(source.name)
    return read_matrix(parse_grid(table), request, source.format)


def _refuse_options(source: Source, request: ReadOptions) -> None:
    request.refuse_layer(source.name)
    if request.samples_in == "rows":
        raise InputError(
            f"The format of {source.name} always has samples in columns. Leave out --samples-in."
        )


def _holds_values(row: Row, request: ReadOptions) -> bool:
    """Numbers can be names too (Entrez ids, masses), if the corner cell or a sheet says so."""
    corner, *rest = (clean(cell) for cell in row.cells)
    filled = [cell.replace(",", ".") for cell in rest if cell]
    if 2 * np.isfinite(try_array(filled, on_fail=np.nan)).sum() <= len(filled):
        return False
    if len(set(filled)) < len(filled):
        return plain(corner) not in ID_HEADERS
    return plain(corner) not in ID_HEADERS | INDEX_HEADERS and (
        2 * request.matches(rest) <= len(filled)
    )

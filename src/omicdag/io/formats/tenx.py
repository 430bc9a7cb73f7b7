"""Cell Ranger's counts, as a folder of Matrix Market files or as HDF5. They stay sparse."""

import re
from importlib.util import find_spec
from itertools import compress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding
from omicdag.io.formats.arrays import owned
from omicdag.io.opened import Opened
from omicdag.io.opening import open_rows
from omicdag.io.tables.assembly import assemble
from omicdag.io.tables.cells import as_text, clean
from omicdag.io.tables.identifiers import file_stems
from omicdag.io.tables.measurements import Measurements

# GEO puts each library's name before the three files' own.
_MATRIX = re.compile(r"(.*?)(matrix)?\.mtx(\.gz)?")
_HDF5 = re.compile(r"(.*)(feature|gene)_bc_matri(x|ces)(_h5)?\.h5")
_USUAL_PARTS = re.compile(r"[/._-]*\b(outs|(sample_)?(filtered|raw)(_\w+)?)\b|_(filtered|raw)\w*")
_EXPRESSION = "Gene Expression"


class _Library(NamedTuple):
    counts: Any  # Cells by features.
    barcodes: list[str]
    features: list[tuple[str, str, str]]  # Each one's id, symbol and type.


def recognises(data: Opened) -> bool:
    return data.kind == "matrix market" or bool(_matrices(data)) or _is_cell_ranger(data)


def read(data: Opened) -> Study:
    from scipy.sparse import vstack

    data.request.refuse_samples_in_rows(data.name)
    paths = _matrices(data) or [data.path]
    data.used, libraries = [], []
    for path in paths:
        is_hdf5 = data.kind == "hdf5" or path.suffix == ".h5"
        files = [path] if is_hdf5 else [path, *_companions(path)]
        libraries.append(_from_hdf5(path) if is_hdf5 else _from_matrix_market(*files))
        data.used += files
        if libraries[-1].features != libraries[0].features:
            raise InputError(
                f"{path} and {paths[0]} differ in their features. Count every library against "
                "the same reference."
            )
    counts, barcodes, features = libraries[0]
    sheet, notes = {}, []
    if len(libraries) > 1:
        names = file_stems([_library_name(path) for path in paths])
        cells = [(n, b) for n, one in zip(names, libraries, strict=True) for b in one.barcodes]
        counts = vstack([library.counts for library in libraries], "csr")
        barcodes, sheet = list(map("_".join, cells)), {"library": [name for name, _ in cells]}
        notes.append(
            f"Joined libraries, which the sheet's column library names: {examples(names)}."
        )
    offered = sorted({kind for *_, kind in features}, key=lambda kind: (kind != _EXPRESSION, kind))
    wanted = data.request.layer_among(offered, data.name)
    if others := [kind for kind in offered if kind != wanted]:
        is_wanted = [kind == wanted for *_, kind in features]
        counts, features = counts[:, np.flatnonzero(is_wanted)], list(compress(features, is_wanted))
        notes.append(f"Took {wanted}; --layer can choose {examples(others)}.")
    return assemble(
        data.name,
        Measurements(counts),
        barcodes,
        [id_ for id_, *_ in features],
        described="a 10x matrix, with cells as samples (from the format)",
        sheet=sheet,
        labels=[symbol for _, symbol, _ in features],
        kind=None if counts.dtype.kind == "f" else "counts",
        notes=notes,
    )


def _matrices(data: Opened) -> list[Path]:
    """One matrix for each library. Cell Ranger writes each twice, and again with empty droplets."""
    for pattern in _MATRIX, _HDF5:
        if found := [path for path in data.files if pattern.fullmatch(path.name)]:
            return [p for p in found if "filtered" in str(p.relative_to(data.path))] or found
    return []


def _library_name(path: Path) -> str:
    match = _MATRIX.fullmatch(path.name) or _HDF5.fullmatch(path.name)
    assert match
    return _USUAL_PARTS.sub("", f"{path.resolve().parent.as_posix()}/{match[1]}").rstrip("/._-")


def _companions(matrix: Path) -> list[Path]:
    """The files of the barcodes and of the features."""
    prefix = match[1] if (match := _MATRIX.fullmatch(matrix.name)) else ""
    found = []
    for stems in "barcodes", "features|genes":
        pattern = re.compile(rf"{re.escape(prefix)}[._]?({stems})\.(tsv|txt)(\.gz)?")
        found += sorted(path for path in matrix.parent.iterdir() if pattern.fullmatch(path.name))[
            :1
        ]
    if len(found) < 2:
        raise InputError(
            f"{matrix.name} is a Matrix Market file, which holds no ids. Put {prefix}barcodes.tsv "
            f"and {prefix}features.tsv beside it."
        )
    return found


def _from_matrix_market(matrix: Path, barcode_file: Path, feature_file: Path) -> _Library:
    from scipy.io import mminfo, mmread

    barcodes = [cells[0] for cells in _lines(barcode_file)]
    features = [
        (cells[0], cells[:2][-1], cells[2] if len(cells) > 2 else _EXPRESSION)
        for cells in _lines(feature_file)
    ]
    with decoding(matrix.name, "Matrix Market"):
        rows, columns, stored, *_ = mminfo(matrix)
        limits.check_shape(matrix.name, columns, rows, stored)
        if (rows, columns) != (len(features), len(barcodes)):
            raise InputError(
                f"{matrix.name} has {rows:,} features and {columns:,} cells, but "
                f"{feature_file.name} lists {len(features):,} and {barcode_file.name} "
                f"{len(barcodes):,}. Use the three files of one run, with no headers."
            )
        counts = mmread(matrix).T
    return _Library(owned(matrix.name, counts, copy=False), barcodes, features)


def _lines(path: Path) -> list[list[str]]:
    with open_rows(path, separators="\t") as rows:
        return [list(map(clean, row.cells)) for row in rows]


def _is_cell_ranger(data: Opened) -> bool:
    if data.kind != "hdf5" or find_spec("h5py") is None:
        return False
    import h5py

    with decoding(data.name, "HDF5"), h5py.File(data.path) as file:
        return any(f"{name}/barcodes" in file and f"{name}/indptr" in file for name in file)


def _from_hdf5(path: Path) -> _Library:
    if find_spec("h5py") is None:
        raise InputError(f"{path.name} is an HDF5 file. Run: pip install 'omicdag[anndata]'")
    import h5py
    from scipy.sparse import csr_array

    with decoding(path.name, "a 10x matrix"), h5py.File(path) as file:
        # Before version 3, there is a group for each genome.
        groups = [name for name in file if f"{name}/indptr" in file]
        if len(groups) > 1:
            raise InputError(
                f"{path.name} holds several genomes ({examples(groups)}). Give one genome's "
                "folder of Matrix Market files instead."
            )
        group = file[groups[0]]
        shape = tuple(group["shape"][:].tolist()[::-1])
        limits.check_shape(path.name, shape[0], shape[1], len(group["data"]))
        keys = ["genes", "gene_names"]
        if "features" in group:
            keys = ["features/id", "features/name", "features/feature_type"]
        barcodes, ids, symbols, *kinds = (
            list(map(as_text, group[k][:])) for k in ["barcodes", *keys]
        )
        counts = csr_array(tuple(group[key][:] for key in ("data", "indices", "indptr")), shape)
        counts.check_format()
        features = list(
            zip(ids, symbols, kinds[0] if kinds else [_EXPRESSION] * len(ids), strict=True)
        )
    return _Library(owned(path.name, counts, copy=False), barcodes, features)

"""AnnData, in memory or as an h5ad file: `obs` becomes the sheet."""

import warnings
from dataclasses import replace
from importlib.util import find_spec
from itertools import compress
from typing import Any, NamedTuple

import pandas as pd

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding
from omicdag.io.formats.arrays import owned
from omicdag.io.opened import Opened
from omicdag.io.tables.assembly import assemble, distinct
from omicdag.io.tables.cells import as_text, find_column, texts
from omicdag.io.tables.frames import declared
from omicdag.io.tables.measurements import Measurements
from omicdag.io.tables.vocabulary import LABEL_HEADERS, plain


class _Layer(NamedTuple):
    """The chosen matrix with its samples and features. `raw` has features of its own."""

    name: str
    matrix: Any
    obs: pd.DataFrame
    var: pd.DataFrame


def recognises(data: Opened) -> bool:
    parts = ("obs_names", "var_names", "layers")
    return data.kind == "hdf5" or all(hasattr(type(data.given), name) for name in parts)


def read(data: Opened) -> Study:
    is_file = data.kind == "hdf5"
    name = data.name if is_file else "the AnnData"
    layer, matrix, obs, var = _load(data) if is_file else _pick(data.given, data, name)
    axis = "rows (from the format)"
    if data.request.samples_in == "columns":
        matrix, obs, var, axis = matrix.T, var, obs, "columns (as requested)"
    noun = "matrix" if layer in ("X", "raw") else "layer"
    symbols = [title for title in var.columns if plain(str(title)) in LABEL_HEADERS]
    titles = distinct([as_text(title) for title in obs.columns])
    study = assemble(
        name,
        Measurements(owned(name, matrix, copy=not is_file)),
        [as_text(sample) for sample in obs.index],
        [as_text(feature) for feature in var.index],
        described=f"AnnData {noun} {layer}, samples in {axis}",
        sheet={title: list(texts(obs.iloc[:, at])) for at, title in enumerate(titles)},
        labels=list(texts(var[symbols[0]])) if symbols else [],
    )
    marks = {
        as_text(title): tuple(compress(study.features, column.fillna(False)))
        for title, column in var.items()
        if column.dtype.kind == "b" and column.any()
    }
    return replace(study, categorical=declared(obs), marks=marks)


def _load(data: Opened) -> _Layer:
    if find_spec("anndata") is None:
        raise InputError(f"{data.name} is an HDF5 file. Run: pip install 'omicdag[anndata]'")
    import anndata
    import h5py

    with decoding(data.name, "h5ad"), warnings.catch_warnings(), h5py.File(data.path) as file:
        # These concern old layouts and repeated names, which the notes cover.
        warnings.simplefilter("ignore")
        if "obs" not in file or "var" not in file:
            raise InputError(f"{data.name} is HDF5, but not AnnData or 10x. Convert it to h5ad.")
        if "encoding-type" not in file.attrs:  # An old layout can only be read whole.
            return _pick(anndata.read_h5ad(data.path), data, data.name)
        places = {"X": "X"} | {name: f"layers/{name}" for name in file.get("layers", ())}
        places = {k: place for k, place in (places | {"raw": "raw/X"}).items() if place in file}
        layer = _chosen(list(places), data, data.name)
        stored = file[places[layer]]
        is_sparse = isinstance(stored, h5py.Group)
        rows, columns = map(int, stored.attrs["shape"] if is_sparse else stored.shape)
        limits.check_shape(data.name, rows, columns, len(stored["data"]) if is_sparse else None)
        parts = stored, file["obs"], file["raw/var" if layer == "raw" else "var"]
        return _Layer(layer, *map(anndata.io.read_elem, parts))


def _pick(annotated: Any, data: Opened, name: str) -> _Layer:
    layers = [layer for layer in annotated.layers if layer is not None]
    offered = ["X"] * (annotated.X is not None) + layers + ["raw"] * (annotated.raw is not None)
    layer = _chosen(offered, data, name)
    holder = annotated.raw if layer == "raw" and layer not in layers else annotated
    matrix = annotated.layers[layer] if layer in layers else holder.X
    # Slicing loads a matrix that is backed by a file.
    return _Layer(layer, matrix[:] if annotated.isbacked else matrix, annotated.obs, holder.var)


def _chosen(offered: list[str], data: Opened, name: str) -> str:
    wanted = data.request.layer or "X"
    if chosen := find_column(wanted, offered):
        return chosen
    raise InputError(
        f"There is no layer {wanted!r} in {name}. "
        + (f"Set --layer to one of {examples(offered, 10)}." if offered else "It is empty.")
    )

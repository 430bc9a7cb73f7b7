"""AnnData, in memory or as an h5ad file: `obs` becomes the sheet."""

import warnings
from dataclasses import replace
from importlib.util import find_spec
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding
from omicdag.io.formats.frames import owned
from omicdag.io.options import ReadOptions
from omicdag.io.tables.assembly import assemble, declared, distinct
from omicdag.io.tables.cells import as_text, find_column
from omicdag.io.tables.measurements import Measurements
from omicdag.io.tables.vocabulary import LABEL_HEADERS, plain


def is_anndata(data: object) -> bool:
    return all(hasattr(type(data), name) for name in ("obs_names", "var_names", "layers"))


def read_h5ad(path: Path, request: ReadOptions) -> Study:
    if find_spec("anndata") is None:
        raise InputError(f"{path.name} is an HDF5 file. Run: pip install 'omicdag[anndata]'")
    import anndata
    import h5py

    with decoding(path.name, "h5ad"), warnings.catch_warnings():
        # These concern old layouts and repeated names, which the notes cover.
        warnings.simplefilter("ignore")
        with h5py.File(path, "r") as file:
            if "obs" not in file or "var" not in file:
                raise InputError(f"{path.name} is HDF5 but not AnnData. Convert it to h5ad.")
            if "X" in file:
                stored = file["X"]
                shape = stored.attrs.get("shape", getattr(stored, "shape", (0, 0)))
                count = len(stored["data"]) if isinstance(stored, h5py.Group) else None
                limits.check_shape(path.name, int(shape[0]), int(shape[1]), count)
        return read_anndata(anndata.read_h5ad(path), request, path.name)


def read_anndata(data: Any, request: ReadOptions, file: str = "") -> Study:
    """`file` names the file that the data were just loaded from, if nobody else holds them."""
    name = file or "the AnnData"
    layer, matrix, var = _layer(data, request.layer, name)
    obs = data.obs
    # Slicing loads a matrix that is backed by a file.
    matrix = matrix[:] if data.isbacked else matrix
    if request.samples_in == "columns":
        matrix, obs, var = matrix.T, var, obs
    symbols = [title for title in var.columns if plain(str(title)) in LABEL_HEADERS]
    titles = distinct([as_text(title) for title in obs.columns])
    axis = "columns (as requested)" if request.samples_in == "columns" else "rows (from the format)"
    study = assemble(
        name,
        Measurements(owned(name, matrix, copy=not file)),
        [as_text(sample) for sample in obs.index],
        [as_text(feature) for feature in var.index],
        described=f"AnnData {layer}, samples in {axis}",
        sheet={t: list(map(as_text, obs.iloc[:, at])) for at, t in enumerate(titles)},
        labels=[as_text(symbol) for symbol in var[symbols[0]]] if symbols else [],
    )
    marks = {
        as_text(title): tuple(compress(study.features, column.fillna(False)))
        for title, column in var.items()
        if column.dtype.kind == "b" and column.any()
    }
    return replace(study, categorical=declared(obs), marks=marks)


def _layer(data: Any, wanted: str | None, name: str) -> tuple[str, Any, pd.DataFrame]:
    """The chosen matrix with its description and its features. `raw` has features of its own."""
    layers = [layer for layer in data.layers if layer is not None]
    offered = ["X"] * (data.X is not None) + layers + ["raw"] * (data.raw is not None)
    chosen = find_column(wanted or "X", offered)
    if chosen is None:
        raise InputError(
            f"There is no layer {wanted or 'X'!r} in {name}. "
            + (f"Set --layer to one of {examples(offered, 10)}." if offered else "It is empty.")
        )
    if chosen in layers:
        return f"layer {chosen}", data.layers[chosen], data.var
    holder = data.raw if chosen == "raw" else data
    return f"matrix {chosen}", holder.X, holder.var

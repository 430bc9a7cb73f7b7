"""AnnData, in memory or as an h5ad file: `obs` becomes the sheet."""

import warnings
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.files import decoding
from omicdag.io.formats.frames import dense
from omicdag.io.options import ReadOptions
from omicdag.io.tables.assembly import assemble, distinct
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
                limits.check_shape(path.name, *map(int, shape))
        return read_anndata(anndata.read_h5ad(path), request, path.name)


def read_anndata(data: Any, request: ReadOptions, name: str = "the AnnData") -> Study:
    layer, matrix, var = _layer(data, request.layer, name)
    obs = data.obs
    limits.check_shape(name, *matrix.shape)
    # Slicing loads a matrix that is backed by a file.
    matrix = matrix[:] if data.isbacked else matrix
    if request.samples_in == "columns":
        matrix, obs, var = matrix.T, var, obs
    symbols = [title for title in var.columns if plain(str(title)) in LABEL_HEADERS]
    titles = distinct([as_text(title) for title in obs.columns])
    axis = "columns (as requested)" if request.samples_in == "columns" else "rows (from the format)"
    return assemble(
        name,
        Measurements(dense(name, matrix)),
        [as_text(sample) for sample in obs.index],
        [as_text(feature) for feature in var.index],
        described=f"AnnData {layer}, samples in {axis}",
        sheet={t: list(map(as_text, obs.iloc[:, at])) for at, t in enumerate(titles)},
        labels=[as_text(symbol) for symbol in var[symbols[0]]] if symbols else [],
    )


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

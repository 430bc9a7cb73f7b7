"""Arrays, sparse matrices and lists of rows. The caller's object is copied, never changed."""

from typing import Any

import numpy as np
import pandas as pd

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.formats import matrix as plain_table
from omicdag.io.opened import Opened
from omicdag.io.tables.assembly import assemble, unnamed_features, unnamed_samples
from omicdag.io.tables.cells import as_text
from omicdag.io.tables.frames import REAL, only_counts
from omicdag.io.tables.measurements import Measurements


def recognises(data: Opened) -> bool:
    return data.kind == "object" or _is_sparse_frame(data.frame)


def read(data: Opened) -> Study:
    array: Any = data.given
    request = data.request
    request.refuse_layer("An array")
    if data.frame is not None:
        array = array.sparse.to_coo()
    if not hasattr(array, "toarray"):
        try:
            array = array if isinstance(array, np.ma.MaskedArray) else np.asarray(array)
        except ValueError as error:
            raise InputError("The rows of the data differ in length. Pad them with NaN.") from error
    if array.ndim != 2:
        raise InputError(
            "The data must be a path, a DataFrame, an AnnData or an array with two dimensions; "
            f"this has {array.ndim}."
        )
    if array.dtype.kind in "bOSUT" and isinstance(array, np.ndarray):
        return plain_table.read(Opened(pd.DataFrame(array), request))
    axis = request.samples_in or "rows"
    reason = "as requested" if request.samples_in else "the default"
    values = owned(data.name, array if axis == "rows" else array.T)
    ids = [unnamed_samples(values.shape[0]), unnamed_features(values.shape[1])]
    if data.frame is not None:
        for at, index in enumerate(data.frame.axes[:: 1 if axis == "rows" else -1]):
            ids[at] = ids[at] if only_counts(index) else list(map(as_text, index))
    return assemble(
        data.name,
        Measurements(values),
        ids[0],
        ids[1],
        described=f"in memory, samples in {axis} ({reason})",
    )


def _is_sparse_frame(frame: pd.DataFrame | None) -> bool:
    if frame is None or frame.empty:
        return False
    return all(isinstance(t, pd.SparseDtype) and t.fill_value == 0 for t in frame.dtypes)


def owned(name: str, matrix: Any, *, copy: bool = True) -> Any:
    """A matrix as a study holds it. Without `copy`, it may be changed and kept."""
    is_sparse = hasattr(matrix, "toarray")
    samples, features = matrix.shape
    limits.check_shape(name, samples, features, matrix.nnz if is_sparse else None)
    if matrix.dtype.kind not in REAL + "b":
        raise InputError(
            f"There are {matrix.dtype} values in {name}. Convert them to real numbers."
        )
    if is_sparse:
        from scipy.sparse import csr_array

        rows = csr_array(
            matrix.tocsr(copy=copy), dtype=np.float32 if matrix.dtype == bool else None
        )
        rows.sum_duplicates()
        if rows.nnz < 2**31:  # Half the size of the positions that some files store.
            rows.indices = rows.indices.astype(np.int32, copy=False)
            rows.indptr = rows.indptr.astype(np.int32, copy=False)
        return rows
    if isinstance(matrix, np.ma.MaskedArray):
        matrix = np.ma.filled(matrix.astype(float), np.nan)
    return np.array(matrix, float, order="C", copy=copy or None)

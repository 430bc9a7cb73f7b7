"""DataFrames, arrays and sparse matrices. The caller's object is copied, never changed."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.formats.matrix import read_matrix
from omicdag.io.options import ReadOptions
from omicdag.io.tables import cells
from omicdag.io.tables.assembly import assemble, unnamed_features, unnamed_samples
from omicdag.io.source import ID_COLUMNS
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.measurements import Measurements
from omicdag.io.tables.vocabulary import ID_HEADERS, plain

_REAL = "iuf"


def read_frame(frame: pd.DataFrame, request: ReadOptions) -> Study:
    axis = request.samples_in or "rows"
    if _only_counts(frame.columns):
        unnamed = unnamed_features if axis == "rows" else unnamed_samples
        frame = frame.set_axis(unnamed(frame.shape[1]), axis="columns")
    grid = frame_grid(frame, "the DataFrame")
    return read_matrix(grid, replace(request, samples_in=axis), "in memory", _reason(request))


def read_array(array: Any, request: ReadOptions) -> Study:
    """A NumPy array, a SciPy sparse matrix, or lists of rows."""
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
        return read_frame(pd.DataFrame(array), request)
    axis = request.samples_in or "rows"
    values = owned("the array", array if axis == "rows" else array.T)
    return assemble(
        "the array",
        Measurements(values),
        unnamed_samples(values.shape[0]),
        unnamed_features(values.shape[1]),
        described=f"in memory, samples in {axis} ({_reason(request)})",
    )


def owned(name: str, matrix: Any, *, copy: bool = True) -> Any:
    """A matrix as a study holds it. Without `copy`, it may be changed and kept."""
    is_sparse = hasattr(matrix, "toarray")
    limits.check_shape(name, *matrix.shape, stored=matrix.nnz if is_sparse else None)
    if matrix.dtype.kind not in _REAL + "b":
        raise InputError(
            f"There are {matrix.dtype} values in {name}. Convert them to real numbers."
        )
    if is_sparse:
        from scipy.sparse import csr_array

        rows = csr_array(
            matrix.tocsr(copy=copy), dtype=np.float32 if matrix.dtype == bool else None
        )
        rows.sum_duplicates()
        return rows
    if isinstance(matrix, np.ma.MaskedArray):
        matrix = np.ma.filled(matrix.astype(float), np.nan)
    return np.array(matrix, float, order="C", copy=copy or None)


def frame_grid(frame: pd.DataFrame, name: str) -> Grid:
    """The frame as if it had been saved, with its index unless that only counts the rows."""
    if frame.empty:
        raise InputError(f"There are no values in {name}. Check how it was filtered.")
    if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise InputError(f"There is a MultiIndex in {name}. Keep one level of ids on each axis.")
    limits.check(name, frame.size, limits.MAX_VALUES, "values")
    offset = int(not _only_counts(frame.index))
    numbers = np.full((len(frame), offset + frame.shape[1]), np.nan)
    marks = np.zeros(numbers.shape, np.uint8)
    parser = cells.CellParser()
    is_real = np.array([dtype.kind in _REAL for dtype in frame.dtypes])
    real = frame if is_real.all() else frame.loc[:, is_real]
    numbers[:, offset + np.flatnonzero(is_real)] = real.to_numpy(float, na_value=np.nan)
    others = {offset + at: frame.iloc[:, at] for at in np.flatnonzero(~is_real).tolist()}
    if offset:
        others[0] = frame.index.to_series()
    for at, column in others.items():
        _parse_column(parser, column, numbers[:, at], marks[:, at])
    starts = [frame.index] * offset + [column for _, column in frame.iloc[:, :ID_COLUMNS].items()]
    header = [frame.index.name if _names_axis(frame.index) else ""] * offset + list(frame.columns)
    verbatim = [[cells.as_text(value) for value in column] for column in starts]
    titles = [cells.as_text(title) for title in header]
    return Grid(name, titles, None, numbers, marks, parser.words, verbatim)


def _parse_column(
    parser: cells.CellParser, column: "pd.Series[Any]", numbers: Floats, marks: Any
) -> None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        # Categories stay categories even when they are spelt as numbers.
        codes = [parser.code(cells.as_text(level)) for level in column.cat.categories]
        numbers[:] = np.array([*codes, np.nan])[column.cat.codes]
        marks[~np.isnan(numbers)] = cells.WORD
    elif pd.api.types.infer_dtype(column) == "string":  # Few distinct words, as a rule.
        word_of, words = pd.factorize(column, use_na_sentinel=False)
        distinct, their_marks = np.empty(len(words)), marks[: len(words)].copy()
        parser.parse([cells.as_text(word) for word in words], distinct, their_marks)
        numbers[:], marks[:] = distinct[word_of], their_marks[word_of]
    else:
        parser.parse([cells.as_text(value) for value in column], numbers, marks)


def _only_counts(index: "pd.Index[Any]") -> bool:
    is_whole = pd.api.types.is_integer_dtype(index)
    return is_whole and index.name is None and index.equals(pd.RangeIndex(len(index)))


def _names_axis(index: "pd.Index[Any]") -> bool:
    """An index holds the ids whatever it is called, so only a name that says whose is kept."""
    return plain(cells.as_text(index.name)) in ID_HEADERS


def _reason(request: ReadOptions) -> str:
    return "as requested" if request.samples_in else "the default"

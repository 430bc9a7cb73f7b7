"""DataFrames and their columns as tables. The caller's object is never changed."""

from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.source import ID_COLUMNS
from omicdag.io.tables import cells
from omicdag.io.tables.cells import as_text, texts
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.measurements import FEW_LEVELS, Block, Measurements, measure
from omicdag.io.tables.vocabulary import ID_HEADERS, plain

REAL = "iuf"


def as_frame(given: Any) -> pd.DataFrame | None:
    """A table of pandas, polars or Arrow as a DataFrame, and anything else as None."""
    if isinstance(given, pd.DataFrame | pd.Series):
        return pd.DataFrame(given)
    if hasattr(type(given), "collect_schema") and hasattr(type(given), "collect"):
        given = given.collect()
    if not hasattr(type(given), "to_pandas"):
        return None
    try:
        return pd.DataFrame(given.to_pandas())
    except ImportError as error:
        raise InputError("This table needs pyarrow. Run: pip install 'omicdag[parquet]'") from error


def declared(frame: pd.DataFrame) -> dict[str, tuple[str, ...]]:
    """A frame's categorical columns, as `Study.categorical` holds them."""
    return {
        as_text(title): tuple(map(as_text, dtype.categories)) if dtype.ordered else ()
        for title, dtype in frame.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype)
    }


def column_values(name: str, column: "pd.Series[Any]", title: str, position: int) -> Measurements:
    """A column whose index holds its lines, as the values of one feature."""
    parser, words = cells.CellParser(), list[str]()
    if column.dtype.kind in REAL:
        numbers, marks = column.to_numpy(float, True, np.nan), np.zeros(len(column), np.uint8)
    else:
        is_text = pd.api.types.infer_dtype(column, skipna=False) == "string"
        words = column.tolist() if is_text else texts(column).tolist()
        numbers, marks = parser.parsed(words)
    lines, verbatim = column.index.tolist(), [words] * bool(words)
    grid = Grid(
        name,
        [title],
        lines,
        numbers[:, None],
        marks[:, None],
        parser.words,
        verbatim,
        first_column=position + 1,
    )
    return measure(Block(grid, range(len(column)), [0], False))


def without_blanket_categories(frame: pd.DataFrame) -> pd.DataFrame:
    """Measurements that were loaded with dtype="category" are numbers all the same."""
    amounts = {}
    for at, dtype in enumerate(frame.dtypes):
        if isinstance(dtype, pd.CategoricalDtype) and len(dtype.categories) > FEW_LEVELS:
            numbers, marks = cells.CellParser().parsed([as_text(c) for c in dtype.categories])
            if not marks.any():
                amounts[at] = bool((numbers % 1 > 0).any())
    is_blanket = 2 * len(amounts) > frame.shape[1]
    if not is_blanket and not any(amounts.values()):
        return frame
    frame = frame.copy(deep=False)
    for at, dtype in enumerate(frame.dtypes):
        if amounts.get(at) or (is_blanket and isinstance(dtype, pd.CategoricalDtype)):
            frame.isetitem(at, frame.iloc[:, at].to_numpy(object))
    return frame


def frame_grid(frame: pd.DataFrame, name: str) -> Grid:
    """The frame as if it had been saved, with its index unless that only counts the rows."""
    if frame.empty:
        raise InputError(f"There are no values in {name}. Check how it was filtered.")
    if frame.index.nlevels > 1 or frame.columns.nlevels > 1:
        raise InputError(f"There is a MultiIndex in {name}. Keep one level of ids on each axis.")
    limits.check(name, frame.size, limits.MAX_VALUES, "values")
    offset = int(not only_counts(frame.index))
    numbers = np.full((len(frame), offset + frame.shape[1]), np.nan)
    marks = np.zeros(numbers.shape, np.uint8)
    parser = cells.CellParser()
    is_real = np.array([dtype.kind in REAL for dtype in frame.dtypes])
    real = frame if is_real.all() else frame.loc[:, is_real]
    numbers[:, offset + np.flatnonzero(is_real)] = real.to_numpy(float, na_value=np.nan)
    others = {offset + at: frame.iloc[:, at] for at in np.flatnonzero(~is_real).tolist()}
    if offset:
        others[0] = frame.index.to_series()
    for at, column in others.items():
        _parse_column(parser, column, numbers[:, at], marks[:, at])
    starts = [frame.index] * offset + [column for _, column in frame.iloc[:, :ID_COLUMNS].items()]
    header = [frame.index.name if _names_axis(frame.index) else ""] * offset + list(frame.columns)
    verbatim = [column.to_numpy(object) for column in starts]
    titles = [as_text(title) for title in header]
    return Grid(name, titles, None, numbers, marks, parser.words, verbatim)


def _parse_column(
    parser: cells.CellParser, column: "pd.Series[Any]", numbers: Floats, marks: Any
) -> None:
    if isinstance(column.dtype, pd.CategoricalDtype):
        # Categories stay categories even when they are spelt as numbers.
        codes = [parser.code(as_text(level)) for level in column.cat.categories]
        numbers[:] = np.array([*codes, np.nan])[column.cat.codes]
        marks[~np.isnan(numbers)] = cells.WORD
    elif pd.api.types.infer_dtype(column) == "string":  # Few distinct words, as a rule.
        word_of, words = pd.factorize(column, use_na_sentinel=False)
        distinct, their_marks = np.empty(len(words)), marks[: len(words)].copy()
        parser.parse([as_text(word) for word in words], distinct, their_marks)
        numbers[:], marks[:] = distinct[word_of], their_marks[word_of]
    else:
        parser.parse([as_text(value) for value in column], numbers, marks)


def only_counts(index: "pd.Index[Any]") -> bool:
    is_whole = pd.api.types.is_integer_dtype(index)
    return is_whole and index.name is None and index.equals(pd.RangeIndex(len(index)))


def _names_axis(index: "pd.Index[Any]") -> bool:
    """An index holds the ids whatever it is called, so only a name that says whose is kept."""
    return plain(as_text(index.name)) in ID_HEADERS

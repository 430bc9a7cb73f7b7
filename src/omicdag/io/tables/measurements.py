"""The block of a grid that holds the values, as samples by features."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from omicdag.arrays import Array, Bools, Floats
from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.source import ID_COLUMNS
from omicdag.io.tables import cells
from omicdag.io.tables.grid import Grid
from omicdag.runtime.threads import blocks

# Whole numbers with no more distinct values than this may be categories.
FEW_LEVELS = 10
_VALUES_AT_ONCE = 10_000  # Amounts give themselves away long before the end of a table.


@dataclass(frozen=True, eq=False)
class Measurements:
    """Samples by features, with the categories of each text feature by its position."""

    values: Any  # Floats, or a sparse matrix
    levels: dict[int, tuple[str, ...]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Block:
    """The rows and columns of a grid that hold values."""

    grid: Grid
    rows: Sequence[int]
    columns: Sequence[int]
    transposed: bool

    def take(self, matrix: Array) -> Array:
        """The block's part of a matrix, which is a view if nothing lies in between."""
        rows, columns = np.asarray(self.rows, int), np.asarray(self.columns, int)
        if all(len(places) and (np.diff(places) == 1).all() for places in (rows, columns)):
            view = matrix[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
            return view.T if self.transposed else view
        shape = len(rows), len(columns)
        taken = np.empty(shape[::-1] if self.transposed else shape, matrix.dtype)
        target = taken.T if self.transposed else taken
        # Transposing a few rows at a time stays within the processor's cache.
        for some in blocks(len(rows), 128):
            target[some] = matrix[rows[some]].take(columns, axis=1)
        return taken

    def position(self, sample: int, feature: int) -> tuple[int, int]:
        row, column = (feature, sample) if self.transposed else (sample, feature)
        return self.rows[row], self.columns[column]


def measure(block: Block, *, discrete: bool = False) -> Measurements:
    """The block's values, which may be the grid's own and are changed in place."""
    grid = block.grid
    values, marks = block.take(grid.numbers), block.take(grid.marks)
    _check_points(block, values)
    if not marks.any():
        return Measurements(values)
    marks = marks.copy()
    notes = _check_separators(block, values, marks)
    is_word = marks >= (cells.GAP_OR_WORD if discrete else cells.WORD)
    worded = np.flatnonzero(is_word.any(axis=0)).tolist()
    is_number = (marks < cells.GROUPED) & ~np.isnan(values)
    categorical = discrete or not is_measured(values, is_number)
    levels = {}
    for feature in worded:
        words, numbers = is_word[:, feature], values[is_number[:, feature], feature]
        lone_word = words.sum() == 1 and marks[words.argmax(), feature] == cells.WORD
        outnumbered = words.sum() <= len(numbers) and (lone_word or not categorical)
        is_slip = lone_word and not categorical and len(words) > 1
        if outnumbered or is_slip or (not discrete and (numbers != np.floor(numbers)).any()):
            raise _stray_word(block, int(words.argmax()), feature)
        levels[feature] = _encode(grid, values[:, feature], marks[:, feature])
        title = grid.place(*block.position(0, feature))
        limits.check(f"The text from {title}", len(levels[feature]), limits.MAX_LEVELS, "levels")
        marks[:, feature] = cells.PLAIN
    values[marks == cells.GAP_OR_WORD] = np.nan
    return Measurements(values, levels, notes)


def is_measured(values: Floats, is_number: Bools) -> bool:
    """Whether the numbers are amounts, rather than codes such as 0, 1 and 2."""
    seen: set[float] = set()
    for rows in blocks(len(values), _VALUES_AT_ONCE // max(values.shape[1], 1) + 1):
        seen.update(np.unique(values[rows][is_number[rows]])[: FEW_LEVELS + 1].tolist())
        if len(seen) > FEW_LEVELS or not all(number.is_integer() for number in seen):
            return True
    return False


def _check_points(block: Block, values: Floats) -> None:
    """Counts saved in a German locale read as numbers, with 4.201 in place of 4201."""
    grid = block.grid
    if not grid.lines or not np.fmax.reduce(values, axis=None, initial=0) < 1000:
        return
    spelt = [at for at in block.columns[:ID_COLUMNS] if at < len(grid.verbatim)]
    if not (grid.numbers[:, spelt] != np.floor(grid.numbers[:, spelt])).any():
        return
    if cell := cells.doubtful_point(grid.cell(row, at) for at in spelt for row in block.rows):
        column = next(at for at in spelt if cell in grid.text(at))
        place = grid.place(grid.text(column).index(cell), column)
        raise InputError(f"{place}: {cells.unclear_number(cell)}")


def _check_separators(block: Block, values: Floats, marks: Array) -> list[str]:
    grid = block.grid
    if grid.decimal_comma:
        marks[marks == cells.COMMA_OR_THOUSANDS] = cells.COMMA
    grouped = np.argwhere(marks == cells.GROUPED)[:1].ravel().tolist()
    if doubt := grouped or cells.doubtful_comma(values, marks):
        at = block.position(*doubt)
        cell = grid.cell(*at) if grouped else grid.cell(*at).replace(".", ",")
        raise InputError(f"{grid.place(*at)}: {cells.unclear_number(cell)}")
    has_commas = ((marks == cells.COMMA) | (marks == cells.COMMA_OR_THOUSANDS)).any()
    return ["Read the commas in numbers as decimal commas."] if has_commas else []


def _stray_word(block: Block, sample: int, feature: int) -> InputError:
    grid = block.grid
    row, column = block.position(sample, feature)
    if len(block.columns) > 1 and (grid.marks[row, block.columns] == cells.WORD).all():
        remedy = "The whole row is text: remove it if it holds units, or check --samples-in."
    else:
        remedy = "Correct it, or write NA if the value is missing."
    return InputError(
        f"{grid.place(row, column)}: {grid.cell(row, column)[:40]!r} is not a number. {remedy}"
    )


def _encode(grid: Grid, values: Floats, marks: Array) -> tuple[str, ...]:
    """Replace one feature's cells by codes into its sorted categories, and return those."""
    is_word = marks >= cells.GROUPED
    is_number = ~is_word & ~np.isnan(values)
    words, word_at = np.unique(values[is_word], return_inverse=True)
    numbers, number_at = np.unique(values[is_number], return_inverse=True)
    names = [grid.words[int(word)] for word in words] + [cells.as_text(n) for n in numbers]
    levels = sorted(set(names))
    code_of = {level: code for code, level in enumerate(levels)}
    codes = np.array([code_of[name] for name in names], float)
    values[is_word], values[is_number] = codes[word_at], codes[len(words) + number_at]
    return tuple(levels)

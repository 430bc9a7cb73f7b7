"""What each column of a plain table appears to be, whichever way round the table is."""

import re
from functools import cached_property

import numpy as np

from omicdag.arrays import Bools
from omicdag.io.source import ID_COLUMNS
from omicdag.io.tables import cells, vocabulary
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.measurements import is_measured
from omicdag.io.tables.table import no_header

# Fewer rows than this can be in rising order by chance.
_ROWS_TO_TRUST_ORDER = 8
# MouseID and mouse_id, but not the gene BID.
_ID_ENDING = re.compile(r"([a-z]I[Dd]|[ ._-](?i:id))$")


class Layout:
    """The columns of a grid that hold anything, and which of them are text."""

    def __init__(self, grid: Grid) -> None:
        self.grid = grid
        self.titles = [vocabulary.plain(title) for title in grid.header]
        self.is_number: Bools = (grid.marks <= cells.GROUPED) & ~np.isnan(grid.numbers)
        self.number_counts = self.is_number.sum(axis=0, dtype=np.int32)
        self.word_counts = (grid.marks == cells.WORD).sum(axis=0, dtype=np.int32)
        self.is_text: Bools = self.word_counts > self.number_counts
        used = self.word_counts + self.number_counts
        self.columns = [at for at, title in enumerate(grid.header) if title or used[at]]
        if len(self.columns) > 2 and self._is_running_index(*self.columns[:2]):
            del self.columns[0]

    @cached_property
    def id_columns(self) -> list[int]:
        """The columns that could hold the ids of the rows, the likeliest first."""
        found = [at for at in self.columns[:1] if self.is_id(at)]
        for at in self.columns[:ID_COLUMNS]:
            if at not in found and not self.is_text[at]:
                break
            if at not in found:
                found.append(at)
        # Some exports put the ids last.
        ends = {*self.columns[:ID_COLUMNS], *self.columns[-2:]} - set(found)
        named = [at for at in sorted(ends) if self.titles[at] in vocabulary.ID_HEADERS]
        return found + [at for at in named if self.is_text[at] and self.is_unique(at)]

    def is_unique(self, column: int) -> bool:
        ids = [cell for cell in self.grid.text(column) if cell]
        return len(set(ids)) == len(ids) > 0

    def holds_amounts(self, columns: list[int]) -> bool:
        """Whether these columns hold measurements, as opposed to categories alone."""
        chosen = np.zeros(len(self.titles), bool)
        chosen[columns] = True
        return is_measured(self.grid.numbers, self.is_number & chosen & ~self.is_text)

    def require_names(self, columns: list[int]) -> None:
        for at in columns:
            if not self.grid.header[at]:
                raise no_header(self.grid.name, at + self.grid.first_column)

    def is_id(self, column: int) -> bool:
        title, header = self.titles[column], self.grid.header[column]
        if title in vocabulary.ID_HEADERS or not header or _ID_ENDING.search(header):
            return True
        # NO is also a metabolite.
        return self._rises(column) or (title in vocabulary.INDEX_HEADERS and self._whole(column))

    def _whole(self, column: int) -> bool:
        numbers = self.grid.numbers[self.is_number[:, column], column]
        return bool((numbers == np.floor(numbers)).all())

    def _rises(self, column: int) -> bool:
        """Whole numbers in rising order, in a file. A frame would have them as its index."""
        numbers = self.grid.numbers[:, column]
        if self.grid.lines is None or len(numbers) < _ROWS_TO_TRUST_ORDER:
            return False
        rising = self.is_number[:, column].all() and (numbers[1:] > numbers[:-1]).all()
        return bool(rising) and self._whole(column)

    def _is_running_index(self, column: int, following: int) -> bool:
        """Row numbers that stand before the real ids."""
        if self.word_counts[column] or self.titles[column] in vocabulary.ID_HEADERS:
            return False
        is_index = self.titles[column] in vocabulary.INDEX_HEADERS and self._whole(column)
        if not is_index and not self._rises(column):
            return False
        if not self.is_unique(following):
            return bool(self.is_text[following]) and (
                self.titles[following] in vocabulary.FEATURE_HEADERS
            )
        return bool(self.is_text[following]) or self.titles[following] in vocabulary.ID_HEADERS

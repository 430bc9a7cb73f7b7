"""Part of a study's matrix, which is read in pieces so that it need never be dense as a whole."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.limits import check_shape
from omicdag.runtime.threads import blocks

_PIECE = 2**19  # Values at a time: few enough for the processor's cache.
_GLIMPSE, _GLIMPSE_VALUES = (200, 1000), 5_000_000  # Enough samples to judge a table by.


@dataclass(frozen=True, eq=False)
class Source:
    """The `samples` and `columns` of a dense or sparse matrix, with a name for each column."""

    matrix: Any
    samples: Ints
    columns: Ints
    names: list[str]

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.matrix, np.ndarray)

    def only(self, names: list[str]) -> Self:
        at = pd.Index(self.names).get_indexer(pd.Index(names))
        return replace(self, columns=self.columns[at], names=names)

    def pieces(self, dense: bool = False) -> Iterator[tuple[slice, Any]]:
        """Copies of a few samples by the features, with NaN for what is infinite."""
        width = self.matrix.size // self.matrix.shape[0]  # A sparse matrix counts what it stores.
        step = _PIECE // max(width, len(self.columns) if dense else 1)
        for rows in blocks(len(self.samples), step * (4 if self.is_sparse else 1)):
            piece = self.matrix[self.samples[rows]]
            if self.is_sparse:
                piece = piece[:, self.columns].astype(np.float64)
                yield rows, piece.toarray() if dense else piece
            else:
                piece = piece.take(self.columns, axis=1)
                piece[np.isinf(piece)] = np.nan
                yield rows, piece

    def dense(self) -> Floats:
        """Features by samples."""
        check_shape("The study", len(self.samples), len(self.columns))
        values = np.empty((len(self.columns), len(self.samples)))
        for rows, piece in self.pieces(dense=True):
            values[:, rows] = piece.T
        return values

    def glimpse(self) -> Floats:
        """Features by evenly spaced samples."""
        most = int(np.clip(_GLIMPSE_VALUES // len(self.columns), *_GLIMPSE))
        count = len(self.samples)
        chosen = np.linspace(0, count - 1, min(most, count)).round().astype(np.int64)
        return replace(self, samples=self.samples[chosen]).dense()

    def extent(self) -> "Extent":
        lowest, highest = np.full((2, len(self.columns)), np.nan)
        seen, positive = np.zeros((2, len(self.samples)), bool)
        for rows, piece in self.pieces():
            seen[rows] = of_stored(np.isnan, piece).sum(axis=1) < len(self.columns)
            positive[rows] = of_stored(lambda values: values > 0, piece).sum(axis=1) > 0
            if self.is_sparse:
                has_zero = np.bincount(piece.indices, minlength=len(lowest)) < piece.shape[0]
            for extreme, known in ((np.fmin, lowest), (np.fmax, highest)):
                if self.is_sparse:
                    extreme.at(known, piece.indices, piece.data)
                    extreme(known, 0, out=known, where=has_zero)
                else:
                    extreme(known, extreme.reduce(piece, axis=0), out=known)
        return Extent(lowest, highest, seen, positive)


@dataclass(frozen=True, eq=False)
class Extent:
    """Each feature's range, and which samples have any value, and any above zero."""

    lowest: Floats
    highest: Floats
    seen: Bools
    positive: Bools


def of_stored(function: Callable[[Array], Array], piece: Any) -> Any:
    """Apply a function that leaves zeros as they are to a dense or sparse piece."""
    if isinstance(piece, np.ndarray):
        return function(piece)
    return type(piece)((function(piece.data), piece.indices, piece.indptr), piece.shape)

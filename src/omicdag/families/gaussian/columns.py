"""Nodes of any kind as the columns of a regression. A categorical node may take several."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, follow, from_arcs, keep
from omicdag.core.regression import TOLERANCE, inverse_spread, sum_of_squares


@dataclass(frozen=True, eq=False)
class Columns:
    """Column v belongs to node v. The further columns of categorical nodes come after all those.

    Attributes:
        values: Columns by samples. A node's are orthogonal and of one length, so that the
            numbering of its levels plays no part.
        of_node: Each node's columns, padded with NONE.
        owner: Each column's node.
    """

    values: Floats
    of_node: Ints
    owner: Ints

    @classmethod
    def of(cls, data: Dataset, adjusted: Floats) -> Self:
        """Beside a node's codes, the indicators of its third and later levels span them all."""
        nodes, widths = np.arange(data.size), data.features.widths
        rows, owners = [adjusted], [nodes]
        lengths = sum_of_squares(adjusted)[:, None]
        for level in range(2, widths.max(initial=1) + 1):
            wide = np.flatnonzero(widths >= level)
            column = data.residuals((data.values[wide] == level).astype(np.float64), wide)
            before = sum_of_squares(column)
            for earlier, owner in zip(rows, owners, strict=True):
                unit = earlier[np.searchsorted(owner, wide)]
                unit *= inverse_spread(unit, 1)
                column -= unit * (unit * column).sum(axis=1, keepdims=True)
            column[sum_of_squares(column) <= TOLERANCE**2 * before] = 0  # The level is absent.
            rows.append(column * inverse_spread(column, 1) * np.sqrt(lengths[wide]))
            owners.append(wide)
        owner = np.concatenate(owners)
        values = np.vstack(rows) if len(rows) > 1 else adjusted
        return cls(values, from_arcs(np.arange(len(owner)), owner, data.size), owner)

    @property
    def are_nodes(self) -> bool:
        """Whether every node has one column."""
        return len(self.owner) == len(self.of_node)

    def spread(self, parents: Ints) -> Ints:
        """Rows of nodes as rows of their columns."""
        if self.are_nodes:
            return parents
        columns = follow(parents, self.of_node)
        return keep(columns, columns != NONE)


def rarity(data: Dataset) -> Floats:
    """Each discrete node's excess kurtosis, which is near 1 / the share of a rare level.

    Two rare levels that meet in a few samples correlate far more than a normal law allows. A ridge
    of the product of their rarities is what a logistic regression with a standard normal prior on
    the log odds ratio amounts to near zero. It vanishes for common levels and beside a
    continuous node, where the correlation's usual law holds.
    """
    discrete = np.flatnonzero(data.features.is_discrete)
    codes, kurtosis = data.values[discrete], np.zeros(data.size)
    squares = np.square(codes - codes.mean(axis=1, keepdims=True))
    spread = np.maximum(squares.mean(axis=1), 1e-12)
    kurtosis[discrete] = np.square(squares).mean(axis=1) / spread**2
    for node in np.flatnonzero(data.features.widths > 1):
        counts = np.unique(data.values[node], return_counts=True)[1]
        kurtosis[node] = (data.samples / counts).mean() - len(counts)
    return np.maximum(kurtosis - 3, 0)

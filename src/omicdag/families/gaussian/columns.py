"""Nodes of any kind as the columns of a regression. A categorical node may take several."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, follow, from_arcs, keep
from omicdag.core.regression import TOLERANCE, inverse_spread, standardised, sum_of_squares
from omicdag.families.gaussian.score import Form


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


def rarity(data: Dataset, form: Form) -> Floats:
    """For each node, a factor of the precision of the prior on its standardised slopes.

    For two levels it is 1 / pq. The prior then says that a level shifts a continuous node by about
    one SD, or another level's log odds by about one. So two rare levels that meet in a few
    samples, and correlate far more than a normal law allows, earn little. A form with no prior of
    its own gets only what exceeds the factor of equally common levels.
    """
    features, factor = data.features, np.zeros(data.size)
    ordered = np.flatnonzero(features.is_discrete & (features.widths == 1))
    squares = np.square(standardised(data.values[ordered]))
    factor[ordered] = np.square(squares).mean(axis=1) + 3
    for node in np.flatnonzero(features.widths > 1):
        factor[node] = 2 * np.mean(
            data.samples / np.unique(data.values[node], return_counts=True)[1]
        )
    if form.determinant_weight:
        return np.where(features.is_discrete, factor, np.sqrt(form.ridge))
    return np.maximum(factor - 2 * (features.widths + 1), 0)

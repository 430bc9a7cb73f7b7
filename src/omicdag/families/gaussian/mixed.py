"""The degenerate Gaussian score of mixed data (Andrews, Ramsey and Cooper 2019).

A categorical node stands as its indicator columns. As a child, its score is the sum of those of its
columns, each given the parents and the columns before it.
"""

from collections.abc import Iterator

import numpy as np

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, sizes
from omicdag.families.gaussian.columns import Columns, rarity
from omicdag.families.gaussian.score import MOST_COLUMNS, Form, GaussianScore
from omicdag.families.local import LocalScore


def regression_score(data: Dataset, adjusted: Floats, dof: int, form: Form) -> LocalScore:
    """The score of this form for nodes of any kind, whose first columns are `adjusted`."""
    if not data.features.is_discrete.any():
        return GaussianScore(adjusted, dof, form, data.perturbed)
    columns = Columns.of(data, adjusted)
    rarities = rarity(data, form)[columns.owner]
    score = GaussianScore(columns.values, dof, form, data.perturbed, rarities, columns.owner)
    return score if columns.are_nodes else MixedScore(columns, score, dof)


class MixedScore(LocalScore):
    """A score of nodes, from one of their columns."""

    tabulates = True

    def __init__(self, columns: Columns, score: GaussianScore, dof: int) -> None:
        self._columns, self._score = columns, score
        self._widths = np.append(sizes(columns.of_node), 0)
        # With nearly as many columns as samples, a family fits perfectly by chance.
        self._most_columns = min(max(dof // 2, 2), MOST_COLUMNS // 2)

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        fits = self._widths[parents].sum(axis=1) <= self._most_columns
        scores = np.zeros(fits.sum())
        for rows, column, given in self._steps(nodes[fits], parents[fits]):
            scores[rows] += self._score.local(column, given)
        whole = np.full(len(nodes), -np.inf)
        whole[fits] = scores
        return whole

    def gains(self, nodes: Ints, parents: Ints, options: Ints) -> tuple[Floats, Floats]:
        """A swap is of one column for another, which is near enough to choose candidates by."""
        room = self._most_columns - self._widths[parents].sum(axis=1, keepdims=True)
        narrow = np.where((self._widths[options] == 1) & (room > 0), options, NONE)
        fitting = np.where(room > 0, parents, NONE)
        added, swapped = np.zeros((2, *options.shape))
        for rows, column, given in self._steps(nodes, fitting):
            more, instead = self._score.gains(column, given, narrow[rows])
            added[rows] += more
            swapped[rows] += instead
        row, slot = np.nonzero((self._widths[options] > 1) & (room > 0))
        joined = np.column_stack([options[row, slot], parents[row]])
        added[row, slot] = self.local(nodes[row], joined) - self.local(nodes, fitting)[row]
        return added, swapped

    def families(self, nodes: Ints, candidates: Ints, most: int, slack: float = np.inf) -> Floats:
        width = candidates.shape[1]
        members = np.arange(1 << width) >> np.arange(width)[:, None] & 1
        counts = (self._widths[candidates] @ members.astype(np.float32)).astype(np.int64)
        columns = self._columns.spread(candidates)
        slots = (self._columns.owner[columns][:, :, None] == candidates[:, None, :]) @ np.arange(
            width
        )
        scores, affordable = np.zeros(counts.shape), np.minimum(counts, self._most_columns)
        for step, (rows, column, given) in enumerate(self._steps(nodes, candidates)):
            places = np.pad(slots[rows], [(0, 0), (step, 0)], constant_values=NONE)
            scores[rows] += self._score.subsets(column, given, places, affordable[rows] + step)
        scores[(counts > affordable) | (members.sum(axis=0) > most)] = -np.inf
        return scores

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        """The squared correlations of the columns, summed, less what chance adds with each."""
        wanted = np.arange(len(self._columns.of_node))[among]
        columns = self._columns.of_node[wanted]
        listed, widths = columns[columns != NONE], self._widths[wanted].astype(np.float32)
        fitting = np.where(
            self._widths[parents].cumsum(axis=1) <= self._most_columns, parents, NONE
        )
        squares = np.zeros((len(nodes), len(listed)), np.float32)
        for rows, column, given in self._steps(nodes, fitting):
            squares[rows] += np.square(self._score.affinity(column, given, listed))
        chance = np.median(squares[:, :: len(listed) // 64 + 1], axis=1, keepdims=True)
        summed = np.add.reduceat(squares, np.cumsum(self._widths[wanted]) - self._widths[wanted], 1)
        return np.asarray((summed - chance * widths) / np.sqrt(widths))

    def _steps(self, nodes: Ints, parents: Ints) -> Iterator[tuple[Ints, Ints, Ints]]:
        """For each column of a child: the rows that have it, it, and the columns it is given."""
        own, spread = self._columns.of_node[nodes], self._columns.spread(parents)
        for step in range(self._widths[nodes].max(initial=0)):
            rows = np.flatnonzero(own[:, step] != NONE)
            yield rows, own[rows, step], np.hstack([own[rows, :step], spread[rows]])

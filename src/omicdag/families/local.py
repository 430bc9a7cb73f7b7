"""The seam between scores and searches.

A score says how well a set of parents explains a node; higher is better. Every question is asked
for many nodes at once, with parents as in `core.parents`. A new score needs only `local` and
`affinity`.
"""

from abc import ABC, abstractmethod

import numpy as np

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.parents import NONE, keep, sizes, to_arcs


class LocalScore(ABC):
    """A score bound to its data.

    Attributes:
        tabulates: Whether `families` shares work between subsets, so that long lists are cheap.
    """

    tabulates = False

    @abstractmethod
    def local(self, nodes: Ints, parents: Ints) -> Floats:
        """The score of each node with its row of parents."""

    @abstractmethod
    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        """For each node and feature `among` these, a cheap number that rises with its gain.

        Only the order within a row matters: it picks the features worth scoring in full.
        """

    def gains(self, nodes: Ints, parents: Ints, options: Ints) -> tuple[Floats, Floats]:
        """The change in score from adding each option, and from swapping it for the best parent.

        Both are -inf where the option is NONE. Options must not be parents already.
        """
        base, counts = self.local(nodes, parents), sizes(parents)
        padded = np.column_stack([parents, np.full(len(nodes), NONE)])

        def placed(slots: Ints, wanted: Ints) -> Floats:
            row, column = np.nonzero(wanted != NONE)
            changed = padded[row]
            changed[np.arange(len(row)), slots[row]] = wanted[row, column]
            gain = np.full(options.shape, -np.inf)
            gain[row, column] = self.local(nodes[row], changed) - base[row]
            return gain

        swapped = np.full(options.shape, -np.inf)
        for slot in range(counts.max(initial=0)):
            wanted = np.where((slot < counts)[:, None], options, NONE)
            np.maximum(swapped, placed(np.full(len(nodes), slot), wanted), out=swapped)
        return placed(counts, options), swapped

    def losses(self, nodes: Ints, parents: Ints) -> Floats:
        """The fall in score from removing each parent; inf where there is none."""
        source, row = to_arcs(parents)
        others = keep(parents[row], parents[row] != source[:, None])
        loss = np.full(parents.shape, np.inf)
        loss[parents != NONE] = self.local(nodes, parents)[row] - self.local(nodes[row], others)
        return loss

    def families(self, nodes: Ints, candidates: Ints, most: int, slack: float = np.inf) -> Floats:
        """Each node's score with every subset of its candidates, indexed by bit mask.

        Subsets larger than `most` get -inf. So may those, of three or more, whose subsets with one
        member fewer all fall more than `slack` short of a still smaller set.
        """
        width = candidates.shape[1]
        bits = 1 << np.arange(width)
        size = np.bitwise_count(np.arange(1 << width))
        scores = np.full((len(nodes), 1 << width), -np.inf)
        best, promising = scores.copy(), np.zeros(scores.shape, bool)
        for count in range(min(width, most) + 1):
            masks = np.flatnonzero(size == count)
            members = (masks[:, None] & bits) > 0
            smaller = (masks[:, None] ^ bits)[members].reshape(len(masks), count)
            row, column = np.nonzero(promising[:, smaller].any(axis=2) | (count < 3))
            if not len(row):
                break
            chosen = keep(candidates[row], members[column])
            scores[row, masks[column]] = self.local(nodes[row], chosen)
            rival = best[:, smaller].max(axis=2, initial=-np.inf)
            promising[:, masks] = scores[:, masks] > rival - slack
            best[:, masks] = np.maximum(scores[:, masks], rival)
        return scores

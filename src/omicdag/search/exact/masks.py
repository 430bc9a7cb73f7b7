"""The families of a few nodes, with sets of those nodes as bit masks."""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from omicdag.arrays import Floats, Ints
from omicdag.runtime.compiled import helper, kernel
from omicdag.runtime.threads import blocks
from omicdag.search.exact.families import TIE, Families

FAMILIES_PER_CALL = 1 << 32  # At worst, every set of nodes has to pass over every family.


class Masks(NamedTuple):
    """Some nodes' families, best first. Each node's list ends in an empty one that scores -inf.

    Attributes:
        start: Where each node's list starts, and where the last one ends.
        users: For every 64 families and every four nodes, the families that take a parent from
            each subset of the four, as bits. Lists run to thousands, so they are searched by this.
        masks: The parents that are among these nodes. The others are always available.
        family: The place of each in the `Families` that it came from.
    """

    start: Ints
    users: Ints
    scores: Floats
    masks: Ints
    family: Ints

    def pieces(self, sets: int, most: int) -> list[slice]:
        """Slices of that many sets of nodes, each quick to look up in these lists."""
        return blocks(sets, min(most, FAMILIES_PER_CALL // len(self.masks)))

    def best_outside(self, node: int, barred: int) -> Ints:
        """The places of the node's best family with no barred parent, and of those that tie."""
        places = np.arange(self.start[node], self.start[node + 1])
        places = places[self.masks[places] & barred == 0]
        return np.asarray(places[self.scores[places] >= self.scores[places[0]] - TIE])


def masks_among(families: Families, nodes: Ints) -> Masks:
    """Node `nodes[i]` becomes bit i."""
    bit = np.zeros(len(families.start), np.int64)  # The extra slot serves NONE.
    bit[nodes] = 1 << np.arange(len(nodes))
    first, last = families.start[nodes], families.start[nodes + 1]
    family = np.concatenate(list(map(np.arange, first, last)))
    return as_masks(last - first, bit[families.parents[family]].sum(axis=1), families.score, family)


def as_masks(counts: Ints, masks: Ints, scores: Floats, family: Ints) -> Masks:
    start = np.concatenate([[0], np.cumsum(counts + 1)])
    real = np.arange(len(family)) + np.repeat(np.arange(len(counts)), counts)
    padded, values = np.zeros((2, start[-1]), np.int64), np.full(start[-1], -np.inf)
    padded[0, real], padded[1, real], values[real] = masks, family, scores[family]
    fours = (int(masks.max(initial=0)).bit_length() + 3) // 4
    return Masks(start, _users(padded[0], fours), values, *padded)


@kernel
def _users(masks: Ints, fours: int) -> Ints:
    users = np.zeros((len(masks) // 64 + 1, fours, 16), np.int64)
    for place in range(len(masks)):
        for four in range(fours):
            taken = masks[place] >> 4 * four
            for subset in range(16):
                users[place >> 6, four, subset] |= (taken & subset != 0) << (place & 63)
    return users


@helper
def first_outside(users: Ints, place: int, barred: int) -> int:
    """The first family, from this place on, that has no barred parent."""
    word, free = place >> 6, -1 << (place & 63)
    while True:
        for four in range(users.shape[1]):
            free &= ~users[word, four, barred >> 4 * four & 15]
        if free:
            return 64 * word + trailing_zeros(free)  # type: ignore[no-any-return]
        word, free = word + 1, -1

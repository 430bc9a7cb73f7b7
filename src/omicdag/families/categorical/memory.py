"""Remembering the scores of families, since each round of a search asks for much the same ones."""

from collections.abc import Callable

import numpy as np

from omicdag.arrays import Floats, Ints

MOST_SLOTS = 1 << 22
MOST_SLOTS_PER_NODE = 1 << 13


class FamilyMemory:
    """A hash table in which a new family evicts an old one.

    Each node has slots of its own, so threads that work on different nodes never meet.
    """

    def __init__(self, nodes: int) -> None:
        self._slots = min(max(MOST_SLOTS // nodes, 1), MOST_SLOTS_PER_NODE)
        # A family's key is the sum of its members' tags. The last tag, for NONE, is zero.
        self._tags = np.append(np.random.default_rng(0).integers(2**62, size=nodes), 0)
        self._keys = np.zeros(nodes * self._slots, np.int64)
        self._scores = np.zeros(nodes * self._slots)

    def recall(self, nodes: Ints, parents: Ints, score: Callable[[Ints, Ints], Floats]) -> Floats:
        keys = self._tags[parents].sum(axis=1) + 1
        slots = nodes * self._slots + keys % self._slots
        scores, new = self._scores[slots], np.flatnonzero(self._keys[slots] != keys)
        if len(new):
            scores[new] = score(nodes[new], parents[new])
            self._keys[slots[new]], self._scores[slots[new]] = keys[new], scores[new]
        return np.asarray(scores)

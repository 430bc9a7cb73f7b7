"""Discrete features in many small groups, such as each donor's two samples.

A table for each group would hold a sample or two a row, and any parent that parted them would
look perfect. What a group can show is which way round its samples fall: of two that differ in the
node, which has which level. With no parents that is a coin toss, whatever the group's own
tendencies. With parents it is a coin whose bias all groups share, as in McNemar's test.
"""

import math

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.categorical.score import DiscreteScore
from omicdag.runtime.compiled import helper, kernel

SMALL_GROUP = 12  # In simulations, tables of their own find more from here on, and no more falsely.


def has_small_groups(data: Dataset) -> bool:
    """Whether the typical sample's group is too small for tables of its own."""
    sizes = np.bincount(data.groups)
    return len(sizes) > 2 and bool(np.median(sizes[data.groups]) < SMALL_GROUP)


def discrete_score(data: Dataset, equivalent_samples: float | None = None) -> DiscreteScore:
    """Large groups each get the whole prior: a share of it would be too thin for their tables."""
    if has_small_groups(data):
        return SwapScore(data)
    return DiscreteScore(data, equivalent_samples and equivalent_samples * (data.groups.max() + 1))


class SwapScore(DiscreteScore):
    """The log Bayes factor against no parents, with a uniform prior on each coin's bias.

    There is one coin for each two levels of the node and each two rows of its parents. A group of
    m samples has m (m - 1) / 2 pairs but only m - 1 contrasts, so each pair counts as 2 / m.
    """

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        order = np.argsort(data.groups, kind="stable")
        self._codes = np.ascontiguousarray(data.values[:, order], np.int64)
        self._perturbed = np.array(data.perturbed[order], np.int64)
        self._starts = np.append(0, np.cumsum(np.bincount(data.groups)))

    def _score(self, nodes: Ints, parents: Ints) -> Floats:
        nodes, parents = np.ascontiguousarray(nodes), np.ascontiguousarray(parents)
        return _swaps(self._codes, self._perturbed, self._starts, nodes, parents)


_MIX = 0x2545F4914F6CDD1D  # Odd, with no pattern in its bits, so that keys do not collide.


@kernel
def _swaps(codes: Ints, perturbed: Ints, starts: Ints, nodes: Ints, parents: Ints) -> Floats:
    pairs, samples = 1, codes.shape[1]
    for group in range(len(starts) - 1):
        pairs += (starts[group + 1] - starts[group]) ** 2
    totals, row = np.zeros(len(nodes)), np.empty(samples, np.int64)
    cell, count = np.empty(samples, np.int64), np.empty(samples)
    # The coins of one family, in a hash table that is never more than half full.
    keys, tosses = np.empty(pairs, np.int64), np.zeros((pairs, 2))
    used = np.empty(pairs, np.int64)
    for family in range(len(nodes)):
        level, coins = codes[nodes[family]], 0
        row[:] = 0
        for parent in parents[family]:
            if parent != NONE:
                for s in range(samples):
                    row[s] = row[s] * _MIX + codes[parent, s]
        for group in range(len(starts) - 1):
            cells = size = 0  # Samples that are alike are counted together.
            for s in range(starts[group], starts[group + 1]):
                if perturbed[s] != nodes[family]:
                    at = 0
                    while at < cells and (row[cell[at]] != row[s] or level[cell[at]] != level[s]):
                        at += 1
                    if at == cells:
                        cell[at], count[at], cells = s, 0.0, cells + 1
                    count[at] += 1
                    size += 1
            for i in range(cells):
                for j in range(cells):
                    s, t = cell[i], cell[j]
                    if row[s] < row[t] and level[s] != level[t]:
                        low, high = min(level[s], level[t]), max(level[s], level[t])
                        slot = _slot(keys, tosses, _key(_key(_key(low, high), row[s]), row[t]))
                        if tosses[slot, 0] + tosses[slot, 1] == 0:
                            used[coins], coins = slot, coins + 1
                        tosses[slot, int(level[s] == low)] += 2 * count[i] * count[j] / size
        for slot in used[:coins]:
            heads, tails = tosses[slot, 0], tosses[slot, 1]
            totals[family] += math.lgamma(1 + heads) + math.lgamma(1 + tails)
            totals[family] += (heads + tails) * math.log(2) - math.lgamma(2 + heads + tails)
            tosses[slot, 0] = tosses[slot, 1] = 0
    return totals


@helper
def _key(key: int, part: int) -> int:
    key *= _MIX
    return (key ^ (key >> 29)) * _MIX + part


@helper
def _slot(keys: Ints, tosses: Floats, key: int) -> int:
    slot = key % len(keys)
    while tosses[slot, 0] + tosses[slot, 1] > 0 and keys[slot] != key:
        slot = (slot + 1) % len(keys)
    keys[slot] = key
    return slot

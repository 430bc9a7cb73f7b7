"""Contingency tables of discrete features, counted on bit sets of samples."""

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.parents import NONE
from omicdag.runtime.compiled import helper, kernel


def bit_sets(members: Bools) -> Array:
    """Pack each row of flags into 64-bit words."""
    packed = np.packbits(members, axis=1)
    return np.ascontiguousarray(np.pad(packed, [(0, 0), (0, -packed.shape[1] % 8)])).view(np.uint64)


@helper
def _popcount(word: np.uint64) -> np.uint64:
    word = word - ((word >> np.uint64(1)) & np.uint64(0x5555555555555555))
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + ((word >> np.uint64(2)) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (word * np.uint64(0x0101010101010101)) >> np.uint64(56)


@helper
def _intersect(stack: Array, depth: int, sets: Array, row: int) -> int:
    """Put the samples in both `stack[depth]` and `sets[row]` on top, and count them."""
    count = np.uint64(0)
    for word in range(stack.shape[1]):
        both = stack[depth, word] & sets[row, word]
        stack[depth + 1, word] = both
        count += _popcount(both)
    return np.int64(count)  # type: ignore[return-value]


@helper
def _overlap(stack: Array, depth: int, sets: Array, row: int) -> int:
    """The count alone, which is faster for storing nothing."""
    count = np.uint64(0)
    for word in range(stack.shape[1]):
        count += _popcount(stack[depth, word] & sets[row, word])
    return np.int64(count)  # type: ignore[return-value]


@kernel
def sum_over_cells(
    sets: Array,
    first: Ints,
    observed: Array,
    nodes: Ints,
    parents: Ints,
    terms: Floats,
    cell_term: Ints,
    row_term: Ints,
) -> Floats:
    """For each family, the sum of a term over its table's cells less that of one over its rows.

    A row is a combination of the group and the parents' levels; empty ones count nothing.

    Args:
        sets: The samples at each level of each feature, and last in each group.
        first: Where each feature's levels, and then the groups, start and end in `sets`.
        observed: The samples that each node's own table uses.
        terms: Functions of a count, tabulated. `cell_term` and `row_term` choose among them.
    """
    totals, width = np.zeros(len(nodes)), parents.shape[1]
    stack = np.empty((width + 2, sets.shape[1]), np.uint64)
    splits, level = np.empty(width + 1, np.int64), np.empty(width + 1, np.int64)
    splits[0] = len(first) - 2
    for i in range(len(nodes)):
        node, deepest = nodes[i], 0
        while deepest < width and parents[i, deepest] != NONE:
            splits[deepest + 1] = parents[i, deepest]
            deepest += 1
        for word in range(sets.shape[1]):
            stack[0, word] = observed[node, word]
        total, depth = 0.0, 0
        level[0] = first[splits[0]]
        while depth >= 0:
            if level[depth] == first[splits[depth] + 1]:
                depth -= 1
                continue
            count = _intersect(stack, depth, sets, level[depth])
            level[depth] += 1
            if count > 0 and depth < deepest:
                depth += 1
                level[depth] = first[splits[depth]]
            elif count > 0:
                total -= terms[row_term[i], count]
                for row in range(first[node], first[node + 1] - 1):
                    cell = _overlap(stack, depth + 1, sets, row)
                    total += terms[cell_term[i], cell]
                    count -= cell
                total += terms[cell_term[i], count]
        totals[i] = total
    return totals

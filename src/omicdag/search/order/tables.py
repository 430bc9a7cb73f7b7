"""For each node and each set A of its candidates, the weight of its parent sets inside A."""

import math
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Bools, Floats, Ints, Singles
from omicdag.core.parents import sizes
from omicdag.families.local import LocalScore
from omicdag.runtime.compiled import helper, kernel
from omicdag.runtime.threads import blocks, map_blocks

IMPOSSIBLE = -1e9  # Finite, so that differences between entries are numbers.
NEGLIGIBLE = 14.0  # A family this far behind one of its subsets adds nothing to any sum.
SLACK = 6.0  # See `LocalScore.families`.
BAND = 600.0  # The range of log weights that a float can hold.
ENTRIES_PER_BLOCK = 1 << 16


@dataclass(frozen=True, eq=False)
class Tables:
    """Node v's entry for the set with bit mask A is `entries[first[v] + A]`.

    It is a log weight, relative to the score of the node's best family.
    """

    candidates: Ints
    first: Ints
    entries: Singles


def build_tables(
    score: LocalScore, candidates: Ints, log_odds: Floats, required: Bools, most: int, summed: bool
) -> Tables:
    """Score the families among each node's candidates, and fold them over subsets.

    Args:
        log_odds: The prior's term for each candidate.
        required: The candidates without which a family is impossible.
        most: The largest number of parents.
        summed: Whether an entry is the sum of its families' weights, or the largest.
    """
    widths = sizes(candidates)
    order, first = np.argsort(widths, kind="stable"), np.empty(len(widths), np.int64)
    first[order] = np.cumsum(1 << widths[order]) - (1 << widths[order])  # A block's are adjacent.
    entries = np.empty((1 << widths).sum(), np.float32)
    needed = required @ (1 << np.arange(candidates.shape[1]))

    def fill(nodes: Ints) -> None:
        slack = np.inf if needed[nodes].any() else SLACK
        scores = score.families(nodes, candidates[nodes, : widths[nodes[0]]], most, slack)
        tables = entries[first[nodes[0]] :][: scores.size].reshape(scores.shape)
        sums = _fold(scores, log_odds[nodes], needed[nodes], summed, tables)
        if summed:
            tables += np.log(sums, out=sums)  # NumPy's logarithm is several times a kernel's speed.

    groups = [(np.flatnonzero(widths == width), width) for width in np.unique(widths)[::-1]]
    map_blocks(
        fill,
        [
            nodes[rows]
            for nodes, width in groups
            for rows in blocks(len(nodes), ENTRIES_PER_BLOCK >> width)
        ],
    )
    return Tables(candidates, first, entries)


@helper
def _over_subsets(table: Floats, summed: bool) -> None:
    """Replace each entry by the sum, or the largest, of the entries for its subsets."""
    size, bit = np.uint64(len(table)), np.uint64(1)
    if size >= 4:  # The two lowest bits at once: their loops would be too short to be quick.
        for s in range(0, len(table), 4):
            a, b, c, d = table[s], table[s + 1], table[s + 2], table[s + 3]
            b, d = (a + b, c + d) if summed else (max(a, b), max(c, d))
            c, d = (a + c, b + d) if summed else (max(a, c), max(b, d))
            table[s + 1], table[s + 2], table[s + 3] = b, c, d
        bit = np.uint64(4)
    while bit < size:
        for low in range(np.uint64(0), size, bit + bit):
            high = low + bit
            for i in range(bit):
                without, with_bit = table[low + i], table[high + i]
                table[high + i] = without + with_bit if summed else max(without, with_bit)
        bit += bit


@kernel
def _fold(scores: Floats, log_odds: Floats, needed: Ints, summed: bool, tables: Singles) -> Floats:
    """Fill `tables` with each set's best score or, if `summed`, the scale of its sum."""
    size, sums = scores.shape[1], np.ones(scores.shape if summed else (0, 0))
    best, weights = np.empty(size), np.empty(size)
    for node in range(len(scores)):
        score, out = scores[node], tables[node]
        weights[0], half, slot = 0.0, 1, 0
        while half < size:
            with_slot, odds = weights[half:], log_odds[node, slot]
            for s in range(half):
                with_slot[s] = weights[s] + odds
            half, slot = 2 * half, slot + 1
        need = needed[node]
        for s in range(size):
            best[s] = score[s] = score[s] + weights[s] if s & need == need else -np.inf
        _over_subsets(best, np.bool_(False))  # type: ignore[arg-type]
        top = ceiling = best[size - 1]
        for s in range(size):
            out[s] = max(best[s] - top, IMPOSSIBLE)
        # Weights span more than a float can hold, so sum them in bands, from the heaviest down.
        while summed and ceiling > -np.inf:
            for s in range(size):
                counts = best[s] - NEGLIGIBLE < score[s] <= ceiling
                weights[s] = math.exp(score[s] - ceiling) if counts else 0.0
            _over_subsets(weights, summed)
            below = -np.inf
            for s in range(size):
                if best[s] <= ceiling - BAND:
                    below = max(below, best[s])
                elif best[s] <= ceiling:
                    sums[node, s], out[s] = weights[s], ceiling - top
            ceiling = below
    return sums

"""Gibbs sampling of node orders. Each node has a position in (0, 1), and parents come earlier."""

import math
from itertools import pairwise

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints, Singles
from omicdag.core.nodes import FREE
from omicdag.core.parents import NONE, keep
from omicdag.runtime.compiled import helper, kernel
from omicdag.runtime.threads import blocks, stop_if_cancelled
from omicdag.search.order.tables import Tables

FEW_NEIGHBOURS = 128
MOVES_PER_CALL = 100_000  # Ctrl-C waits for a kernel to end.


class OrderChain:
    """A Markov chain over orders, which weighs each DAG by its number of orderings.

    The `sinks`, which can have no children, stay at position 1. Each tier keeps to its own
    stretch of the positions, so these must start in the order of the tiers.
    """

    def __init__(
        self, tables: Tables, positions: Floats, sinks: Bools, tier: Ints, rng: np.random.Generator
    ) -> None:
        self.tables, self._rng = tables, rng
        self.positions = positions = np.where(sinks, 1.0, positions)
        candidates = tables.candidates
        self._bits = 1 << np.arange(candidates.shape[1])
        earlier = (candidates != NONE) & (positions[candidates] < positions[:, None])
        # Where in the tables each node's entry for its earlier candidates lies.
        self._entry = tables.first + earlier @ self._bits
        self._stretch = _stretches(positions, np.where(sinks, FREE, tier))
        is_settled = self._stretch[candidates, 1] <= self._stretch[:, :1]
        self._starts, self._links = _link(np.where(sinks[:, None] | is_settled, NONE, candidates))
        self._base = tables.first + (earlier & is_settled) @ self._bits

    def sweep(self, temperatures: Floats) -> None:
        """Move every node once at each temperature."""
        nodes = len(self.positions)
        for some in blocks(len(temperatures), MOVES_PER_CALL // nodes):
            stop_if_cancelled()
            uniforms = self._rng.random((len(temperatures[some]), nodes, 2))
            graph = self._starts, self._links, self._stretch, self._base, self.tables.entries
            _sweep(*graph, self.positions, self._entry, 1 / temperatures[some], uniforms)

    def probabilities(self) -> Floats:
        """From summed tables, the chance that each candidate is a parent, given the order."""
        first, entries = self.tables.first[:, None], self.tables.entries
        without = first + ((self._entry[:, None] - first) & ~self._bits)
        loss = np.minimum(entries[without] - entries[self._entry, None], 0)
        return np.asarray(-np.expm1(loss, dtype=np.float64))

    def best_parents(self) -> Ints:
        """From tables of maxima, the best DAG that the order admits."""
        first, entries = self.tables.first, self.tables.entries
        mask = self._entry - first
        for bit in self._bits[::-1]:
            spare = entries[first + (mask & ~bit)] >= entries[self._entry]
            mask = np.where(spare, mask & ~bit, mask)
        chosen: Bools = (mask[:, None] & self._bits) > 0
        return keep(self.tables.candidates, chosen)


def _stretches(positions: Floats, tier: Ints) -> Floats:
    """The lowest and the highest position that each node may take."""
    stretch = np.tile([0.0, 1.0], (len(tier), 1))
    for early, late in pairwise(tier == level for level in np.unique(tier[tier != FREE])):
        stretch[early, 1] = stretch[late, 0] = (positions[early].max() + positions[late].min()) / 2
    return stretch


def _link(candidates: Ints) -> tuple[Ints, Array]:
    """Each node's neighbours as rows of (neighbour, its bit in my mask, my bit in its mask)."""
    nodes = len(candidates)
    child, slot = np.nonzero(candidates != NONE)
    parent = candidates[child, slot]
    pairs, row = np.unique([child * nodes + parent, parent * nodes + child], return_inverse=True)
    row = row.reshape(2, -1)
    links = np.zeros((len(pairs), 3), np.uint32)
    links[:, 0] = pairs % nodes
    links[row[0], 1] = links[row[1], 2] = 1 << slot
    return np.searchsorted(pairs, np.arange(nodes + 1) * nodes), links


@helper
def _sort(keys: Floats, count: int, first: int, ordered: Floats, items: Ints) -> None:
    """Put the keys in order, and beside each its place among them plus `first`."""
    if count > FEW_NEIGHBOURS:
        for rank, i in enumerate(np.argsort(keys[:count])):
            ordered[rank], items[rank] = keys[i], first + i
        return
    for i in range(count):
        items[i] = NONE
    for i in range(count):  # Counting has no branch to mispredict, and it vectorises.
        key, rank = keys[i], 0
        for j in range((count + 7) & -8):
            rank += keys[j] < key
        while items[rank] != NONE:
            rank += 1
        ordered[rank], items[rank] = key, first + i


@kernel
def _sweep(
    starts: Ints,
    links: Array,
    stretch: Floats,
    first: Ints,
    entries: Singles,
    positions: Floats,
    entry: Ints,
    inverse_temperatures: Floats,
    uniforms: Floats,
) -> None:
    """Draw each node's position given all the others'. Its neighbours cut its stretch into gaps.

    `first` is each node's entry with no candidates before it but those of earlier tiers.
    """
    nodes = len(positions)
    edges, weights, passed = np.empty(nodes + 1), np.empty(nodes + 1), np.empty(nodes, np.int64)
    keys = np.empty(nodes + 8)
    for sweep in range(len(inverse_temperatures)):
        for v in range(nodes):
            count = starts[v + 1] - starts[v]
            if positions[v] == 1:
                continue
            for i in range(count):
                keys[i] = positions[links[starts[v] + i, 0]]
            for i in range(8):
                keys[count + i] = 2.0
            _sort(keys, count, starts[v], edges, passed)
            edges[count], floor = 1.0, stretch[v, 0]
            for i in range(count + 1):
                edges[i] = min(max(edges[i], floor), stretch[v, 1])

            # Passing a neighbour lets it be v's parent, and stops v from being its parent.
            own, others = first[v], 0.0
            weights[0] = heaviest = float(entries[own]) if edges[0] > floor else -np.inf
            for i in range(count):
                u, theirs = links[passed[i], 0], np.int64(links[passed[i], 2])
                own += links[passed[i], 1]
                entry[u] = first[u] + ((entry[u] - first[u]) | theirs)
                others += float(entries[entry[u] - theirs]) - float(entries[entry[u]])
                weights[i + 1] = (
                    float(entries[own]) + others if edges[i + 1] > edges[i] else -np.inf
                )
                heaviest = max(heaviest, weights[i + 1])

            total, low = 0.0, floor
            for i in range(count + 1):
                exponent = (weights[i] - heaviest) * inverse_temperatures[sweep]
                if exponent > -25:
                    total += (edges[i] - low) * math.exp(exponent)
                weights[i], low = total, edges[i]

            drawn, gap, low, own = uniforms[sweep, v, 0] * total, 0, floor, first[v]
            while gap < count and weights[gap] <= drawn:
                own += links[passed[gap], 1]
                entry[links[passed[gap], 0]] -= links[passed[gap], 2]
                low = edges[gap]
                gap += 1
            entry[v] = own
            share = 1e-6 + (1 - 2e-6) * uniforms[sweep, v, 1]
            positions[v] = min(low + (edges[gap] - low) * share, 1 - 1e-16)

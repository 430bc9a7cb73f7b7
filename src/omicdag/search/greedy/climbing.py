"""Hill climbing with a tabu list, over DAGs whose arcs come from each node's candidates.

An arc is known by its place in the flattened rows of candidates. There is one move for each: it
is deleted if present, and otherwise added, in place of its reverse if that is present.
"""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, keep
from omicdag.families.local import LocalScore
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import blocks, stop_if_cancelled

# Equivalent DAGs differ in score by rounding alone, which must not decide between them.
DIGITS = 7
FAMILIES_PER_CALL = 2048


@dataclass(frozen=True, eq=False)
class Landscape:
    """The graphs to search among, and their scores.

    Attributes:
        candidates: A row of possible parents for each of `nodes`.
        most: The most parents that a move may leave a node with.
        penalty: What each arc costs.
    """

    score: LocalScore
    rules: Rules
    nodes: Ints
    candidates: Ints
    most: int
    penalty: float


def climb(landscape: Landscape, start: Ints, tabu: int) -> tuple[Ints, float]:
    """The best parents found by always taking the best move, and their gain over `start`.

    No move may return to one of the last `tabu` graphs, which lets the search go downhill. It
    ends after that many steps without a new best.
    """
    graph = _Graph(landscape, start)
    recent: list[set[int]] = []  # Each of those graphs, as the arcs in which it differs from this.
    best, best_gain, gain, idle = graph.chosen.copy(), 0.0, 0.0, 0
    while idle <= tabu:
        barred = [
            arc for arcs in recent if len(arcs) < 3 for arc in arcs if graph.flips(arc) == arcs
        ]
        if (arc := graph.best_move(barred)) == NONE:
            break
        flipped = graph.flips(arc)
        recent = [arcs ^ flipped for arcs in [set(), *recent][:tabu]]
        gain, idle = gain + graph.make(arc), idle + 1
        if gain > best_gain + 10**-DIGITS:
            best, best_gain, idle = graph.chosen.copy(), gain, 0
    return keep(landscape.candidates, best), best_gain


class _Graph:
    """A DAG, with the gain from every move kept up to date."""

    def __init__(self, landscape: Landscape, start: Ints) -> None:
        candidates, nodes, rules = landscape.candidates, landscape.nodes, landscape.rules
        self._landscape, self._width = landscape, candidates.shape[1]
        self.chosen = (candidates[..., None] == start[:, None]).any(axis=2) & (candidates != NONE)
        self._fixed = (candidates == NONE) | rules.requires(candidates, nodes[:, None])
        row_of = np.full(rules.outcome + 2, NONE)
        row_of[nodes] = np.arange(len(nodes))
        self._sources = row_of[candidates]
        self._reverse = _reverse_arcs(self._sources)
        self._change, self._offers = np.zeros((2, candidates.size))
        # A move that would close a cycle is not tried again until an arc of that cycle has gone.
        self._cyclic = np.zeros(candidates.size, bool)
        self._blocked_by: defaultdict[int, list[int]] = defaultdict(list)
        for rows in blocks(len(nodes), FAMILIES_PER_CALL // (self._width + 1)):
            self._rescore(np.arange(rows.start, rows.stop))

    def flips(self, arc: int) -> set[int]:
        """The arcs that an arc's move changes."""
        reverse = int(self._reverse[arc])
        return {arc, reverse} if reverse != NONE and self.chosen.flat[reverse] else {arc}

    def best_move(self, barred: list[int]) -> int:
        """The arc whose move gains most and leaves a DAG, or NONE."""
        offers = self._offers.copy()
        offers[self._cyclic] = offers[barred] = -np.inf
        while len(offers) and offers[arc := int(offers.argmax())] > -np.inf:
            stop_if_cancelled()
            if self.chosen.flat[arc] or not len(path := _detour(self._sources, self.chosen, arc)):
                return arc
            self._cyclic[arc], offers[arc] = True, -np.inf
            for link in path.tolist():
                self._blocked_by[link].append(arc)
        return NONE

    def make(self, arc: int) -> float:
        """Make an arc's move, and return its gain."""
        flipped = sorted(self.flips(arc))
        gain = float(self._change[flipped].sum())
        for other in flipped:
            self.chosen.flat[other] = not self.chosen.flat[other]
            self._cyclic[self._blocked_by.pop(other, [])] = False
        self._rescore(np.array(flipped) // self._width)
        return gain

    def _rescore(self, rows: Ints) -> None:
        """Price adding or deleting each candidate of these nodes, and the moves that do so."""
        stop_if_cancelled()
        landscape, chosen, width = self._landscape, self.chosen[rows], self._width
        room = chosen.sum(axis=1, keepdims=True) < landscape.most
        row, slot = np.nonzero(~self._fixed[rows] & (chosen | room))
        sets = np.vstack([chosen, chosen[row] ^ (np.arange(width) == slot[:, None])])
        owners = np.concatenate([rows, rows[row]])
        parents = keep(landscape.candidates[owners], sets)
        scores = landscape.score.local(landscape.nodes[owners], parents)
        scores -= landscape.penalty * sets.sum(axis=1)

        arcs = rows[:, None] * width + np.arange(width)
        self._change[arcs] = -np.inf
        self._change[arcs[row, slot]] = scores[len(rows) :] - scores[row]
        reverse = self._reverse[arcs]
        arcs = np.append(arcs, reverse[reverse != NONE])
        reverse = self._reverse[arcs]
        replaces = (reverse != NONE) & self.chosen.ravel()[reverse]
        offers = self._change[arcs] + np.where(replaces, self._change[reverse], 0)
        self._offers[arcs] = offers.round(DIGITS)


def _reverse_arcs(sources: Ints) -> Ints:
    ends = [(source, row) for row, listed in enumerate(sources.tolist()) for source in listed]
    place = {pair: arc for arc, pair in enumerate(ends)}
    return np.array([place.get((row, source), NONE) for source, row in ends], np.int64)


@kernel
def _detour(sources: Ints, chosen: Bools, arc: int) -> Ints:
    """The arcs of a shortest path from an arc's target back to its source, if there is one.

    The arc's own reverse is no such path. `sources` holds rows, or NONE for a node without one.
    """
    width = sources.shape[1]
    target, source = arc // width, sources[arc // width, arc % width]
    onward, queue = np.full(len(sources), NONE), np.empty(len(sources), np.int64)
    queue[0], head, tail = source, 0, int(source != NONE)
    while head < tail and onward[target] == NONE:
        v, head = queue[head], head + 1
        for slot in range(width):
            u = sources[v, slot]
            if chosen[v, slot] and onward[u] == NONE and not (v == source and u == target):
                onward[u], queue[tail] = v * width + slot, u
                tail += 1
    length, v = 0, target
    while onward[v] != NONE:
        queue[length], v = onward[v], onward[v] // width
        length += 1
    return queue[:length]

"""The maximum spanning forest by mutual information, without holding every pair.

This is Kruskal's algorithm on short lists of each feature's best partners. A list is drawn up
again, among the partners still possible, only when the algorithm reaches its end.
"""

import heapq

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE
from omicdag.families.information.dependence import Dependence
from omicdag.runtime.threads import map_blocks, stop_if_cancelled
from omicdag.search.shortlist import largest

PARTNERS = 16


class _Forest:
    """Trees that can each be directed away from some root without breaking a rule."""

    def __init__(self, rules: Rules, root: int) -> None:
        size = len(rules.usable)
        self._rules, self._open = rules, np.arange(size) != root
        self.tree, self.parent = np.arange(size), np.full(size, NONE)
        self._members = [[node] for node in range(size)]
        self._could_lead = np.ones(size, bool)
        self._ruled = rules.restricts or not rules.usable.all()
        for source, target in rules.required[rules.required[:, 1] != rules.outcome]:
            self._merge(source, target, True, False)

    def directions(self, a: Ints, b: Ints) -> tuple[Bools, Bools]:
        """Whether a -> b and b -> a could be added. A tree takes a parent only at its root."""
        apart = self.tree[a] != self.tree[b]
        forward = apart & (self._could_lead[b] & self._open[b])
        backward = apart & (self._could_lead[a] & self._open[a])
        if self._ruled:
            return forward & self._rules.allows(a, b), backward & self._rules.allows(b, a)
        return forward, backward

    def join(self, a: int, b: int) -> bool:
        if self.tree[a] == self.tree[b]:
            return False
        forward, backward = map(bool, self.directions(np.array(a), np.array(b)))
        if forward or backward:
            self._merge(a, b, forward, backward)
        return forward or backward

    def _merge(self, a: int, b: int, forward: bool, backward: bool) -> None:
        for end, leads in ((a, forward), (b, backward)):
            if not leads:
                self._could_lead[self._members[self.tree[end]]] = False
        small, large = sorted(self.tree[[a, b]], key=lambda tree: len(self._members[tree]))
        a_leads = forward and not (backward and self.tree[a] == small)
        above, node = (a, b) if a_leads else (b, a)
        while node != NONE:  # The lower tree now hangs from the new edge.
            self.parent[node], above, node = above, node, self.parent[node]
        self.tree[self._members[small]] = large
        self._members[large] += self._members[small]
        self._members[small] = []


def spanning_forest(dependence: Dependence, rules: Rules, floor: float, root: int = NONE) -> Ints:
    """Each feature's parent, or NONE. Only a required edge has information below `floor`."""
    forest, size = _Forest(rules, root), dependence.size
    partners, weights = _best_partners(dependence, forest, np.arange(size))
    slots = np.zeros(size, np.int64)
    queue = [(-weight, node) for node, weight in enumerate(weights[:, 0].tolist())]
    heapq.heapify(queue)
    joins_left = len(np.unique(forest.tree[rules.usable])) - 1
    while joins_left > 0 and queue and -queue[0][0] >= floor:
        stop_if_cancelled()
        bound, node = heapq.heappop(queue)
        if slots[node] == PARTNERS:
            spent = _spent(forest, partners, weights, node, dependence)
            partners[spent], weights[spent] = _best_partners(dependence, forest, spent)
            slots[spent] = 0
        elif weights[node, slots[node]] >= -bound:  # Otherwise the list is newer than the queue.
            joins_left -= forest.join(node, partners[node, slots[node]])
            slots[node] += 1
        heapq.heappush(queue, (-weights.item(node, min(slots[node], PARTNERS - 1)), node))
    return forest.parent


def _spent(
    forest: _Forest, partners: Ints, weights: Floats, node: int, dependence: Dependence
) -> Ints:
    """The node, and a block of those likely to need a new list next: blocks are far cheaper."""
    last = weights[:, -1]
    used_up = (forest.tree[partners] == forest.tree[:, None]).all(axis=1) & (last > -np.inf)
    others = np.flatnonzero(used_up & (np.arange(len(last)) != node))
    return dependence.blocks(np.append(node, others[np.argsort(-last[others], kind="stable")]))[0]


def _best_partners(dependence: Dependence, forest: _Forest, nodes: Ints) -> tuple[Ints, Floats]:
    everyone = np.arange(dependence.size)

    def of_block(block: Ints) -> tuple[Ints, Floats]:
        shared = dependence.against_all(block).astype(np.float32)
        shared[~np.logical_or(*forest.directions(block[:, None], everyone))] = -np.inf
        best = largest(shared, PARTNERS)
        return best, np.where(best == NONE, -np.inf, np.take_along_axis(shared, best, axis=1))

    partners, weights = zip(*map_blocks(of_block, dependence.blocks(nodes)), strict=True)
    return np.vstack(partners), np.vstack(weights)

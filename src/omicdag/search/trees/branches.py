"""Growing a tree from its root, branch by branch and layer by layer, as TL-BSLA does."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE

# Each feature's information with one node, given a third node or NONE.
Information = Callable[[Ints, int, int], Floats]


@dataclass(frozen=True)
class Thresholds:
    """The information needed to join a branch or to start one, and the most that siblings share."""

    child: float
    branch: float
    sibling: float


class Growth:
    """A forest under construction.

    Attributes:
        parent: Each node's parent, or NONE.
        free: The nodes that are in no tree and may join one. A node with a required parent is
            never free: it follows that parent.
    """

    def __init__(
        self, information: Information, rules: Rules, thresholds: Thresholds, release: bool
    ) -> None:
        self._information, self._rules = information, rules
        self._thresholds, self._release = thresholds, release
        self.parent = np.full(len(rules.usable), NONE)
        self.parent[rules.required[:, 1]] = rules.required[:, 0]
        self.free = rules.usable & (self.parent == NONE)

    def grow(self, root: int, wanted: Bools) -> None:
        """Add a tree of free features that are `wanted`."""
        self._extend(self._place(np.array([root]), NONE)[1:], wanted)
        options = np.flatnonzero(self.free & wanted)
        options = options[self._rules.allows(np.array(root), options)]
        shared = self._information(options, root, NONE)
        for option in _falling(shared):
            if shared[option] < self._thresholds.branch:
                break
            if self.free[options[option]]:
                self._extend(self._place(options[[option]], root), wanted)

    def _extend(self, bottom: Ints, wanted: Bools) -> None:
        """Add layers to a branch until no free feature depends enough on its last."""
        pool = np.empty(0, np.int64)
        while len(bottom):
            if self._release or not len(pool):
                pool, least = np.flatnonzero(self.free & wanted), self._thresholds.child
            else:  # Those that the last layer passed over stay in this branch.
                least = -np.inf
            best, strength = self._best_parents(pool, bottom)
            stays = (best != NONE) & (strength >= least)
            if not stays.any() and least == -np.inf:
                pool = pool[stays]
                continue
            order = _falling(strength[stays])
            pool, best = pool[stays][order], best[stays][order]
            bottom = self._next_layer(pool, best)
            pool = pool[self.free[pool]]

    def _best_parents(self, features: Ints, bottom: Ints) -> tuple[Ints, Floats]:
        """Each feature's allowed bottom node of largest max(I(f; b), I(f; b | parent of b))."""
        best, strength = np.full(len(features), NONE), np.full(len(features), -np.inf)
        for node in bottom:
            at = np.flatnonzero(self._rules.allows(node, features))
            shared = np.maximum(
                self._information(features[at], node, NONE),
                self._information(features[at], node, self.parent[node]),
            )
            better = shared > strength[at] + 1e-12
            best[at[better]], strength[at[better]] = node, shared[better]
        return best, strength

    def _next_layer(self, pool: Ints, best: Ints) -> Ints:
        """Each parent takes those of its assignees, in order, that no elder sibling explains."""
        layer = [np.empty(0, np.int64)]
        for parent in np.unique(best):
            waiting = pool[best == parent]
            while len(waiting):
                layer.append(self._place(waiting[:1], parent))
                shared = self._information(waiting[1:], waiting[0], parent)
                waiting = waiting[1:][shared <= self._thresholds.sibling]
        return np.concatenate(layer)

    def _place(self, nodes: Ints, parent: int) -> Ints:
        """Give nodes a parent, and return them with their required descendants."""
        self.parent[nodes], self.free[nodes] = parent, False
        source, target = self._rules.required.T
        placed = [nodes]
        while len(source) and len(placed[-1]):
            placed.append(target[np.isin(source, placed[-1])])
        return np.concatenate(placed)


def _falling(values: Floats) -> Ints:
    """Largest first. Equal tables can differ in their last digits, which must not break a tie."""
    return np.argsort(-values.round(12), kind="stable")

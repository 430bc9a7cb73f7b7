"""What the data leave open about the graph, and networks drawn with it settled at random."""

import heapq
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph, starts
from omicdag.families.conditionals.moments import Moments
from omicdag.runtime.compiled import kernel

# How an arc's direction stands.
FIXED = 0
REVERSIBLE = 1  # Either way fits the data alike, as long as no new collider forms.
DOUBTED = 2  # The data lean one way, but that is not trusted.
LOOPING = 3  # It is known, but would close a cycle.

FEWEST_DRAWS, MOST_DRAWS = 200, 2_000
WORK = 2_000_000  # Nodes and arcs in all the draws, between those limits.


class Evidence(IntEnum):
    """What an arc's direction rests on, weakest first."""

    ASSOCIATION = 0
    ASSUMPTION = 1
    TIME = 2
    ANCHOR = 3
    EXPERIMENT = 4


@dataclass(frozen=True, eq=False)
class Carriers:
    """The outcome's signals, each with the nodes that may carry it.

    Attributes:
        chance: That the signal is real, and that this node carries it.
        in_model: Whether the node is a parent of the outcome in the model.
        slopes: For each of the outcome's predictors, the slopes on the nodes' columns in turn.
    """

    node: Ints
    signal: Ints
    chance: Floats
    in_model: Bools
    slopes: Floats
    errors: Floats

    def draw(self, count: int, rng: np.random.Generator, *, all_real: bool = False) -> Bools:
        """Draws by carriers. With `all_real`, every signal has one in every draw."""
        chosen = np.zeros((count, len(self.node)), bool)
        for signal in np.unique(self.signal):
            own = np.flatnonzero(self.signal == signal)
            limits = np.cumsum(self.chance[own] / (self.chance[own].sum() if all_real else 1))
            which = np.searchsorted(limits, (rng.permutation(count) + 0.5) / count)
            chosen[:, own] = which[:, None] == np.arange(len(own))
        return chosen


@dataclass(frozen=True, eq=False)
class Doubts:
    """The arcs of `moments.graph` are all that features may have: an open edge has one each way.

    Attributes:
        standing: How each arc's direction stands.
        in_model: Whether the model has it.
        support: The chance that its edge is real.
        evidence: The `Evidence` for its direction.
        natural: For each continuous feature that was perturbed, its mean in the other samples.
        perturbed: Its mean in those. Both are NaN for any other node.
    """

    moments: Moments
    standing: Ints
    in_model: Bools
    support: Floats
    evidence: Ints
    carriers: Carriers
    natural: Floats
    perturbed: Floats

    @property
    def graph(self) -> Graph:
        return self.moments.graph

    @cached_property
    def is_open(self) -> Bools:
        return np.isin(self.standing, (REVERSIBLE, DOUBTED))

    @property
    def draws(self) -> int:
        affordable = WORK // (self.graph.size + len(self.standing))
        return min(max(affordable, FEWEST_DRAWS), MOST_DRAWS) // 2 * 2

    def orient(self, rng: np.random.Generator) -> tuple[Bools, Array]:
        """For each draw, the arcs of a DAG with every edge, and each node's rank in it.

        Draws come in pairs from a shuffle and its reverse, so a lone edge goes each way in half.
        """
        graph, half = self.graph, self.draws // 2
        shuffles = rng.permuted(np.tile(np.arange(graph.size, dtype=np.int32), (half, 1)), axis=1)
        shuffles = np.stack([shuffles, shuffles[:, ::-1]], axis=1).reshape(2 * half, -1)
        steering = np.flatnonzero(self.standing <= REVERSIBLE)
        steering = steering[np.argsort(graph.source[steering], kind="stable")]
        first = starts(np.bincount(graph.source[steering], minlength=graph.size))
        ranks = _ranks(first, graph.target[steering], self.standing[steering] == FIXED, shuffles)
        forward = ranks.take(graph.source, axis=1) < ranks.take(graph.target, axis=1)
        return forward & (self.standing != LOOPING), ranks


@kernel
def _ranks(first: Ints, children: Ints, fixed: Bools, shuffles: Array) -> Array:
    """Take the nodes in each shuffle's order, but after the parents that are fixed.

    A node with more reversible neighbours already taken goes first. That is maximum cardinality
    search, which directs those edges without making a collider.
    """
    size = shuffles.shape[1]
    ranks = np.empty_like(shuffles)
    place, waiting, pull = (
        np.empty(size, np.int32),
        np.empty(size, np.int32),
        np.empty(size, np.int32),
    )
    for draw in range(len(shuffles)):
        for at in range(size):
            place[shuffles[draw, at]], ranks[draw, at], waiting[at], pull[at] = at, -1, 0, 0
        for arc in range(len(children)):
            waiting[children[arc]] += fixed[arc]
        queue, reached, taken = [0], 1, 0
        while taken < size:
            if not queue:
                queue.append(reached)
                reached += 1
            node = shuffles[draw, heapq.heappop(queue) % size]
            if ranks[draw, node] >= 0 or waiting[node]:
                continue
            ranks[draw, node], taken = taken, taken + 1
            for arc in range(first[node], first[node + 1]):
                child = children[arc]
                waiting[child] -= fixed[arc]
                pull[child] += not fixed[arc]
                is_due = pull[child] > 0 or place[child] < reached
                if is_due and ranks[draw, child] < 0 and not waiting[child]:
                    heapq.heappush(queue, place[child] - pull[child] * size)
    return ranks

"""The best DAG that the families can form, one strongly connected component at a time.

With b(v, W) the best score of v with parents inside W, f(W + v) = max of f(W) + b(v, W).
"""

from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE, to_arcs
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import map_blocks
from omicdag.search.exact.bounds import Bounds, split_bounds
from omicdag.search.exact.components import components
from omicdag.search.exact.families import TIE, Families
from omicdag.search.exact.frontier import Layer, Network, TooWideError, beam, best_networks, prove
from omicdag.search.exact.masks import Masks, first_outside, masks_among

LARGEST_COMPONENT = 40  # Two halves, each with a table of 2^20 scores.
QUICK_LAYER = 10_000


def optimal_networks(
    families: Families, most: int, widest: int, generations: Ints | None = None
) -> list[Ints]:
    """Up to `most` optimal DAGs, each as the place of every node's family.

    Args:
        widest: The most sets that a layer may hold before `TooWideError` is raised.
        generations: Each node's possible parents, if it must follow one of them in the ordering.
    """
    labels = component_labels(families, generations)
    if np.bincount(labels).max() > LARGEST_COMPONENT:
        raise TooWideError
    chosen = families.start[:-1]
    tied = families.score >= families.score[chosen[families.owner]] - TIE
    undecided = (np.bincount(labels)[labels] > 1) | (np.bincount(families.owner, tied) > 1)
    groups = np.split(np.argsort(labels, kind="stable"), np.cumsum(np.bincount(labels)))
    answers = map_blocks(
        lambda nodes: _solve(families, nodes, most, widest, generations),
        [groups[label] for label in np.unique(labels[undecided])],
    )
    return [
        with_families(chosen, families, np.concatenate([chosen[:0], *parts]))
        for parts in islice(product(*answers), most)
    ]


def component_labels(families: Families, generations: Ints | None = None) -> Ints:
    source, row = to_arcs(families.parents)
    arcs = (source, families.owner[row]) if generations is None else to_arcs(generations)
    return components(*arcs, len(families.start) - 1)


def with_families(chosen: Ints, families: Families, places: Ints) -> Ints:
    """A copy of each node's choice, in which these families replace their owners'."""
    chosen = chosen.copy()
    chosen[families.owner[places]] = places
    return chosen


def _solve(
    families: Families, nodes: Ints, most: int, widest: int, generations: Ints | None
) -> list[Network]:
    lists, follows = masks_among(families, nodes), np.zeros(len(nodes), np.int64)
    if generations is not None:
        inside = generations[nodes][:, :, None] == nodes
        upstream = ((generations[nodes] != NONE) & ~inside.any(axis=2)).any(axis=1)
        follows = np.where(upstream, 0, inside.any(axis=1) @ (1 << np.arange(len(nodes))))

    def attempt(half: int, splits: int, width: int, allowed: int) -> list[Network]:
        bounds = split_bounds(families, nodes, lists, max(half, (len(nodes) + 1) // 2), splits)
        moves = _Sources(lists, follows, bounds)
        return best_networks(moves, prove(moves, beam(moves, width), allowed), most)

    try:  # Most components yield to tables that cost no more than their families did.
        half = min(max(len(lists.masks).bit_length() + 1, 10), 16)
        return attempt(half, splits=1, width=16, allowed=min(widest, QUICK_LAYER))
    except TooWideError:
        return attempt(half=18, splits=6, width=2000, allowed=widest)


@dataclass(frozen=True, eq=False)
class _Sources:
    """Orders nodes from the front. A node with `follows` set must come after one of those."""

    lists: Masks
    follows: Ints
    bounds: Bounds

    @property
    def steps(self) -> int:
        return len(self.follows)

    def successors(self, sets: Ints, scores: Floats, floor: float) -> Layer:
        return Layer(*_extend(*self.lists[:4], self.follows, *self.bounds, sets, scores, floor))

    def choices(self, before: int, node: int) -> Ints:
        if _must_wait(self.follows, before, node):
            return np.empty(0, np.int64)
        return self.lists.best_outside(node, ~before)


@kernel
def _must_wait(follows: Ints, placed: int, node: int) -> bool:
    """The generational rule. If every node must follow another, any may go first."""
    if follows[node] == 0 or follows[node] & placed:
        return False
    waits = placed != 0
    for other in range(len(follows)):
        waits |= follows[other] == 0
    return waits


@kernel
def _extend(
    start: Ints,
    users: Ints,
    scores: Floats,
    masks: Ints,
    follows: Ints,
    bits: Ints,
    tables: Floats,
    sets: Ints,
    totals: Floats,
    floor: float,
) -> tuple[Ints, Floats, Floats]:
    nodes, found = len(follows), 0
    grown, values = np.empty(len(sets) * nodes, np.int64), np.empty((2, len(sets) * nodes))
    left = np.empty((len(bits), 2), np.int64)
    for i in range(len(sets)):
        placed, low, high = sets[i], 0, nodes
        for v in range(nodes):
            # A node whose one best family is at hand loses nothing by going next: do not branch.
            settled = (
                masks[start[v]] & ~placed == 0 and scores[start[v] + 1] < scores[start[v]] - TIE
            )
            if settled and not placed >> v & 1 and (follows[v] == 0 or follows[v] & placed):
                low, high = v, v + 1
                break
        for split in range(len(bits)):
            for half in range(2):
                index = 0
                for v in range(nodes):
                    index += bits[split, half, v] * (~placed >> v & 1)
                left[split, half] = index
        for v in range(low, high):
            if placed >> v & 1 or _must_wait(follows, placed, v):
                continue
            hope, rest = totals[i] + scores[start[v]], np.inf
            for split in range(len(bits)):
                first = tables[split, 0, left[split, 0] - bits[split, 0, v]]
                rest = min(rest, first + tables[split, 1, left[split, 1] - bits[split, 1, v]])
                if hope + rest < floor:
                    break
            if hope + rest < floor:
                continue
            total = totals[i] + scores[first_outside(users, start[v], ~placed)]
            if total + rest > floor:
                grown[found] = placed | 1 << v
                values[0, found], values[1, found] = total, total + rest
                found += 1
    return grown[:found], values[0, :found], values[1, :found]

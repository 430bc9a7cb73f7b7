"""Partial orderings: the best DAG in which only a few nodes, the last sinks, have parents.

Backwards over the set R of sinks, G(R + v) = max of G(R) + the gain of v with no parent in R.
"""

from dataclasses import dataclass, replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE, sizes
from omicdag.runtime.compiled import kernel
from omicdag.search.exact.families import TIE, Families
from omicdag.search.exact.frontier import Layer, TooWideError, beam, best_networks, prove
from omicdag.search.exact.masks import Masks, first_outside, masks_among
from omicdag.search.exact.optimum import with_families

MOST_SINKS = 62  # The bits of a mask.
BEAM = 500


def partial_networks(
    families: Families, count: int, sinks: Ints, most: int, widest: int
) -> tuple[list[Ints], bool]:
    """Up to `most` best DAGs in which at most `count` nodes have parents, and if that is proven.

    Args:
        sinks: Nodes that count among them in any case. All that need parents must be here.
    """
    alone = families.smallest
    gain = families.score - families.score[alone[families.owner]]
    gain[np.isin(families.owner, sinks)] += gain[families.start[:-1]].sum() + 1
    top = gain[families.start[:-1]]
    ranked = np.argsort(-top.round(6), kind="stable")[: np.count_nonzero(top)]
    if not len(ranked):
        return [alone], True
    lists = masks_among(replace(families, score=gain), np.sort(ranked[:MOST_SINKS]))
    # A sink without parents is no different from any other node.
    lists.family[sizes(families.parents[lists.family]) == 0] = NONE
    moves = _Sinks(lists, min(count, len(ranked)))
    layers = beam(moves, BEAM)
    try:
        layers = prove(moves, layers, widest)
        proven = not _outsiders_could_win(moves, layers[-1].scores.max(), top[ranked], widest)
    except TooWideError:
        proven = False
    networks = [np.array(places) for places in best_networks(moves, layers, most)]
    return [with_families(alone, families, places[places != NONE]) for places in networks], proven


@dataclass(frozen=True, eq=False)
class _Sinks:
    """Orders nodes from the back."""

    lists: Masks
    steps: int

    def successors(self, sets: Ints, scores: Floats, floor: float) -> Layer:
        later = self.steps - int(sets[0]).bit_count() - 1
        return Layer(*_extend(*self.lists[:3], later, sets, scores, floor))

    def choices(self, before: int, node: int) -> Ints:
        return self.lists.best_outside(node, before)


def _outsiders_could_win(moves: _Sinks, best: float, top: Floats, widest: int) -> bool:
    """Whether nodes that got no bit, given their largest gains, might displace some sinks."""
    for swapped, gain in enumerate(np.cumsum(top[MOST_SINKS:])[: moves.steps], 1):
        fewer = replace(moves, steps=moves.steps - swapped)
        if top[: fewer.steps].sum() + gain > best + TIE:
            rest = prove(fewer, beam(fewer, BEAM), widest)[-1].scores.max()
            if rest + gain > best + TIE:
                return True
    return False


@kernel
def _extend(
    start: Ints, users: Ints, gains: Floats, later: int, sets: Ints, totals: Floats, floor: float
) -> tuple[Ints, Floats, Floats]:
    """A gain only falls as sinks are added, so the largest left bound the `later` steps."""
    nodes, found = len(start) - 1, 0
    grown, values = np.empty(len(sets) * nodes, np.int64), np.empty((2, len(sets) * nodes))
    gain, largest = np.empty(nodes), np.empty(later + 1)
    for i in range(len(sets)):
        largest[:] = 0.0
        for v in range(nodes):
            gain[v] = (
                -np.inf if sets[i] >> v & 1 else gains[first_outside(users, start[v], sets[i])]
            )
            carried = gain[v]
            for rank in range(later + 1 if carried > largest[later] else 0):
                largest[rank], carried = max(largest[rank], carried), min(largest[rank], carried)
        rest = 0.0
        for rank in range(later):
            rest += largest[rank]
        for v in range(nodes):
            bound = totals[i] + rest + min(gain[v], largest[later])
            if bound > floor:
                grown[found] = sets[i] | 1 << v
                values[0, found], values[1, found] = totals[i] + gain[v], bound
                found += 1
    return grown[:found], values[0, :found], values[1, :found]

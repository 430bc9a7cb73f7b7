"""Upper bounds on what the nodes not yet placed can score.

Split the nodes in two and forbid cycles only within each half: the halves' tables of best scores
then add up to a bound. It is tight when few good arcs cross the split, and splits can be combined.
"""

from typing import NamedTuple

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.runtime.threads import map_blocks
from omicdag.search.exact.families import Families
from omicdag.search.exact.masks import Masks, masks_among
from omicdag.search.exact.subsets import sink_table

STARTS_PER_SPLIT = 8


class Bounds(NamedTuple):
    """`tables[split, half]` is indexed by the sum of `bits[split, half]` over the nodes left."""

    bits: Ints
    tables: Floats


def split_bounds(families: Families, nodes: Ints, lists: Masks, size: int, count: int) -> Bounds:
    """Bounds from up to `count` splits whose larger half has `size` nodes."""
    whole = [np.ones(len(nodes), bool)]
    splits = np.array(whole if size >= len(nodes) else _splits(_attraction(lists), size, count))
    halves = np.stack([splits, ~splits], axis=1)
    tables = np.zeros((len(splits), 2, 1 << min(size, len(nodes))))

    def fill(place: tuple[int, ...]) -> None:
        if halves[place].any():
            table = sink_table(masks_among(families, nodes[halves[place]]))
            tables[place][: len(table)] = table

    map_blocks(fill, np.ndindex(tables.shape[:2]))
    return Bounds((halves << np.cumsum(halves, axis=2)) >> 1, tables)


def _attraction(lists: Masks) -> Floats:
    """For each pair, about what a split between them would give away."""
    count = len(lists.start) - 1
    loss = np.zeros((count, count))
    for v in range(count):
        own = slice(lists.start[v], lists.start[v + 1] - 1)
        scores, uses = lists.scores[own], lists.masks[own, None] >> np.arange(count) & 1
        # Remove each parent in turn, and then what stood in for it.
        for _ in range(2):
            fallback = np.where(uses.all(axis=0), len(scores) - 1, uses.argmin(axis=0))
            loss[v] += scores[0] - scores[fallback]
            unused = uses @ uses[0] == 0
            if not unused.any():
                break
            scores, uses = scores[unused], uses[unused]
    return loss + loss.T


def _splits(attraction: Floats, size: int, count: int) -> list[Bools]:
    """The cheapest cuts that swapping pairs of nodes finds from several starts."""
    rng, cuts = np.random.default_rng(0), {}  # They decide the speed, never the answer.
    for _ in range(STARTS_PER_SPLIT * count):
        side = np.where(rng.permutation(len(attraction)) < size, 1, -1)
        while True:
            pull = -side * (attraction @ side)
            gain = (pull[:, None] + pull - 2 * attraction) * (side[:, None] != side)
            if gain.max() < 1e-3:
                break
            side[list(np.unravel_index(gain.argmax(), gain.shape))] *= -1
        cuts[float(attraction[side > 0][:, side < 0].sum().round(3))] = side > 0
    return [cuts[cost] for cost in sorted(cuts)[:count]]

"""The best parents under a fixed order, by growing and shrinking, with no list of candidates.

True parents whose effects cancel gain little one at a time, so growth takes several that do not
yet pay their way, and shrinking removes those that still do not.
"""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, best_first, keep, sizes
from omicdag.families.local import LocalScore
from omicdag.search.order.prior import EdgePrior
from omicdag.search.shortlist import shortlist

OPTIONS = 48
GROWTH_STEPS = 3
PER_STEP = 4
MANY_PARENTS = 4
LENIENCE = 10.0


def regrown(
    score: LocalScore, rules: Rules, prior: EdgePrior, positions: Floats, parents: Ints, most: int
) -> Ints:
    """Each node's parents, strongest first, or a better set among the nodes before it."""
    nodes = np.flatnonzero(sizes(parents) >= MANY_PARENTS)
    if not len(nodes):
        return parents
    grown = parents[nodes]
    for _ in range(GROWTH_STEPS):
        options = shortlist(score, rules, nodes, grown, OPTIONS, positions)
        merit = score.gains(nodes, grown, options)[0] + prior.of(options, nodes)
        grown = np.hstack(
            [grown, best_first(options, np.where(merit > -LENIENCE, merit, -np.inf), PER_STEP)]
        )
        grown = keep(grown, grown != NONE)
    shrunk = _shrunk(score, rules, prior, nodes, grown, most)

    def total(rows: Ints) -> Floats:
        return np.asarray(score.local(nodes, rows) + prior.of(rows, nodes).sum(axis=1))

    better = total(shrunk) >= total(parents[nodes]) - 1e-9
    result = np.full((len(parents), max(parents.shape[1], shrunk.shape[1])), NONE)
    result[:, : parents.shape[1]] = parents
    result[nodes[better]] = NONE
    result[nodes[better], : shrunk.shape[1]] = shrunk[better]
    return keep(result, result != NONE)


def _shrunk(
    score: LocalScore, rules: Rules, prior: EdgePrior, nodes: Ints, parents: Ints, most: int
) -> Ints:
    parents, rows = parents.copy(), np.arange(len(nodes))
    while len(rows):
        some = parents[rows]
        worth = score.losses(nodes[rows], some) + prior.of(some, nodes[rows])
        worth[rules.requires(some, nodes[rows, None])] = np.inf
        parents[rows] = some = best_first(some, np.maximum(worth, -1e300), some.shape[1])
        rows = rows[(worth.min(axis=1) < 0) | (sizes(some) > most)]
        parents[rows, sizes(parents[rows]) - 1] = NONE
    return keep(parents, parents != NONE)

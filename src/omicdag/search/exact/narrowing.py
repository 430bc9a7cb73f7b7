"""Exact search where the possible arcs form components that are too large for it.

Each node keeps its strongest candidates until the components fit. That choice is blind to the
network, so it is then made again around the arcs found, which can only raise the score.
"""

import numpy as np

from omicdag.arrays import Array, Ints
from omicdag.core.parents import NONE, from_arcs, to_arcs
from omicdag.search.arc_sets import among, arc_keys
from omicdag.search.exact.components import arcs_that_fit
from omicdag.search.exact.families import Families
from omicdag.search.exact.optimum import optimal_networks

LARGEST = 16
MOST_ROUNDS = 30
PATIENCE = 3
NEGLIGIBLE = 0.02  # A gain per node, in log-score units.


def narrowed_networks(
    families: Families, lists: Ints, most: int, generational: bool, rng: np.random.Generator
) -> list[Ints]:
    """Up to `most` DAGs that are optimal among some of the arcs, as in `optimal_networks`.

    Args:
        lists: Each node's possible parents, strongest first.
    """
    source, target = to_arcs(lists)
    arcs, nodes = arc_keys(source, target), len(lists)
    by_key, (parent, user) = np.argsort(arcs), to_arcs(families.parents)
    used = by_key[np.searchsorted(arcs[by_key], arc_keys(parent, families.owner[user]))]
    # No optimum takes an arc that is in no family, but the generational rule reads them all.
    in_play = np.flatnonzero((np.bincount(used, minlength=len(arcs)) > 0) | generational)

    def held_by(network: Ints) -> Ints:
        return np.sort(arc_keys(*to_arcs(families.parents[network])))

    def search(network: Ints, lateness: Array) -> list[Ints]:
        """Keep the network's arcs, and as many of the others, earliest first, as fit."""
        order = in_play[np.argsort(lateness[in_play], kind="stable")]
        kept, held = np.ones(len(arcs), bool), among(held_by(network), arcs[order])
        kept[order] = arcs_that_fit(source[order], target[order], held, nodes, LARGEST)
        intact = np.bincount(user[~kept[used]], minlength=len(families.owner)) == 0
        rule = from_arcs(source[kept], target[kept], nodes) if generational else None
        found = optimal_networks(families.where(intact), most, 1 << LARGEST, rule)
        return [np.flatnonzero(intact)[chosen] for chosen in found]

    networks = search(families.smallest, np.nonzero(lists != NONE)[1])
    totals = [families.score[networks[0]].sum()]
    for _ in range(0 if generational else MOST_ROUNDS):
        # The reverses of its arcs go first, so that the pieces form around the network.
        reverses = among(held_by(networks[0]), arc_keys(target, source))
        networks = search(networks[0], rng.random(len(arcs)) - reverses)
        totals.append(families.score[networks[0]].sum())
        if len(totals) > PATIENCE and totals[-1] - totals[-1 - PATIENCE] < NEGLIGIBLE * nodes:
            break
    return networks

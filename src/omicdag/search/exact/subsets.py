"""The dynamic programme over every subset of a few nodes, with sets as bit masks.

For a set R of sinks, G(R) is the best total score of R when all other nodes may be parents:
G(R + v) = max of G(R) + the best score of v with no parent in R.
"""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import stop_if_cancelled
from omicdag.search.exact.families import TIE
from omicdag.search.exact.masks import Masks, first_outside

SUBSETS_PER_CALL = 1 << 16


def sink_table(lists: Masks) -> Floats:
    """G for every subset."""
    table = np.zeros(1 << (len(lists.start) - 1))
    for part in lists.pieces(len(table), SUBSETS_PER_CALL):
        stop_if_cancelled()
        _fill(lists.start, lists.users, lists.scores, table, part.start, part.stop)
    return table


@kernel
def _fill(start: Ints, users: Ints, scores: Floats, table: Floats, low: int, high: int) -> None:
    for sinks in range(max(low, 1), high):
        best = -np.inf
        for v in range(len(start) - 1):
            if sinks >> v & 1:
                rest = table[sinks ^ 1 << v]
                if rest + scores[start[v]] > best:
                    best = max(best, rest + scores[first_outside(users, start[v], sinks)])
        table[sinks] = best


@kernel
def parents_of_first(start: Ints, users: Ints, scores: Floats, masks: Ints, first: Ints) -> Ints:
    """For many small networks, the parents that the first node has in any optimal DAG.

    Network i has the lists from `first[i]` up to `first[i + 1]`.
    """
    parents = np.zeros(len(first) - 1, np.int64)
    for network in range(len(parents)):
        own = start[first[network] : first[network + 1] + 1]
        table = np.zeros(1 << (len(own) - 1))
        _fill(own, users, scores, table, first[0], len(table))
        optimal = np.zeros(len(table), np.bool_)
        optimal[-1] = True
        for sinks in range(len(table) - 1, 0, -2):  # Only sets that hold the first node matter.
            for v in range(len(own) - 1 if optimal[sinks] else 0):
                if not sinks >> v & 1:
                    continue
                place = first_outside(users, own[v], sinks)
                needed = table[sinks] - table[sinks ^ 1 << v] - TIE
                optimal[sinks ^ 1 << v] |= scores[place] >= needed
                while v == 0 and scores[place] >= needed:
                    parents[network] |= masks[place]
                    place = first_outside(users, place + 1, sinks)
    return parents

"""Local Bayesian networks: the exact best DAG on each node and its nearest possible ancestors."""

from collections.abc import Callable
from functools import partial

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.parents import NONE, from_arcs, keep, to_arcs
from omicdag.runtime.threads import blocks, map_blocks
from omicdag.search.arc_sets import among, arc_keys
from omicdag.search.exact.families import Families
from omicdag.search.exact.masks import as_masks
from omicdag.search.exact.subsets import parents_of_first

SUBSETS_PER_BLOCK = 1 << 20

Scorer = Callable[[Ints, Ints], Families]  # The families of nodes, from rows of candidates.


def neighbourhoods(lists: Ints, radius: int, size: int) -> Ints:
    """Each node, and then up to `size` nodes in all: the nearest, then the first listed.

    Only possible ancestors are gathered, since no other node can affect its parents.
    """
    members = np.column_stack([np.arange(len(lists)), lists[:, : size - 1]])
    for _ in range(radius - 1):
        # Every member's first choice comes before any member's second.
        onward = np.where(members[:, None, :] != NONE, lists[members, :size].swapaxes(1, 2), NONE)
        reached = np.column_stack([members, onward.reshape(len(lists), -1)])
        row, column = np.nonzero(reached != NONE)
        first = np.sort(np.unique(arc_keys(reached[row, column], row), return_index=True)[1])
        members = from_arcs(reached[row[first], column[first]], row[first], len(lists))[:, :size]
    return members


def local_parents(scorer: Scorer, lists: Ints, members: Ints, joint: bool) -> Ints:
    """For each row of members, the first one's parents in any best DAG on them.

    Args:
        lists: Each node's possible parents.
        joint: Whether the others take parents too. If not, no cycle can hold the first one back.
    """
    source, target = to_arcs(lists)
    work = partial(_of_block, scorer, np.sort(arc_keys(source, target)), joint)
    pieces = blocks(len(members), SUBSETS_PER_BLOCK >> members.shape[1])
    masks = np.concatenate([source[:0], *map_blocks(work, [members[rows] for rows in pieces])])
    return keep(members, masks[:, None] >> np.arange(members.shape[1]) & 1 > 0)


def _of_block(scorer: Scorer, arcs: Ints, joint: bool, members: Ints) -> Ints:
    network, slot = np.nonzero(members[:, : None if joint else 1] != NONE)
    node, others = members[network, slot], members[network]
    families = scorer(node, keep(others, among(arcs, arc_keys(others, node[:, None]))))
    others = others[families.owner]
    masks = np.zeros(len(others), np.int64)
    for parent in families.parents.T:
        masks += ((others == parent[:, None]) & (others != NONE)) @ (
            1 << np.arange(others.shape[1])
        )
    lists = as_masks(np.diff(families.start), masks, families.score, np.arange(len(masks)))
    return parents_of_first(*lists[:4], np.searchsorted(network, np.arange(len(members) + 1)))

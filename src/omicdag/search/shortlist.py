"""The few features worth scoring in full as parents of each node, out of all of them."""

import numpy as np

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE
from omicdag.families.local import LocalScore
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import blocks, map_blocks

NODES_PER_BLOCK = 256


def shortlist(
    score: LocalScore,
    rules: Rules,
    nodes: Ints,
    parents: Ints,
    count: int,
    positions: Floats | None = None,
) -> Ints:
    """The allowed features that best explain what each node's parents leave, best first.

    With `positions`, only features that come before the node are allowed.
    """
    lists = np.empty((len(nodes), count), np.int64)
    for rows in _alike(rules.tier[nodes]):
        lists[rows] = _in_one_tier(score, rules, nodes[rows], parents[rows], count, positions)
    return lists


def by_tier(rules: Rules, nodes: Ints) -> list[Ints]:
    return [nodes[rows] for rows in _alike(rules.tier[nodes])]


def _alike(labels: Ints) -> list[Ints]:
    return [np.flatnonzero(labels == label) for label in np.unique(labels)]


def _in_one_tier(
    score: LocalScore,
    rules: Rules,
    nodes: Ints,
    parents: Ints,
    count: int,
    positions: Floats | None,
) -> Ints:
    """Later tiers are never looked at, which is what makes a search with tiers quicker."""
    eligible = rules.sources_of(nodes[0])
    if not eligible.any():
        return np.full((len(nodes), count), NONE)
    features = np.append(np.flatnonzero(eligible), NONE)
    run = slice(features[0], features[-2] + 1)
    among = run if eligible[run].all() else features[:-1]  # A slice saves a copy.
    column_of = np.append(np.where(eligible, np.cumsum(eligible) - 1, NONE), NONE)

    def of_block(rows: slice) -> Ints:
        block = nodes[rows]
        affinity = np.ascontiguousarray(score.affinity(block, parents[rows], among))
        barred = column_of[np.column_stack([parents[rows], block])]
        affinity[np.nonzero(barred != NONE)[0], barred[barred != NONE]] = -np.inf
        if positions is not None:
            np.putmask(affinity, positions[among] > positions[block, None], -np.inf)
        if len(rules.forbidden):
            row_of = np.full(rules.outcome + 1, NONE)
            row_of[block] = np.arange(len(block))
            column, row = column_of[rules.forbidden[:, 0]], row_of[rules.forbidden[:, 1]]
            here = (row != NONE) & (column != NONE)
            affinity[row[here], column[here]] = -np.inf
        best = features[largest(affinity, count)]
        return np.where(rules.allows(best, block[:, None]), best, NONE)

    return np.vstack(map_blocks(of_block, blocks(len(nodes), NODES_PER_BLOCK)))


@kernel
def largest(values: Singles, count: int) -> Ints:
    """The columns of each row's largest finite values, largest first."""
    columns, kept = np.full((len(values), count), NONE), np.empty(count, np.float32)
    for row in range(len(values)):
        kept[:] = floor = np.float32(-np.inf)
        for start in range(0, values.shape[1], 32):
            chunk = values[row, start : start + 32]
            hits = 0
            for i in range(len(chunk)):  # Most chunks hold nothing, and this loop vectorises.
                hits += chunk[i] > floor
            for i in range(len(chunk) if hits else 0):
                if chunk[i] > floor:
                    slot = count - 1
                    while slot > 0 and kept[slot - 1] < chunk[i]:
                        kept[slot], columns[row, slot] = kept[slot - 1], columns[row, slot - 1]
                        slot -= 1
                    kept[slot], columns[row, slot] = chunk[i], start + i
                    floor = kept[count - 1]
    return columns

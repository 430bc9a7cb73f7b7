"""The parent sets that an optimal network could use: those that beat all of their own subsets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.parents import NONE, keep, sizes
from omicdag.families.local import LocalScore
from omicdag.runtime.threads import blocks, map_blocks

TIE = 1e-6  # Scores closer than this differ only by rounding.
SETS_PER_BLOCK = 1 << 16
SETS_PER_CALL = 1 << 14
WIDEST_TABLE = 17


@dataclass(frozen=True, eq=False)
class Families:
    """Scored parent sets, sorted by owner and then best first. Every owner has at least one."""

    owner: Ints
    parents: Ints
    score: Floats

    @classmethod
    def of(cls, parts: Sequence[Self]) -> Self:
        """Pool and sort."""
        owner = np.concatenate([part.owner for part in parts])
        score = np.concatenate([part.score for part in parts])
        parents = np.full((len(owner), max(part.parents.shape[1] for part in parts)), NONE)
        for part, end in zip(parts, np.cumsum([len(part.owner) for part in parts]), strict=True):
            parents[end - len(part.owner) : end, : part.parents.shape[1]] = part.parents
        order = np.lexsort((-score, owner))
        return cls(owner[order], parents[order, : sizes(parents).max()], score[order])

    @cached_property
    def start(self) -> Ints:
        """Where each owner's families start, and where the last one's end."""
        return np.concatenate([[0], np.cumsum(np.bincount(self.owner))])

    @property
    def smallest(self) -> Ints:
        """The place of each owner's required parents alone: last, as all its others beat them."""
        return self.start[1:] - 1

    def where(self, chosen: Bools) -> Self:
        return type(self)(self.owner[chosen], self.parents[chosen], self.score[chosen])


class _Level(NamedTuple):
    """The subsets of one size, and where each stands in the level before, less each member."""

    members: Ints
    smaller: Ints


def count_families(widths: Ints, most: int) -> int:
    """How many parent sets must be scored, given each node's number of candidates."""
    return sum(
        int(nodes) * sum(math.comb(int(width), k) for k in range(min(most, width) + 1))
        for width, nodes in zip(*np.unique(widths, return_counts=True), strict=True)
    )


def unbeaten_families(
    score: LocalScore, nodes: Ints, candidates: Ints, required: Ints, most: int, penalty: float
) -> Families:
    """Each node's required parents, with every set of its candidates that earns its place.

    A family's owner is a row of the arguments, so a node may come with several lists.
    """
    candidates = keep(candidates, (candidates[:, :, None] != required[:, None, :]).all(axis=2))

    def of_block(levels: list[_Level], width: int, fixed: int, rows: Ints) -> list[Families]:
        lists = nodes[rows], candidates[rows, :width], required[rows, :fixed]
        parts, best = [], np.empty((0, len(rows)))
        for level, scores in zip(levels, _score_levels(score, levels, *lists), strict=True):
            scores -= penalty * (fixed + level.members.shape[1])
            rival = np.full(scores.shape, -np.inf)
            for without in level.smaller.T:
                np.maximum(rival, best[without], out=rival)
            subset, row = np.nonzero(scores > rival + TIE)
            parents = _parents(*lists[1:], row, level.members[subset])
            parts.append(Families(rows[row], parents, scores[subset, row]))
            best = np.maximum(scores, rival, out=rival)
        return parts

    parts: list[Families] = []
    widths, fixeds = sizes(candidates), sizes(required)
    for width, fixed in sorted(set(zip(widths.tolist(), fixeds.tolist(), strict=True))):
        levels = _levels(width, min(width, most - fixed))
        rows = np.flatnonzero((widths == width) & (fixeds == fixed))
        pieces = blocks(len(rows), SETS_PER_BLOCK // sum(len(level.members) for level in levels))
        for found in map_blocks(partial(of_block, levels, width, fixed), [rows[p] for p in pieces]):
            parts += found
    return Families.of(parts)


def _levels(width: int, most: int) -> list[_Level]:
    """Subsets are ordered by their last member, so each is an earlier one with one more."""
    levels = [_Level(np.empty((1, 0), np.int64), np.empty((1, 0), np.int64))]
    for size in range(most):
        before = np.array([math.comb(last, size) for last in range(width)])
        last = np.repeat(np.arange(width), before)
        rest = np.arange(len(last)) - (np.cumsum(before) - before)[last]
        members = np.column_stack([levels[-1].members[rest], last])
        smaller = np.column_stack([levels[-1].smaller[rest] + before[last, None], rest])
        levels.append(_Level(members, smaller))
    return levels


def _score_levels(
    score: LocalScore, levels: list[_Level], nodes: Ints, candidates: Ints, required: Ints
) -> list[Floats]:
    """For each level, subsets by nodes."""
    width, wanted = candidates.shape[1], sum(len(level.members) for level in levels)
    is_small = 0 < width <= WIDEST_TABLE and 1 << width <= 8 * wanted
    if score.tabulates and is_small and not required.size:
        table = score.families(nodes, candidates, len(levels) - 1).T
        return [table[(1 << level.members).sum(axis=1)] for level in levels]

    def of_block(members: Ints, part: slice) -> Floats:
        subset, row = np.divmod(np.arange(part.start, part.stop), len(nodes))
        return score.local(nodes[row], _parents(candidates, required, row, members[subset]))

    def of_level(members: Ints) -> Floats:
        size = max(SETS_PER_CALL >> members.shape[1], 64)  # Each parent can double a table's cost.
        parts = map_blocks(partial(of_block, members), blocks(len(members) * len(nodes), size))
        return np.concatenate(parts).reshape(len(members), len(nodes))

    return [of_level(members) for members, _ in levels]


def _parents(candidates: Ints, required: Ints, row: Ints, members: Ints) -> Ints:
    return np.column_stack([required[row], candidates[row[:, None], members]])

"""Each node's candidate parents. Lists are not symmetric, so a hub's children are unlimited."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, best_first, follow, from_arcs, keep, no_parents, sizes
from omicdag.families.local import LocalScore
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import blocks, map_blocks
from omicdag.search.order.prior import EdgePrior
from omicdag.search.shortlist import NODES_PER_BLOCK, shortlist

MOST_CANDIDATES = 16
SHORTLIST = PROMISING = 16
LIKELY = 0.1
# Merits are in log-score units. A list takes all that are above the floor, and some to spare.
# A subsample only revisits a finished search, and each place doubles a table, so it spares fewer.
FLOOR, SPARE, FEWER_SPARE = -3.0, 5, 3
REQUIRED, PARENT, LIKELY_PARENT, CHILD = 3e9, 2e9, 4.0, 3.0
NEAR = 8


@dataclass(frozen=True, eq=False)
class Belief:
    """What a search holds so far: one graph, and the chance of each arc that it considered."""

    parents: Ints
    candidates: Ints
    probabilities: Floats

    @classmethod
    def certain(cls, parents: Ints) -> Self:
        return cls(parents, parents, (parents != NONE) * 1.0)


@dataclass(frozen=True, eq=False)
class Shortlists:
    """For each node, the features that are worth trying. Finding them takes a look at every pair.

    Attributes:
        similar: Those most associated with it.
        promising: Those that best explained what its parents left, when last asked.
    """

    similar: Ints
    promising: Ints


class CandidateChooser:
    """Chooses lists whose tables have about `entries` entries in all.

    Attributes:
        looks_afresh: Whether each choice looks at every pair again. A subsample need not: it has
            nearly the same promising features as the whole study.
    """

    def __init__(
        self,
        score: LocalScore,
        rules: Rules,
        most_parents: int,
        entries: int,
        known: Shortlists | None,
    ) -> None:
        self._score, self._rules, self._most, self._entries = score, rules, most_parents, entries
        self._nodes = np.arange(rules.outcome)
        self._required = rules.required_parents[:-1]
        if known is None:
            similar = shortlist(score, rules, self._nodes, no_parents(rules.outcome), SHORTLIST)
            known = Shortlists(similar, no_parents(rules.outcome))
        self.shortlists, self.looks_afresh = known, True

    def first_belief(self, prior: EdgePrior) -> Belief:
        """Forward selection among the features most like each node, whatever the cycles."""
        parents = keep(self._required, self._required != NONE)
        for _ in range(min(3, self._most - parents.shape[1])):
            options = self._options(
                self._nodes, parents, self.shortlists.similar, prior.classes.favoured
            )
            merit = self._gains(parents, options) + prior.of(options)
            best = best_first(options, np.where(merit > 0, merit, -np.inf), 1)
            joined = np.hstack([parents, best])
            parents = keep(joined, joined != NONE)
        return Belief(parents, parents, (parents != NONE) / 2)

    def choose(self, belief: Belief, prior: EdgePrior, rng: np.random.Generator) -> Ints:
        """Likely parents, likely children (so that arcs can turn), and the best newcomers.

        Spare places go to grandparents and spouses, which a node needs once an arc has turned.
        Where not all fit, chance chooses, so that each round can make different moves.
        """
        parents = belief.parents
        if self.looks_afresh:
            promising = shortlist(self._score, self._rules, self._nodes, parents, PROMISING)
            self.shortlists = replace(self.shortlists, promising=promising)
        likely = np.where(belief.probabilities > LIKELY, belief.candidates, NONE)
        children = _some_children(likely, rng)

        def of_block(task: tuple[slice, np.random.Generator]) -> tuple[Ints, Floats]:
            rows, stream = task
            near = np.hstack([parents[rows, :NEAR], children[rows, :NEAR]])
            relatives = follow(near, parents[:, :NEAR])
            relatives = keep(relatives, relatives != NONE)
            offers = [
                (self._required[rows], np.full(self._required[rows].shape, REQUIRED)),
                (parents[rows], np.full(parents[rows].shape, PARENT)),
                (likely[rows], LIKELY_PARENT * belief.probabilities[rows]),
                (children[rows], stream.gumbel(CHILD, 2, children[rows].shape)),
                self._newcomers(rows, parents, prior),
                (relatives, FLOOR - 3 * stream.random(relatives.shape)),
            ]
            features, merits = (np.hstack(part) for part in zip(*offers, strict=True))
            merits[~self._rules.allows(features, self._nodes[rows, None])] = -np.inf
            return _best_distinct(features, merits, MOST_CANDIDATES)

        pieces = blocks(len(parents), NODES_PER_BLOCK)
        found = map_blocks(of_block, zip(pieces, rng.spawn(len(pieces)), strict=True))
        ranked, merit = (np.vstack(part) for part in zip(*found, strict=True))
        return keep(ranked, np.arange(MOST_CANDIDATES) < self._widths(ranked, merit)[:, None])

    def _newcomers(self, rows: slice, parents: Ints, prior: EdgePrior) -> tuple[Ints, Floats]:
        """Features to add to the parents or to swap for one, with the gain from that."""
        nodes, leading, similar = self._nodes[rows], parents[rows, :4], self.shortlists.similar
        options = self._options(
            nodes,
            parents[rows],
            self.shortlists.promising[rows],
            similar[rows],
            prior.classes.favoured[rows],
            follow(leading, similar[:, : 6 * self.looks_afresh]),
            follow(leading, parents[:, :4]),
        )
        added, swapped = self._score.gains(nodes, parents[rows], options)
        return options, np.maximum(added, swapped - prior.usual) + prior.of(options, nodes)

    def _widths(self, ranked: Ints, merit: Floats) -> Ints:
        spare = SPARE if self.looks_afresh else FEWER_SPARE
        widths = np.minimum((merit > FLOOR).sum(axis=1) + spare, sizes(ranked))
        cap = MOST_CANDIDATES
        while cap > 8 and (1 << np.minimum(widths, cap)).sum() > self._entries:
            cap -= 1
        return np.asarray(np.maximum(np.minimum(widths, cap), sizes(self._required)))

    def _options(self, nodes: Ints, parents: Ints, *lists: Ints) -> Ints:
        """The distinct allowed features in the lists that are not parents already."""
        # Doubling marks the parents, which then sort just before any copy of themselves.
        marked = np.sort(np.hstack([2 * parents, 2 * np.hstack(lists) + 1]), axis=1)
        options = marked >> 1
        fresh = (marked & 1 == 1) & (np.diff(options, axis=1, prepend=NONE) != 0)
        return keep(options, fresh & self._rules.allows(options, nodes[:, None]))

    def _gains(self, parents: Ints, options: Ints) -> Floats:
        pieces = map_blocks(
            lambda rows: self._score.gains(self._nodes[rows], parents[rows], options[rows])[0],
            blocks(len(parents), NODES_PER_BLOCK),
        )
        return np.concatenate(pieces)


def _some_children(parents: Ints, rng: np.random.Generator) -> Ints:
    """Each node's children in random order, or as many of them as a list can hold."""
    child, slot = np.nonzero(parents != NONE)
    order = np.lexsort((rng.random(len(child)), parents[child, slot]))
    parent, child = parents[child, slot][order], child[order]
    early = np.arange(len(parent)) - np.searchsorted(parent, parent) < MOST_CANDIDATES
    return from_arcs(child[early], parent[early], len(parents))


@kernel
def _best_distinct(features: Ints, merits: Floats, most: int) -> tuple[Ints, Floats]:
    """Each row's distinct features by falling merit, each with the best merit that it is given."""
    best, worth = np.full((len(features), most), NONE), np.full((len(features), most), -np.inf)
    for row in range(len(features)):
        for i in range(features.shape[1]):
            feature, merit = features[row, i], merits[row, i]
            if not merit > worth[row, most - 1]:
                continue
            slot = 0
            while slot < most - 1 and best[row, slot] != feature and best[row, slot] != NONE:
                slot += 1
            if merit > worth[row, slot]:
                while slot > 0 and worth[row, slot - 1] < merit:
                    best[row, slot], worth[row, slot] = best[row, slot - 1], worth[row, slot - 1]
                    slot -= 1
                best[row, slot], worth[row, slot] = feature, merit
    return best, worth

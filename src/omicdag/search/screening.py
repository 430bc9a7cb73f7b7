"""Screening: each node's possible parents, chosen by marginal association."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import from_arcs, keep, no_parents, to_arcs
from omicdag.core.significance import benjamini_hochberg, chi_square_p
from omicdag.families.information.dependence import Dependence
from omicdag.families.local import LocalScore
from omicdag.families.outcome.score import OutcomeScore
from omicdag.search.arc_sets import among, arc_keys
from omicdag.search.shortlist import by_tier, shortlist


@dataclass(frozen=True, eq=False)
class Associations:
    """Allowed arcs, the most significant first.

    Attributes:
        information: The mutual information of the two ends, in nats.
        tests: How many arcs were looked at to find these.
    """

    source: Ints
    target: Ints
    information: Floats
    p_value: Floats
    tests: int

    @classmethod
    def of_features(
        cls, score: LocalScore, dependence: Dependence, rules: Rules, nodes: Ints, count: int
    ) -> Self:
        """The `count` strongest arcs into each of these features, and those that are required."""
        rows = no_parents(0)
        if len(nodes):
            rows = shortlist(score, rules, nodes, no_parents(len(nodes)), min(count, rules.outcome))
        rows = keep(rows, ~rules.requires(rows, nodes[:, None]))
        source, row = to_arcs(np.hstack([rules.required_parents[nodes], rows]))
        tests = int(count_allowed(rules)[nodes].sum())
        return cls.of_arcs(dependence, source, nodes[row], tests)

    @classmethod
    def of_arcs(cls, dependence: Dependence, source: Ints, target: Ints, tests: int) -> Self:
        # One way round, so that both arcs of a pair get the very same value.
        information = dependence.information(np.minimum(source, target), np.maximum(source, target))
        p_value = dependence.p_values(information, source, target)
        return cls(source, target, information, p_value, tests)._sorted()

    @classmethod
    def of_outcome(cls, score: OutcomeScore, rules: Rules, samples: int) -> Self:
        """Every allowed arc into the outcome, by its likelihood-ratio test."""
        statistic, freedom = score.likelihood_ratios()
        features, target = np.arange(rules.outcome), np.full(rules.outcome, rules.outcome)
        allowed = rules.allows(features, target)
        p_value = chi_square_p(statistic, freedom)
        arcs = cls(features, target, statistic / (2 * samples), p_value, int(allowed.sum()))
        return arcs.where(allowed)._sorted()

    def where(self, chosen: Bools | Ints) -> Self:
        columns = self.source[chosen], self.target[chosen]
        return type(self)(*columns, self.information[chosen], self.p_value[chosen], self.tests)

    def joined(self, other: Self) -> Self:
        """These arcs, and then those of the other that are new."""
        other = other.where(~other.listed(self.source, self.target))
        names = "source", "target", "information", "p_value"
        source, target, information, p_value = (
            np.concatenate([getattr(self, name), getattr(other, name)]) for name in names
        )
        return type(self)(source, target, information, p_value, self.tests)

    def listed(self, source: Ints, target: Ints) -> Bools:
        """Which of these arcs are among the ones given."""
        return among(np.sort(arc_keys(source, target)), arc_keys(self.source, self.target))

    def edges(self) -> tuple[Ints, Ints, Ints]:
        """The ends of each joined pair, in the arcs' order, and the pair that each arc joins."""
        low, high = np.minimum(self.source, self.target), np.maximum(self.source, self.target)
        _, first, pair = np.unique(arc_keys(low, high), return_index=True, return_inverse=True)
        order = np.sort(first)
        return low[order], high[order], np.searchsorted(order, first)[pair]

    def q_values(self) -> Floats:
        """Benjamini and Hochberg's. Arcs too weak to be listed count as p = 1, which is safe."""
        return benjamini_hochberg(self.p_value, self.tests)

    def rows(self, nodes: int) -> Ints:
        return from_arcs(self.source, self.target, nodes)

    def _sorted(self) -> Self:
        return self.where(np.lexsort((self.source, -self.information.round(10), self.p_value)))


def count_allowed(rules: Rules) -> Ints:
    """How many parents the rules offer each feature, and last the outcome."""
    counts = np.zeros(rules.outcome + 1, np.int64)
    for nodes in by_tier(rules, np.flatnonzero(rules.targets)):
        sources = rules.sources_of(nodes[0])
        counts[nodes] = sources.sum() - sources[nodes]
    counts[-1] = rules.usable.sum()
    source, target = rules.forbidden.T
    unforbidden = replace(rules, forbidden=rules.forbidden[:0])
    barred = unforbidden.allows(source, target)
    return np.asarray(counts - np.bincount(target[barred], minlength=len(counts)))

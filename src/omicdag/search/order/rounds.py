"""Order search in rounds: choose candidates, tabulate their families, move the order, repeat."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.dag import depths, inherited
from omicdag.core.nodes import FREE
from omicdag.core.parents import to_arcs
from omicdag.families.local import LocalScore
from omicdag.search.order.candidates import Belief, CandidateChooser, Shortlists
from omicdag.search.order.chain import OrderChain
from omicdag.search.order.prior import EdgePrior
from omicdag.search.order.stepwise import regrown
from omicdag.search.order.tables import build_tables


@dataclass(frozen=True, eq=False)
class SearchState:
    """A `WarmStart` for the searches over orders."""

    belief: Belief
    positions: Floats
    prior: EdgePrior
    shortlists: Shortlists | None

    @property
    def parents(self) -> Ints:
        return self.belief.parents

    def for_new_values(self) -> Self:
        return replace(self, shortlists=None)


class OrderSearch:
    """Carries a belief from round to round.

    Args:
        most_parents: The largest number of parents for a node.
        entries: How many table entries all nodes together may have.
        start: The state in which a search of much the same data ended.
    """

    def __init__(
        self,
        score: LocalScore,
        rules: Rules,
        most_parents: int,
        penalty: float | None,
        entries: int,
        rng: np.random.Generator,
        start: SearchState | None = None,
    ) -> None:
        self._score, self._rules, self._most, self._rng = score, rules, most_parents, rng
        known = start.shortlists if start else None
        self._chooser = CandidateChooser(score, rules, most_parents, entries, known)
        self.continues = start is not None
        self.had_hubs = start is not None and start.prior.has_hubs
        self.state = start or self._first_state(EdgePrior.initial(rules, penalty))

    def as_subsample(self) -> None:
        """Go on from the search of a whole study, of which these data are most."""
        self._chooser.looks_afresh = not self._chooser.shortlists.promising.size
        self.state = replace(self.state, prior=self.state.prior.for_subsample())

    def start_afresh(self) -> None:
        """Forget the graph and the order, but not how common edges are."""
        self.state, self._chooser.looks_afresh = self._first_state(self.state.prior), True

    def _first_state(self, prior: EdgePrior) -> SearchState:
        nodes = self._rules.outcome
        source, target = np.ascontiguousarray(self._rules.required.T)
        positions = self._admitting(source, target, self._rng.random(nodes))
        return SearchState(self._chooser.first_belief(prior), positions, prior, None)

    def _admitting(self, source: Ints, target: Ints, preferred: Floats) -> Floats:
        """An order that admits these arcs and the tiers, and else follows the one preferred."""
        tier = inherited(source, target, self._rules.tier)
        rank = depths(source, target, len(tier)) + (tier - FREE) * len(tier)
        return _spread(rank[:-1] + preferred)

    def chain(self, summed: bool) -> OrderChain:
        """A chain from the current order, on fresh candidates."""
        prior = self.state.prior
        candidates = self._chooser.choose(self.state.belief, prior, self._rng)
        required = self._rules.requires(candidates, np.arange(len(candidates))[:, None])
        odds = prior.of(candidates)
        tables = build_tables(self._score, candidates, odds, required, self._most, summed)
        sinks = ~self._rules.regulators
        sinks[self._rules.required[:, 0]] = False
        return OrderChain(tables, self.state.positions, sinks, self._rules.tier[:-1], self._rng)

    def conclude(self, positions: Floats, belief: Belief) -> None:
        """End a round in this order, with this belief."""
        prior = self.state.prior.updated(belief.candidates, belief.probabilities)
        self.state = SearchState(belief, _spread(positions), prior, self._chooser.shortlists)

    def hold(self, parents: Ints) -> None:
        """Go on from this DAG, in an order that admits it."""
        source, target = map(np.ascontiguousarray, to_arcs(parents))
        positions = self._admitting(source, target, self.state.positions)
        self.state = replace(self.state, belief=Belief.certain(parents), positions=positions)

    def scores(self, parents: Ints) -> Floats:
        """Each node's score with its parents, the prior included."""
        local = self._score.local(np.arange(len(parents)), parents)
        return np.asarray(local + self.state.prior.of(parents).sum(axis=1))

    def regrown(self, parents: Ints, positions: Floats) -> Ints:
        return regrown(self._score, self._rules, self.state.prior, positions, parents, self._most)


def hottest(dof: int) -> float:
    """A temperature at which arcs turn freely. Their strength grows with the sample count."""
    return max(8 * (dof / 100) ** 0.7, 2.0)


def _spread(positions: Floats) -> Floats:
    """The same order, evenly spaced."""
    return (np.argsort(np.argsort(positions, kind="stable")) + 0.5) / len(positions)

"""The prior on graphs: a log odds for each arc, estimated from the graph so far."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, to_arcs
from omicdag.search.order.arc_classes import ArcClasses

FREE_OF_RELIEF, RELIEF_SLOPE, MOST_RELIEF = 3.0, 0.4, 1.2
LEAST_WEIGHT = 0.1
HUB_LOG_ODDS = 1.0
MOST_FAVOUR = 2.0  # Seven in eight, so that no arc is reported on its class's record alone.
FIRST_FAVOUR = -2.0  # One in eight: from here a few rounds reach any rate, high or low.


@dataclass(frozen=True, eq=False)
class EdgePrior:
    """Arcs are independent, with odds from their class's rate and their source's prolificacy.

    Attributes:
        rates: The log odds of an arc of each class.
        prolificacy: What each source adds to those.
        fixed: Whether the user set them, so that they do not change.
    """

    classes: ArcClasses
    rates: Floats
    prolificacy: Floats
    fixed: bool
    relieved: bool = False

    @classmethod
    def initial(cls, rules: Rules, penalty: float | None) -> Self:
        """The user's penalty, or else odds that expect two parents a node."""
        classes, pairs = ArcClasses.of(rules), np.array(rules.possible_pairs())
        odds = min(float(_log_odds(2.0 * rules.targets.sum(), pairs)), 0)
        odds = odds if penalty is None else -penalty
        rates = np.full(len(classes.pairs), odds, np.float64)
        if penalty is None:
            rates[classes.is_favoured] = np.maximum(odds, FIRST_FAVOUR)
        return cls(classes, rates, np.zeros(rules.outcome), penalty is not None)

    def of(self, sources: Ints, nodes: Ints | None = None) -> Floats:
        """The log odds of each row of sources as parents of its node; by default, of each node."""
        targets = np.arange(len(sources)) if nodes is None else nodes
        rates = self.rates[self.classes.of_arcs(sources, targets[:, None])]
        odds = np.minimum(rates + self.prolificacy[sources], np.maximum(rates, 0))
        if self.relieved:
            odds += np.clip(RELIEF_SLOPE * (-odds - FREE_OF_RELIEF), 0, MOST_RELIEF)
        return np.where(sources == NONE, 0.0, odds)

    @cached_property
    def usual(self) -> float:
        """The log odds of a typical arc."""
        rate = np.average(self.rates, weights=self.classes.pairs + 1e-9)
        return float(rate + self.prolificacy.mean())

    @property
    def has_hubs(self) -> bool:
        return bool(np.ptp(self.prolificacy) > HUB_LOG_ODDS)

    def updated(self, candidates: Ints, probabilities: Floats) -> Self:
        if self.fixed:
            return self
        classes, chances = self.classes, probabilities[candidates != NONE]
        source, target = to_arcs(candidates)
        chances = chances * classes.sources[source]  # Other arcs are required, and are no news.
        kind = np.broadcast_to(classes.of_arcs(source, target), len(source))
        rates = _log_odds(np.bincount(kind, chances, len(self.rates)), classes.pairs)
        rates = np.minimum(rates, np.where(classes.is_favoured, MOST_FAVOUR, 0))
        children = np.bincount(source, chances, len(candidates)).astype(float)
        prolificacy = np.zeros(len(children))
        for table in np.unique(classes.table):
            own = classes.table == table
            prolificacy[own] = _prolificacy(children[own], classes.sources[own])
        return replace(self, rates=rates, prolificacy=prolificacy)

    def for_subsample(self) -> Self:
        """Subsamples lose evidence, so their average understates support unless arcs cost less.

        The relief grows with the cost, and was set by calibration on simulated networks. Each
        subsample finds its own hubs: those of the whole study would vouch for their own arcs.
        """
        if self.fixed:
            return self
        return replace(self, prolificacy=np.zeros(len(self.prolificacy)), relieved=True)


def _log_odds(edges: Array, pairs: Array) -> Floats:
    chance = np.minimum((edges + 1) / (pairs + 2), 0.99)
    return np.asarray(np.log(chance / (1 - chance)))


def _prolificacy(children: Floats, sources: Bools) -> Floats:
    """How much likelier than average each node is to have one more child, as a logarithm.

    Counts of children are taken as Poisson, with rates from a gamma distribution whose shape
    matches their variance. A random order alone adds a third of the squared mean to that.
    """
    mean, variance = (
        (children[sources].mean(), children[sources].var()) if sources.any() else (0, 0)
    )
    excess = variance - mean - mean**2 / 3
    if excess <= 0:
        return np.zeros(len(children))
    # One child is left out, so that no arc vouches for itself.
    weight = np.maximum(children - 1, 0) + max(mean**2 / excess, LEAST_WEIGHT)
    return np.asarray(np.log(weight / weight[sources].mean()))

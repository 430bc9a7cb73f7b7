"""The prior on graphs: a log odds for each arc, estimated from the graph so far."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE

FREE_OF_RELIEF, RELIEF_SLOPE, MOST_RELIEF = 3.0, 0.4, 1.2
LEAST_WEIGHT = 0.1
HUB_LOG_ODDS = 1.0


@dataclass(frozen=True, eq=False)
class EdgePrior:
    """Arcs are independent given their source's log odds, which `fixed` keeps from changing."""

    pairs: int
    sources: Bools
    log_odds: Floats
    fixed: bool
    relieved: bool = False

    @classmethod
    def initial(cls, rules: Rules, penalty: float | None) -> Self:
        """The user's penalty, or else odds that expect two parents a node."""
        pairs, sources = rules.possible_pairs(), rules.usable & rules.regulators
        odds = _log_odds(2.0 * rules.usable.sum(), pairs) if penalty is None else -penalty
        return cls(pairs, sources, np.full(rules.outcome, float(odds)), penalty is not None)

    def of(self, sources: Ints) -> Floats:
        relief = np.clip(RELIEF_SLOPE * (-self.log_odds - FREE_OF_RELIEF), 0, MOST_RELIEF)
        return np.where(sources == NONE, 0.0, (self.log_odds + self.relieved * relief)[sources])

    @property
    def has_hubs(self) -> bool:
        return bool(np.ptp(self.log_odds) > HUB_LOG_ODDS)

    def updated(self, candidates: Ints, probabilities: Floats) -> Self:
        if self.fixed:
            return self
        listed = candidates != NONE
        children = np.bincount(candidates[listed], probabilities[listed], len(self.sources))
        odds = _prolificacy(children.astype(float), self.sources)
        odds += _log_odds(float(children.sum()), self.pairs)
        return replace(self, log_odds=np.minimum(odds, 0))

    def for_subsample(self) -> Self:
        """Subsamples lose evidence, so their average understates support unless arcs cost less.

        The relief grows with the cost, and was set by calibration on simulated networks. Each
        subsample finds its own hubs: those of the whole study would vouch for their own arcs.
        """
        if self.fixed:
            return self
        usual = np.log(np.exp(self.log_odds[self.sources]).mean()) if self.sources.any() else 0.0
        return replace(self, log_odds=np.full(len(self.sources), usual), relieved=True)


def _log_odds(edges: float, pairs: int) -> float:
    chance = min((edges + 1) / (pairs + 2), 0.5)
    return float(np.log(chance / (1 - chance)))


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

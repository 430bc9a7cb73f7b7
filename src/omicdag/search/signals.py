"""The independent associations with an outcome, and the nodes that may carry each.

Near-copies split the probability of an edge between them, so that none may earn one. A signal
pools them, as in fine-mapping. The outcome has no children, so the rest of the graph plays no part.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import expit, logsumexp

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE
from omicdag.core.regression import TOLERANCE, inverse_spread, project_out, span, sum_of_squares
from omicdag.core.stand_ins import is_stand_in
from omicdag.families.outcome.score import OutcomeScore, design_rows

COVERAGE = 0.95  # As in fine-mapping. Taking the other signals' leads as known costs a few points.
MOST_SIGNALS = 24
SHORTLIST = 256  # Nodes that get an exact fit. Those with weaker score tests hold next to no share.
FIRM = 0.9  # The support from which a signal is taken as given.
DOUBTFUL = 3  # Signals that are tried beyond the last likely one.
MOST_PASSES = 4  # Leads settle in one or two; the limit only ends a cycle.
FAINTEST = 4.0  # The prior variance of the z-score of the faintest effect that is worth seeking.
ALIKE = 0.5  # A correlation that makes two nodes rivals, however few the samples.


@dataclass(frozen=True, eq=False)
class Signal:
    """One association, given the other signals.

    Attributes:
        log_odds: That it is real.
        nodes: Those that may carry it, likeliest first. Hidden factors follow the features.
        shares: The probability that each is the carrier, if it is real.
    """

    log_odds: float
    nodes: Ints
    shares: Floats

    @property
    def support(self) -> float:
        return float(expit(self.log_odds))

    @property
    def lead(self) -> int:
        return int(self.nodes[0])

    @property
    def members(self) -> Ints:
        """The smallest set that probably holds the carrier. Nodes that tie go in together."""
        last = min(int(np.searchsorted(np.cumsum(self.shares), COVERAGE)), len(self.shares) - 1)
        return np.asarray(self.nodes[self.shares >= self.shares[last] * (1 - 1e-6)])


def is_measured(nodes: Nodes) -> Bools:
    """Which are features as they were read, and not made from those or from the design."""
    return np.asarray((nodes.role == "feature") & ~is_stand_in(nodes))


def factor_names(count: int) -> list[str]:
    return [f"factor {number}" for number in range(1, count + 1)]


def with_factors_as_nodes(data: Dataset) -> Dataset:
    tables = data.factor_tables if data.dependence else ""
    factors = Nodes.of(factor_names(data.factors.shape[1]), role="factor", table=tables)
    values = np.vstack([data.values, data.factors.T])
    return replace(data.given({}), features=data.features + factors, values=values)


def find_signals(
    data: Dataset, rules: Rules | None = None, most: int | None = None
) -> list[Signal]:
    """Every signal that is likelier than not, best first. A required parent is a certain one."""
    rules = rules or Rules.free(data.size)
    required = [node for node in rules.required_parents[-1].tolist() if node != NONE]
    allowed = rules.allows(np.arange(data.size), np.array(rules.outcome))
    allowed &= ~is_stand_in(data.features)
    allowed = np.append(allowed, np.ones(data.factors.shape[1], bool))
    certain = [Signal(np.inf, np.array([node]), np.ones(1)) for node in required]
    # With few samples, a large family can fit the outcome perfectly by chance.
    room = min(max(data.dof // 3, 2) if most is None else most, MOST_SIGNALS)
    found = _Search(with_factors_as_nodes(data), allowed, certain).signals(room - len(certain))
    return certain + sorted(found, key=lambda signal: -signal.log_odds)


class _Search:
    def __init__(self, data: Dataset, allowed: Bools, certain: list[Signal]) -> None:
        self._data, self._allowed, self._certain = data, allowed, certain
        self._rows = project_out(design_rows(data), span(data.covariates))
        self._rows *= inverse_spread(self._rows, 1)
        self._owners = np.repeat(np.arange(data.size), data.features.widths)

    def signals(self, most: int) -> list[Signal]:
        """Add signals, then judge each again beside the others, until the leads stay."""
        found: list[Signal] = []
        for _ in range(MOST_PASSES):
            before = {signal.lead for signal in found}
            found = self._judged_again(self._extended(found, most))
            if before == {signal.lead for signal in found}:
                break
        return found

    def _judged_again(self, found: list[Signal]) -> list[Signal]:
        for signal in list(found):
            if signal not in found:
                continue
            found = [other for other in found if other is not signal]
            # Holding a doubtful signal fixed would lend a firm one's lead a false certainty.
            again = self._beside([o for o in found if o.support >= min(signal.support, FIRM)])
            if again and again.log_odds >= 0:
                found = [*(other for other in found if other.lead != again.lead), again]
        return found

    def _extended(self, found: list[Signal], most: int) -> list[Signal]:
        """Effects hide each other, so a few doubtful ones are tried for what they bring out."""
        trial, gain = list(found), 0.0
        while len(trial) < min(most, len(found) + DOUBTFUL) and (signal := self._beside(trial)):
            trial.append(signal)
            gain += signal.log_odds
            if gain >= 0:
                found, gain = list(trial), 0.0
        return found

    def _beside(self, others: list[Signal]) -> Signal | None:
        """Beforehand, one more signal is as likely as none, and each node as likely to carry it."""
        others = self._certain + others
        free = np.setdiff1d(np.flatnonzero(self._allowed), [signal.lead for signal in others])
        if not len(free):
            return None
        given = self._rows[np.isin(self._owners, [other.lead for other in others])]
        held = np.hstack([self._data.covariates, given.T])
        nodes, evidence = self._log_bayes_factors(replace(self._data, covariates=held), free)
        # Evidence for a node that is no more like the lead than by chance is another signal's.
        by_chance = np.sqrt(2 * np.log(len(free)) / self._data.samples)
        likeness = np.zeros(self._data.size)
        correlations = self._rows @ self._rows[self._owners == nodes[0]].T
        np.maximum.at(likeness, self._owners, np.abs(correlations).max(axis=1))
        rivals = (likeness[nodes] >= min(by_chance, ALIKE)) | (nodes == nodes[0])
        total = float(logsumexp(evidence[rivals]))
        shares = np.exp(evidence[rivals] - total)
        # An outcome with clear carriers is likely to have more. Diffuse signals do not say so.
        clear = sum(other.support * other.shares[0] for other in others)
        prior = (1 + clear * shares[0] ** 2) / len(free)
        return Signal(total + float(np.log(prior)), nodes[rivals], shares)

    def _log_bayes_factors(self, data: Dataset, free: Ints) -> tuple[Ints, Floats]:
        """The best nodes, in order, from their likelihood ratios under a mixture of g-priors."""
        residuals = OutcomeScore(data.only(free[:0])).residuals()
        unexplained = 1 - sum_of_squares(self._rows @ data.basis)
        tests = sum_of_squares(self._rows @ residuals.T) / np.maximum(unexplained, TOLERANCE)
        promise = np.bincount(self._owners, tests)[free]
        nodes = np.sort(free[np.argsort(-promise, kind="stable")[:SHORTLIST]])

        score = OutcomeScore(data.only(nodes))
        ratios, freedom = score.likelihood_ratios()
        ratios *= np.maximum(1 - freedom / max(data.dof, 1), 0)  # Small samples overstate them.
        g = np.geomspace(FAINTEST, max(score.information, 4 * FAINTEST), 6)[:, None]
        each = (ratios * g / (1 + g) - freedom * np.log1p(g)) / 2
        evidence = logsumexp(each, axis=0) - np.log(len(g))
        order = np.argsort(-evidence.round(7), kind="stable")
        return nodes[order], evidence[order]

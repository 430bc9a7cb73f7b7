"""The default method: the posterior probability of each arc, by sampling orders."""

from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.arrows import Reason, arrow_reasons
from omicdag.core.citations import FRIEDMAN_CANDIDATES, FRIEDMAN_ORDERS
from omicdag.core.parents import NONE, keep, to_arcs
from omicdag.methods.base import Fit, Problem
from omicdag.methods.order_based import OrderBased
from omicdag.search.order.annealing import cooled, improved, slow_rounds
from omicdag.search.order.candidates import Belief
from omicdag.search.order.chain import OrderChain
from omicdag.search.order.rounds import OrderSearch, hottest

ROUNDS = 4
# With few samples many networks fit, and resamples that started from one would agree too much.
# With many, a chain stays on the peak where it starts, so that must be the highest.
FEW_SAMPLES, MANY_SAMPLES = 65, 150
COOLING_SWEEPS, SUBSAMPLE_SWEEPS = 30, 12  # A subsample's order has less far to go.
ORDERS = 8  # Per round. Small networks get more of both, since they cost little.


@dataclass(frozen=True)
class Consensus(OrderBased):
    """Averages over networks and, through resampling, over samples."""

    name = "consensus"
    description = (
        "Edge probabilities were estimated by sampling node orders, with each node's parents "
        "drawn from an iteratively revised list of candidates"
    )
    references = (FRIEDMAN_ORDERS, FRIEDMAN_CANDIDATES)
    resamples = 20
    gives_posterior = True

    def fit(self, problem: Problem) -> Fit:
        search, hot = self.search(problem, fewest_entries=1 << 17), hottest(problem.data.dof)
        rounds, effort = _started(search, problem), min(max(300 // problem.data.size, 1), 4)
        sweeps = COOLING_SWEEPS
        if problem.purpose == "subsample":
            effort, sweeps = max(effort // rounds, 1), SUBSAMPLE_SWEEPS
        for remaining in reversed(range(rounds)):
            chain = search.chain(summed=True)
            chain.sweep(np.geomspace(hot if remaining else hot / 2, 1, effort * sweeps))
            given_order = [_next_order(chain, problem) for _ in range(effort * ORDERS)]
            candidates, probability = chain.tables.candidates, np.mean(given_order, axis=0)
            likely = keep(candidates, given_order[-1] > 0.5)
            search.conclude(chain.positions, Belief(likely, candidates, probability))

        compelled, reason = _arrows(candidates, given_order, problem)
        listed = candidates != NONE
        arcs = probability[listed], (probability * compelled)[listed], reason[listed]
        return Fit(*to_arcs(candidates), *arcs, strength=arcs[0], state=search.state)


def _started(search: OrderSearch, problem: Problem) -> int:
    """Put the search where sampling should start, and return how many rounds that needs."""
    dof, start = problem.data.dof, problem.start
    if problem.purpose == "subsample" and start:
        if dof < FEW_SAMPLES:
            search.start_afresh()
            return ROUNDS - 1
        return 2 if search.had_hubs else 1
    if problem.purpose == "answer" and dof >= MANY_SAMPLES:
        if not start or slow_rounds(start.parents):
            improved(search, cooled(search, hottest(dof)), hottest(dof))
        return 1
    return 1 if start else ROUNDS - (problem.purpose == "trial")  # Another search follows a trial.


def _next_order(chain: OrderChain, problem: Problem) -> Floats:
    """A subsample's orders may be more alike, since many subsamples are averaged."""
    chain.sweep(np.ones(1 if problem.purpose == "subsample" else 2))
    return chain.probabilities()


def _arrows(candidates: Ints, given_order: list[Floats], problem: Problem) -> tuple[Floats, Ints]:
    """Draw a DAG from each order. Of those with an arc: the share that compel it, and why."""
    votes = np.zeros((len(Reason), *candidates.shape))
    for probabilities in given_order:
        drawn = problem.rng.random(candidates.shape) < probabilities
        parents = keep(candidates, drawn)
        reasons = arrow_reasons(parents, problem.rules, problem.data.is_perturbed)
        votes[reasons[parents != NONE], *np.nonzero(drawn)] += 1
    # An arc that was never drawn still has the only direction that the rules allow.
    one_way = ~problem.rules.allows(np.arange(len(candidates))[:, None], candidates)
    votes[Reason.CONSTRAINT] += one_way & (votes.sum(axis=0) == 0)
    return votes[1:].sum(axis=0) / np.maximum(votes.sum(axis=0), 1), votes[1:].argmax(axis=0) + 1

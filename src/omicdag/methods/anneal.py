"""The single highest-scoring DAG, by cooling an order."""

from dataclasses import dataclass, replace

from omicdag.core.citations import FRIEDMAN_CANDIDATES, FRIEDMAN_ORDERS
from omicdag.core.parents import NONE
from omicdag.methods.base import Fit, Problem
from omicdag.methods.order_based import OrderBased
from omicdag.search.order.annealing import cooled, improved
from omicdag.search.order.rounds import hottest


@dataclass(frozen=True)
class Anneal(OrderBased):
    """Cools with fresh candidates at each temperature, and reheats while that pays."""

    name = "anneal"
    description = (
        "A high-scoring network was found by simulated annealing over node orders, with each "
        "node's parents drawn from an iteratively revised list of candidates"
    )
    references = (FRIEDMAN_ORDERS, FRIEDMAN_CANDIDATES)

    def fit(self, problem: Problem) -> Fit:
        search, unit = self.search(problem, fewest_entries=1 << 19), hottest(problem.data.dof)
        best = cooled(search, unit)
        if problem.purpose == "answer":
            best = improved(search, best, unit)
        fit = replace(Fit.of_dag(best, problem), state=search.state)
        if not problem.data.outcome:
            return fit
        sets, weights = self.outcome_parents(problem)
        parents = sets[weights.argmax()]
        return fit.joined(Fit.of_outcome(parents[parents != NONE], problem))

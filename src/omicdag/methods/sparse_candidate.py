"""The Sparse Candidate algorithm of Friedman, Nachman and Pe'er (1999)."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.citations import FRIEDMAN_CANDIDATES
from omicdag.core.parents import NONE, best_first, keep, sizes
from omicdag.families.local import LocalScore
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.settings import check_whole
from omicdag.search.greedy.climbing import Landscape, climb
from omicdag.search.shortlist import shortlist


@dataclass(frozen=True)
class SparseCandidate(Method):
    """Restrict each node to a few candidate parents, hill-climb among them, and repeat.

    Attributes:
        candidates: How many candidates each node has, its current parents included.
        tabu: How many recent graphs the climb may not revisit, and how long it goes without gain.
    """

    name = "sparse-candidate"
    description = "The network was found by the Sparse Candidate algorithm"
    references = (FRIEDMAN_CANDIDATES,)
    scores: ClassVar = {"continuous": "bge", "mixed": "bge", "discrete": "bdeu"}
    needs_edge_test = True

    candidates: int = 5
    tabu: int = 15

    def __post_init__(self) -> None:
        check_whole(self, "candidates", 1, 50)
        check_whole(self, "tabu", 0, 1000)

    def fit(self, problem: Problem) -> Fit:
        outcome = problem.rules.outcome
        parents, rounds = self._search(problem.feature_score, np.arange(outcome), problem)
        fit = replace(Fit.of_dag(parents, problem), details={"rounds": rounds})
        if problem.data.outcome is None:
            return fit
        parents, _ = self._search(problem.outcome_score, np.array([outcome]), problem)
        return fit.joined(Fit.of_outcome(parents[0], problem))

    def _search(self, score: LocalScore, nodes: Ints, problem: Problem) -> tuple[Ints, int]:
        # Two degrees of freedom are left for the residual, or a node could be fitted exactly.
        most = problem.data.dof - 2
        if problem.max_parents is not None:
            most = min(most, problem.max_parents)
        required, penalty = problem.rules.required_parents[nodes], problem.edge_penalty or 0.0
        parents, rounds, gain = keep(required, required != NONE), 0, np.inf
        while gain > 0:
            candidates = self._restrict(score, nodes, parents, problem)
            landscape = Landscape(score, problem.rules, nodes, candidates, most, penalty)
            parents, gain = climb(landscape, parents, self.tabu)
            rounds += 1
        return parents, rounds

    def _restrict(self, score: LocalScore, nodes: Ints, parents: Ints, problem: Problem) -> Ints:
        """Each node's parents, and then the features whose addition would raise its score most."""
        options = shortlist(score, problem.rules, nodes, parents, 4 * self.candidates)
        best = best_first(options, score.gains(nodes, parents, options)[0], self.candidates)
        room = np.arange(self.candidates) < self.candidates - sizes(parents)[:, None]
        return keep(np.hstack([parents, best]), np.hstack([parents != NONE, room]))

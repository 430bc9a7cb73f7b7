"""What `consensus` and `anneal` share: their needs, their search and their outcome."""

from collections.abc import Mapping
from typing import ClassVar

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.errors import InputError
from omicdag.families.gaussian.score import MOST_PARENTS
from omicdag.families.response.deviations import is_screen
from omicdag.families.scores import Response, Score
from omicdag.methods.base import Method, Problem
from omicdag.search.order.candidates import MOST_CANDIDATES
from omicdag.search.order.rounds import OrderSearch, SearchState
from omicdag.search.order.sink import UNCERTAIN, parent_sets

ENTRIES_PER_NODE = 1 << 10


class OrderBased(Method):
    scores: ClassVar[Mapping[str, str]] = {"continuous": "bge", "mixed": "bge", "discrete": "bdeu"}
    deconfounds = True
    smallest_effect = 0.1  # With very many samples, slight curvature makes a significant edge.
    takes_perturbations = True

    def default_score(self, data: Dataset) -> Score:
        return Response() if is_screen(data) else super().default_score(data)

    def check(self, problem: Problem) -> None:
        if problem.rules.required_parents.shape[1] > MOST_CANDIDATES:
            raise InputError(
                f"{self.name} allows at most {MOST_CANDIDATES} required parents a node."
            )

    def search(self, problem: Problem, fewest_entries: int) -> OrderSearch:
        """Small networks can afford longer lists, if their families are as cheap as Gaussians."""
        is_cheap = problem.feature_score.tabulates
        spare = fewest_entries if is_cheap and problem.purpose != "trial" else 0
        entries = max(ENTRIES_PER_NODE * problem.data.size, spare)
        score, rules, most = problem.feature_score, problem.rules, _most(problem, MOST_CANDIDATES)
        penalty, start = problem.edge_penalty, problem.start
        assert isinstance(start, SearchState | None)
        search = OrderSearch(score, rules, most, penalty, entries, problem.rng, start)
        if problem.purpose == "subsample":
            search.as_subsample()
        return search

    def outcome_parents(self, problem: Problem) -> tuple[Ints, Floats]:
        most = _most(problem, MOST_PARENTS - UNCERTAIN)
        return parent_sets(problem.outcome_score, problem.rules, most)


def _most(problem: Problem, limit: int) -> int:
    """With few samples, a large family can fit a node perfectly by chance."""
    affordable = (
        max(problem.data.dof // 3, 2) if problem.max_parents is None else problem.max_parents
    )
    return max(min(affordable, limit), problem.rules.required_parents.shape[1])

import math

import numpy as np
import pytest

from omicdag.search.order.sink import parent_sets
from tests.methods.small_problems import linear, posed, with_outcome
from tests.search.brute_force import as_rows, as_sets, subsets


@pytest.mark.parametrize("kind", ["continuous", "binary", "multinomial", "survival"])
def test_the_posterior_matches_enumeration(kind):
    problem = posed(with_outcome(linear([(0, 1)], 6, samples=50), kind, [0, 3]))
    every = subsets(range(6))
    scores = problem.outcome_score.local(np.full(len(every), 6), as_rows(every))
    weights = np.exp(scores - scores.max()) / [math.comb(6, len(chosen)) for chosen in every]
    sets, found = parent_sets(problem.outcome_score, problem.rules, 6)

    def chances(families, weights):
        return [weights @ [u in family for family in families] / weights.sum() for u in range(6)]

    assert chances(as_sets(sets), found) == pytest.approx(chances(every, weights), abs=0.03)

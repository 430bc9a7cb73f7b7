from itertools import permutations

import numpy as np
import pytest
from scipy.special import logsumexp

from omicdag.core.nodes import FREE
from omicdag.search.order.chain import OrderChain
from omicdag.search.order.tables import build_tables
from tests.search.brute_force import (
    FunctionScore,
    all_dags,
    as_rows,
    as_sets,
    everyone_else,
    random_score,
    subsets,
)

NODES = 4
PENALTY = -0.4


def tables_of(score, candidates, summed, most=NODES, required=None):
    required = np.zeros(candidates.shape, bool) if required is None else required
    return build_tables(
        score, candidates, np.full(candidates.shape, PENALTY), required, most, summed
    )


def chain_of(tables, sinks=()):
    rng = np.random.default_rng(0)
    return OrderChain(
        tables, rng.random(NODES), np.isin(np.arange(NODES), sinks), np.full(NODES, FREE), rng
    )


def log_weight(score, dag):
    return score.total(dag) + PENALTY * sum(map(len, dag))


def exact_probabilities(score, candidates, sinks):
    """Each DAG counts once for every order of the other nodes that admits it."""
    free, allowed = [v for v in range(NODES) if v not in sinks], as_sets(candidates)
    sums, total = np.zeros((NODES, NODES)), 0
    for dag in all_dags(NODES):
        if all(parents <= listed for parents, listed in zip(dag, allowed, strict=True)):
            orders = sum(
                all(dag[v] <= set(order[:at]) for at, v in enumerate(order))
                for order in permutations(free)
            )
            weight = orders * np.exp(log_weight(score, dag))
            total += weight
            for v, parents in enumerate(dag):
                sums[v, list(parents)] += weight
    return np.where(candidates >= 0, np.take_along_axis(sums, candidates, axis=1) / total, 0)


@pytest.mark.parametrize(
    ("candidates", "sinks"),
    [
        (everyone_else(NODES), ()),
        (as_rows([{1, 2}, {2}, {0, 1, 3}, {0}]), ()),
        (as_rows([{1, 2}, {0, 2}, {0, 1}, {0, 1, 2}]), (3,)),
    ],
    ids=["complete", "asymmetric", "sink"],
)
@pytest.mark.parametrize("seed", range(2))
def test_sampled_probabilities_match_enumeration(candidates, sinks, seed):
    score = random_score(seed)
    chain, draws = chain_of(tables_of(score, candidates, summed=True), sinks), []
    for _ in range(6000):
        chain.sweep(np.ones(2))
        draws.append(chain.probabilities())
    expected = exact_probabilities(score, candidates, sinks)
    assert np.mean(draws, axis=0) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("seed", range(5))
def test_cooling_reaches_the_best_dag(seed):
    score = random_score(seed)
    chain = chain_of(tables_of(score, everyone_else(NODES), summed=False))
    chain.sweep(np.geomspace(2, 0.01, 3000))
    best = max(log_weight(score, dag) for dag in all_dags(NODES))
    assert log_weight(score, as_sets(chain.best_parents())) == pytest.approx(best)


@pytest.mark.parametrize("step", [1, 500], ids=["close", "beyond a float's range"])
@pytest.mark.parametrize("summed", [True, False])
def test_an_entry_folds_every_family_inside_its_set(summed, step):
    noise = random_score(0).function
    score = FunctionScore(lambda v, parents: noise(v, parents) + step * len(parents))
    candidates = np.array([[1, 2, 3, 4, 5]])
    entries = tables_of(score, candidates, summed, most=3).entries
    weights = {family: log_weight(score, [family]) for family in subsets(candidates[0].tolist(), 3)}
    for mask, entry in enumerate(entries):
        inside = [w for family, w in weights.items() if all(mask >> (u - 1) & 1 for u in family)]
        expected = (logsumexp if summed else max)(inside) - max(weights.values())
        assert entry == pytest.approx(expected, abs=1e-3)


def test_a_required_parent_is_in_every_sampled_dag():
    candidates = everyone_else(NODES)
    required = (candidates == 0) & (np.arange(NODES) == 2)[:, None]
    chain = chain_of(tables_of(random_score(0), candidates, summed=True, required=required))
    for _ in range(50):
        chain.sweep(np.ones(3))
        assert chain.probabilities()[required] == 1

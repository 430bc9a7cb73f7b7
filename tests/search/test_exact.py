from graphlib import TopologicalSorter
from itertools import permutations

import numpy as np
import pytest

from omicdag.search.exact import frontier as layers
from omicdag.search.exact import optimum as exact
from omicdag.search.exact.bounds import split_bounds
from omicdag.search.exact.frontier import TooWideError
from omicdag.search.exact.masks import masks_among
from omicdag.search.exact.narrowing import narrowed_networks
from omicdag.search.exact.optimum import _must_wait, optimal_networks
from omicdag.search.exact.subsets import sink_table
from tests.search.brute_force import (
    FunctionScore,
    all_dags,
    as_rows,
    as_sets,
    best_by_subsets,
    everyone_else,
    random_score,
    subsets,
)


def solve(score, lists, most, count=1, generations=None):
    families = score.unbeaten(lists, most)
    networks = optimal_networks(families, count, 10**6, generations)
    return [as_sets(families.parents[chosen]) for chosen in networks]


def random_lists(nodes, width, rng):
    others = everyone_else(nodes)
    return as_rows([set(rng.choice(row, width, replace=False).tolist()) for row in others])


def oracle(truth):
    return FunctionScore(lambda v, parents: 3 * len(parents & truth[v]) - 2 * len(parents))


def is_acyclic(dag):
    return len(list(TopologicalSorter(dict(enumerate(dag))).static_order())) == len(dag)


def test_the_enumeration_has_the_known_numbers_of_dags():
    assert [len(all_dags(nodes)) for nodes in (2, 3, 4)] == [3, 25, 543]


@pytest.mark.parametrize("seed", range(10))
def test_the_optimum_is_the_best_of_all_dags(seed):
    score = random_score(seed)
    assert solve(score, everyone_else(4), 3) == [max(all_dags(4), key=score.total)]


@pytest.mark.parametrize("seed", range(6))
def test_bounds_and_components_keep_the_optimum(seed, monkeypatch):
    monkeypatch.setattr(layers, "SETS_PER_CALL", 4)  # So that layers come in many pieces.
    monkeypatch.setattr(layers, "MERGED", 8)
    monkeypatch.setattr(layers, "SAMPLED", 2)
    score, lists = random_score(seed), random_lists(12, 2 + seed % 3, np.random.default_rng(seed))
    (dag,) = solve(score, lists, 2)
    assert is_acyclic(dag)
    assert score.total(dag) == pytest.approx(best_by_subsets(score, lists, 2))


def test_the_larger_bounds_agree_with_the_full_table(monkeypatch):
    monkeypatch.setattr(exact, "QUICK_LAYER", 0)
    score = random_score(0)
    families = score.unbeaten(everyone_else(20), 2)
    (chosen,) = optimal_networks(families, 1, 10**6)
    table = sink_table(masks_among(families, np.arange(20)))
    assert families.score[chosen].sum() == pytest.approx(table[-1])


def test_split_bounds_are_never_below_what_the_nodes_left_can_score():
    nodes, families = np.arange(9), random_score(1).unbeaten(everyone_else(9), 2)
    lists = masks_among(families, nodes)
    bits, tables = split_bounds(families, nodes, lists, 5, 3)
    members = np.arange(1 << 9)[:, None] >> nodes & 1
    for split, table in zip(bits, tables, strict=True):
        bound = table[0, members @ split[0]] + table[1, members @ split[1]]
        assert (bound >= sink_table(lists) - 1e-9).all()


@pytest.mark.parametrize("seed", range(3))
def test_an_oracle_score_returns_the_true_network(seed):
    rng = np.random.default_rng(seed)
    order = rng.permutation(30).tolist()
    before = [order[: order.index(v)] for v in range(30)]
    truth = tuple(frozenset(rng.permutation(nodes)[:2].tolist()) for nodes in before)
    assert solve(oracle(truth), everyone_else(30), 2) == [truth]


@pytest.mark.parametrize("seed", range(5))
def test_tied_optima_are_all_listed_once(seed):
    weight = np.random.default_rng(seed).choice([-1, 1, 2], (4, 4))
    score = FunctionScore(lambda v, parents: sum(weight[min(u, v), max(u, v)] for u in parents))
    best = max(map(score.total, all_dags(4)))
    tied = {dag for dag in all_dags(4) if score.total(dag) == best}
    found = solve(score, everyone_else(4), 3, count=1000)
    assert set(found) == tied
    assert len(found) == len(tied)
    assert solve(score, everyone_else(4), 3, count=2) == found[:2]


def test_the_papers_example_has_eight_generational_orderings():
    follows = np.array([0b1010, 0b0101, 0b0010, 0b0001])

    def allowed(order):
        placed = np.cumsum([0, *(1 << v for v in order)]).tolist()
        return not any(_must_wait(follows, placed[at], v) for at, v in enumerate(order))

    assert sum(map(allowed, permutations(range(4)))) == 8


@pytest.mark.parametrize("seed", range(8))
def test_the_generational_optimum_is_the_best_over_generational_orderings(seed):
    rng = np.random.default_rng(seed)
    edges = [(int(rng.integers(v)), v) for v in range(1, 5)] + [(0, 4)]
    possible = [{a + b - v for a, b in edges if v in (a, b)} for v in range(5)]
    score, lists = random_score(seed), as_rows(possible)
    best = -np.inf
    for order in permutations(range(5)):
        usable = {v: possible[v] & set(order[:at]) for at, v in enumerate(order)}
        if all(usable[v] for v in order[1:]):
            each = (max(score.function(v, p) for p in subsets(usable[v], 2)) for v in order)
            best = max(best, sum(each))
    assert score.total(solve(score, lists, 2, generations=lists)[0]) == pytest.approx(best)


@pytest.mark.parametrize("generational", [False, True])
def test_a_component_too_large_is_refused_and_can_be_narrowed(generational):
    lists = as_rows([{(v - 1) % 60, (v + 1) % 60, (v + 7) % 60} for v in range(60)])
    score = random_score(0)
    families = score.unbeaten(lists, 3)
    with pytest.raises(TooWideError):
        optimal_networks(families, 1, 1000, lists)
    (chosen,) = narrowed_networks(families, lists, 1, generational, np.random.default_rng(0))
    dag = as_sets(families.parents[chosen])
    assert is_acyclic(dag)
    # With cycles allowed every node would take its best family, so that bounds the optimum.
    empty, unreachable = score.total([frozenset()] * 60), families.score[families.start[:-1]].sum()
    assert score.total(dag) - empty > (0.5 if generational else 0.8) * (unreachable - empty)

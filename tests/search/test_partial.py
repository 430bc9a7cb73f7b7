import numpy as np
import pytest

from omicdag.search.exact import partial
from omicdag.search.exact.partial import partial_networks
from tests.search.brute_force import FunctionScore, all_dags, as_sets, everyone_else, random_score


def solve(score, nodes, count, sinks=(), most=1):
    families = score.unbeaten(everyone_else(nodes), nodes - 1)
    networks, proven = partial_networks(families, count, np.array(sinks, np.int64), most, 10**5)
    return [as_sets(families.parents[chosen]) for chosen in networks], proven


def within(nodes, count, sinks=()):
    return [
        dag
        for dag in all_dags(nodes)
        if len({v for v, parents in enumerate(dag) if parents} | set(sinks)) <= count
    ]


@pytest.mark.parametrize("sinks", [(), (2,)])
@pytest.mark.parametrize("count", [1, 2, 3])
def test_the_optimum_is_the_best_dag_with_few_enough_children(count, sinks):
    for score in map(random_score, range(10)):
        assert solve(score, 4, count, sinks) == (
            [max(within(4, count, sinks), key=score.total)],
            True,
        )


def test_nodes_left_out_of_the_masks_never_make_a_false_proof(monkeypatch):
    monkeypatch.setattr(partial, "MOST_SINKS", 2)
    proofs = []
    for score in map(random_score, range(40)):
        (dag,), proven = solve(score, 4, 2)
        assert not proven or dag == max(within(4, 2), key=score.total)
        proofs.append(proven)
    assert set(proofs) == {True, False}


def test_tied_partial_optima_are_listed():
    score = FunctionScore(lambda v, parents: sum(1 if abs(u - v) == 1 else -1 for u in parents))
    best = max(map(score.total, within(4, 2)))
    found, _ = solve(score, 4, 2, most=100)
    assert set(found) == {dag for dag in within(4, 2) if score.total(dag) == best}
    assert len(found) == len(set(found))

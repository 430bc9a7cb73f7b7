from dataclasses import replace
from itertools import combinations, permutations

import numpy as np
import pytest

from omicdag.core.arrows import Reason, arrow_reasons
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, from_arcs


def as_rows(arcs):
    return np.array(sorted(arcs), np.int64).reshape(-1, 2)


def reasons_of(arcs, size, perturbed=None, **knowledge):
    parents = from_arcs(*as_rows(arcs).T, size)
    reasons = arrow_reasons(parents, replace(Rules.free(size), **knowledge), perturbed)
    assert not reasons[parents == NONE].any()
    return {(u, v): reasons[v, list(parents[v]).index(u)] for u, v in arcs}


def colliders(arcs):
    return {
        (a, b, v)
        for (a, v), (b, w) in combinations(sorted(arcs), 2)
        if v == w and (a, b) not in arcs and (b, a) not in arcs
    }


def equivalence_class(arcs, size):
    """Every DAG with the same skeleton and colliders, found by trying every order."""
    dags = {
        frozenset((a, b) if place[a] < place[b] else (b, a) for a, b in arcs)
        for place in permutations(range(size))
    }
    return [dag for dag in dags if colliders(dag) == colliders(arcs)]


def compelled(reasons):
    return {arc for arc, reason in reasons.items() if reason != Reason.NONE}


def random_dag(rng, size):
    density = rng.uniform(0.3, 0.95)
    return {
        arc for arc in combinations(rng.permutation(size).tolist(), 2) if rng.random() < density
    }


def test_every_dag_of_four_nodes_has_the_arrows_that_its_class_shares():
    pairs = list(combinations(range(4), 2))
    for arcs in (set(chosen) for count in range(7) for chosen in combinations(pairs, count)):
        dags = equivalence_class(arcs, 4)
        for dag in dags:
            assert compelled(reasons_of(dag, 4)) == frozenset.intersection(*dags)


@pytest.mark.parametrize("seed", range(4))
def test_background_knowledge_compels_what_every_consistent_dag_shares(seed):
    rng = np.random.default_rng(seed)
    for size in [5] * 50 + [6] * 8:
        arcs = random_dag(rng, size)
        required = {arc for arc in sorted(arcs) if rng.random() < 0.12}
        forbidden = {(b, a) for a, b in sorted(arcs) if rng.random() < 0.12}
        regulators = np.isin(range(size), [a for a, _ in arcs]) | (rng.random(size) < 0.8)
        perturbed = rng.random(size) < 0.08
        fixed = required | {arc for arc in arcs if perturbed[list(arc)].any()}
        dags = [
            dag
            for dag in equivalence_class(arcs, size)
            if fixed <= dag and not forbidden & dag and all(regulators[a] for a, _ in dag)
        ]
        knowledge = {"required": as_rows(required), "forbidden": as_rows(forbidden)}
        reasons = reasons_of(arcs, size, perturbed, regulators=regulators, **knowledge)
        assert compelled(reasons) == frozenset.intersection(*dags)


def test_evidence_is_credited_before_assumptions():
    expected = {
        **dict.fromkeys([(0, 2), (1, 2), (2, 3)], Reason.COLLIDER),
        **dict.fromkeys([(4, 5), (5, 6)], Reason.PERTURBATION),
        **dict.fromkeys([(8, 9), (9, 10)], Reason.CONSTRAINT),
        (7, 8): Reason.NONE,
    }
    perturbed, required = np.isin(range(11), [3, 4]), as_rows([(0, 2), (4, 5), (8, 9)])
    assert reasons_of(set(expected), 11, perturbed, required=required) == expected

"""`exact` and `causnet` against every DAG, for every score."""

from dataclasses import replace

import numpy as np
import pytest

from omicdag.families.scores import BIC, BDeu, BGe, BGeCM
from omicdag.methods.causnet import CausNet
from omicdag.methods.exact import Exact
from tests.methods.small_problems import arcs_of, discretised, posed, random_study, with_outcome
from tests.search.brute_force import FunctionScore, all_dags, as_rows

UNSCREENED = {"screen_fdr": 1.0}


def study(case, seed):
    data = random_study(3 if case in OUTCOMES else 4, 120, seed)
    batch = (np.arange(120) % 2.0)[:, None]
    if case in OUTCOMES:
        return with_outcome(replace(data, covariates=batch), case, (0, 2), seed), BIC()
    if case in ("discrete bic", "bdeu"):
        return discretised(data), BDeu() if case == "bdeu" else BIC()
    if case in ("residual", "bgecm"):
        data = replace(data, values=data.values + batch.T, covariates=batch)
    return data, {"bic": BIC(), "bgecm": BGeCM(upsilon=1.0)}.get(case, BGe())


OUTCOMES = ["continuous", "binary", "multinomial", "survival"]
CASES = ["bic", "bge", "residual", "bgecm", "discrete bic", "bdeu", *OUTCOMES]


def assert_optimal(method, problem, allowed=lambda dag: True):
    outcome = problem.rules.outcome

    def local(v, parents):
        score = problem.outcome_score if v == outcome else problem.feature_score
        penalty = (problem.edge_penalty or 0) * len(parents)
        return score.local(np.array([v]), as_rows([parents]))[0] - penalty

    score, fit = FunctionScore(local), method.fit(problem)
    dags = [dag for dag in all_dags(4) if allowed(dag) and not any(outcome in p for p in dag)]
    found = tuple(frozenset(u for u, w in arcs_of(fit) if w == v) for v in range(4))
    best = pytest.approx(max(map(score.total, dags)), abs=1e-5)
    assert found in dags
    assert score.total(found) == best
    assert fit.details["score"] == best
    assert fit.details["optimal"]


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("method", [Exact(), CausNet(**UNSCREENED)], ids=["exact", "causnet"])
def test_the_network_is_the_best_of_all_dags(method, case):
    for seed in range(3):
        assert_optimal(method, posed(*study(case, seed), max_parents=3))


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("partial", [1, 2, 3])
def test_partial_orderings_give_the_best_dag_with_that_many_children(partial, case):
    def allowed(dag):
        return sum(bool(p) or (v == 3 and case in OUTCOMES) for v, p in enumerate(dag)) <= partial

    for seed in range(3):
        problem = posed(*study(case, seed), max_parents=3)
        assert_optimal(CausNet(partial=partial, **UNSCREENED), problem, allowed)


@pytest.mark.parametrize("partial", [None, 2])
@pytest.mark.parametrize("seed", range(8))
def test_the_optimum_under_constraints_and_a_penalty(seed, partial):
    a, b, c, d = np.random.default_rng(seed).permutation(4).tolist()
    rules = {
        "require": ((str(a), str(b)),),
        "forbid": ((str(b), str(c)),),
        "regulators": (str(a), str(b), str(c)),
    }

    def allowed(dag):
        few = max(map(len, dag)) <= 2 and sum(map(bool, dag)) <= (partial or 4)
        return few and a in dag[b] and b not in dag[c] and not any(d in p for p in dag)

    problem = posed(*study("bic", seed), max_parents=2, edge_penalty=1.5, **rules)
    assert_optimal(CausNet(partial=partial, **UNSCREENED), problem, allowed)
    if partial is None:
        assert_optimal(Exact(), problem, allowed)


def test_exact_search_is_optimal_with_perturbations():
    data = replace(random_study(4, 120, 0), perturbed=np.arange(120) % 5 - 1)
    assert_optimal(Exact(), posed(data))

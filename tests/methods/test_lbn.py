from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from omicdag.core.arrows import Reason
from omicdag.errors import InputError
from omicdag.methods.lbn import LBN
from tests.methods.small_problems import (
    arcs_of,
    discretised,
    linear,
    posed,
    random_study,
    skeleton,
    with_outcome,
)


def information(data, *nodes):
    """Of the first two given the rest, from the paper's determinants."""
    covariance = np.cov(data.values)
    a, b, *given = nodes

    def entropy(*chosen):
        return np.linalg.slogdet(covariance[np.ix_(chosen, chosen)])[1] / 2 if chosen else 0

    return entropy(a, *given) + entropy(b, *given) - entropy(*given) - entropy(a, b, *given)


def test_a_collider_and_its_consequence_are_directed():
    truth = [(0, 2), (1, 2), (2, 3)]
    fit = LBN().fit(posed(linear(truth, 4)))
    assert arcs_of(fit) == arcs_of(fit, True) == set(truth)


@pytest.mark.parametrize("prepare", [lambda data: data, discretised], ids=["gaussian", "discrete"])
def test_a_chain_stays_undirected_and_outranks_its_shortcut(prepare):
    fit = LBN().fit(posed(prepare(linear([(0, 1), (1, 2)], 3))))
    present = fit.probability > 0
    assert arcs_of(fit) == {(0, 1), (1, 0), (1, 2), (2, 1)}
    assert (fit.probability[present] == 0.5).all()
    assert not fit.compelled.any()
    assert fit.strength[present].min() > fit.strength[~present].max() > 0


@pytest.mark.parametrize("seed", range(3))
def test_the_first_stage_links_the_pairs_above_the_threshold(seed):
    data = random_study(15, 80, seed)
    expected = [pair for pair in combinations(range(15), 2) if information(data, *pair) >= 0.05]
    fit = LBN(mi_threshold=0.05, stop_after="mi").fit(posed(data))
    assert skeleton(arcs_of(fit)) == skeleton(expected)


@pytest.mark.parametrize(("rule", "summary"), [("all", max), ("any", min)])
@pytest.mark.parametrize("seed", range(4))
def test_pruning_matches_a_literal_twin(seed, rule, summary):
    data = random_study(10, 500, seed)
    method = LBN(0.0, 0.04, "bn", local_search="parents", prune_when=rule)
    before = edges = skeleton(arcs_of(method.fit(posed(data))))
    for order in (1, 2):
        frozen, edges = edges, set()
        for a, b in frozen:
            common = [c for c in range(10) if skeleton([(a, c), (b, c)]) <= frozen]
            values = [information(data, a, b, *given) for given in combinations(common, order)]
            if summary(values, default=np.inf) >= 0.04:
                edges.add(frozenset((a, b)))
    assert edges < before
    assert skeleton(arcs_of(replace(method, stop_after="cmi").fit(posed(data)))) == edges


@pytest.mark.parametrize("seed", range(3))
def test_each_stage_only_removes_arcs(seed):
    problem = posed(random_study(30, 300, seed))
    mi, bn, cmi, final = (
        arcs_of(LBN(stop_after=stage).fit(problem)) for stage in ("mi", "bn", "cmi", "all")
    )
    assert mi > bn >= cmi >= final != set()


def test_enlarged_rounds_can_win_back_a_link():
    problem = posed(random_study(30, 300, 0))
    links, first = (arcs_of(LBN(stop_after=stage).fit(problem)) for stage in ("mi", "cmi"))
    final = arcs_of(LBN(later_rounds="enlarge").fit(problem))
    assert final - first
    assert final <= links


def test_a_hub_keeps_far_more_targets_than_a_local_network_holds():
    truth = [(0, target) for target in range(1, 100)]
    found = skeleton(arcs_of(LBN(local_size=6).fit(posed(linear(truth, 100)))))
    assert skeleton(truth) <= found
    assert len(found) <= 1.05 * len(truth)


@pytest.mark.parametrize("search", ["dag", "parents"])
@pytest.mark.parametrize("seed", range(5))
def test_constraints_are_obeyed(seed, search):
    data = with_outcome(random_study(12, 300, seed), "survival", (3, 4, 5), seed)
    free = sorted(arcs_of(LBN().fit(posed(data))))
    (a, b), forbidden = free[0], free[1:4]
    problem = posed(
        data,
        max_parents=1,
        require=((str(b), str(a)), ("11", "y")) if b < 12 else (("11", "y"),),
        forbid=tuple((data.nodes[u], data.nodes[v]) for u, v in forbidden if (u, v) != (b, a)),
        regulators=tuple(map(str, range(8))),
    )
    fit = LBN(local_search=search).fit(problem)
    source, target = np.array(sorted(arcs_of(fit))).T
    assert set(map(tuple, problem.rules.required.tolist())) <= arcs_of(fit, True)
    assert problem.rules.allows(fit.source, fit.target).all()
    assert not problem.rules.requires(target, source).any()
    assert np.bincount(target).max() == 1


def test_a_limit_on_parents_invents_no_arrow():
    fit = LBN().fit(posed(linear([(0, 1), (1, 2)], 3), max_parents=1))
    assert skeleton(arcs_of(fit)) == skeleton([(0, 1), (1, 2)])
    assert not fit.compelled.any()


def test_a_knock_out_directs_an_edge():
    data = linear([], 2, 200)
    data.values[0, :20] = -4
    data.values[1] += data.values[0]
    data.values[1, 20:40] = -4
    fit = LBN().fit(posed(replace(data, perturbed=np.repeat([0, 1, -1], [20, 20, 160]))))
    assert arcs_of(fit) == {(0, 1)}
    assert fit.reason[0] == Reason.PERTURBATION


@pytest.mark.parametrize("kind", ["continuous", "binary", "multinomial", "survival"])
def test_an_outcome_takes_its_direct_causes(kind):
    fit = LBN().fit(posed(with_outcome(linear([(0, 1)], 6), kind, (1, 4))))
    assert {arc for arc in arcs_of(fit) if 6 in arc} == {(1, 6), (4, 6)}


def test_independent_features_give_almost_no_edges():
    fits = [LBN().fit(posed(linear([], 100, 50, seed))) for seed in range(20)]
    assert np.mean([len(skeleton(arcs_of(fit))) for fit in fits]) <= 2


@pytest.mark.parametrize(
    "settings",
    [{"mi_threshold": -1}, {"cmi_threshold": np.nan}, {"local_size": 30}, {"stop_after": "knn"}],
)
def test_bad_settings_are_refused(settings):
    with pytest.raises(InputError, match=next(iter(settings)).replace("_", "-")):
        LBN(**settings)

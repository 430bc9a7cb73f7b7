import numpy as np
import pytest

import omicdag as od
from benchmarks.studies import one_hub
from omicdag.core.parents import from_arcs
from tests.methods.small_problems import discretised, posed, random_study
from tests.search.brute_force import FunctionScore, as_rows, best_by_subsets, everyone_else

METHODS = ["consensus", "anneal"]


def skeleton(study, **options):
    return od.learn(study.data, **options).evaluate(study.truth)["undirected"]


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("prepare", [lambda data: data, discretised], ids=["gaussian", "discrete"])
def test_annealing_finds_the_optimum_of_a_small_network(prepare, seed):
    problem = posed(prepare(random_study(8, 300, seed)), max_parents=3, edge_penalty=0)
    bound, fit = problem.feature_score, od.Anneal().fit(problem)
    score = FunctionScore(lambda v, parents: bound.local(np.array([v]), as_rows([parents]))[0])
    found = bound.local(np.arange(8), from_arcs(fit.source, fit.target, 8)).sum()
    assert found == pytest.approx(best_by_subsets(score, everyone_else(8), 3))


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("shape", ["random", "hubs"])
def test_more_features_than_samples(method, shape):
    found = [skeleton(od.simulate(200, 100, shape=shape, seed=s), method=method) for s in range(2)]
    assert np.mean([one["ppv"] for one in found]) > 0.88
    assert np.mean([one["tpr"] for one in found]) > 0.75


def test_a_dense_network_with_many_samples_is_not_left_on_a_poor_peak():
    found = skeleton(od.simulate(60, 1000, edges=200))
    assert min(found["ppv"], found["tpr"]) > 0.93


def test_a_hub_keeps_its_targets():
    edges = od.learn(one_hub(0).data).edges
    assert ((edges["source"] == "G0") | (edges["target"] == "G0")).sum() >= 95


def test_the_error_rate_holds_for_hubs_and_few_samples():
    studies = [od.simulate(150, 30, shape="hubs", seed=seed) for seed in range(6)]
    assert np.mean([skeleton(study, fdr=0.1)["fdr"] for study in studies]) <= 0.12


def test_resamples_of_a_small_null_study_do_not_expect_edges():
    studies = [od.simulate(600, 25, edges=0, seed=seed) for seed in range(3)]
    assert sum(len(od.learn(study.data).edges) for study in studies) <= 1


@pytest.mark.parametrize("method", METHODS)
def test_independent_features_stay_apart(method):
    assert len(od.learn(od.simulate(300, 50, edges=0).data, method=method).edges) <= 2

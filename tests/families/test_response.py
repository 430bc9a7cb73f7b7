import pytest

import omicdag as od
from benchmarks.harness import measure
from benchmarks.screens import knock_out_screen
from benchmarks.suites.perturbations import z_scores


@pytest.mark.parametrize("method", ["consensus", "anneal"])
def test_a_screen_gives_arrows_that_beat_a_z_score(method):
    study, truth = knock_out_screen(40, seed=0, shape="random", noise=0.02)
    network = od.learn(study, method=method, perturbed="knocked_out")
    assert network.run["settings"]["score"]["name"] == "response"
    assert network.edges["directed"].all()
    found = network.evaluate(truth)["directed"]
    assert found["f"] > measure(z_scores(study), truth, study.features)["directed_f"]


def test_the_score_needs_perturbations():
    with pytest.raises(od.InputError, match="needs `perturbed`"):
        od.learn(od.simulate(5, 20).data, score="response")


def test_a_hub_does_not_take_over_the_targets_of_the_genes_below_it():
    found = []
    for seed in range(3):
        study, truth = knock_out_screen(60, seed)
        edges = od.learn(study, perturbed="knocked_out", resamples=1).edges
        found += [arc in truth for arc in zip(edges["source"], edges["target"], strict=True)]
    assert len(found) > 120
    assert sum(found) / len(found) > 0.85

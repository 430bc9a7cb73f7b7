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
    with pytest.raises(od.InputError, match="needs --perturbed"):
        od.learn(od.simulate(5, 20).data, score="response")

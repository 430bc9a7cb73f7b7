import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.pipeline import resample


def learned(study, **options):
    network = od.learn(study.data, **options)
    return network.result.arrays["sample_factors"], network.evaluate(study.truth)["undirected"]


def explained(factors, study):
    """The share of the batch indicators' variance that the factors explain."""
    indicators = pd.get_dummies(study.sheet["batch"]).to_numpy(float)
    indicators = indicators - indicators.mean(axis=0)
    return 1 - np.linalg.lstsq(factors, indicators)[1].sum() / np.square(indicators).sum()


@pytest.mark.parametrize("method", ["consensus", "anneal"])
@pytest.mark.parametrize(("features", "samples"), [(320, 100), (100, 100), (40, 500)])
def test_unrecorded_batches_are_found_and_removed(features, samples, method):
    study = od.simulate(features, samples, batches=4)
    factors, found = learned(study, method=method)
    assert factors.shape[1] == 3
    assert explained(factors, study) > 0.95
    assert found["ppv"] > 0.88


def test_left_in_they_make_false_edges():
    factors, found = learned(od.simulate(100, 100, batches=4), hidden=0)
    assert not factors.size
    assert found["ppv"] < 0.7


def test_a_continuous_factor_is_not_cut_into_batches():
    study, rng = od.simulate(150, 150), np.random.default_rng(1)
    quality = rng.normal(size=150)
    study.data[:] += np.outer(quality, rng.normal(0, 0.8, 150))
    factors, found = learned(study)
    assert abs(np.corrcoef(factors[:, 0], quality)[0, 1]) > 0.98
    assert found["ppv"] > 0.9


@pytest.mark.parametrize("options", [{}, {"shape": "hubs"}, {"edges": 350}], ids=str)
def test_none_is_imagined(options):
    assert not learned(od.simulate(100, 200, **options))[0].size


@pytest.mark.parametrize("method", ["consensus", "lbn"])
def test_the_users_count_is_taken(method):
    assert learned(od.simulate(60, 60), hidden=2, method=method)[0].shape == (60, 2)


def test_factors_can_be_sought_for_a_tree_whose_outcome_has_a_required_child():
    study = od.simulate(30, 120, outcome="binary")
    table, required = study.data.join(study.sheet), ("outcome", "G01")
    network = od.learn(table, method="tlbsla", outcome="outcome", hidden=1, require=[required])
    assert network.dag().has_edge(*required)


@pytest.mark.parametrize("batches", [1, 3])
def test_tall_data_are_searched_on_some_samples(monkeypatch, batches):
    monkeypatch.setattr(resample, "AMPLE_SAMPLES", 500)
    factors, found = learned(od.simulate(60, 3000, batches=batches))
    assert factors.shape == (3000, batches - 1)
    assert min(found["ppv"], found["tpr"]) > 0.93


def test_faint_dependence_among_all_features_is_discounted():
    rng = np.random.default_rng(0)
    loadings = rng.normal(0, 0.2, (100, 300))
    values = rng.normal(size=(200, 300)) + rng.normal(size=(200, 100)) @ loadings
    network = od.learn(values)
    assert any("each sample counts as" in note for note in network.run["notes"])
    assert len(network.edges) < len(od.learn(values, hidden=0).edges) / 2

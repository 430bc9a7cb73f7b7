import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.dataset import Dataset
from omicdag.pipeline import resample
from omicdag.pipeline.deconfound.hidden import with_dependence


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


def test_a_strong_factor_on_a_small_panel_is_not_left_to_its_best_marker():
    rng = np.random.default_rng(2)
    values = rng.normal(size=(200, 40)) + np.outer(rng.normal(size=200), rng.normal(0, 1.5, 40))
    network = od.learn(values, resamples=0)
    assert (len(network.run["hidden_factors"]), len(network.edges)) == (1, 0)


@pytest.mark.parametrize("hubs", [1, 2])
def test_hubs_that_move_most_features_keep_their_targets(hubs):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(100, 200))
    values[:, hubs:] += values[:, np.arange(hubs, 200) % hubs] * rng.choice([-0.8, 0.8], 200 - hubs)
    network = od.learn(values, resamples=0)
    assert not network.run["hidden_factors"]
    assert len(network.edges) > 190


def test_edges_missed_in_tall_data_are_no_factor():
    study = od.simulate(100, 1000, edges=400, seed=60)
    assert not with_dependence(Dataset.of(study.data.to_numpy().T), "auto").dependence


@pytest.mark.parametrize("hidden", ["auto", 0])
def test_each_samples_noise_is_estimated(hidden):
    rng = np.random.default_rng(0)
    spreads = rng.lognormal(0, 0.5, 80)
    values = od.simulate(200, 80).data.to_numpy().T * spreads
    model = with_dependence(Dataset.of(values), hidden).dependence[""]
    assert np.corrcoef(np.log(model.spreads), np.log(spreads))[0, 1] > 0.95


def test_an_empty_sample_is_not_blown_up():
    values = np.random.default_rng(0).normal(size=(100, 40))
    values[:, 0] = values[:, 1:].mean(axis=1)
    assert with_dependence(Dataset.of(values), 0).dependence[""].spreads.min() >= 0.25


@pytest.mark.parametrize("populations", [2, 3])
def test_populations_make_no_edges_between_genotypes(populations):
    rng = np.random.default_rng(0)
    frequencies = (rng.uniform(0.2, 0.8, 150) + rng.normal(0, 0.15, (populations, 150))).clip(0, 1)
    calls = rng.binomial(2, frequencies.repeat(120, axis=0))
    network = od.learn(calls, resamples=0)
    assert len(network.run["hidden_factors"]) == populations - 1
    assert len(network.edges) <= 2 < len(od.learn(calls, resamples=0, hidden=0).edges)


def two_tables(first, second):
    a, b = (pd.DataFrame(x).add_prefix("g").add_prefix("s", axis=0) for x in (first, second))
    return {"a": a, "b": b}


def test_one_tables_batches_leave_the_edges_from_another():
    rng = np.random.default_rng(0)
    first, noise = rng.normal(size=(2, 120, 60))
    second = first + noise + rng.normal(size=(3, 60))[np.arange(120) % 3]
    network = od.learn(two_tables(first, second[:100]), tiers="a,b", resamples=0)
    same = network.edges["source"].str[2:] == network.edges["target"].str[2:]
    assert same.sum() >= 57
    assert (~same).sum() <= 4


@pytest.mark.parametrize("effect", [0, 1.5])
def test_a_mutation_that_drives_a_factor_keeps_its_targets(effect):
    rng = np.random.default_rng(0)
    mutations = rng.binomial(1, np.linspace(0.4, 0.02, 10), (200, 10))
    programme = effect * mutations[:, 0] + rng.normal(size=200)
    values = rng.normal(size=(200, 80)) + np.outer(programme, rng.normal(size=80))
    edges = od.learn(two_tables(mutations, values), tiers="a,b", resamples=0).edges
    assert set(edges["source"][edges["source"] < "b"]) <= {"a:g0"}
    assert ((edges["source"] == "a:g0").sum() > 20) == bool(effect)


def test_the_factors_do_not_depend_on_the_seed():
    data = od.simulate(60, 60, batches=3).data
    first, second = (od.learn(data, seed=seed, resamples=0).result.arrays for seed in (0, 1))
    assert first["sample_factors"] == pytest.approx(second["sample_factors"])

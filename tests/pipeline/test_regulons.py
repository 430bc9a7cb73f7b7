import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.pipeline.regulons.dense import PENALTY, density, standing
from omicdag.pipeline.regulons.profiles import unit

REGULATORS = [f"TF{at}" for at in range(8)]


def regulons(seed, programmes=0, samples=80, strength=1.2, shown=0.4):
    """Each hidden activity drives 16 genes, some down, and shows only faintly in its own mRNA."""
    rng = np.random.default_rng(seed)
    activity, owner = rng.normal(size=(samples, 8)), np.arange(128) % 8
    genes = activity[:, owner] * np.where(np.arange(128) % 5, 1, -1)
    values = strength * np.hstack([shown * activity, genes]) + rng.normal(size=(samples, 136))
    sizes = 1.2 * 0.96 ** np.arange(programmes)
    values += rng.normal(size=(samples, programmes)) * sizes @ rng.normal(size=(programmes, 136))
    names = [*REGULATORS, *(f"g{at}" for at in range(128))]
    data = pd.DataFrame(values, [f"s{at:02}" for at in range(samples)], names)
    return data, activity, [(REGULATORS[r], f"g{at}") for at, r in enumerate(owner)]


def arcs(table):
    return list(zip(table["source"], table["target"], strict=True))


def learned(data, **options):
    return od.learn(data, **{"regulators": REGULATORS, "resamples": 3} | options)


def test_a_prior_gives_activities_and_through_them_the_other_targets():
    data, activity, truth = regulons(0)
    network = learned(data, prior=truth[:64])
    found = network.edges.set_index(["source", "target"])["in_prior"]
    assert found.index.isin(truth).mean() > 0.9
    assert found.index.isin(truth[64:]).sum() > 50
    assert (found == found.index.isin(truth[:64])).all()
    assert network.run["search"]["prior"]["regulon_trust"] > 0.8
    table = network.result.tables["activities"].set_index("sample").loc[data.index, REGULATORS]
    assert table.corrwith(pd.DataFrame(activity, data.index, REGULATORS)).min() > 0.85


def test_a_regulator_need_not_be_measured():
    data, _, truth = regulons(1)
    network = learned(data.drop(columns="TF0"), prior=truth[:64])
    assert {b for a, b in arcs(network.edges) if a == "TF0"} >= {b for _, b in truth[64::8]}


def test_a_shuffled_prior_is_not_trusted_and_adds_no_false_edges():
    data, _, truth = regulons(2)
    targets = np.random.default_rng(0).permutation([b for _, b in truth])
    network = learned(data, prior=[(a, b) for (a, _), b in zip(truth, targets, strict=True)])
    assert network.run["search"]["prior"]["regulon_trust"] == 0
    false, before = (set(arcs(n.edges)) - set(truth) for n in (network, learned(data)))
    assert len(false) <= len(before) + 1


def test_where_a_sparse_network_does_not_fit_the_edges_still_head_the_ranking():
    data, _, truth = regulons(3, programmes=80, samples=100, strength=6, shown=1)
    data.iloc[:, 8:16] += 2 * data[REGULATORS].to_numpy()  # These follow the mRNA itself.
    network = learned(data)
    assert any("ranked by a ridge" in note for note in network.run["notes"])
    assert set(arcs(network.ranking.head(len(network.edges)))) == set(arcs(network.edges)) != set()
    assert np.mean([arc in truth for arc in arcs(network.ranking.head(128))]) > 0.8


def test_the_standing_is_that_of_one_ridge_regression_for_each_feature():
    rows, sources = unit(np.random.default_rng(0).normal(size=(12, 6))), np.arange(0, 12, 2)
    slopes = np.zeros((6, 12))
    for target, row in enumerate(rows):
        others = rows[sources[sources != target]]
        gram = others @ others.T + PENALTY * np.eye(len(others))
        slopes[sources != target, target] = np.linalg.solve(gram, others @ row)
    found = standing(rows.astype(np.float32), sources)
    assert unit(found.astype(float)) == pytest.approx(unit(slopes), abs=1e-4)


@pytest.mark.parametrize("shape", [(400, 60), (60, 400), (100, 101)])
def test_noise_and_batches_are_not_dense_but_a_continuum_of_programmes_is(shape):
    rng, (features, samples) = np.random.default_rng(0), shape
    noise, axes = rng.normal(size=shape), min(shape)
    loadings, scores = rng.normal(size=(features, axes)), rng.normal(size=(axes, samples))

    def measured(sizes):
        values = noise + loadings * sizes @ scores
        values = unit(values - values.mean(axis=1, keepdims=True))
        return density(values, np.full((features, 1), -1), np.arange(features), samples - 1)

    assert measured(np.zeros(axes)) == measured(np.arange(axes) < 3) == 0
    assert measured(10 * 0.01 ** np.linspace(0, 1, axes)) == 1

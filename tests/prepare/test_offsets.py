"""Depth, loading and constant sums are removed without linking the features."""

import numpy as np
import pandas as pd
import pytest

from benchmarks import awkward


def correlations(result):
    return result.data.adjusted @ result.data.adjusted.T / result.data.dof


def frame(values):
    return pd.DataFrame(values).rename(columns="G{:03}".format)


def shares(logs):
    return np.exp(logs) / np.exp(logs).sum(axis=1, keepdims=True)


FAULTS = {
    "loading": lambda logs, rng: 20 + logs + rng.normal(size=(len(logs), 1)),
    "depth": lambda logs, rng: rng.poisson(np.exp(8 + logs + rng.normal(0, 0.6, (len(logs), 1)))),
    "percentages": lambda logs, rng: 100 * shares(logs),
    "logged shares": lambda logs, rng: np.log2(1e6 * shares(logs)),
    "centred": lambda logs, rng: logs - np.median(logs, axis=1, keepdims=True),
}


@pytest.mark.parametrize("size", [6, 15, 130])
@pytest.mark.parametrize("fault", FAULTS)
def test_independent_features_stay_uncorrelated(prepared, rng, fault, size):
    result = prepared(frame(FAULTS[fault](rng.normal(0, 0.6, (400, size)), rng)))
    between = correlations(result)[np.triu_indices(size, 1)]
    assert abs(between.mean()) < 0.03
    assert np.abs(between).max() < 0.22


@pytest.mark.parametrize("fault", ["loading", "percentages"])
def test_a_network_keeps_its_correlations(prepared, rng, fault):
    values = awkward.network(25, 400, seed=4)[0]
    logs = 0.6 * values / values.std(axis=0)
    found, truth = correlations(prepared(frame(FAULTS[fault](logs, rng)))), np.corrcoef(logs.T)
    by_subtracting = np.corrcoef((logs - logs.mean(axis=1, keepdims=True)).T)
    assert np.abs(found - truth).mean() < np.abs(by_subtracting - truth).mean() / 2


@pytest.mark.parametrize("size", [12, 150])
def test_a_hub_is_no_offset(prepared, rng, size):
    values = rng.normal(size=(200, size))
    values[:, 1:] += values[:, :1]
    assert not prepared(frame(values)).offsets.size


@pytest.mark.parametrize(("size", "noise"), [(5, 1), (20, 0.1)])
def test_what_centred_markers_share_is_no_offset(prepared, rng, size, noise):
    values = rng.normal(size=(200, 1)) + rng.normal(0, noise, (200, size))
    assert not prepared(frame(values)).offsets.size


def test_the_offset_is_kept_in_the_plain_values(prepared, rng):
    loading = rng.normal(size=(200, 1))
    values = rng.normal(size=(200, 30)) + loading
    result = prepared(frame(values).rename(index="S{:03}".format))
    np.testing.assert_array_equal(result.plain, values.T)
    assert np.corrcoef(result.offsets[:, 0], loading[:, 0])[0, 1] > 0.95

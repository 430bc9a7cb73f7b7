"""Filled gaps neither link features nor weaken their links."""

import numpy as np
import pandas as pd
import pytest


def pairs(rng, samples=300, count=15):
    """Each even feature correlates at 0.8 with the next, and with no other."""
    values = rng.normal(size=(samples, 2 * count))
    values[:, 1::2] = 0.8 * values[:, ::2] + 0.6 * values[:, 1::2]
    return values


def frame(values):
    return pd.DataFrame(values).rename(columns="G{:03}".format, index="S{:03}".format)


@pytest.mark.parametrize("lowness", [0, 0.7, 1])
def test_filled_values_have_the_moments_of_the_lost_ones(prepared, rng, lowness):
    values = pairs(rng)
    signal = lowness * values + np.sqrt(1 - lowness**2) * rng.normal(size=values.shape)
    missing = signal < -0.6
    result = prepared(frame(np.where(missing, np.nan, values)))
    filled = result.plain.T
    np.testing.assert_array_equal(filled[~missing], values[~missing])
    assert filled[missing].mean() == pytest.approx(values[missing].mean(), abs=0.2)
    assert filled[missing].std() == pytest.approx(values[missing].std(), abs=0.1)
    assert np.diagonal(np.corrcoef(result.plain), 1)[::2].mean() == pytest.approx(0.8, abs=0.05)
    assert any("detection limit" in note for note in result.decisions.notes) == (lowness > 0)


def test_a_detection_limit_shows_in_the_levels_of_unrelated_features(prepared, rng):
    values = rng.normal(size=(60, 80)) + np.linspace(-0.3, 2.5, 80)
    result = prepared(frame(np.where(values < 0, np.nan, values)))
    assert result.data.size >= 78
    assert result.plain[:10].mean() == pytest.approx(values[:, :10].mean(), abs=0.15)
    assert result.transforms.tables[""].fill[0] < 0


def test_zeros_by_plex_are_gaps_that_link_nothing(prepared, rng):
    absent = (rng.random((8, 100)) < 0.2).repeat(15, axis=0)
    result = prepared(frame(np.where(absent, 0, rng.lognormal(0, 1, absent.shape))))
    assert np.abs(np.corrcoef(result.plain) - np.eye(result.data.size)).max() < 0.45


def test_zeros_among_logged_intensities_are_gaps(prepared, rng):
    values = rng.normal(22, 1, (40, 50)) * (rng.random((40, 50)) > 0.1)
    assert prepared(frame(values)).plain.min() > 15


def test_gaps_that_crowd_into_poor_samples_are_not_low(prepared, rng):
    values = pairs(rng)
    missing = rng.random(values.shape) < rng.choice([0.05, 0.7], (300, 1), p=[0.7, 0.3])
    assert abs(prepared(frame(np.where(missing, np.nan, values))).plain.T[missing].mean()) < 0.15


def test_gaps_follow_a_broad_factor(prepared, rng):
    factor, loadings = rng.normal(size=(100, 1)), rng.choice([-1, 1], 200)
    values = factor * loadings + rng.normal(size=(100, 200))
    values[:30, :50] = np.nan
    left = prepared(frame(values)).plain[:50, :30] - (factor * loadings).T[:50, :30]
    assert np.abs(loadings[:50] @ left / 50).mean() < 0.2


def test_features_with_few_values_are_no_twins(prepared, rng):
    values = rng.normal(size=(8, 600))
    values[:4, 100:] = np.nan
    assert not prepared(frame(values)).decisions.aliases


def test_twins_with_the_same_gaps_are_merged(prepared, table):
    table.iloc[:20, 0] = np.nan
    assert prepared(table.assign(copy=table["a"])).decisions.aliases == {"copy": "a"}


def test_nearly_empty_channels_make_no_twins(prepared, rng):
    logs = rng.normal(15, 0.1, (16, 60)) - 9 * rng.random((16, 1))
    table = frame(np.exp2(logs + rng.normal(0, 2, 60))).assign(copy=lambda t: 3 * t["G000"])
    assert prepared(table).decisions.aliases == {"copy": "G000"}

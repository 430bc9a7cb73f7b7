"""What kind the values are taken for, and how they reach a logarithmic scale."""

import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.prepare.source import Source
from omicdag.prepare.values.depth import Depth

SHAPE = (60, 120)


def frame(values):
    return pd.DataFrame(values).add_prefix("G").rename(index="S{:02}".format)


def counts(rng, level=100):
    return rng.poisson(rng.lognormal(0, 0.5, (60, 1)) * rng.lognormal(np.log(level), 1.5, 120))


def size_factors(table):
    names = list(map(str, range(len(table))))
    source = Source(table.T, np.arange(table.shape[1]), np.arange(len(table)), names)
    return Depth.fit(table, names).of(source)


def estimated_counts(rng):
    whole = counts(rng, 20)
    return whole * np.where(rng.random(SHAPE) < 0.3, rng.uniform(0.5, 1, SHAPE), 1)


def with_zeros(rng):
    return rng.lognormal(rng.normal(3, 3, 120), 1, SHAPE) * (rng.random(SHAPE) > 0.05)


TABLES = {
    "counts": (counts, "counts", True),
    "estimated counts": (estimated_counts, "counts", True),
    "scaled counts": (lambda rng: counts(rng, 30) * rng.uniform(0.8, 1.2, SHAPE), "counts", True),
    "few reads": (lambda rng: rng.poisson(0.5, SHAPE), "counts", True),
    "logged counts": (lambda rng: np.log2(counts(rng) + 1), "continuous", False),
    "logged sparse counts": (lambda rng: np.log1p(counts(rng, 0.3) * 1.7), "continuous", False),
    "logged rare reads": (lambda rng: np.log2(rng.poisson(0.3, SHAPE) + 1), "continuous", False),
    "intensities with zeros": (with_zeros, "continuous", True),
    "intensities": (lambda rng: rng.lognormal(12, 1, SHAPE), "continuous", True),
    "steady intensities": (lambda rng: rng.lognormal(12, 0.15, SHAPE), "continuous", True),
    "concentrations": (lambda rng: rng.lognormal(-9, 1, SHAPE), "continuous", True),
    "logged intensities": (lambda rng: 4 + rng.gamma(2, 1, SHAPE), "continuous", False),
    "large normal values": (lambda rng: rng.normal(500, 60, SHAPE), "continuous", False),
    "intensities of every size": (
        lambda rng: rng.normal(1, 0.05, SHAPE) * rng.lognormal(12, 2, 120),
        "continuous",
        True,
    ),
    "percentages with zeros": (
        lambda rng: (reads := counts(rng, 3)) / reads.sum(axis=1, keepdims=True) * 100,
        "continuous",
        True,
    ),
    "methylation": (lambda rng: rng.random(SHAPE), "continuous", False),
    "genotypes": (lambda rng: rng.binomial(2, 0.3, SHAPE), "discrete", False),
    "ratings": (lambda rng: rng.integers(1, 6, SHAPE), "discrete", False),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_kind_and_the_logarithm(prepared, rng, name):
    make, kind, logged = TABLES[name]
    result = prepared(frame(make(rng)))
    steps = [step for steps in result.decisions.transforms.values() for step in steps]
    assert (result.kind, any("log2" in step for step in steps)) == (kind, logged)


def test_size_factors_are_ratios_to_the_geometric_mean():
    table = np.outer(np.arange(1.0, 13), [10, 20, 40])
    table[0] = [5000, 1, 1]
    np.testing.assert_allclose(size_factors(table), [0.5, 1, 2])


@pytest.mark.parametrize(("level", "missing"), [(100, 0), (100, 0.1), (0.5, 0), (0.5, 0.1)])
def test_size_factors_follow_depth_and_not_one_abundant_feature(rng, level, missing):
    depth = rng.lognormal(0, 0.5, 80)
    table = rng.poisson(np.outer(rng.lognormal(np.log(level), 1, 1000), depth)).astype(float)
    table[0] = rng.lognormal(12, 1, 80).round()
    table[rng.random(table.shape) < missing] = np.nan
    assert np.log(size_factors(table) / depth).std() < 0.07


def test_a_small_panel_is_normalised_only_if_its_depth_varies(prepared, rng):
    even = rng.lognormal(6, 0.5, (60, 15))
    assert not prepared(frame(rng.poisson(even))).transforms.tables[""].scale.depth
    uneven = prepared(frame(rng.poisson(even * rng.lognormal(0, 1, (60, 1)))))
    assert uneven.plain.std(axis=1).max() < 1


def test_depth_comes_from_all_features_before_any_are_chosen(prepared, rng):
    table = frame(counts(rng))
    everything, chosen = prepared(table), prepared(table, features=("G0", "G1"))
    np.testing.assert_array_equal(chosen.plain, everything.plain[:2])


def test_no_transform_takes_the_values_as_given(prepared, rng):
    table = frame(counts(rng, 1000))
    result = prepared(table, transform="none")
    np.testing.assert_array_equal(result.data.values.T, table[list(result.data.features)])


def test_a_sample_without_reads_is_dropped(prepared, rng):
    table = frame(counts(rng))
    table.loc["S07"] = 0
    assert "Dropped 1 sample without values: S07." in prepared(table).decisions.notes


def test_features_that_were_never_detected_do_not_keep_intensities_from_being_logged(prepared, rng):
    values = rng.lognormal(rng.normal(10, 2, 120), 1, SHAPE)
    values[:, :50] = np.nan
    assert prepared(frame(values)).transforms.is_logged.all()


def test_negative_counts_are_refused(prepared, table):
    with pytest.raises(InputError, match="cannot be negative"):
        prepared(table, values="counts")


def test_slightly_skewed_logs_are_not_logged_again_in_other_units(prepared):
    logs = 5 + np.random.default_rng(0).gamma(4, 0.5, (50, 200))
    assert not prepared(frame(1000 * logs.T)).transforms.is_logged.any()


@pytest.mark.parametrize("as_shares", [False, True])
def test_the_noise_of_counting_is_that_between_two_runs_of_each_sample(prepared, rng, as_shares):
    means = rng.lognormal(0, 1, (300, 120)) * np.geomspace(2, 50, 120)
    runs = [rng.poisson(means) for _ in range(2)]
    runs = [run / run.sum(axis=1, keepdims=True) if as_shares else run for run in runs]
    first, second = (prepared(frame(run)) for run in runs)
    between = (first.plain - second.plain).var(axis=1) / 2 / first.plain.var(axis=1)
    assert first.counting_noise.mean() == pytest.approx(between.mean(), rel=0.35)

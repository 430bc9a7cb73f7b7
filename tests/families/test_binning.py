from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from omicdag.core.dataset import Dataset, Outcome
from omicdag.families.information.binning import binned, equal_frequency

RNG = np.random.default_rng(0)
NOISE, BATCH = RNG.standard_normal((3, 60)), np.arange(60) % 2.0


def outcome(kind, values, classes=()):
    return Outcome("y", kind, values, np.ones(60, bool), np.zeros(60, np.int64), classes)


def quantile_codes(row, bins):
    return pd.qcut(row - pd.Series(row).groupby(BATCH).transform("mean"), bins).cat.codes.tolist()


@pytest.mark.parametrize("bins", [2, 3, 5])
def test_features_and_an_outcome_are_adjusted_and_then_cut_at_quantiles(bins):
    values = NOISE + 10 * BATCH
    data = Dataset.of(values[:2])
    data = replace(data, covariates=BATCH[:, None], outcome=outcome("continuous", values[2]))
    table = binned(data, bins)
    assert table.values.tolist() == [quantile_codes(row, bins) for row in values]
    assert (table.features.names, table.levels.tolist()) == (("0", "1", "y"), [bins] * 3)
    assert not table.groups.any()


def test_ties_share_a_bin_despite_rounding_errors():
    row = np.array([[0, 1e-14, -1e-14, 0, 1, 2]])
    assert equal_frequency(row, 3).tolist() == [[1, 1, 1, 1, 2, 2]]


def test_discrete_features_and_classes_stay_as_they_are():
    codes, classes = np.digitize(NOISE[:2], [-1, 0, 1]), (NOISE[2] > 1).astype(float)
    data = replace(
        Dataset.of(codes, np.full(2, 4)),
        covariates=BATCH[:, None],
        outcome=outcome("binary", classes, ("no", "yes")),
    )
    table = binned(data, 3)
    assert table.values.tolist() == [*codes.tolist(), classes.tolist()]
    assert (table.levels.tolist(), table.groups.tolist()) == ([4, 4, 2], BATCH.tolist())

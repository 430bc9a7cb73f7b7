"""The faults of real data neither make edges nor hide a network."""

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from benchmarks import awkward

WITH_SIGNAL = [
    awkward.heavy_tails,
    awkward.intensities,
    awkward.counts,
    awkward.scattered_gaps,
    awkward.shared_gaps,
    awkward.noisy_samples,
    awkward.batch_means,
    awkward.batch_variances,
    awkward.skewed_covariate,
]


def edges(table, options):
    return awkward.pairs(od.learn(table, threads=1, **options).edges)


def unequal_replicates(values, rng):
    """Half of the donors have one sample, and the others ten."""
    donor = np.r_[np.arange(20), 20 + np.arange(200) // 10]
    table = pd.DataFrame(rng.normal(size=(len(donor), values.shape[1]))).add_prefix("G")
    return table.assign(donor=donor), {"average": "donor"}


@pytest.mark.parametrize(
    "case",
    [
        *WITH_SIGNAL,
        awkward.normal,
        awkward.undetected,
        awkward.zeros_by_plex,
        awkward.sparse_counts,
        awkward.within_donors,
        awkward.between_donors,
        unequal_replicates,
    ],
)
def test_independent_features_get_no_edges(case, rng):
    assert len(edges(*case(rng.normal(size=(50, 500)), rng))) <= 2


@pytest.mark.parametrize("case", WITH_SIGNAL)
def test_a_network_is_recovered(case, rng):
    values, truth = awkward.network(200, 120, seed=3)
    found = edges(*case(values, rng))
    assert len(found & truth) >= 0.88 * len(found)
    assert len(found & truth) >= 0.6 * len(truth)


def test_adjusting_finds_the_network_within_donors_and_averaging_that_between(table, rng):
    donor = np.arange(60) // 2
    between = rng.normal(0, 5, 30)[donor]
    table["b"] = table["a"] + 0.3 * table["b"] + rng.normal(0, 5, 30)[donor]
    table[["c", "d"]] += between[:, None]
    table["donor"] = donor
    assert edges(table, {"adjust": ["donor"]}) == {frozenset("ab")}
    assert edges(table, {"average": "donor"}) == {frozenset("cd")}

import numpy as np
import pandas as pd
import pytest

import omicdag as od


def copied(rng, sources, copies, features, noise):
    values = rng.normal(size=(sources, features)).repeat(copies, axis=0)
    ids = [f"m{source:02}_{copy:02}" for source in range(sources) for copy in range(copies)]
    table = pd.DataFrame(values + noise * rng.normal(size=values.shape), ids)
    return table.add_prefix("g")


def samples_used(table, **options):
    note = next(note for note in od.check(table, **options).notes if note.startswith("Using "))
    return int(note.split()[-2].replace(",", ""))


@pytest.mark.parametrize(
    ("sources", "copies", "features", "noise"),
    [(20, 3, 200, 0.7), (30, 2, 200, 0.4), (20, 3, 20, 0.15), (12, 8, 100, 0.1), (15, 4, 60, 0)],
)
def test_replicates_become_one_sample(sources, copies, features, noise):
    table = copied(np.random.default_rng(0), sources, copies, features, noise)
    assert samples_used(table) == sources


@pytest.mark.parametrize("options", [{}, {"hidden": 0}, {"method": "chow-liu"}], ids=str)
def test_they_make_no_edges_and_are_named_in_private(options):
    network = od.learn(copied(np.random.default_rng(1), 20, 3, 150, 0.2), **options)
    assert len(network.edges) <= 1
    assert any("m19_00 = m19_01 = m19_02" in note for note in network.run["notes"])


def test_the_network_is_that_of_the_means():
    study, rng = od.simulate(40, 60), np.random.default_rng(2)
    twice = study.data.loc[study.data.index.repeat(2)]
    errors = (
        0.2 * rng.normal(size=study.data.shape).repeat(2, axis=0) * np.tile([[1], [-1]], (60, 1))
    )
    twice = (twice + errors).set_axis([f"{name}{c}" for name in study.data.index for c in "ab"])
    merged, plain = (od.learn(table, method="chow-liu").edges for table in (twice, study.data))
    both = merged.merge(plain, on=["source", "target"])
    assert len(both) >= 0.8 * len(plain)
    assert both["effect_x"].to_numpy() == pytest.approx(both["effect_y"], abs=0.05)


def test_replicates_across_declared_batches_are_found():
    rng = np.random.default_rng(3)
    table, run = copied(rng, 20, 3, 60, 0.2), np.tile([0, 1, 2], 20)
    table = (table + rng.normal(0, 2, (3, 60))[run]).assign(batch=run)
    network = od.learn(table, adjust="batch")
    assert (network.run["data"]["samples"], len(network.edges)) == (20, 0)


def test_copies_with_different_outcomes_stay_apart():
    table = copied(np.random.default_rng(4), 20, 2, 60, 0.2)
    assert samples_used(table.assign(ill=["no", "yes"] * 20), outcome="ill") == 40
    assert samples_used(table.assign(ill=["no", "no", "yes", "yes"] * 10), outcome="ill") == 20


def test_genotypes_that_were_called_twice_are_one_sample():
    calls = np.random.default_rng(5).binomial(2, 0.4, (30, 200))
    assert samples_used(calls.repeat(2, axis=0)) == 30


@pytest.mark.parametrize(
    "make",
    [
        lambda rng: od.simulate(6, 400).data,
        lambda rng: rng.binomial(1, 0.03, (300, 120)),
        lambda rng: rng.binomial(1, 0.5, (400, 12)),
        lambda rng: copied(rng, 8, 10, 100, 0.5),
        lambda rng: copied(rng, 4, 15, 100, 0.1),
    ],
    ids=["few features", "rare mutations", "few levels", "plexes", "batches"],
)
def test_other_likenesses_are_no_replicates(make):
    table = make(np.random.default_rng(6))
    assert samples_used(table) == len(table)

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.pipeline.review.mediation import SHARES, Mediation, _lowered


def chains(share, samples=1500, count=12, shortcuts=0, seed=0):
    """Chains A - B - C, of which the first few also have a real edge from A to C."""
    rng = np.random.default_rng(seed)
    a, own_b, own_c = rng.normal(size=(3, count, samples))
    b = 0.7 * a + 0.7 * own_b
    c = 0.7 * b + 0.7 * own_c + 0.3 * a * (np.arange(count) < shortcuts)[:, None]
    values = np.vstack([a, b, c])
    noise = rng.normal(size=values.shape) * values.std(axis=1, keepdims=True)
    names = [f"{letter}{number}" for letter in "ABC" for number in range(count)]
    return pd.DataFrame((values + np.sqrt(share / (1 - share)) * noise).T, columns=names)


def kinds(edges):
    ends = zip(edges["source"], edges["target"], strict=True)
    return ["".join(sorted(u[0] + v[0])) for u, v in ends if u[1:] == v[1:]]


def test_noise_is_measured_and_makes_no_shortcuts():
    network = od.learn(chains(0.25), hidden=0, resamples=5)
    assert sorted(kinds(network.edges)) == ["AB"] * 12 + ["BC"] * 12
    assert network.run["measurement_noise"] == pytest.approx(0.25, abs=0.06)
    assert not network.edges["directed"].any()
    doubted = network.near_misses[network.near_misses["reason"].str.contains("noise in .* B")]
    assert kinds(doubted).count("AC") >= 10


def test_real_shortcuts_among_exact_chains_stay():
    network = od.learn(chains(0, shortcuts=3), hidden=0, resamples=5)
    assert network.run["measurement_noise"] is None
    assert kinds(network.edges).count("AC") == 3


def test_a_required_edge_is_never_explained_away():
    network = od.learn(chains(0.25), hidden=0, resamples=5, require=[("A0", "C0")])
    assert kinds(network.edges).count("AC") == 1


def test_lowered_variances_match_a_plain_solve_in_the_unperturbed_samples():
    rng = np.random.default_rng(1)
    values = rng.normal(size=(5, 200)) + 0.5 * rng.normal(size=200)
    perturbed, known = np.where(np.arange(200) < 30, 3, NONE), np.array([0, 0.1, 0, 0, 0.05])
    members, varied = np.array([[0, 3, 1, NONE, 4]]), np.array([[0, 0, 1, 0, 0]], bool)
    score, error = _lowered(values, perturbed, known, members, varied, SHARES)[:, 0]

    units = values[[0, 3, 1, 4], 30:]
    units /= np.linalg.norm(units, axis=1, keepdims=True)
    r = units @ units.T
    for at, noise in [(0, [0, 0]), (1, [0.1, 0.05]), (6, [0.1 + 0.9 * SHARES[5], 0.05])]:
        left = r[:2, :2] - r[:2, 2:] @ np.linalg.solve(r[2:, 2:] - np.diag(noise), r[2:, :2])
        assert score[at] * error[at] == pytest.approx(left[0, 1])


def test_a_chain_is_likeliest_at_its_own_share_of_noise():
    data = Dataset.of(chains(0.3, 5000, count=1).to_numpy().T)
    r = np.corrcoef(data.values)
    implied = 1 - r[0, 1] * r[1, 2] / r[0, 2]  # Spearman's correction for attenuation.
    ends, given = (np.array([0]), np.array([2])), np.array([[1]])
    noisy = Mediation(data, np.zeros(3)).likelihoods(*ends, given, given > 0).noisy[0]
    assert noisy @ (SHARES[1:] + SHARES[:-1]) / 2 / noisy.sum() == pytest.approx(implied, abs=0.02)


def test_a_well_counted_gene_does_not_take_the_edges_of_a_barely_counted_one():
    rng, logs = np.random.default_rng(2), chains(0, 2000, count=20)
    depth = np.where(logs.columns.str.startswith("B"), 0.25, 20)
    counts = pd.DataFrame(rng.poisson(depth * np.exp(0.8 * logs)), columns=logs.columns)
    found = kinds(od.learn(counts, hidden=0, resamples=5).edges)
    assert found.count("AC") <= 3
    assert len(found) >= 20

from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

from omicdag.analysis.simulate.bif import DiscreteNetwork
from omicdag.analysis.simulate.networks import random_network
from omicdag.errors import InputError
from omicdag.model import contraction, linear_part
from omicdag.model.inference import infer
from tests.model.fitting import fitted, marginal


@pytest.mark.parametrize("seed", range(4))
def test_a_gaussian_query_is_the_textbook_formula(seed):
    rng = np.random.default_rng(seed)
    network = random_network(12, 24, "random", rng)
    slopes = np.zeros((12, 12))
    slopes[network.target, network.source] = network.weights
    total = np.linalg.inv(np.eye(12) - slopes)
    covariance, values = total * network.variances @ total.T, rng.normal(size=3)
    gain = covariance[3:, :3] @ np.linalg.inv(covariance[:3, :3])
    found = infer(network.model, range(3, 12), dict(enumerate(values)), rng)
    assert [each.values[0] for each in found] == pytest.approx(gain @ values, abs=1e-9)
    variances = (covariance[3:, 3:] - gain @ covariance[:3, 3:]).diagonal()
    assert [each.sd**2 for each in found] == pytest.approx(variances)


def discrete_network(rng, size=7):
    levels, names = rng.integers(2, 4, size), "abcdefghij"[:size]
    parents = [np.flatnonzero(rng.random(node) < 0.5) for node in range(size)]
    tables = [
        rng.dirichlet(np.ones(k), tuple(levels[own]))
        for k, own in zip(levels, parents, strict=True)
    ]
    joint = np.zeros(levels)
    for state in map(np.array, product(*map(range, levels))):
        joint[*state] = np.prod([tables[v][*state[parents[v]], state[v]] for v in range(size)])
    network = DiscreteNetwork(
        {name: [*"xyz"[:k]] for name, k in zip(names, levels, strict=True)},
        {name: [names[p] for p in own] for name, own in zip(names, parents, strict=True)},
        dict(zip(names, tables, strict=True)),
    )
    return network.model, joint


@pytest.mark.parametrize("seed", range(6))
def test_a_discrete_query_is_the_sum_over_every_state(seed):
    model, joint = discrete_network(np.random.default_rng(seed))
    given = joint[:, 1, :, :, :, :, 0] / joint[:, 1, :, :, :, :, 0].sum()
    for axis, name in enumerate("acdef"):
        found = marginal(model, name, b=1, g=0)
        expected = np.moveaxis(given, axis, 0).reshape(given.shape[axis], -1).sum(axis=1)
        assert found.weights @ found.values == pytest.approx(expected, abs=1e-12)
        assert found.effective == np.inf


def test_a_query_whose_tables_are_too_large_is_sampled(monkeypatch):
    model, _ = discrete_network(np.random.default_rng(0))
    exact = marginal(model, "a", g=0)
    monkeypatch.setattr(contraction, "MOST_CELLS", 1)
    sampled = marginal(model, "a", g=0)
    assert sampled.effective < np.inf
    assert sampled.weights @ sampled.values == pytest.approx(exact.weights @ exact.values, abs=0.01)


def test_much_evidence_is_not_rounded_to_impossible():
    children = [f"c{number}" for number in range(400)]
    tables = dict.fromkeys(children, np.array([[0.99, 0.01], [0.01, 0.99]]))
    network = DiscreteNetwork(
        {name: ["no", "yes"] for name in ["root", *children]},
        {"root": []} | {name: ["root"] for name in children},
        {"root": np.array([0.3, 0.7])} | tables,
    )
    found = marginal(network.model, "root", **{name: at % 2 for at, name in enumerate(children)})
    assert found.weights @ found.values == pytest.approx([0.3, 0.7])


def test_impossible_evidence_is_refused():
    a = np.tile([0, 1], 20)
    model = fitted(pd.DataFrame({"a": a, "b": a, "c": a[::-1] * 1.0}), [("a", "b")])
    with pytest.raises(InputError, match="impossible"):
        marginal(model, "c", a=0, b=1)


def test_a_query_too_large_for_memory_is_refused(monkeypatch):
    monkeypatch.setattr(linear_part, "MOST_CELLS", 10)
    rng = np.random.default_rng(0)
    with pytest.raises(InputError, match="too large for memory"):
        infer(random_network(9, 12, "random", rng).model, [0], dict.fromkeys(range(1, 9), 0), rng)


@pytest.fixture(scope="module")
def mixed():
    """d -> x -> e -> y <- x, with its joint density on a grid of x and y."""
    rng = np.random.default_rng(0)
    d = rng.integers(3, size=500)
    x = np.array([0, 1.5, -1])[d] + rng.normal(size=500)
    e = (rng.random(500) < expit(x)).astype(int)
    frame = pd.DataFrame({"d": d, "x": x, "e": e, "y": e - 0.5 * x + rng.normal(size=500)})
    model = fitted(frame, [("d", "x"), ("x", "e"), ("e", "y"), ("x", "y")])
    axes = [np.arange(3), np.linspace(-8, 8, 161), np.arange(2), np.linspace(-8, 8, 161)]
    grid, joint = np.ix_(*axes), 1
    for node in range(4):
        own, at = model.conditional(node)
        parents = [grid[parent] for parent in model.graph.parents(node)]
        logs = [own.log_chance(at, parents, value) + np.zeros((1,) * 4) for value in axes[node]]
        joint = joint * np.exp(np.concatenate(logs, axis=node))
    return model, dict(zip("dxey", axes, strict=True)), joint


@pytest.mark.parametrize(
    ("name", "known", "exact"),
    [
        ("d", {"x": 1.0}, True),
        ("x", {}, True),
        ("x", {"d": 2}, True),
        ("e", {"d": 1}, False),
        ("y", {"x": -1.0}, False),
        ("x", {"e": 1, "y": 2.0}, False),
        ("d", {"y": -1.0}, False),
        ("e", {"y": 1.0, "d": 0}, False),
    ],
)
def test_a_mixed_query_is_the_integral_over_a_grid(mixed, name, known, exact):
    model, axes, joint = mixed
    for values, other in zip(np.ix_(*axes.values()), axes, strict=True):
        joint = joint * (np.isclose(values, known[other]) if other in known else 1)
    density = np.einsum(f"dxey->{name}", joint) / joint.sum()
    found, tolerance = marginal(model, name, **known), 1e-7 if exact else 0.012
    mean = found.weights @ found.values
    assert (found.effective == np.inf) == exact
    if name in "de":
        assert mean == pytest.approx(density, abs=tolerance)
    else:
        assert mean == pytest.approx(density @ axes[name], abs=tolerance)
        variance = found.weights @ (found.values - mean) ** 2 + found.sd**2
        assert variance == pytest.approx(density @ (axes[name] - mean) ** 2, abs=2 * tolerance)

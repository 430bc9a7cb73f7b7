"""Small studies with known structure, posed directly to a method."""

from dataclasses import replace

import numpy as np

from omicdag.analysis.simulate.networks import random_network
from omicdag.core.constraints import Constraints
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.nodes import Nodes
from omicdag.families.scores import BIC
from omicdag.methods.base import Problem


def posed(data, score=None, max_parents=None, edge_penalty=None, **constraints):
    """Constraints name features by their numbers, as text."""
    index = {name: node for node, name in enumerate(data.nodes)}
    rules = Constraints(**constraints).rules(data.features, index)
    return Problem(
        data, score or BIC(), rules, np.random.SeedSequence(0), max_parents, edge_penalty
    )


def linear(arcs, nodes, samples=1000, seed=0):
    """Arcs must come after those into their sources."""
    values = np.random.default_rng(seed).standard_normal((nodes, samples))
    for source, target in arcs:
        values[target] += 0.8 * values[source]
    return Dataset.of(values)


def random_study(nodes, samples, seed):
    rng = np.random.default_rng(seed)
    return Dataset.of(
        random_network(nodes, 3 * (nodes - 1) // 2, "random", rng).sample(samples, rng)
    )


def discretised(data):
    return replace(
        data,
        values=np.digitize(data.values, [-0.6, 0.6]) * 1.0,
        features=Nodes.with_levels(data.features, np.full(data.size, 3)),
    )


def with_outcome(data, kind, parents, seed=0):
    rng = np.random.default_rng([seed, 1])
    risk = data.adjusted[list(parents)].sum(axis=0) + rng.gumbel(size=data.samples)
    values, classes = {
        "continuous": (risk, ()),
        "survival": (np.exp(-risk), ()),
        "binary": (risk > 0.5, ("a", "b")),
        "multinomial": (np.digitize(risk, [0, 1]), ("a", "b", "c")),
    }[kind]
    events, strata = rng.random(data.samples) < 0.8, np.zeros(data.samples, np.int64)
    return replace(data, outcome=Outcome("y", kind, values * 1.0, events, strata, classes))


def arcs_of(fit, directed=False):
    chosen = fit.compelled > 0 if directed else fit.probability > 0
    return set(zip(fit.source[chosen].tolist(), fit.target[chosen].tolist(), strict=True))


def skeleton(arcs):
    return set(map(frozenset, arcs))

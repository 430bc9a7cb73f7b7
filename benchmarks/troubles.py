"""Simulated studies with the faults of real ones. Each has a table of samples and its true arcs."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from scipy.stats import zscore

import omicdag as od
from omicdag.analysis.simulate.networks import random_network

FEATURES = 80


@dataclass(frozen=True)
class Case:
    data: object
    truth: set
    options: dict = field(default_factory=dict)


def _names(count):
    return [f"G{number}" for number in range(count)]


def _case(values, weights=None, **options):
    """`weights` has a row for each source. Without it the features are independent."""
    names = _names(values.shape[1])
    arcs = () if weights is None else np.argwhere(weights)
    truth = {(names[source], names[target]) for source, target in arcs}
    return Case(pd.DataFrame(values, columns=names), truth, options)


def _weights(rng, features=FEATURES):
    network, weights = (
        random_network(features, 2 * features, "random", rng),
        np.zeros([features] * 2),
    )
    weights[network.source, network.target] = network.weights
    return weights


def _settled(shocks, weights):
    """The standardised equilibrium of a linear system, which may have loops."""
    return zscore(shocks @ np.linalg.inv(np.eye(len(weights)) - weights))


def _linear(rng, samples, features=FEATURES):
    weights = _weights(rng, features)
    return _settled(rng.normal(size=(samples, features)), weights), weights


def _sequenced(rng, logs, typical):
    """Counts of features that differ in abundance, in samples that differ in depth."""
    abundance = typical * rng.lognormal(0, 1, logs.shape[1])
    return rng.poisson(np.outer(rng.lognormal(0, 0.45, len(logs)), abundance) * np.exp(logs))


def clean(rng, samples=250):
    return _case(*_linear(rng, samples))


def noisy(rng, samples=1200, shares=(0.25, 0.25)):
    """Each feature's share of noise is drawn from this range."""
    values, weights = _linear(rng, samples)
    share = rng.uniform(*shares, FEATURES)
    noise = np.sqrt(share) * rng.normal(size=values.shape)
    return _case(np.sqrt(1 - share) * values + noise, weights)


def saturating(rng, samples=1200):
    """A parent acts only up to its mean, so that no line fits."""
    weights, shocks = _weights(rng), rng.normal(size=(samples, FEATURES))
    values = shocks
    for _ in range(FEATURES):
        values = shocks + 2 * zscore(values).clip(max=0) @ weights
    return _case(values, weights)


def replicated(rng, subjects=80, joined=True):
    values, weights = _linear(rng, subjects) if joined else (rng.normal(size=(subjects, 250)), None)
    values = np.tile(values, (3, 1))
    return _case(values + rng.normal(0, 0.25, values.shape), weights)


def undetected(rng):
    """The faintest fifth of all intensities is missing."""
    values, weights = _linear(rng, 250)
    logs = values + rng.normal(22, 1.2, FEATURES)
    return _case(np.where(logs > np.percentile(logs, 20), np.exp2(logs), np.nan), weights)


def gapped(rng):
    values, weights = _linear(rng, 250)
    values[rng.random(values.shape) < 0.25] = np.nan
    return _case(values, weights)


def panel(rng, joined=True):
    values, weights = _linear(rng, 250, 24) if joined else (rng.normal(size=(250, 10)), None)
    return _case(_sequenced(rng, 0.6 * values, 300), weights)


def composition(rng, joined=True):
    """Percentages of reads."""
    values, weights = _linear(rng, 250) if joined else (0.5 * rng.normal(size=(250, 14)), None)
    reads = _sequenced(
        rng, 1.3 * values + rng.normal(0, 1.5, values.shape[1]), 50 if joined else 1e4
    )
    return _case(100 * reads / reads.sum(axis=1, keepdims=True), weights)


def cells(rng):
    values, weights = _linear(rng, 1500)
    return _case(_sequenced(rng, values, 1.2), weights)


def unevenly_loaded(rng):
    return _case(rng.normal(24, 1, (250, 18)) + rng.normal(0, 0.8, (250, 1)))


def plexes(rng):
    """Whole plexes of eight samples lack a protein, which is written as zero."""
    seen = np.repeat(rng.random((12, 150)) > 0.15, 8, axis=0)
    return _case(seen * rng.lognormal(14, 0.7, seen.shape))


def populations(rng):
    """Unlinked genotypes of three populations."""
    frequency = (rng.uniform(0.2, 0.8, 150) + rng.normal(0, 0.13, (3, 150))).clip(0.02, 0.98)
    return _case(rng.binomial(2, frequency.repeat(130, axis=0)))


def feedback(rng):
    """A tenth of the arcs get a return path, from a grandchild."""
    weights = _weights(rng)
    far = np.argwhere(((weights != 0) @ (weights != 0)) & (weights == 0))
    first, last = far[rng.choice(len(far), FEATURES // 5, replace=False)].T
    weights[last, first] = -0.4 * np.sign((weights @ weights)[first, last])
    return _case(_settled(rng.normal(size=(500, FEATURES)), weights), weights)


def unmeasured(rng):
    """A fifth of the nodes are left out. A path through them counts as an arc."""
    values, weights = _linear(rng, 500, FEATURES * 5 // 4)
    seen, lost = slice(FEATURES), slice(FEATURES, None)
    through = np.linalg.inv(np.eye(FEATURES // 4) - weights[lost, lost])
    paths = weights[seen, seen] + weights[seen, lost] @ through @ weights[lost, seen]
    return _case(values[:, seen], np.abs(paths) > 1e-9)


def anchored(rng, samples):
    """Each gene has its copy number, and each three of them a hidden cause in common."""
    weights, causes = 0.8 * _weights(rng), FEATURES // 2
    loadings = np.zeros((causes, FEATURES))
    for row in loadings:
        row[rng.choice(FEATURES, 3, replace=False)] = rng.choice([-0.8, 0.8], 3)
    copies = rng.normal(size=(samples, FEATURES))
    shocks = rng.normal(size=copies.shape) + rng.normal(size=(samples, causes)) @ loadings
    genes = _case(_settled(shocks + 0.9 * copies, weights), weights)
    study = od.read({"cna": _case(copies).data, "rna": genes.data})
    truth = {(f"rna:{source}", f"rna:{target}") for source, target in genes.truth}
    return Case(study, truth, {"tiers": ["cna", "rna"]})


def tabled(rng, concentration=0.5, recoded=0, rare=0, samples=200, features=45):
    """Each node has up to two parents and a random table, the sharper for less `concentration`.

    Some nodes also appear in a coarser coding, and `rare` independent ones have a level of 1%.
    """
    levels, size = rng.integers(2, 5, features), features + recoded + rare
    codes, arcs = np.zeros((samples, size), int), np.zeros((size, size), bool)
    for node in range(features):
        parents = rng.permutation(node)[: rng.integers(1, 3)]
        tables = rng.dirichlet([concentration] * levels[node], levels[parents])
        chances = np.broadcast_to(tables[tuple(codes[:, parents].T)], (samples, levels[node]))
        codes[:, node], arcs[parents, node] = rng.multinomial(1, chances).argmax(axis=1), True
    for node, fine in enumerate(rng.permutation(np.flatnonzero(levels > 2))[:recoded], features):
        codes[:, node], arcs[fine, node] = codes[:, fine] >= 2, True
    codes[:, features + recoded :] = rng.random((samples, rare)) < 0.01
    order = rng.permutation(size)
    return _case(np.array(list("abcd"))[codes[:, order]], arcs[np.ix_(order, order)])


def donors(rng, each=2, samples=300, features=40):
    """Half the binary features follow one of the others. All share their donor's leanings."""
    donor, half = np.arange(samples) // each, features // 2
    shared = rng.normal(size=(donor[-1] + 1, 1)) + rng.normal(size=(donor[-1] + 1, features))
    pulls = 0.7 * shared[donor] + rng.logistic(size=(samples, features))
    pulls[:, half:] += 1.6 * np.sign(pulls[:, :half])
    case = _case(np.where(pulls > 0, "yes", "no"), np.eye(features, k=half), adjust="donor")
    case.data["donor"] = [f"D{number}" for number in donor]
    return case

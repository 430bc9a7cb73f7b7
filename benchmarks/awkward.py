"""Simulated studies with the faults of real ones.

Each function takes normal values, samples by features, and returns a table and the options of
`learn`. A covariate is a further column of the table.
"""

import numpy as np
import pandas as pd
from scipy import stats

from omicdag.analysis.simulate.simulate import simulate


def _table(values, **covariates):
    samples = [f"S{number}" for number in range(len(values))]
    features = [f"G{number}" for number in range(values.shape[1])]
    return pd.DataFrame(values, samples, features).assign(**covariates)


def normal(values, rng):
    return _table(values), {}


def heavy_tails(values, rng):
    return _table(stats.t.ppf(stats.norm.cdf(values), df=2)), {}


def intensities(values, rng):
    return _table(np.exp(values + rng.normal(12, 2, values.shape[1]))), {}


def _counts(values, rng, level):
    depth = rng.lognormal(0, 0.5, (len(values), 1))
    means = rng.lognormal(np.log(level), 1, values.shape[1])
    return _table(rng.poisson(depth * means * np.exp(values / 2))), {}


def counts(values, rng):
    return _counts(values, rng, 300)


def sparse_counts(values, rng):
    return _counts(values, rng, 0.3)


def scattered_gaps(values, rng):
    return _table(np.where(rng.random(values.shape) < 0.02, np.nan, values)), {}


def shared_gaps(values, rng):
    """A tenth of the samples lack the same fifth of the features: 2% of all values."""
    samples, features = (rng.permutation(size) for size in values.shape)
    missing = (samples < len(samples) / 10)[:, None] & (features < len(features) / 5)
    return _table(np.where(missing, np.nan, values)), {}


def many_gaps(values, rng):
    return _table(np.where(rng.random(values.shape) < 0.25, np.nan, values)), {}


def undetected(values, rng):
    """Intensities, of which the lowest fifth fall below one limit."""
    logs = values / values.std(axis=0) + rng.normal(18, 0.8, values.shape[1])
    return _table(np.where(logs < np.quantile(logs, 0.2), np.nan, np.exp2(logs))), {}


def zeros_by_plex(values, rng):
    """Each set of ten samples lacks its own seventh of the features."""
    plex = np.arange(len(values)) // 10
    absent = rng.random((plex[-1] + 1, values.shape[1])) < 1 / 7
    return _table(np.exp(values / 2 + 12) * ~absent[plex]), {}


def uneven_loading(values, rng):
    return _table(values + 20 + rng.normal(0, 1, (len(values), 1))), {}


def percentages(values, rng):
    amounts = np.exp(values / 2 + rng.normal(0, 1, values.shape[1]))
    return _table(100 * amounts / amounts.sum(axis=1, keepdims=True)), {}


def noisy_samples(values, rng):
    return _table(values * rng.lognormal(0, 0.5, (len(values), 1))), {}


def batch_means(values, rng):
    batch = rng.permutation(len(values)) % 3
    shifts = rng.normal(0, 2, (3, values.shape[1]))
    return _table(values + shifts[batch], batch=batch + 1), {"adjust": ["batch"]}


def batch_variances(values, rng):
    batch = rng.permutation(len(values)) % 3
    spreads = np.array([[1], [1], [4]]) * rng.lognormal(0, 0.3, (3, values.shape[1]))
    return _table(values * spreads[batch], batch=batch + 1), {"adjust": ["batch"]}


def skewed_covariate(values, rng):
    dose = rng.lognormal(0, 1.2, len(values))
    effects = np.outer(dose, rng.normal(0, 1, values.shape[1]))
    return _table(values + effects, dose=dose), {"adjust": ["dose"]}


def _donor_pairs(values, rng):
    donor = np.arange(len(values)) // 2
    own = rng.normal(0, 2, (donor[-1] + 1, values.shape[1]))
    return _table(values + own[donor], donor=donor + 1)


def within_donors(values, rng):
    return _donor_pairs(values, rng), {"adjust": ["donor"]}


def between_donors(values, rng):
    return _donor_pairs(values, rng), {"average": "donor"}


def network(features, samples, seed):
    """Values from a random network, and its edges as unordered pairs of these tables' names."""
    study = simulate(features, samples, seed=seed)
    names = dict(zip(study.data.columns, _table(study.data.to_numpy()).columns, strict=True))
    return study.data.to_numpy(), {frozenset(map(names.get, arc)) for arc in study.truth.to_numpy()}


def pairs(edges):
    return set(map(frozenset, zip(edges["source"], edges["target"], strict=True)))

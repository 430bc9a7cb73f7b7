"""How noisy each sample and each declared batch is. Features are rows.

A few noisy samples dominate every correlation, which then varies more than the score expects.
"""

import numpy as np
from scipy.special import digamma, polygamma

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.regression import project_out, span, sum_of_squares
from omicdag.runtime.threads import blocks

_FEWEST_BATCH_DOF = 4  # With fewer, the logarithm of a variance is mostly chance.
_FEWEST_FOR_SPREADS = 50  # Among fewer features, one large module passes for a sample's noise.
ENOUGH_FEATURES = 500  # To know a sample's spread to 3%, and the median correlation to 1%.
_HARMLESS_LOG_SD = 0.1  # Spreads this unequal add 4% to the variance of a correlation.
_LEAST_SPREAD = 0.25  # A sample that holds little but filled gaps must not be blown up.


def some_features(rows: Array) -> Array:
    return rows[:: -(-len(rows) // ENOUGH_FEATURES) or 1]


def sample_spreads(residuals: Floats, shared: Floats, last: Floats) -> Floats:
    """Each sample's mean absolute residual, shrunk; or ones, if all are much alike.

    Args:
        residuals: Continuous features by samples.
        shared: Columns to set aside. A sample that is extreme for a hub or a factor is far from the
            mean in many features, yet not noisy.
        last: The estimate so far.
    """
    if len(residuals) < _FEWEST_FOR_SPREADS:
        return np.ones(len(last))
    basis = span(shared / last[:, None], intercept=False)
    sizes, freedom = (
        np.abs(project_out(some_features(residuals) / last, basis)),
        1 - sum_of_squares(basis),
    )
    chance = (np.pi / 2 - 1) / len(sizes)
    sizes = (1 / np.maximum(sizes.mean(axis=1), 1e-300)) @ sizes
    known = (freedom > 1e-6) & (sizes > 0)
    logs = np.log(last[known] * sizes[known] / np.sqrt(freedom[known]))
    spreads = np.ones(len(last))
    if known.any() and logs.var() > 2 * chance + _HARMLESS_LOG_SD**2:
        spreads[known] = np.exp((logs - np.median(logs)) * (1 - chance / logs.var()))
    return np.maximum(spreads, _LEAST_SPREAD)


def equalise(residuals: Floats, batch: Ints, freedom: Floats) -> None:
    """A feature's own estimate is noisy, so it is shrunk towards the batch's effect on all."""
    dof = np.bincount(batch, freedom)
    large = np.flatnonzero(dof >= _FEWEST_BATCH_DOF)
    if len(large) < 2:
        return
    members, half = (batch[:, None] == large).astype(np.float64), dof[large] / 2
    pieces = blocks(len(residuals), 2**19 // len(batch))
    variances = np.vstack([np.square(residuals[rows]) @ members for rows in pieces]) / dof[large]
    variances = np.maximum(variances, 1e-4 * variances.mean(axis=1, keepdims=True) + 1e-300)
    logs = np.log(variances) - digamma(half) + np.log(half)
    logs -= (logs @ half / half.sum())[:, None]
    shared, spread = logs.mean(axis=0), logs.var(axis=0)
    noise = polygamma(1, half) * (1 - half / half.sum())
    own = np.maximum(1 - noise / np.maximum(spread, 1e-12), 0)
    scales = np.ones((len(residuals), len(dof)))
    scales[:, large] = np.exp(-(shared + own * (logs - shared)) / 2)
    for rows in pieces:
        residuals[rows] *= scales[rows].take(batch, axis=1)

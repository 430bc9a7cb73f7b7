"""Evening out noise between batches and between samples. Features are rows.

A few noisy samples dominate every correlation, which then varies more than the score expects.
"""

from collections.abc import Sequence

import numpy as np
from scipy.special import digamma, polygamma

from omicdag.arrays import Floats, Ints
from omicdag.core.regression import inverse_spread, project_out, sum_of_squares
from omicdag.runtime.threads import blocks

_FEWEST_BATCH_DOF = 4
_FEWEST_FEATURES = 50
_MOST_FEATURES = 500  # Enough to know a sample's spread to 3%.
_HARMLESS_LOG_SD = 0.1
_SAMPLES_PER_FACTOR = 5


def equalise(residuals: Floats, basis: Floats, batches: Sequence[Ints]) -> bool:
    """Rescale the residuals on `basis`. Returns whether single samples needed it too."""
    freedom = 1 - sum_of_squares(basis)
    for batch in batches:
        _equalise_batches(residuals, batch, freedom)
    spreads = _sample_spreads(residuals[:: -(-len(residuals) // _MOST_FEATURES)], freedom)
    if spreads is not None:
        residuals /= spreads
    return spreads is not None


def _equalise_batches(residuals: Floats, batch: Ints, freedom: Floats) -> None:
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


def _sample_spreads(residuals: Floats, freedom: Floats) -> Floats | None:
    """Each sample's noise, or None if all are alike.

    Dividing a whole sample by one number keeps every linear relation between its features.
    """
    if len(residuals) < _FEWEST_FEATURES or (rough := _unequal(residuals, freedom)) is None:
        return None
    # A sample that is extreme for a hub is far from the mean in all its targets, yet not noisy.
    scaled = residuals / rough
    factors = _factors(scaled * inverse_spread(scaled, 1), freedom.sum())
    return _unequal(project_out(scaled, factors) * rough, freedom - sum_of_squares(factors))


def _unequal(residuals: Floats, freedom: Floats) -> Floats | None:
    """The samples' mean absolute residuals, shrunk, if they differ by much more than chance."""
    sizes = np.abs(residuals)
    sizes = (1 / np.maximum(sizes.mean(axis=1), 1e-300)) @ sizes
    known = (freedom > 0.1) & (sizes > 0)
    if not known.any():
        return None
    logs = np.log(sizes[known] / np.sqrt(freedom[known]))
    chance = (np.pi / 2 - 1) / len(residuals)
    if logs.var() < 2 * chance + _HARMLESS_LOG_SD**2:
        return None
    spreads = np.ones(len(sizes))
    # A sample that holds nothing but filled gaps must not be blown up.
    spreads[known] = np.exp((logs - np.median(logs)).clip(min=-1.5) * (1 - chance / logs.var()))
    return spreads


def _factors(rows: Floats, dof: float) -> Floats:
    """An orthonormal basis for the patterns that rows of unit length share beyond chance."""
    squares, loadings = np.linalg.eigh(rows @ rows.T)
    above = np.flatnonzero(squares > (1.1 * (1 + np.sqrt(len(rows) / dof))) ** 2)
    leading = above[::-1][: int(min(dof, len(rows)) / _SAMPLES_PER_FACTOR)]
    return np.asarray(rows.T @ loadings[:, leading] / np.sqrt(squares[leading]))

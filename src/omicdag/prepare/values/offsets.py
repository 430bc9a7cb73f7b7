"""A level that moves all of a sample's features alike: depth, loading or a constant sum.

Subtracting the sample's mean would also take out the features' own mean, and on a small panel that
links them all. So the offset is treated as missing, under a sparse network of the features. Its
expected value is subtracted, and the variance that goes with it is given back as noise.
Features are rows.
"""

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.prepare.values.depth import SMALL_PANEL
from omicdag.prepare.values.neighbours import sparse_precision

FEWEST_FEATURES = 4  # Among three, an offset and a chain of edges look the same.
_ROUNDS = 40
_MOST_UNEVEN = 0.5  # The SD of the features' slopes on their mean, which an offset leaves at 1.
_CLEAR = 2  # Without an offset, its estimate would vary only as much as its error does.


def without_offsets(
    values: Floats, basis: Floats, certain: bool, rng: np.random.Generator
) -> Floats | None:
    """The values as they would be with no offsets, or None if they show none."""
    dof = values.shape[1] - basis.shape[1]
    if len(values) < FEWEST_FEATURES or dof < 2 * FEWEST_FEATURES:
        return None
    mean = project_out(values.mean(axis=0)[None, :], basis)[0]
    slopes = values @ mean / max(mean @ mean, 1e-300)
    if not certain and (slopes.std() > _MOST_UNEVEN or not slopes.any()):
        return None
    residuals = project_out(values, basis)
    scatter = sum_of_squares(residuals) + (1 - 2 * slopes) * (mean @ mean)
    # A hub moves its targets alike too. It would be among those that follow the mean most closely.
    panel = residuals[np.sort(np.argsort(scatter, kind="stable")[:SMALL_PANEL])]
    covariance, penalty = panel @ panel.T / dof, np.log(dof) + np.log(len(panel))
    weights, variance, precision = _fit(covariance, dof, penalty)
    if not certain:
        as_given = sparse_precision(covariance, dof, penalty)
        is_simpler = np.count_nonzero(precision) < np.count_nonzero(as_given)
        is_clear = weights @ covariance @ weights > _CLEAR * variance
        if not (is_simpler and is_clear and _is_no_feature(weights, covariance, variance)):
            return None
    if len(values) > SMALL_PANEL:  # The error of a mean of so many is too small to matter.
        weights = 1 / np.maximum(scatter, np.quantile(scatter, 0.1) + 1e-300)
        return np.asarray(values - weights @ residuals / weights.sum())
    # Noise that is orthogonal to the features leaves their covariances just as they were fitted.
    apart = span(basis, panel.T) if dof > len(panel) + 1 else basis
    noise = project_out(rng.normal(size=(1, len(mean))), apart)
    return np.asarray(values - weights @ panel + noise * inverse_spread(noise, dof * variance))


def _fit(covariance: Floats, dof: int, penalty: float) -> tuple[Floats, float, Floats]:
    """The features' weights in a sample's offset, the variance of its error, and the network."""
    size = len(covariance)
    weights = np.full(size, 1 / size)
    variance = float(np.trace(_completed(covariance, weights, 0)) / size / (size - 1))
    for _ in range(_ROUNDS):
        precision = sparse_precision(_completed(covariance, weights, variance), dof, penalty)
        pulls = precision.sum(axis=1)
        if not pulls.sum() > 0:
            break
        # Half steps, since the neighbours change in jumps.
        weights, variance = (weights + pulls / pulls.sum()) / 2, (variance + 1 / pulls.sum()) / 2
    return weights, variance, precision


def _completed(covariance: Floats, weights: Floats, variance: float) -> Floats:
    shared = covariance @ weights
    return np.asarray(covariance - shared - shared[:, None] + weights @ shared + variance)


def _is_no_feature(weights: Floats, covariance: Floats, variance: float) -> bool:
    """Whether every feature has noise of its own. One that had none would be a hub."""
    own = _completed(covariance, weights, variance).diagonal()
    return bool(own.min() > np.median(own) / 8)

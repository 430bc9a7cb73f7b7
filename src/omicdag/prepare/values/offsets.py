"""A level that moves all of a sample's features alike: depth, loading or a constant sum.

Subtracting the sample's mean would also take out the features' own mean, and on a small panel that
links them all. So the offset is treated as missing, under a sparse network of the features. Its
expected value is subtracted, and the variance that goes with it is given back as noise.
Features are rows.
"""

from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.prepare.values.completion import completed, pulls_and_misfit, reorder
from omicdag.prepare.values.depth import SMALL_PANEL

FEWEST_FEATURES = 4  # Among three, an offset and a chain of edges look the same.
_FEWEST_CENTRED, _NEAR_COPIES = 8, 0.85
_WITNESSES = 20  # Of a larger table, enough to tell an offset from a hub.
_MOST_UNEVEN = 0.5  # The SD of the features' slopes on their mean, which an offset leaves at 1.
_EFFORT, _MOST_STARTS = 16_000, 40  # A start costs the square of the number of features.
_STEPS = 10
_STREAM = 20_250_917  # Not the user's seed, so that the prepared values do not change with it.
_RESTRAINT = 3  # A prior that keeps the weights near equal, where the network leaves them free.
_QUIETEST = 1 / 5  # A feature with so much less variance than any other is the offset itself.


@dataclass(frozen=True, eq=False)
class _Offset:
    """The features' weights in its estimate, the variance of the error, and the model's BIC."""

    weights: Floats
    variance: float
    order: Ints
    cost: float = np.inf


def sample_offsets(
    values: Floats, basis: Floats, certain: bool, are_amounts: bool
) -> Floats | None:
    """What to subtract from each sample, or None if the values show no offsets.

    `certain` says that there are some, and `are_amounts` that the values are known to be logs.
    """
    dof = values.shape[1] - basis.shape[1]
    if len(values) < FEWEST_FEATURES or dof < 2 * FEWEST_FEATURES:
        return None
    mean = project_out(values.mean(axis=0)[None, :], basis)[0]
    slopes = values @ mean / max(mean @ mean, 1e-300)
    if not certain and not _may_be_offset(values, basis, mean, slopes, are_amounts):
        return None
    residuals = project_out(values, basis)
    scatter = (sum_of_squares(residuals) + (1 - 2 * slopes) * (mean @ mean)) / dof
    is_small = len(values) <= SMALL_PANEL
    if is_small or not certain:
        # A hub moves its targets alike too. It would be among those that follow the mean best.
        panel = residuals if is_small else residuals[np.argsort(scatter)[:_WITNESSES]]
        covariance = panel @ panel.T / dof
        offset = _fit(covariance, dof)
        if not certain and not _is_evident(offset, covariance, dof):
            return None
    if not is_small:  # The error of a mean of so many is too small to matter.
        precisions = 1 / np.maximum(scatter, np.quantile(scatter, 0.1) + 1e-300)
        return np.asarray(precisions @ residuals / precisions.sum())
    # Noise that is orthogonal to the features leaves their covariances just as they were fitted.
    apart = span(basis, residuals.T) if dof > len(values) + 1 else basis
    noise = project_out(np.random.default_rng(_STREAM).normal(size=(1, len(mean))), apart)
    noise *= inverse_spread(noise, dof * offset.variance)
    return np.asarray(offset.weights @ residuals - noise[0])


def _may_be_offset(
    values: Floats, basis: Floats, mean: Floats, slopes: Floats, are_amounts: bool
) -> bool:
    """Whether the samples' mean moves all features alike, and more than chance would have it."""
    if slopes.std() > _MOST_UNEVEN or not slopes.any():
        return False
    squares = np.maximum(sum_of_squares(values) - sum_of_squares(values @ basis), 1e-300)
    shared = slopes**2 * (mean @ mean) / squares
    if mean @ mean < 1.5 * squares.sum() / len(values) ** 2 or _has_hub(1 - shared):
        return False
    # Centred values have most likely been normalised. What a few of them share, or what makes
    # near-copies of them all, is then a common cause.
    is_centred = not are_amounts and np.mean(values.min(axis=1) < 0) > 0.5
    is_panel = len(values) >= _FEWEST_CENTRED and np.median(shared) < _NEAR_COPIES
    return bool(is_panel or not is_centred)


def _has_hub(variances: Floats) -> bool:
    lowest, second = np.partition(variances, 1)[:2]
    return bool(lowest < _QUIETEST * second)


def _penalty(size: int, dof: int) -> float:
    return float(np.log(dof) + np.log(size))


def _fit(covariance: Floats, dof: int) -> _Offset:
    """Structural EM. A wrong offset makes edges that confirm it, so it is often started again."""
    size, rng = len(covariance), np.random.default_rng(_STREAM)
    equal, penalty = np.full(size, 1 / size), _penalty(size, dof)
    centred = completed(covariance, equal, 0.0)
    usual = max(float(np.trace(centred)) / size**2, 1e-300)
    best = _Offset(equal, usual, np.arange(size))
    for _ in range(min(_EFFORT // size**2, _MOST_STARTS)):
        kept, strictness = rng.random(), rng.uniform(1, 5)
        weights = kept * best.weights + (1 - kept) * equal
        variance = kept * best.variance + (1 - kept) * usual
        order = best.order.copy() if rng.random() < 0.5 else rng.permutation(size)
        for factor in (strictness, 1.5, 1, 1):
            matrix = completed(centred, weights, variance)
            parents = reorder(matrix, order, float(dof), factor * penalty)
            for _ in range(_STEPS):
                pulls, misfit = pulls_and_misfit(completed(centred, weights, variance), parents)
                weights, variance = pulls / pulls.sum(), float(1 / pulls.sum())
        edges = np.count_nonzero(parents != NONE)
        cost = dof * (misfit - np.log(variance)) + penalty * edges
        cost += _RESTRAINT * (weights @ centred @ weights) / usual
        if cost < best.cost:
            best = _Offset(weights, variance, order, cost)
        if not edges:
            break
    return best


def _is_evident(offset: _Offset, covariance: Floats, dof: int) -> bool:
    """Whether it explains the features better than a network alone, and is not one of them."""
    own = completed(covariance, offset.weights, offset.variance).diagonal()
    if _has_hub(own):
        return False
    penalty, costs = _penalty(len(covariance), dof), []
    for order in (offset.order.copy(), np.argsort(own)):
        for _ in range(3):
            parents = reorder(covariance, order, float(dof), penalty)
        misfit = pulls_and_misfit(covariance, parents)[1]
        costs.append(dof * misfit + penalty * np.count_nonzero(parents != NONE))
    level = offset.weights @ covariance @ offset.weights
    # An offset must save two edges: it can always stand in for one.
    return bool(offset.cost + dof * np.log(level) + 2 * penalty < min(costs))

"""Making adjusted features look normal, since outliers and ties that coincide look like edges."""

from collections.abc import Sequence

import numpy as np
from scipy.special import ndtri

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.regression import inverse_spread, project_out, sum_of_squares
from omicdag.prepare.values.spreads import equalise, sample_spreads
from omicdag.runtime.threads import blocks, map_blocks

_JARQUE_BERA_LIMIT = 6.0  # The test's 5% point.
_TIED_SHARE = 0.05  # Shorter runs of ties are rounding, and cover too few quantiles to matter.


def normalise(
    values: Floats, basis: Floats, batches: Sequence[Ints], rng: np.random.Generator
) -> Bools:
    """Rewrite each row's residuals, keeping the covariates' part, and say which were ranked.

    Ranking comes after adjusting: before it, a skewed covariate would no longer act linearly.
    """
    pieces = blocks(len(values), 2**19 // values.shape[1])
    streams = rng.spawn(len(pieces))
    residuals, mild = np.empty_like(values), np.zeros(len(values), bool)
    dof = values.shape[1] - basis.shape[1]

    def adjust(piece: int) -> None:
        rows = pieces[piece]
        plain = project_out(values[rows], basis)
        spread = np.sqrt(sum_of_squares(plain) / dof)[:, None]
        residuals[rows] = plain
        tied = _tied(values[rows])
        mild[rows][tied] = _has_light_tails(plain[tied])
        if len(tied := tied[~mild[rows][tied]]):
            noise = _tie_breakers(values[rows][tied], streams[piece])
            residuals[rows][tied] += spread[tied] * project_out(noise, basis)
        values[rows] -= plain
        values[rows] /= spread

    def rank(rows: slice) -> Bools:
        some = residuals[rows]
        ranked = (_jarque_bera(some) > _JARQUE_BERA_LIMIT) & ~mild[rows]
        # Tails that come from noisy samples are no fault of a feature; those samples get weights.
        if (spreads != 1).any():
            ranked &= _jarque_bera(some / spreads) > _JARQUE_BERA_LIMIT
        some[ranked] = _normal_scores(some[ranked].astype(np.float32))
        some = project_out(some, basis)
        values[rows] += some * inverse_spread(some, dof)
        return ranked

    map_blocks(adjust, range(len(pieces)))
    for batch in batches:
        equalise(residuals, batch, 1 - sum_of_squares(basis))
    spreads = sample_spreads(residuals, basis, np.ones(len(basis)))
    return np.concatenate(map_blocks(rank, pieces))


def _quantiles(samples: int) -> Floats:
    return np.asarray(ndtri((np.arange(samples) + 0.5) / samples))


def _normal_scores(rows: np.ndarray) -> Floats:
    scores = np.empty(rows.shape)
    np.put_along_axis(scores, np.argsort(rows, axis=1), _quantiles(rows.shape[1]), axis=1)
    return scores


def _shape(residuals: Floats) -> tuple[Floats, Floats]:
    """Each row's skewness and excess kurtosis."""
    samples = residuals.shape[1]
    z = residuals * inverse_spread(residuals, samples)
    squares = z * z
    return np.einsum("ij,ij->i", squares, z) / samples, sum_of_squares(squares) / samples - 3


def _jarque_bera(residuals: Floats) -> Floats:
    skewness, kurtosis = _shape(residuals)
    return np.asarray(residuals.shape[1] * (skewness**2 / 6 + kurtosis**2 / 24))


def _has_light_tails(residuals: Floats) -> Bools:
    """Whether chance correlations of such rows are about as rare as those of normal ones.

    These limits keep Edgeworth's corrections near 1 at four standard errors. Breaking the ties of
    such a row would only add noise.
    """
    skewness, kurtosis = _shape(residuals)
    return np.asarray(np.maximum(skewness**2, kurtosis / 3) < np.sqrt(residuals.shape[1]) / 10)


def _tied(rows: Floats) -> Ints:
    run, ordered = max(int(_TIED_SHARE * rows.shape[1]), 2), np.sort(rows, axis=1)
    return np.flatnonzero((ordered[:, run:] == ordered[:, :-run]).any(axis=1))


def _tie_breakers(rows: Floats, rng: np.random.Generator) -> Floats:
    """Noise that spreads each run of ties at random over the normal quantiles that it covers."""
    samples = rows.shape[1]
    starts = np.diff(np.sort(rows, axis=1), axis=1, prepend=-np.inf) != 0
    group, quantiles = np.cumsum(starts) - 1, np.tile(_quantiles(samples), len(rows))
    offsets = quantiles - (np.bincount(group, quantiles) / np.bincount(group))[group]
    shuffled = rng.permuted(np.tile(np.arange(samples), (len(rows), 1)), axis=1)
    within = np.take_along_axis(rows, shuffled, axis=1).argsort(axis=1)
    noise = np.empty(rows.shape)
    order = np.take_along_axis(shuffled, within, axis=1)
    np.put_along_axis(noise, order, offsets.reshape(rows.shape), axis=1)
    return noise

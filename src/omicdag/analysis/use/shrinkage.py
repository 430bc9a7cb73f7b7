"""How much of a reported effect is likely to be real, given that it had to be large to be found."""

from collections.abc import Callable

import numpy as np
from scipy.special import log_ndtr, ndtri, softmax

from omicdag.arrays import Array, Floats

SURE = 12.0  # Selection plays no part in a z-score beyond this.
_SIZES = np.arange(0.25, SURE + 4, 0.25)
_ROUNDS = 30  # Stopping early keeps the estimated distribution of sizes smooth.


def posterior_sizes(p_values: Floats, tests: int, rate: float) -> tuple[Floats, Floats]:
    """The findings' z-scores, and for each its posterior over `_SIZES` of true ones.

    Each is a normal draw about its true size that passed a threshold: that of the
    Benjamini–Hochberg procedure, unless a finding lies below it. The prior is estimated from all.
    """
    z = np.clip(-ndtri(np.nan_to_num(p_values).clip(1e-300) / 2), 0.1, SURE)
    cut = -ndtri(min(rate * len(z) / max(tests, 1), 1) / 2)
    cuts = np.minimum(cut, z)[:, None]
    passing = np.logaddexp(log_ndtr(_SIZES - cuts), log_ndtr(-_SIZES - cuts))
    likelihood = softmax(-np.square(z[:, None] - _SIZES) / 2 - passing, axis=1)
    posterior = likelihood
    for _ in range(_ROUNDS):
        # One finding's worth of a flat prior matters only where there are few.
        posterior = likelihood * (posterior.sum(axis=0) - posterior + 1 / len(_SIZES))
        posterior /= posterior.sum(axis=1, keepdims=True)
    return z, posterior


def drawn_shares(z: Floats, posterior: Floats, rng: np.random.Generator) -> Floats:
    """For each finding, a draw of the share of its effect that is real."""
    chosen = (rng.random((len(z), 1)) > posterior.cumsum(axis=1)[:, :-1]).sum(axis=1)
    return np.where(z < SURE, np.minimum(_SIZES[chosen] / z, 1), 1)


def weakening(
    shares: dict[int, dict[int, float]], rng: np.random.Generator
) -> Callable[[int, list[Array]], list[Array]]:
    """Leave each child only a share of the effect of the parent in each slot, in any family.

    The child sees that parent blended with another sample's, which keeps its own distribution.
    """

    def blended(values: Array, share: float) -> Array:
        others = rng.permutation(values)
        if values.dtype.kind != "f":
            return np.where(rng.random(len(values)) < share, values, others)
        mean = values.mean()
        return np.asarray(mean + share * (values - mean) + np.sqrt(1 - share**2) * (others - mean))

    def seen(node: int, parents: list[Array]) -> list[Array]:
        own = shares.get(node, {})
        return [blended(x, own[slot]) if slot in own else x for slot, x in enumerate(parents)]

    return seen

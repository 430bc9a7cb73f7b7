"""Features, and samples, that repeat one another. Features are rows."""

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.regression import standardised
from omicdag.runtime.threads import blocks, map_blocks

TWIN_CORRELATION = 0.998
FEWEST_DOF = 7
_TWIN_RANK_CORRELATION = 0.95
# Features with rare levels coincide by chance. This many nats of information do not.
_TWIN_INFORMATION = 40


def correlated_twins(singles: Array, missing: Bools, dof: int) -> Ints:
    """For each feature, the first that is nearly a multiple of it, which may be itself.

    The rows are residuals of unit length, which are zero where they are missing. Each is judged by
    the values that it has: a few can agree by chance.
    """
    pairs, own = len(singles) ** 2 / 2, dof - missing.sum(axis=1)
    beyond_chance = np.sqrt(1 - (0.01 / max(pairs, 1)) ** (2 / np.maximum(own - 1, 1)))
    limits = np.where(own < FEWEST_DOF, 2, beyond_chance.clip(TWIN_CORRELATION, 1 - 1e-6))
    limits = limits.astype(np.float32)

    def earliest(rows: slice) -> Ints:
        products = singles[rows] @ singles[: rows.stop].T
        close = np.abs(products, out=products) >= limits[rows, None]
        close[:, rows] = np.tril(close[:, rows], -1)
        if len(later := np.flatnonzero(close.any(axis=1))):
            # One wild sample makes all features correlate, but leaves their ranks apart.
            earlier = np.flatnonzero(close.any(axis=0))
            close &= products >= limits[: rows.stop]
            agreement = _ranks(singles[rows][later]) @ _ranks(singles[earlier]).T
            close[np.ix_(later, earlier)] &= np.abs(agreement) >= _TWIN_RANK_CORRELATION
        close[:, rows] |= np.eye(len(close), dtype=bool)
        return np.asarray(close.argmax(axis=1))

    first = np.concatenate(map_blocks(earliest, blocks(len(singles), 256)))
    while (first != first[first]).any():
        first = first[first]
    return first


def _ranks(rows: Array) -> Floats:
    """Centred and of unit length."""
    ranks = pd.DataFrame(rows).rank(axis=1).to_numpy()
    return np.asarray(standardised(ranks) / np.sqrt(rows.shape[1] - 1))


def identical_twins(codes: Floats) -> Ints:
    """The same for discrete features, whose twins match in every sample."""
    first = first_identical(codes)
    for feature in np.flatnonzero(first != np.arange(len(first))):
        counts = np.unique(codes[feature], return_counts=True)[1]
        if -(counts * np.log(counts / counts.sum())).sum() < _TWIN_INFORMATION:
            first[feature] = feature
    return first


def first_identical(rows: Floats) -> Ints:
    seen: dict[int, int] = {}
    return np.array([seen.setdefault(hash(row.tobytes()), at) for at, row in enumerate(rows)])

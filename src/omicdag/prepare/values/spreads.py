"""Evening out noise between declared batches. Features are rows.

A noisy batch dominates every correlation, which then varies more than the score expects.
"""

import numpy as np
from scipy.special import digamma, polygamma

from omicdag.arrays import Floats, Ints
from omicdag.runtime.threads import blocks

_FEWEST_BATCH_DOF = 4  # With fewer, the logarithm of a variance is mostly chance.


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

"""The few features that predict another, chosen stepwise from their products."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.runtime.compiled import helper, kernel

MOST = 12  # More neighbours add little to a prediction, and cost their square.


@helper
def choose(gram: Floats, target: int, forced: int, dof: float, penalty: float) -> Ints:
    """The first `forced` rows, then each that adds more than `penalty` to twice the likelihood."""
    size = len(gram)
    factor, chosen = np.zeros((forced + MOST, size)), np.empty(forced + MOST, np.int64)
    left, cross, count = np.diag(gram).copy(), gram[target].copy(), 0
    for step in range(forced + MOST):
        best, gain = -1, 0.0
        for other in range(step, step + 1) if step < forced else range(forced, size):
            usable = other != target and left[other] > 1e-6 * gram[other, other]
            if usable and cross[other] ** 2 / left[other] > gain:
                best, gain = other, cross[other] ** 2 / left[other]
        share = min(gain / max(left[target], 1e-9 * gram[target, target] + 1e-300), 1 - 1e-12)
        if step >= forced and -(dof - count - 2) * np.log1p(-share) <= penalty:
            break
        if best < 0:
            continue
        root = np.sqrt(left[best])
        for other in range(size):
            value = gram[best, other]
            for earlier in range(count):
                value -= factor[earlier, best] * factor[earlier, other]
            factor[count, other] = value / root
        for other in range(size):
            left[other] -= factor[count, other] ** 2
            cross[other] -= factor[count, other] * factor[count, target]
        chosen[count] = best
        count += 1
    return chosen[:count]


@helper
def regress(gram: Floats, target: int, chosen: Ints) -> tuple[Floats, float]:
    """The slopes on the chosen rows, and the sum of squares that is left."""
    rows, size = np.append(chosen, target), len(chosen)
    work = np.empty((size + 1, size + 1))
    for i in range(size + 1):
        for j in range(size + 1):
            work[i, j] = gram[rows[i], rows[j]]
    for pivot in range(size):
        scale = 1 / (work[pivot, pivot] + 1e-9 * gram[rows[pivot], rows[pivot]] + 1e-300)
        for j in range(size + 1):
            work[pivot, j] *= scale
        for i in range(size + 1):
            multiple = work[i, pivot] if i != pivot else 0.0
            for j in range(size + 1):
                work[i, j] -= multiple * work[pivot, j]
    return work[:size, size].copy(), max(work[size, size], 1e-9 * gram[target, target])


@kernel
def sparse_precision(covariance: Floats, dof: float, penalty: float) -> Floats:
    """Each row from that feature's regression on its neighbours, so not quite symmetric."""
    precision = np.zeros(covariance.shape)
    for target in range(len(covariance)):
        chosen = choose(covariance, target, 0, dof, penalty)
        slopes, left = regress(covariance, target, chosen)
        precision[target, target] = 1 / left
        for at, other in enumerate(chosen):
            precision[target, other] = -slopes[at] / left
    return precision

"""The few features that predict another, chosen stepwise from their products."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.runtime.compiled import helper

MOST = 12  # More neighbours add little to a prediction, and cost their square.


@helper
def choose(gram: Floats, target: int, rows: Ints, forced: int, dof: float, penalty: float) -> Ints:
    """The first `forced` rows, then each that adds more than `penalty` to twice the likelihood."""
    size, count, rest = len(rows), 0, gram[target, target]
    factor, chosen = np.empty((forced + MOST + 2, size)), np.empty(forced + MOST, np.int64)
    left, cross = factor[-1], factor[-2]
    for at, row in enumerate(rows):
        left[at], cross[at] = gram[row, row], gram[target, row]
    for step in range(forced + MOST):
        best, gain = -1, 0.0
        for at in range(step, step + 1) if step < forced else range(forced, size):
            if left[at] > 1e-6 * gram[rows[at], rows[at]] and cross[at] ** 2 > gain * left[at]:
                best, gain = at, cross[at] ** 2 / left[at]
        share = min(gain / max(rest, 1e-9 * gram[target, target] + 1e-300), 1 - 1e-12)
        if step >= forced and -(dof - count - 2) * np.log1p(-share) <= penalty:
            break
        if best < 0:
            continue
        root = np.sqrt(left[best])
        along = cross[best] / root
        for at, row in enumerate(rows):
            value = gram[rows[best], row]
            for earlier in range(count):
                value -= factor[earlier, best] * factor[earlier, at]
            factor[count, at] = value / root
            left[at] -= factor[count, at] ** 2
            cross[at] -= factor[count, at] * along
        chosen[count], count, rest = rows[best], count + 1, rest - gain
    return chosen[:count]


@helper
def regress(gram: Floats, target: int, chosen: Ints) -> tuple[Floats, float]:
    """The slopes on the chosen rows, and the sum of squares that is left."""
    size = len(chosen)
    rows = np.full(size + 1, target)
    for at in range(size):
        rows[at] = chosen[at]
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

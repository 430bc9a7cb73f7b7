"""The kernels that fill gaps. Rows of `z` are standardised features, and then broad factors."""

import math

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.parents import NONE
from omicdag.prepare.values.neighbours import choose, regress
from omicdag.runtime.compiled import helper, kernel


@kernel
def select(
    z: Floats,
    target: Floats,
    weights: Floats,
    candidates: Ints,
    factors: int,
    lost: int,
    penalty: float,
) -> tuple[Ints, Floats]:
    """Each target's predictors, padded with NONE, and its predictions from them.

    The first `factors` candidates are always taken. `lost` counts what was adjusted for.
    """
    chosen, predicted = np.full(candidates.shape, NONE), np.zeros(target.shape)
    for at in range(len(target)):
        rows = candidates[at][candidates[at] != NONE]
        centred = _centred(z, rows, target[at], weights[at])
        gram = _products(centred, weights[at])
        best = choose(
            gram, len(rows), np.arange(len(rows)), factors, weights[at].sum() - lost, penalty
        )
        slopes = regress(gram, len(rows), best)[0]
        for place, row in enumerate(best):
            chosen[at, place] = rows[row]
            for sample in range(z.shape[1]):
                predicted[at, sample] += slopes[place] * centred[row, sample]
    return chosen, predicted


@kernel
def redraw(
    z: Floats,
    targets: Ints,
    missing: Bools,
    predictors: Ints,
    limits: Floats,
    lowness: float,
    uniform: Floats,
    normal: Floats,
) -> None:
    """Draw each target's gaps in turn, given its predictors and that they went undetected.

    There is one `uniform` and one `normal` random number for each gap.
    """
    samples, gap = z.shape[1], 0
    ones = np.ones(samples)
    for at, target in enumerate(targets):
        rows = predictors[at][predictors[at] != NONE]
        centred, mean = _centred(z, rows, z[target], ones), z[target].mean()
        slopes, left = regress(_products(centred, ones), len(rows), np.arange(len(rows)))
        variance = left / max(samples - len(rows) - 1, 1)
        detection = np.sqrt(lowness**2 * variance + 1 - lowness**2)
        tied = lowness * variance / detection
        free = np.sqrt(max(variance - tied**2, 0))
        for sample in np.flatnonzero(missing[at]):
            expected = mean
            for place in range(len(rows)):
                expected += slopes[place] * centred[place, sample]
            shortfall = _below((limits[at] - lowness * expected) / detection, uniform[gap])
            z[target, sample] = expected + tied * shortfall + free * normal[gap]
            gap += 1


@helper
def _centred(z: Floats, rows: Ints, target: Floats, weights: Floats) -> Floats:
    """These rows, and then the target."""
    centred, total = np.empty((len(rows) + 1, len(target))), weights.sum()
    for at in range(len(centred)):
        row, mean = z[rows[at]] if at < len(rows) else target, 0.0
        for sample in range(len(row)):
            mean += weights[sample] * row[sample]
        for sample in range(len(row)):
            centred[at, sample] = row[sample] - mean / total
    return centred


@helper
def _products(rows: Floats, weights: Floats) -> Floats:
    gram = np.empty((len(rows), len(rows)))
    for i in range(len(rows)):
        for j in range(i + 1):
            total = 0.0
            for sample in range(len(weights)):
                total += weights[sample] * rows[i, sample] * rows[j, sample]
            gram[i, j] = gram[j, i] = total
    return gram


@helper
def _below(limit: float, share: float) -> float:
    """This quantile of the standard normal values below the limit, by Newton's method."""
    limit = max(limit, -20.0)
    wanted = math.log((share + 1e-16) * math.erfc(-limit / math.sqrt(2)) / 2)
    value = min(limit, 0.0)
    for _ in range(8):
        chance = math.erfc(-value / math.sqrt(2)) / 2
        value += (
            (wanted - math.log(chance)) * chance * math.sqrt(2 * math.pi) * math.exp(value**2 / 2)
        )
        value = max(value, -30.0)
    return value

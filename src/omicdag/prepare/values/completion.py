"""Kernels that complete a covariance of which each sample's offset has taken one dimension.

An offset changes every covariance at each step, so the network is fitted from the matrix alone.
"""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE
from omicdag.prepare.values.neighbours import MOST, choose, regress
from omicdag.runtime.compiled import helper, kernel


@kernel
def completed(covariance: Floats, weights: Floats, variance: float) -> Floats:
    """The covariance once the weighted mean is subtracted, and shared noise is added."""
    size = len(weights)
    shared, result = np.zeros(size), np.empty((size, size))
    for i in range(size):
        for j in range(size):
            shared[i] += covariance[i, j] * weights[j]
        variance += weights[i] * shared[i]
    for i in range(size):
        for j in range(size):
            result[i, j] = covariance[i, j] - shared[i] - shared[j] + variance
    return result


@kernel
def reorder(covariance: Floats, order: Ints, dof: float, penalty: float) -> Ints:
    """Move each node to its best place in the order. Returns the parents, padded with NONE."""
    size = len(order)
    parents, costs = np.full((size, MOST), NONE), np.empty(size)
    for at in range(size):
        costs[order[at]] = _explain(covariance, order, at, dof, penalty, parents)
    for node in order.copy():
        start = 0
        while order[start] != node:
            start += 1
        best, gain = start, 1e-6
        for way in (-1, 1):
            trial, trial_costs, trial_parents = order.copy(), costs.copy(), parents.copy()
            at, total = start, 0.0
            while 0 <= at + way < size:
                pair = min(at, at + way)
                total += _swap(covariance, trial, pair, dof, penalty, trial_parents, trial_costs)
                at += way
                if total > gain + 1e-6:
                    best, gain = at, total
        for pair in range(start, best) if best > start else range(start - 1, best - 1, -1):
            _swap(covariance, order, pair, dof, penalty, parents, costs)
    return parents


@kernel
def pulls_and_misfit(covariance: Floats, parents: Ints) -> tuple[Floats, float]:
    """The row sums of the network's precision matrix, and the log determinant of its inverse."""
    pulls, misfit = np.zeros(len(parents)), 0.0
    for node, row in enumerate(parents):
        slopes, left = regress(covariance, node, row[row != NONE])
        pull = (1 - slopes.sum()) / left
        pulls[node] += pull
        for place, slope in enumerate(slopes):
            pulls[row[place]] -= pull * slope
        misfit += np.log(left)
    return pulls, misfit


@helper
def _swap(
    covariance: Floats,
    order: Ints,
    at: int,
    dof: float,
    penalty: float,
    parents: Ints,
    costs: Floats,
) -> float:
    """Exchange the nodes at this place and the next, and return what that saves."""
    first, second = order[at], order[at + 1]
    order[at], order[at + 1], before = second, first, costs[first] + costs[second]
    if first in parents[second]:
        costs[second] = _explain(covariance, order, at, dof, penalty, parents)
    costs[first] = _explain(covariance, order, at + 1, dof, penalty, parents)
    return float(before - costs[first] - costs[second])


@helper
def _explain(
    covariance: Floats, order: Ints, at: int, dof: float, penalty: float, parents: Ints
) -> float:
    """Choose the parents of the node at this place from those before it, and return their cost."""
    node = order[at]
    chosen = choose(covariance, node, order[:at], 0, dof, penalty)
    left, count = regress(covariance, node, chosen)[1], len(chosen)
    # An early choice may have been made needless by later ones, which the last cannot have been.
    for place in range(count - 2, -1, -1):
        chosen[place], chosen[count - 1] = chosen[count - 1], chosen[place]
        without = regress(covariance, node, chosen[: count - 1])[1]
        if dof * np.log(without / left) < penalty:
            left, count = without, count - 1
    for place in range(MOST):
        parents[node, place] = chosen[place] if place < count else NONE
    return float(dof * np.log(left) + penalty * count)

"""Maximum likelihood for an outcome: linear, multinomial (so also logistic) and Cox regression."""

import math

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE
from omicdag.families.gaussian.elimination import dot
from omicdag.runtime.compiled import helper, kernel

LINEAR, MULTINOMIAL, COX = range(3)
MOST_STEPS = 60
LONGEST_STEP = 4.0  # In SDs of a column. Far from the optimum, Newton's steps can be wild.


@helper
def _weighted_gram(x: Floats, weights: Floats, info: Floats, top: int, left: int) -> None:
    for a in range(len(x)):
        for b in range(a + 1):
            total = 0.0
            for i in range(len(weights)):
                total += x[a, i] * weights[i] * x[b, i]
            info[top + a, left + b] = info[top + b, left + a] = total


@helper
def _linear(x: Floats, y: Floats, eta: Floats, info: Floats, work: Floats) -> float:
    """Minus half the residual sum of squares."""
    for i in range(x.shape[1]):
        eta[0, i], work[0, i] = y[0, i] - eta[0, i], 1.0
    _weighted_gram(x, work[0, :-1], info, np.int64(0), np.int64(0))  # type: ignore[arg-type]
    return -dot(eta, len(eta) - 1, eta, len(eta) - 1) / 2


@helper
def _multinomial(x: Floats, y: Floats, eta: Floats, info: Floats, work: Floats) -> float:
    """Rows of y flag each class but the first."""
    classes, total = len(y), 0.0
    for i in range(x.shape[1]):
        odds = 1.0
        for c in range(classes):
            total += y[c, i] * eta[c, i]
            eta[c, i] = math.exp(eta[c, i])
            odds += eta[c, i]
        total -= math.log(odds)
        for c in range(classes):
            eta[c, i] /= odds
    for c in range(classes):
        for d in range(c + 1):
            for i in range(x.shape[1]):
                work[0, i] = eta[c, i] * ((c == d) - eta[d, i])
            _weighted_gram(x, work[0, :-1], info, c * len(x), d * len(x))
    for c in range(classes):
        for i in range(x.shape[1]):
            eta[c, i] = y[c, i] - eta[c, i]
    return total


@helper
def _cox(x: Floats, y: Floats, risk: Ints, eta: Floats, info: Floats, work: Floats) -> float:
    """The partial likelihood with Efron's ties; see `score.risk_sets` for y and risk."""
    n, events = x.shape[1], risk.shape[1]
    event, continues, tied = y[0], y[1], y[2]
    weight, sums, inverse, hazard, means = work[0], work[1], work[2], work[3], work[4:]
    total, running = 0.0, 0.0
    for i in range(n):
        total += event[i] * eta[0, i]
        weight[i], hazard[i] = math.exp(eta[0, i]), 0.0
    for i in range(n):
        sums[i] = running = running * continues[i] + weight[i]
    sums[n], product = 0.0, 1.0
    for e in range(events):
        at_risk = (1 - tied[e]) * sums[risk[0, e]] + tied[e] * sums[risk[1, e]]
        inverse[e] = 1 / at_risk
        hazard[risk[0, e]] += (1 - tied[e]) * inverse[e]
        hazard[risk[1, e]] += tied[e] * inverse[e]
        product *= at_risk
        if not 1e-100 < product < 1e100:  # One logarithm serves many events.
            total, product = total - math.log(product), 1.0
    for a in range(len(x)):
        for i in range(n):
            sums[i] = running = running * continues[i] + weight[i] * x[a, i]
        for e in range(events):
            mean = (1 - tied[e]) * sums[risk[0, e]] + tied[e] * sums[risk[1, e]]
            means[a, e] = mean * inverse[e]
    running = 0.0
    for i in range(n - 1, -1, -1):
        running += hazard[i]
        weight[i] *= running
        eta[0, i] = event[i] - weight[i]
        running *= continues[i]
    _weighted_gram(x, weight[:-1], info, np.int64(0), np.int64(0))  # type: ignore[arg-type]
    for a in range(len(x)):
        for b in range(a + 1):
            info[a, b] -= dot(means, a, means, b)
    return total - math.log(product)


@kernel
def cox_residuals(y: Floats, risk: Ints, eta: Floats) -> Floats:
    """Each sample's event less its cumulative hazard, which is the likelihood's slope in eta."""
    residuals, n = eta.copy(), eta.shape[1]
    _cox(np.empty((0, n)), y, risk, residuals, np.empty((0, 0)), np.zeros((4, n + 1)))
    return residuals


@helper
def _newton_step(info: Floats, gradient: Floats, step: Floats) -> float:
    """Solve by Cholesky, leaving the factor in `info`. Returns the gain that the step promises."""
    gain = 0.0
    for a in range(len(step)):
        step[a] = gradient[a]
        for b in range(a + 1):
            entry = info[a, b]
            for c in range(b):
                entry -= info[a, c] * info[b, c]
            info[a, b] = entry / info[b, b] if b < a else math.sqrt(max(entry, 1e-12))
            if b < a:
                step[a] -= info[a, b] * step[b]
        step[a] /= info[a, a]
        gain += step[a] ** 2 / 2
    for a in range(len(step) - 1, -1, -1):
        for b in range(a + 1, len(step)):
            step[a] -= info[b, a] * step[b]
        step[a] /= info[a, a]
    return gain


@kernel
def maximise(
    model: int,
    y: Floats,
    risk: Ints,
    columns: Floats,
    first: Ints,
    start: Floats,
    ridge: float,
    tolerance: float,
    parents: Ints,
) -> tuple[Floats, Floats, Floats, Floats]:
    """Fit the outcome on each row of parents by Newton's method.

    Args:
        columns: The covariates, which are always in the model, and then each feature's columns.
        first: Where each feature's columns start and end.
        start: The covariates' first coefficients, one row per linear predictor.
        ridge: The precision of a normal prior on each feature's coefficients.

    Returns:
        Each fit's log-likelihood; and of the last, its coefficients, the Cholesky factor of its
        information matrix, and its residuals.
    """
    (predictors, fixed), n = start.shape, columns.shape[1]
    widest = 0
    for feature in range(len(first) - 1):
        widest = max(widest, first[feature + 1] - first[feature])
    most = fixed + parents.shape[1] * widest
    design, work = np.empty((most, n)), np.zeros((most + 4, n + 1))
    info, vectors = (
        np.zeros((predictors * most, predictors * most)),
        np.zeros((3, predictors * most)),
    )
    eta, results, beta = np.empty((predictors, n)), np.empty(len(parents)), vectors[0]
    for fit in range(len(parents)):
        d = 0
        for slot in range(-1, parents.shape[1]):
            if slot >= 0 and parents[fit, slot] == NONE:
                break
            low = first[parents[fit, slot]] if slot >= 0 else 0
            high = first[parents[fit, slot] + 1] if slot >= 0 else fixed
            for column in range(low, high):
                for i in range(n):
                    design[d, i] = columns[column, i]
                d += 1
        x, size = design[:d], predictors * d
        beta, gradient, step = vectors[0, :size], vectors[1, :size], vectors[2, :size]
        for a in range(size):
            beta[a] = start[a // d, a % d] if a % d < fixed else 0.0
        best = -np.inf
        for _ in range(MOST_STEPS):
            eta[:] = 0.0
            for a in range(size):
                c, column, slope = a // d, a % d, beta[a]
                for i in range(n):
                    eta[c, i] += slope * x[column, i]
            if model == COX:
                value = _cox(x, y, risk, eta, info, work)
            elif model == MULTINOMIAL:
                value = _multinomial(x, y, eta, info, work)
            else:
                value = _linear(x, y, eta, info, work)
            for a in range(size):
                precision = ridge if a % d >= fixed else 1e-8
                value -= precision * beta[a] ** 2 / 2
                gradient[a] = dot(x, a % d, eta, a // d) - precision * beta[a]
                info[a, a] += precision
            if not best - 1e-9 <= value < np.inf:  # The step overshot: go back half of it.
                for a in range(size):
                    step[a] /= 2
                    beta[a] -= step[a]
                continue
            best, gain, longest = value, _newton_step(info, gradient, step), LONGEST_STEP
            for a in range(size):
                longest = max(longest, abs(step[a]))
            for a in range(size):
                step[a] *= LONGEST_STEP / longest
                beta[a] += step[a]
            if gain < tolerance:
                best += gain
                break
        results[fit] = best
    return results, beta, info, eta

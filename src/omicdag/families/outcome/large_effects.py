"""A few large effects among many features, by expectation propagation.

Each feature's prior, mostly a spike at zero, is stood in for by a normal "site" that gives the same
posterior mean and variance. Unlike a mean-field fit, this keeps the features' correlations, and so
finds effects that are too faint to be seen one at a time.
"""

import math

import numpy as np
from scipy.special import logsumexp, softmax

from omicdag.arrays import Floats, Ints
from omicdag.runtime.compiled import kernel

SIZES = np.array([0.0, 0.1, 0.2, 0.4, 0.8, 1.6])  # Prior SDs of an effect, in SDs of the noise.
IMAGINED = np.array([2.0, 2.0, 1.0, 0.3, 0.1])  # Effects of each size, beside those that are found.
IN_PLAY = 150  # Features. The cost grows as the cube, and 300 predicted no better.
LIKELY = 0.01  # The chance of an effect with which a feature stays in play.
SWEEPS = 3
DAMPING = 0.7  # Near-copies would otherwise hand an effect back and forth.
NARROWEST = 1e-7  # A site's variance, where it stands for the spike alone.


class LargeEffects:
    """The posterior, which each `fit` carries further.

    Attributes:
        among: The features in play. The others count towards the evidence, but have no effect.
        coefficients: Their posterior means.
    """

    def __init__(self, features: int) -> None:
        self._features, self._counts = features, np.zeros(len(IMAGINED))
        self.among: Ints = np.empty(0, np.int64)
        self.coefficients, self._chances, self._centres, self._variances = np.empty((4, 0))
        self._covariance, self._pulls = np.empty((0, 0)), np.empty(0)

    def consider(self, pulls: Floats) -> None:
        """Choose the features in play, given each one's product with the present residuals."""
        state = np.zeros((3, self._features))
        state[2] = NARROWEST
        state[:, self.among] = self._chances, self._centres, self._variances
        order = np.lexsort((-np.abs(pulls), -state[0] * (state[0] > LIKELY)))
        self.among, self._pulls = np.sort(order[:IN_PLAY]), pulls[order[IN_PLAY:]]
        self._chances, self._centres, self._variances = state.take(self.among, axis=1)

    def fit(self, design: Floats, response: Floats, noise: float) -> float:
        """Returns the log Bayes factor against there being no large effect.

        `design` has a row for each feature in play. Errors are independent, of variance `noise`.
        """
        gram, slopes, sizes = design @ design.T / noise, design @ response / noise, noise * SIZES**2
        outside = _log_bayes_factors(sizes, np.median(np.diag(gram)), self._pulls / noise)
        for _ in range(SWEEPS):
            expected = self._counts + IMAGINED
            weights = np.append(max(self._features - self._counts.sum(), 1), expected)
            prior, root = np.log(weights / weights.sum()), np.sqrt(self._variances)
            covariance = root[:, None] * np.linalg.inv(self._narrowing(gram)) * root
            means = self._centres + covariance @ (slopes - gram @ self._centres)
            chances = _sweep(covariance, means, self._centres, self._variances, sizes, prior)
            counts = chances.sum(axis=0) + softmax(prior + outside, axis=1).sum(axis=0)
            self._counts, self._chances = counts[1:], 1 - chances[:, 0]
            self.coefficients, self._covariance = means, covariance
        inside = self._evidence(gram, slopes, sizes, prior)
        return inside + float(logsumexp(prior + outside, axis=1).sum())

    def uncertainty(self, design: Floats) -> Floats:
        """The posterior variance of the effects' sum, in each column of the design."""
        return np.asarray((self._covariance @ design * design).sum(axis=0))

    def _narrowing(self, gram: Floats) -> Floats:
        """The posterior's precision, in units of the sites' SDs."""
        root = np.sqrt(self._variances)
        return np.asarray(np.eye(len(root)) + root[:, None] * gram * root)

    def _evidence(self, gram: Floats, slopes: Floats, sizes: Floats, prior: Floats) -> float:
        """That under the sites, with each site then exchanged for the prior that it stands for."""
        centres, variances, own = self._centres, self._variances, np.diag(self._covariance)
        rest = slopes - gram @ centres
        whole = (slopes + rest) @ centres + rest @ self._covariance @ rest
        whole -= np.linalg.slogdet(self._narrowing(gram))[1]
        precision = np.maximum(1 / own - 1 / variances, 0)
        pull = self.coefficients / own - centres / variances
        left = pull - precision * centres
        sites = (pull + left) * centres + left**2 * own - np.log1p(variances * precision)
        priors = logsumexp(prior + _log_bayes_factors(sizes, precision[:, None], pull), axis=1)
        return float((whole - sites.sum()) / 2 + priors.sum())


def _log_bayes_factors(sizes: Floats, precision: Floats | np.floating, pulls: Floats) -> Floats:
    """Features by sizes, each against no effect."""
    spreads = sizes / (1 + sizes * precision)
    return np.asarray((spreads * pulls[:, None] ** 2 - np.log1p(sizes * precision)) / 2)


@kernel
def _sweep(
    covariance: Floats,
    means: Floats,
    centres: Floats,
    variances: Floats,
    sizes: Floats,
    prior: Floats,
) -> Floats:
    """Renew each site in turn, and the posterior with it. Returns their chances of each size."""
    chances = np.empty((len(means), len(sizes)))
    for j in range(len(means)):
        # What the data and the other sites say of this effect.
        own = covariance[j, j]
        precision = max(1 / own - 1 / variances[j], 0.0)
        pull = means[j] / own - centres[j] / variances[j]

        top, total, first, second = -np.inf, 0.0, 0.0, 0.0
        for k in range(len(sizes)):
            growth = 1 + sizes[k] * precision
            chances[j, k] = prior[k] + (sizes[k] / growth * pull**2 - math.log(growth)) / 2
            top = max(top, chances[j, k])
        for k in range(len(sizes)):
            chances[j, k] = math.exp(chances[j, k] - top)
            total += chances[j, k]
        for k in range(len(sizes)):
            chances[j, k] /= total
            spread = sizes[k] / (1 + sizes[k] * precision)
            first += chances[j, k] * spread * pull
            second += chances[j, k] * (spread + (spread * pull) ** 2)
        variance = max(second - first**2, 0.0)

        # No normal site can widen the posterior, so where the prior does, only its mean is matched.
        site = variance / max(1 - variance * precision, 0.5) + NARROWEST
        variances[j] += DAMPING * (site - variances[j])
        mean = means[j] + DAMPING * (first - means[j])
        centres[j] = mean + variances[j] * (mean * precision - pull)
        shift = (mean - means[j]) / own
        widening = (1 / (precision + 1 / variances[j]) - own) / own**2
        column = covariance[j].copy()
        for a in range(len(means)):
            means[a] += shift * column[a]
            weight = widening * column[a]
            for b in range(len(means)):
                covariance[a, b] += weight * column[b]
    return chances

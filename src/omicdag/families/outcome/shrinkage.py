"""A regression of an outcome on covariates, a few large effects and a small one of every feature.

The likelihood is replaced by a weighted sum of squares around the present fit, as in any GLM. The
small effects are then integrated out, in the space of the samples, and their variance comes from
the evidence. So nothing is tuned by inner folds.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import expit, softmax

from omicdag.arrays import Floats
from omicdag.core.dataset import Outcome
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.regression import project_out, span
from omicdag.families.outcome.large_effects import LargeEffects
from omicdag.families.outcome.likelihoods import cox_residuals
from omicdag.families.outcome.score import LOGISTIC_RIDGE, risk_sets

# The variance that the small effects together may give the linear predictor: none to nearly all.
TOTALS = np.geomspace(1e-2, 1e3, 51)
WARMING = 3  # Steps in which the large effects go first, or the small ones would soak them up.
MOST_STEPS = 12
SETTLED = 0.05  # A change in the linear predictor, against its spread, too small to reorder much.
LONGEST_STEP = 4.0  # Far from the optimum, Newton's steps can be wild.

Slopes = Callable[[Floats], tuple[Floats, Floats]]


def shrunken_fit(outcome: Outcome, covariates: Floats, features: Floats) -> Floats:
    """Coefficients of the rows of both, which should be centred and on a scale of about one.

    Returns:
        A row for each class but the first, or else one row. The intercept is the last column.
        A continuous outcome should have an SD of about one.
    """
    strata = np.unique(outcome.strata)[1:, None] == outcome.strata
    fixed = np.vstack([covariates, strata, np.ones(len(outcome.values))])
    design, root = np.vstack([fixed, features]), _root(features)
    # With several classes each has effects of its own, so that none is special.
    count = len(outcome.classes) if len(outcome.classes) > 2 else 1
    is_linear = outcome.kind == "continuous"
    level_only = np.vstack([np.zeros(fixed[:-1].shape), fixed[-1:]]), features[:0], root[:0]
    parts = [
        _Part(*level_only, False) if is_rare else _Part(fixed, features, root, is_linear)
        for is_rare in _rare(outcome, count)
    ]
    slopes = _slopes(outcome)
    coefficients, eta = np.zeros((count, len(design))), np.zeros((count, design.shape[1]))
    for turn in range(MOST_STEPS):
        before = eta.copy()
        for row, part in enumerate(parts):
            gradient, weights = slopes(eta)
            step = part.refitted(eta[row], gradient[row], weights[row], turn < WARMING)
            step = np.pad(step, (0, len(design) - len(step))) - coefficients[row]
            change = step @ design
            pace = 1 if part.is_linear else LONGEST_STEP / max(np.abs(change).max(), LONGEST_STEP)
            if len(features) and not part.is_linear:  # Shorter steps end a swing between two fits.
                pace *= min(WARMING / (turn + 1), 1)
            coefficients[row] += pace * step
            eta[row] += pace * change
        settled = (eta - before).std(axis=1).max() <= SETTLED * eta.std(axis=1).max()
        if settled and turn > WARMING:
            break
    if count > 1:
        coefficients = coefficients[1:] - coefficients[0]
    order = np.r_[: len(covariates), len(fixed) : len(design), len(fixed) - 1]
    return coefficients[:, order]


def _rare(outcome: Outcome, count: int) -> list[bool]:
    """Which predictors are of a class so small that slopes would be a profile of its members."""
    if not outcome.classes:
        return [False]
    sizes = np.bincount(outcome.values.astype(np.int64), minlength=len(outcome.classes))
    return [size < SMALLEST_GROUP for size in (sizes if count > 1 else [sizes.min()])]


def _root(features: Floats) -> Floats:
    """At most as many rows as samples, whose products are the features' mean products."""
    if len(features) <= features.shape[1]:
        return np.asarray(features / np.sqrt(max(len(features), 1)))
    products = features.T @ features / len(features)
    return np.asarray(np.linalg.cholesky(products + 1e-9 * np.eye(len(products))).T, np.float64)


def _slopes(outcome: Outcome) -> Slopes:
    """The log-likelihood's gradient in the linear predictors, and its curvature in each alone."""
    if outcome.kind == "continuous":
        return lambda eta: (outcome.values - eta, np.ones(eta.shape))
    if outcome.kind == "survival":
        order, y, risk = risk_sets(outcome)
        back = np.argsort(order)

        def cox(eta: Floats) -> tuple[Floats, Floats]:
            residuals = cox_residuals(y, risk, eta.take(order, axis=1))[:, back]
            return residuals, outcome.events - residuals

        return cox
    flags = outcome.values == np.arange(len(outcome.classes))[:, None]

    def logistic(eta: Floats) -> tuple[Floats, Floats]:
        chances = softmax(eta, axis=0) if len(eta) > 1 else expit(eta)
        return flags[-len(eta) :] - chances, chances * (1 - chances)

    return logistic


class _Part:
    """One linear predictor."""

    def __init__(self, fixed: Floats, features: Floats, root: Floats, is_linear: bool) -> None:
        self._fixed, self._features, self._root, self.is_linear = fixed, features, root, is_linear
        self._large = LargeEffects(len(features))
        self._scale = np.empty(0)

    def refitted(self, eta: Floats, gradient: Floats, weights: Floats, warming: bool) -> Floats:
        """The coefficients after one step of Newton's method."""
        scale = np.sqrt(np.maximum(weights, 1e-8))
        if not np.array_equal(scale, self._scale):
            self._weigh(scale)
        working = eta + gradient / scale**2
        effects = self._effects(working, warming) if len(self._features) else np.empty(0)
        rest = self._padded(working - effects @ self._features)
        return np.append(np.linalg.lstsq(self._held, rest, rcond=None)[0], effects)

    def _weigh(self, scale: Floats) -> None:
        """Extra samples give the covariates a weak prior, which separation needs."""
        self._scale = scale
        prior = np.sqrt(LOGISTIC_RIDGE) * np.eye(len(self._fixed))
        self._held = np.vstack([(self._fixed * scale).T, prior])
        self._basis = span(self._held, intercept=False)
        root = self._weighted(self._root)
        strengths, vectors = np.linalg.eigh(root @ root.T)
        real = strengths > 1e-8
        self._strengths = strengths[real]
        self._axes = (vectors[:, real] / np.sqrt(self._strengths)).T @ root

    def _padded(self, rows: Floats) -> Floats:
        return np.concatenate(
            [rows * self._scale, np.zeros((*rows.shape[:-1], len(self._fixed)))], -1
        )

    def _weighted(self, rows: Floats) -> Floats:
        return project_out(self._padded(rows), self._basis)

    def _effects(self, working: Floats, warming: bool) -> Floats:
        """Every feature's expected coefficient, over the models with large effects and without."""
        large, response = self._large, self._weighted(working)
        left, total, noise = self._beside_large(response, warming)
        large.consider(self._pulls(left, total))
        both = np.vstack([self._weighted(self._features[large.among]), response])
        damping = 1 - 1 / np.sqrt(1 + total * self._strengths)
        both -= ((both @ self._axes.T) * damping) @ self._axes
        evidence = large.fit(both[:-1], both[-1], noise)
        spread = len(self._scale) * np.log(noise) + np.log1p(total * self._strengths).sum()
        evidence -= (both[-1] @ both[-1] / noise + spread) / 2

        left, total, _ = self._beside_large(response, warming)
        with_large = self._pulls(left, total) * total / len(self._features)
        with_large[large.among] += large.coefficients
        total, _, rival = self._small(float(response @ response), np.square(self._axes @ response))
        without = self._pulls(response, total) * total / len(self._features)
        return np.asarray(without + expit(evidence - rival) * (with_large - without))

    def _pulls(self, left: Floats, total: float) -> Floats:
        """Each feature's product with what the small effects leave of these residuals."""
        taken = total * self._strengths / (1 + total * self._strengths)
        residuals = left - (self._axes @ left * taken) @ self._axes
        return np.asarray(self._features @ (residuals[: len(self._scale)] * self._scale))

    def _beside_large(self, response: Floats, warming: bool) -> tuple[Floats, float, float]:
        """What the large effects leave, and in that the small effects' variance and the noise's."""
        large, design = self._large, self._weighted(self._features[self._large.among])
        left = response - large.coefficients @ design
        along = np.square(self._axes @ left) + large.uncertainty(design @ self._axes.T)
        whole = left @ left + large.uncertainty(design).sum()
        return left, *self._small(whole, along, TOTALS[:1] if warming else TOTALS)[:2]

    def _small(
        self, whole: float, along: Floats, totals: Floats = TOTALS
    ) -> tuple[float, float, float]:
        """The small effects' variance and the noise's, averaged over the evidence; and its peak.

        `whole` is the residuals' sum of squares, and `along` their square on each axis.
        """
        growth, samples = totals[:, None] * self._strengths, len(self._scale)
        squares = np.maximum(whole - (growth / (1 + growth)) @ along, 1e-12)
        noises = squares / samples if self.is_linear else np.ones(len(totals))
        misfit = squares / noises + samples * np.log(noises) + np.log1p(growth).sum(axis=1)
        total, noise = np.exp(np.log([totals, noises]) @ softmax(-misfit / 2))
        return total, noise, -misfit.min() / 2

"""Hidden factors as batches. Among few features their values are otherwise too noisy to remove."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.regression import project_out, span, sum_of_squares

ROUNDS = 10


def as_batches(factors: Floats, adjusted_for: Floats) -> Floats:
    """Orthonormal rows, replaced by their means in groups of samples: one more than the rows."""
    groups = _k_means(factors.T, len(factors) + 1)
    members = (groups == np.unique(groups)[:, None]).astype(np.float64)
    basis = span(project_out(members, adjusted_for).T, intercept=False)
    return np.asarray(factors @ basis @ basis.T)


def _k_means(points: Floats, count: int) -> Ints:
    """Lloyd's algorithm, from centres that are each as far as possible from those before."""
    centres = points[[sum_of_squares(points).argmax()]]
    while len(centres) < count:
        farthest = _distances(points, centres).min(axis=1).argmax()
        centres = np.vstack([centres, points[farthest]])
    for _ in range(ROUNDS):
        groups = _distances(points, centres).argmin(axis=1)
        centres = np.array([points[groups == group].mean(axis=0) for group in np.unique(groups)])
    return np.asarray(groups)


def _distances(points: Floats, centres: Floats) -> Floats:
    return sum_of_squares(points)[:, None] - 2 * points @ centres.T + sum_of_squares(centres)

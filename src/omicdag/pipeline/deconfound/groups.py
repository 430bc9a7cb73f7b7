"""Samples that fall into batches or populations."""

import warnings

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.regression import project_out, span

ENOUGH_SAMPLES = 1_000  # To place the groups' centres. The tree costs the square of this.
SMALLEST_GROUP = 5  # Fewer are outliers, and their factor would describe individuals.


def groups_along(factors: Floats, most: int) -> tuple[Ints, float]:
    """The likeliest division into 2 to `most` groups, and its log odds against there being none."""
    from scipy.cluster.hierarchy import fcluster, ward
    from scipy.cluster.vq import kmeans2, vq

    points = span(factors - factors.mean(axis=0), intercept=False)
    some = points[:: -(-len(points) // ENOUGH_SAMPLES)]
    tree, divisions = ward(some), []
    for count in range(2, most + 1):
        members = indicators(fcluster(tree, count, "maxclust"))
        with warnings.catch_warnings(action="ignore"):  # A group may end up empty.
            centres = kmeans2(some, members.T @ some / members.sum(axis=0)[:, None])[0]
        groups = vq(points, centres)[0].astype(np.int64)
        divisions.append((groups, _log_odds(points, indicators(groups))))
    return max(divisions, key=lambda division: division[1])


def indicators(groups: Ints) -> Floats:
    return np.asarray(groups[:, None] == np.unique(groups), np.float64)


def _log_odds(points: Floats, members: Floats) -> float:
    """By BIC, for normal groups of one shape against a single one. `points` are orthonormal."""
    (samples, width), sizes = points.shape, members.sum(axis=0)
    if sizes.min() < SMALLEST_GROUP:
        return -np.inf
    within = project_out(points.T, members / np.sqrt(sizes))
    tightness = -samples / 2 * np.linalg.slogdet(within @ within.T + 1e-9 * np.eye(width))[1]
    centres = (len(sizes) - 1) * width / 2 * np.log(samples)
    return float(tightness + sizes @ np.log(sizes / samples) - centres)

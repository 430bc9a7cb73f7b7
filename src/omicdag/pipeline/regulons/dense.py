"""Each feature explained by all regulators at once, and how much that view is needed.

A network gives a gene a few parents. In real expression every regulator says a little about every
gene, the few that win are partly chance, and a ridge regression ranks them better.
"""

import numpy as np

from omicdag.arrays import Floats, Ints, Singles
from omicdag.families.gaussian.elimination import less_parents
from omicdag.families.gaussian.score import GaussianScore, bic_form
from omicdag.pipeline.regulons.profiles import gram, unit, usual_size

PENALTY = 3.0  # On the scale of correlations. Any from 1 to 10 ranks much the same.
# Simulated networks, with or without batches, leave an excess below the first, and real expression
# one above the second.
SPARSE_EXCESS, DENSE_EXCESS = 0.45, 0.85
FEWEST_AXES = 20
MOST_JUDGED = 2000


def standing(whitened: Singles, sources: Ints) -> Singles:
    """Sources by features: each ridge slope, in SDs of the slopes of unrelated pairs."""
    axes, sizes, directions = np.linalg.svd(whitened[sources], full_matrices=False)
    gain, each = sizes / (sizes**2 + PENALTY), np.arange(len(sources))
    slopes = (axes * gain) @ directions @ whitened.T
    # A source is explained by the others alone.
    inverse = np.eye(len(sources), dtype=np.float32) - (axes * (gain * sizes)) @ axes.T
    slopes[:, sources] -= inverse * (slopes[each, sources] / inverse.diagonal())
    slopes[each, sources] = 0
    # Half of a source's own spread is divided out: a wide one may mean many targets, or only
    # that the source is itself one of a large regulon.
    errors = np.sqrt(np.square(axes * gain).sum(axis=1, keepdims=True))
    spread = np.sqrt(np.square(slopes).mean(axis=1, keepdims=True))
    slopes /= np.maximum(np.sqrt(errors * spread), 1e-12)
    return np.asarray(slopes / usual_size(slopes))


def density(values: Floats, parents: Ints, judged: Ints, dof: int) -> float:
    """From 0 if the parents leave only noise and a few factors, to 1 if they leave a continuum.

    The measure is the ratio of the quartiles of the residuals' spectrum, beside that of noise.
    """
    judged = judged[:: len(judged) // MOST_JUDGED + 1]
    if (axes := min(len(judged), dof)) < FEWEST_AXES:
        return 0.0
    chosen = np.ascontiguousarray(parents[judged])
    slopes = GaussianScore(values, dof, bic_form(dof)).slopes(judged, chosen)[0]
    residuals = unit(less_parents(values, np.ascontiguousarray(judged), chosen, slopes))
    spectrum = np.maximum(np.linalg.eigvalsh(gram(residuals))[-axes:], 1e-12)
    low, high = np.quantile(spectrum, [0.25, 0.75]) / _noise_quartiles(axes / max(len(judged), dof))
    return float(np.interp(np.log(high / low), [SPARSE_EXCESS, DENSE_EXCESS], [0, 1]))


def _noise_quartiles(aspect: float) -> Floats:
    """Those of the Marchenko-Pastur law."""
    angles = np.linspace(0, np.pi, 1001)[1:-1]
    levels = 1 + aspect - 2 * np.sqrt(aspect) * np.cos(angles)
    mass = np.cumsum(np.sin(angles) ** 2 / levels)
    return np.asarray(np.interp([0.25, 0.75], mass / mass[-1], levels))

"""How far each feature strays from its usual level in each sample of a perturbation screen."""

from dataclasses import dataclass

import numpy as np
from scipy.special import polygamma

from omicdag.arrays import Bools, Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import project_out, standardised

MAD_TO_SD = 1.4826
QUIET = 3.0  # In SDs. Samples beyond this are responses, and say nothing of the noise.
QUIET_VARIANCE = 0.973  # Of a normal variable within those bounds.
MOST_PRIOR_DOF = 100
STRONG = 4.5
FEWEST_SAMPLES = 8
MOST_PAIRS = 2000
PROPAGATING = 0.15


@dataclass(frozen=True, eq=False)
class Deviations:
    """Features by samples, in SDs of each feature's noise, which has `dof` degrees of freedom."""

    z: Floats
    dof: Floats
    own: Bools

    @classmethod
    def of(cls, data: Dataset) -> "Deviations":
        values = project_out(data.values, data.basis)
        own = data.perturbed == np.arange(data.size)[:, None]
        centre = np.median(values, axis=1, keepdims=True)
        variance = np.square(MAD_TO_SD * np.median(np.abs(values - centre), axis=1, keepdims=True))
        variance = np.where(variance > 0, variance, values.var(axis=1, keepdims=True) + 1e-300)
        floored = (data.values == data.values.min(axis=1, keepdims=True)).sum(axis=1) > 2
        variance, dof = _moderated(variance, np.full(variance.shape, data.dof / 3), floored)
        for _ in range(3):
            quiet = ~own & (np.square(values - centre) < QUIET**2 * variance)
            count = quiet.sum(axis=1, keepdims=True)
            centre = (values * quiet).sum(axis=1, keepdims=True) / np.maximum(count, 1)
            squares = (np.square(values - centre) * quiet).sum(axis=1, keepdims=True)
            dof = np.maximum(count - data.basis.shape[1], 1.0)
            estimate = np.where(squares > 1e-9 * variance, squares / dof / QUIET_VARIANCE, variance)
            variance, dof = _moderated(estimate, dof, floored)
        return cls((values - centre) / np.sqrt(variance), dof, own)


def _moderated(variance: Floats, dof: Floats, floored: Bools) -> tuple[Floats, Floats]:
    """Shrink each variance towards the usual one, as far as the features agree.

    A feature far from all the others, as in other units, keeps its own. One that is often at
    the floor of detection hides its noise, and gets no less than the usual.
    """
    logs, chance = np.log(variance), polygamma(1, dof / 2)
    usual = np.median(logs)
    variance = np.where(floored[:, None], np.maximum(variance, np.exp(usual)), variance)
    real = (MAD_TO_SD * np.median(np.abs(logs - usual))) ** 2 - np.median(chance)
    real = max(real, 2 / MOST_PRIOR_DOF)
    prior_dof = np.where(np.square(logs - usual) < 16 * (real + chance), 2 / real, 0)
    return (dof * variance + prior_dof * np.exp(usual)) / (dof + prior_dof), dof + prior_dof


def is_screen(data: Dataset) -> bool:
    """Whether most features were perturbed, and only perturbations reach their targets.

    If a feature's everyday variation reaches them too, regression learns more from the same data.
    """
    if data.levels is not None or data.is_perturbed.mean() < 0.5 or data.dof < FEWEST_SAMPLES - 1:
        return False
    deviations = Deviations.of(data)
    z = deviations.z
    target, sample = np.nonzero((np.abs(z) > STRONG) & ~deviations.own & (data.perturbed >= 0))
    some = slice(None, None, len(target) // MOST_PAIRS + 1)
    target, sample, source = target[some], sample[some], data.perturbed[sample[some]]
    if not len(target):
        return False
    quiet = (np.abs(z[source]) < QUIET) & (np.abs(z[target]) < QUIET)
    products = standardised(z[source] * quiet) * standardised(z[target] * quiet)
    return bool(
        products.mean(axis=1) @ np.sign(z[source, sample] * z[target, sample]) / len(target)
        < PROPAGATING
    )

"""How far each feature strays from its usual level under each perturbation of a screen."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import polygamma

from omicdag.arrays import Array, Bools, Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import standardised
from omicdag.families.response.conditions import MAD_TO_SD, QUIET, Conditions

QUIET_VARIANCE = 0.973  # Of a normal variable within the quiet bounds.
MOST_PRIOR_DOF = 100
FEW = 5  # Fewer samples than this say little of their own mean or spread.
STRONG = 4.5
FEWEST_SAMPLES = FEWEST_PERTURBED = 8
MOST_PRODUCTS = 2_000_000
PROPAGATING = 0.15


@dataclass(frozen=True, eq=False)
class Deviations:
    """Features by conditions. Nodes that only mark a perturbation do not deviate.

    Attributes:
        z: The shift from the usual level, over its standard `error`.
        dof: The degrees of freedom of each feature's noise.
    """

    conditions: Conditions
    z: Floats
    error: Floats
    dof: Floats

    @classmethod
    def of(cls, data: Dataset) -> Self:
        pooled, rows = Conditions.of(data), data.features.role != "perturbation"
        z, error = np.zeros(pooled.means.shape), np.ones(pooled.means.shape)
        dof = np.ones((data.size, 1))
        shift, error[rows], dof[rows] = _shifts(data, pooled, rows)
        error[rows] *= _unrest(shift / error[rows])
        z[rows] = shift / error[rows]
        return cls(pooled, z, error, dof)


def _shifts(data: Dataset, pooled: Conditions, rows: Bools) -> tuple[Floats, Floats, Floats]:
    """The usual level and the noise come from replicates, and from conditions that leave it be."""
    means, squares, counts = pooled.means[rows], pooled.squares[rows], pooled.counts
    away = ~pooled.own[rows]  # A feature's own perturbation changes its spread too.
    within, within_dof = _total(squares * away), _total((counts - 1) * away)
    centre = np.median(means, axis=1, keepdims=True)
    if counts[pooled.is_control].sum() >= FEW:
        centre = means[:, pooled.is_control]
    between = MAD_TO_SD**2 * np.median(counts * np.square(means - centre), axis=1, keepdims=True)
    dof = within_dof + len(counts) / 3  # A median uses a third of what its values tell.
    variance = (within + between * len(counts) / 3) / dof
    variance = np.where(variance > 0, variance, means.var(axis=1, keepdims=True) + 1e-300)
    floored = (data.values == data.values.min(axis=1, keepdims=True))[rows].sum(axis=1) > 2
    floored &= within_dof[:, 0] < MOST_PRIOR_DOF
    variance, dof = _moderated(variance, dof, floored)
    for _ in range(3):
        quiet = away & (counts * np.square(means - centre) < QUIET**2 * variance)
        quiet |= pooled.is_control & (counts >= FEW)
        behind = np.maximum(_total(counts * quiet), 1)
        centre = _total(counts * means * quiet) / behind
        total = within + _total(counts * np.square(means - centre) * quiet) / QUIET_VARIANCE
        dof = np.maximum(within_dof + _total(quiet) - data.basis.shape[1], 1.0)
        estimate = np.where(total > 1e-9 * variance, total / dof, variance)
        variance, dof = _moderated(estimate, dof, floored)
    # A few cells that express a rare gene shift a mean, but they widen its spread as well.
    own_variance = (squares + FEW * variance) / (counts - 1 + FEW)
    spread = np.where(counts >= FEW, np.maximum(own_variance, variance), variance)
    return means - centre, np.sqrt(spread / counts + ~quiet * variance / behind), dof


def _total(values: Array) -> Floats:
    return np.asarray(values.sum(axis=1, keepdims=True), np.float64)


def _unrest(z: Floats) -> Floats:
    """How much more than chance each condition stirs most features, as a sick strain does.

    Its targets are those that stand out from that. The median of p normal sizes errs by 1.17 / √p.
    """
    spread = MAD_TO_SD * np.median(np.abs(z), axis=0)
    return np.asarray(np.maximum(spread / (1 + QUIET * 1.17 / np.sqrt(len(z))), 1))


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
    """Whether much was perturbed, and only perturbations reach their targets.

    If a feature's everyday variation reaches them too, regression learns more from the same data.
    """
    marks = data.features.role == "perturbation"
    if data.kind != "continuous" or data.dof < FEWEST_SAMPLES - 1 or data.features.lag.any():
        return False
    if not (marks | data.is_perturbed).any():
        return False
    deviations = Deviations.of(data)
    pooled = deviations.conditions
    perturbed, counts = np.asarray(pooled.own.any(axis=1)), pooled.counts[~pooled.is_control]
    is_broad = perturbed.sum() >= FEWEST_PERTURBED and counts.sum() >= data.samples / 2
    if not is_broad and perturbed[~marks].mean() < 0.5:
        return False
    unmeasured = marks[perturbed].mean() > 0.5
    if unmeasured and np.median(counts) < FEW:  # That leaves nothing to regress on.
        return True
    carried = _carried(deviations, marks)
    return bool(unmeasured if carried is None else carried < PROPAGATING)


def _carried(deviations: Deviations, marks: Bools) -> float | None:
    """The mean correlation of perturbed features with their responders, where both are at rest.

    The strongest responder stands for a feature that is not measured.
    """
    z, pooled = deviations.z, deviations.conditions
    own = pooled.own & ~marks[:, None]
    leader = np.where(own.any(axis=0), own.argmax(axis=0), np.abs(z).argmax(axis=0))
    strong = (np.abs(z) > STRONG) & ~pooled.own & ~pooled.is_control
    strong[leader, np.arange(len(leader))] = False
    target, condition = np.nonzero(strong)
    if not len(target):
        return None
    some = slice(None, None, len(target) * len(pooled.code) // MOST_PRODUCTS + 1)
    target, condition, source = target[some], condition[some], leader[condition[some]]
    # Where much responds, faint responses would pass for everyday variation.
    stirred = np.square(z * ~pooled.own).clip(max=STRONG**2).sum(axis=0)
    calm = stirred <= np.median(stirred)
    quiet = ((np.abs(z[source]) < QUIET) & (np.abs(z[target]) < QUIET) & calm)[:, pooled.code]

    def at_rest(values: Floats) -> Floats:
        return standardised((values - _total(values * quiet) / _total(quiet).clip(1)) * quiet)

    products = at_rest(pooled.values[source]) * at_rest(pooled.values[target])
    signs = np.sign(z[source, condition] * z[target, condition])
    return float(products.mean(axis=1) @ signs / len(target))

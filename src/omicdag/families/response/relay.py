"""How far each perturbed feature moves when others are perturbed.

A faint feature's own level hides that in noise. Its targets give it away, by moving together as
they do under its own perturbation.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import expit, logsumexp

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.stand_ins import MANY_SAMPLES
from omicdag.families.response.conditions import QUIET
from omicdag.families.response.deviations import STRONG, Deviations

RESPONSE_SD = 6.0  # In SDs of the noise.
STRAYING_SHARE = 0.05
MOVED_PER_SEEN = 3  # Where many features are seen to respond, more have moved unseen.
EXTENTS = np.array([-2, -1, -0.5, -0.25, 0.25, 0.5, 0.75, 1.0])[:, None]
LOOSENESS = 0.5  # Regulation saturates, so a target follows its parent only to within this share.
GRID_ERROR = 0.2  # The share by which a true extent can miss all of `EXTENTS`.
MOST_WITNESSES = 20
WITNESS_WEIGHT = 0.5  # Targets share other regulators too, so they are not independent witnesses.
STRAY_WITNESSES, DEAF_WITNESSES = 0.1, 0.2  # Those moved by something else, and those not moved.


@dataclass(frozen=True, eq=False)
class Relay:
    """Features by conditions. An extent of 1 is the move under the feature's own perturbation.

    Attributes:
        home: The condition of each feature's own perturbation.
        is_mute: Whether the feature passes nothing on. So it is if it moves one that moves it, as
            either could explain all that the other does; and if many samples show its perturbation
            to leave its level within the noise of one, as an edit that spares the mRNA does.
        strays: The chance that the feature moved.
        extent: How far, if it did.
        doubt: The variance of the share of their response that its targets then repeat.
    """

    home: Ints
    is_mute: Bools
    strays: Floats
    extent: Floats
    doubt: Floats

    @classmethod
    def of(cls, deviations: Deviations) -> Self:
        z, own = deviations.z, deviations.conditions.own
        # Its effects are clearest where it was perturbed alone, and most.
        company = own.sum(axis=0)
        home = np.where(own, -company - 1 / (2 + np.abs(z)), -np.inf).argmax(axis=1)
        strays, extent, doubt = np.zeros((3, *z.shape))
        nodes, is_mute = np.flatnonzero(own.any(axis=1) & z.any(axis=1)), np.zeros(len(z), bool)
        moved = (np.abs(z) * ~own > STRONG)[np.ix_(nodes, home[nodes])]
        is_mute[nodes] = (moved & moved.T).any(axis=1)
        counts = deviations.conditions.counts[home[nodes]]
        is_faint = np.abs(z[nodes, home[nodes]]) < QUIET * np.sqrt(counts)
        is_mute[nodes] |= is_faint & (counts >= MANY_SAMPLES)
        share = np.maximum(STRAYING_SHARE, MOVED_PER_SEEN * (np.abs(z) > QUIET).mean(axis=0))
        for node in nodes[~is_mute[nodes]]:
            odds = _evidence(deviations, node, home[node]) + np.log(share / len(EXTENTS))
            total = logsumexp(odds, axis=0)
            weights = np.exp(odds - total)
            strays[node], extent[node] = expit(total), (weights * EXTENTS).sum(axis=0)
            square = (weights * EXTENTS**2).sum(axis=0)
            doubt[node] = square * (1 + LOOSENESS**2) - extent[node] ** 2
        return cls(home, is_mute, strays, extent, doubt)


def _evidence(deviations: Deviations, node: int, home: int) -> Floats:
    """For each extent and condition, the log Bayes factor against the feature's not moving."""
    z, error, own = deviations.z, deviations.error, deviations.conditions.own
    level = EXTENTS * z[node, home] * error[node, home] / error[node]
    itself = _log_normal(z[node], level, 1 + (GRID_ERROR * level) ** 2) + z[node] ** 2 / 2

    sizes = np.abs(z[:, home]) * ~own[:, home]
    targets = np.argsort(-sizes, kind="stable")[: min((sizes > QUIET).sum(), MOST_WITNESSES)]
    seen, extents = z[targets], EXTENTS[:, None]
    echo = extents * (z[targets, home] * error[targets, home])[:, None] / error[targets]
    unmoved = np.logaddexp(
        np.log1p(-STRAY_WITNESSES) - seen**2 / 2,
        np.log(STRAY_WITNESSES) + _log_normal(seen, 0.0, RESPONSE_SD**2),
    )
    ratio = _log_normal(seen, echo, 1 + (LOOSENESS * echo) ** 2 + extents**2) - unmoved
    told = np.logaddexp(np.log1p(-DEAF_WITNESSES) + ratio, np.log(DEAF_WITNESSES)) * ~own[targets]
    # The best witness is left out, so that no response explains itself away.
    return np.asarray(itself + WITNESS_WEIGHT * (told.sum(axis=1) - told.max(axis=1, initial=0)))


def _log_normal(value: Floats, mean: Floats | float, variance: Floats | float) -> Floats:
    return np.asarray(-(np.square(value - mean) / variance + np.log(variance)) / 2)

"""A score for knock-out screens: a feature strays from its usual level only when a parent does.

Each straying parent sets it off with some chance, highest where that parent itself was perturbed.
So a feature that responds to a perturbation two steps away is explained by the step between.
"""

import math

import numpy as np
from scipy.special import expit

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.local import LocalScore
from omicdag.families.response.deviations import QUIET, Deviations
from omicdag.runtime.compiled import kernel

# These were chosen on simulated screens with saturating regulation.
RESPONSE_SD = 6.0  # In SDs of the noise.
# The chance of a response to a perturbed parent, to one that strays as far, and to nothing.
DIRECT, PASSED_ON, UNPROVOKED = 0.9, 0.4, 1e-5
STRAYING_SHARE = 0.02
NEGLIGIBLE = 1e-4


class ResponseScore(LocalScore):
    """The log likelihood of a noisy-OR model, relative to that with no parents."""

    def __init__(self, data: Dataset) -> None:
        deviations = Deviations.of(data)
        z, own, dof = deviations.z, deviations.own, deviations.dof
        tails = np.log1p(z**2 / dof) - np.log1p((z / RESPONSE_SD) ** 2 / dof)
        evidence = np.minimum((dof + 1) / 2 * tails - np.log(RESPONSE_SD), 40)
        self._excess = np.where(own, 0, np.expm1(evidence))  # The Bayes factor, less one.

        perturbed_by = np.abs((z * own).sum(axis=1)) / np.maximum(own.sum(axis=1), 1)
        extent = np.minimum(np.abs(z) / np.maximum(perturbed_by, QUIET)[:, None], 1)
        strays = expit(evidence + np.log(STRAYING_SHARE))
        chance = np.where(own, DIRECT, PASSED_ON * strays * extent**2)
        feature, samples = np.nonzero(chance > NEGLIGIBLE)
        first = np.searchsorted(feature, np.arange(data.size + 1))
        self._triggers = first, np.ascontiguousarray(samples), chance[feature, samples]
        self._chance = np.vstack([chance, np.zeros(data.samples)]).astype(np.float32)

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        queries = np.ascontiguousarray(nodes), np.ascontiguousarray(parents)
        return _noisy_or(self._excess, *self._triggers, UNPROVOKED, *queries)

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        calm = np.full((len(nodes), self._chance.shape[1]), 1 - UNPROVOKED)
        for column in parents.T:
            calm *= 1 - self._chance[column]
        excess = np.maximum(self._excess[nodes], 0)
        unexplained = np.log1p(excess) - np.log1p((1 - calm) * excess)
        return np.asarray(unexplained.astype(np.float32) @ np.sqrt(self._chance[:-1][among]).T)


@kernel
def _noisy_or(
    excess: Floats,
    first: Ints,
    samples: Ints,
    chances: Floats,
    unprovoked: float,
    nodes: Ints,
    parents: Ints,
) -> Floats:
    """Visits only the samples in which a parent strays. `first` says where each parent's start."""
    totals, calm = np.zeros(len(nodes)), np.ones(excess.shape[1])
    for i in range(len(nodes)):
        for finishing in (False, True):
            for parent in parents[i]:
                if parent == NONE:
                    break
                for at in range(first[parent], first[parent + 1]):
                    sample = samples[at]
                    if not finishing:
                        calm[sample] *= 1 - chances[at]
                    elif calm[sample] < 1:
                        chance, odds = 1 - calm[sample] * (1 - unprovoked), excess[nodes[i], sample]
                        totals[i] += math.log((1 + chance * odds) / (1 + unprovoked * odds))
                        calm[sample] = 1.0
    return totals

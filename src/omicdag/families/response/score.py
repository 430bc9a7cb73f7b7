"""A score for perturbation screens: a feature strays from its usual level only when a parent does.

Where a parent was perturbed, the response may be of any size. Where a parent only moved, the child
repeats that same response, in proportion. So a response two steps away is explained by the step
between if it has the sign and size that the step predicts, and earns an arc of its own if not.
"""

import math

import numpy as np

from omicdag.arrays import Bools, Floats, Ints, Singles
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.core.stand_ins import PERTURBED, marked, origins
from omicdag.families.local import LocalScore
from omicdag.families.response.deviations import Deviations
from omicdag.families.response.relay import RESPONSE_SD, Relay
from omicdag.runtime.compiled import helper, kernel

# These, and those of `relay`, were chosen on simulated screens and on DREAM3's.
# The chance of a response to a perturbed parent, to one that moves, and to nothing.
DIRECT, PASSED_ON, UNPROVOKED = 0.9, 0.5, 1e-5
OUT_OF_PROPORTION = 0.05  # The share of the responses passed on that may be of any size.
NEGLIGIBLE = 0.03  # Just above the chance of a feature that shows no sign of having moved.
CERTAIN = 40.0  # A log Bayes factor beyond which nothing changes, and sums would lose digits.


class ResponseScore(LocalScore):
    """The log likelihood of a noisy-OR model, relative to that with no parents."""

    def __init__(self, data: Dataset) -> None:
        deviations = Deviations.of(data)
        z, own, dof = deviations.z, deviations.conditions.own, deviations.dof
        tails = np.log1p(z**2 / dof) - np.log1p((z / RESPONSE_SD) ** 2 / dof)
        evidence = np.minimum((dof + 1) / 2 * tails - np.log(RESPONSE_SD), CERTAIN)
        self._excess = np.where(own, 0, np.expm1(evidence))  # The Bayes factor, less one.

        relay = Relay.of(deviations)
        chance = np.where(own, DIRECT, PASSED_ON * relay.strays)
        # Where a feature's level says nothing, its perturbation acts in its place, even in a loop.
        marks, origin = marked(data.features, PERTURBED), origins(data.features)
        marks = marks[relay.is_mute[origin[marks]]]
        chance[marks], chance[origin[marks]] = chance[origin[marks]], 0
        own = own | (chance == DIRECT)
        self._chance = np.vstack([chance, np.zeros(z.shape[1])]).astype(np.float32)
        feature, conditions = np.nonzero(chance > NEGLIGIBLE)
        first = np.searchsorted(feature, np.arange(data.size + 1))
        moves = np.column_stack(
            [part[feature, conditions] for part in (chance, relay.extent, relay.doubt)]
        )
        self._triggers = first, np.ascontiguousarray(conditions), moves, relay.home
        self._home = relay.home[origin]
        self._responses = self._excess, z, deviations.error, np.ascontiguousarray(own)

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        queries = np.ascontiguousarray(nodes), np.ascontiguousarray(parents)
        return _noisy_or(*self._responses, *self._triggers, *queries)

    def responses(self, sources: Ints, targets: Ints) -> Floats:
        """Each target's z-score where its source was perturbed."""
        return np.asarray(self._responses[1][targets, self._home[sources]])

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
    z: Floats,
    error: Floats,
    own: Bools,
    first: Ints,
    conditions: Ints,
    moves: Floats,
    home: Ints,
    nodes: Ints,
    parents: Ints,
) -> Floats:
    """Visits only the conditions in which a parent strays. `first` says where each parent's start.

    `unhit` and `calm` are the chances that no perturbed parent, and no moved one, has an effect.
    """
    totals, width = np.zeros(len(nodes)), excess.shape[1]
    unhit, calm, mean, variance = np.ones(width), np.ones(width), np.zeros(width), np.zeros(width)
    for i in range(len(nodes)):
        node = nodes[i]
        for parent in parents[i]:
            if parent == NONE:
                break
            response = z[node, home[parent]] * error[node, home[parent]]
            for at in range(first[parent], first[parent + 1]):
                c, chance, extent, doubt = conditions[at], moves[at, 0], moves[at, 1], moves[at, 2]
                if own[parent, c]:
                    unhit[c] *= 1 - chance
                else:
                    calm[c] *= 1 - chance
                    size = response / error[node, c]
                    mean[c] += chance * extent * size
                    variance[c] += chance * (doubt * size**2 + extent**2)
        for parent in parents[i]:
            if parent == NONE:
                break
            for at in range(first[parent], first[parent + 1]):
                c = conditions[at]
                if unhit[c] * calm[c] < 1 and not own[node, c]:
                    odds, passed = excess[node, c], 1 - calm[c]
                    if passed > 0:
                        passed *= _fit(z[node, c], mean[c] / passed, 1 + variance[c] / passed)
                    ratio = unhit[c] * calm[c] + (1 - unhit[c] + unhit[c] * passed) * (1 + odds)
                    totals[i] += math.log((ratio + UNPROVOKED * odds) / (1 + UNPROVOKED * odds))
                unhit[c], calm[c], mean[c], variance[c] = 1.0, 1.0, 0.0, 0.0
    return totals


@helper
def _fit(z: float, mean: float, variance: float) -> float:
    """The density of a response that was passed on, over that of a response of any size."""
    exponent = min((z / RESPONSE_SD) ** 2 / 2, CERTAIN) - (z - mean) ** 2 / variance / 2
    in_proportion = math.exp(exponent) * RESPONSE_SD / math.sqrt(variance)
    return OUT_OF_PROPORTION + (1 - OUT_OF_PROPORTION) * in_proportion

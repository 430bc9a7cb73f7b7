"""How well the dependence of two nodes is explained by go-betweens that are measured with noise.

Noise adds to a node's variance and to none of its covariances. So the covariance of two nodes
given the true values of others is the usual one, with those others' variances lowered.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.special import ndtr

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, follow, no_parents
from omicdag.families.gaussian.columns import Columns
from omicdag.runtime.compiled import helper, kernel
from omicdag.runtime.threads import blocks, map_blocks

SHARES = np.linspace(0, 0.8, 21)  # Of a go-between's variance, the noise that is tried.
TYPICAL_EFFECT = 0.25  # The spread of the partial correlations of real edges.
# Any node would explain its neighbour's edges if it were that neighbour's exact copy under its
# noise. So each end must keep this much of the variance that the go-betweens left it.
LEAST_LEFT = 0.5
MOST_SAMPLES = 5_000  # More would only resolve the noise more finely than it is modelled.
PAIRS_PER_BLOCK = 256


@dataclass(frozen=True, eq=False)
class Likelihoods:
    """Of each pair's partial covariance.

    Attributes:
        edge: If the pair is joined.
        exact: If it is not, and nothing is noisy.
        noisy: If it is not, for each interval of `SHARES`.
    """

    edge: Floats
    exact: Floats
    noisy: Floats


@dataclass(frozen=True, eq=False)
class Mediation:
    """`known` is the share of each feature's variance that is noise for certain."""

    data: Dataset
    known: Floats

    def likelihoods(self, first: Ints, second: Ints, given: Ints, between: Bools) -> Likelihoods:
        """`between` marks the `given` that have the unknown noise. Each end has one column."""
        scores, errors, samples = self._partial(first, second, given, between)
        z = scores * np.sqrt(samples)[:, None]
        spread = np.sqrt(1 + TYPICAL_EFFECT**2 * samples)
        # With many samples z moves far within an interval, so its density is integrated.
        step = np.diff(z[:, 1:], axis=1)
        is_flat = np.abs(step) < 1e-3
        mean = np.diff(ndtr(z[:, 1:]), axis=1) / np.where(is_flat, 1, step)
        scale = errors[:, :1] * (1 / errors[:, 1:-1] + 1 / errors[:, 2:]) / 2
        noisy = np.where(is_flat, _density(z[:, 2:]), mean) * scale
        return Likelihoods(_density(z[:, 0] / spread) / spread, _density(z[:, 0]), noisy)

    def strengths(self, first: Ints, second: Ints) -> Floats:
        """Each pair's absolute correlation."""
        nothing = no_parents(len(first))
        return np.abs(self._partial(first, second, nothing, nothing > 0)[0][:, 0])

    def _partial(
        self, first: Ints, second: Ints, given: Ints, between: Bools
    ) -> tuple[Floats, Floats, Floats]:
        scores, errors = np.zeros((2, len(first), len(SHARES) + 1))
        samples = np.ones(len(first))
        for nodes, part, columns in self._parts:
            rows = np.flatnonzero(np.isin(second, nodes))
            members = np.column_stack([first, second, follow(given, columns.of_node)])[rows]
            width = columns.of_node.shape[1]
            varied = np.pad(between.repeat(width, axis=1), [(0, 0), (2, 0)])[rows]
            scores[rows], errors[rows] = self._covariances(part, columns, members, varied)
            samples[rows] = min(part.dof, MOST_SAMPLES) * part.worth
        return scores, errors, samples

    def _covariances(self, part: Dataset, columns: Columns, members: Ints, varied: Bools) -> Floats:
        known, step = self.known[columns.owner], -(-part.samples // MOST_SAMPLES)
        values = np.ascontiguousarray(columns.values[:, ::step])
        perturbed = np.array(part.perturbed[::step], np.int64)
        pieces = map_blocks(
            lambda some: _lowered(values, perturbed, known, members[some], varied[some], SHARES),
            blocks(len(members), PAIRS_PER_BLOCK),
        )
        return np.concatenate([np.empty((2, 0, len(SHARES) + 1)), *pieces], axis=1)

    @cached_property
    def _parts(self) -> list[tuple[Ints, Dataset, Columns]]:
        return [(nodes, part, Columns.of(part, part.adjusted)) for nodes, part in self.data.parts]


def _density(z: Floats) -> Floats:
    return np.asarray(np.exp(-z * z / 2) / np.sqrt(2 * np.pi))


@kernel
def _lowered(
    values: Floats, perturbed: Ints, known: Floats, members: Ints, varied: Bools, shares: Floats
) -> Floats:
    """Each row's partial covariance of its first two members, in standard errors of one sample,
    and that error: with no noise, and then at each share. A share that cannot be has error inf.
    """
    out = np.zeros((2, len(members), len(shares) + 1))
    width = members.shape[1]
    gram, work = np.empty((width, width)), np.empty((width, width))
    noise, slots = np.zeros(width), np.empty(width, np.int64)
    for row in range(len(members)):
        count = 0
        for slot in range(width):
            if members[row, slot] != NONE:
                slots[count] = slot
                count += 1
        _correlate(values, perturbed, members[row], slots, count, gram)
        floor_u = floor_v = score = 0.0
        is_possible = True
        for at in range(len(shares) + 1):
            for i in range(2, count):
                sure = known[members[row, slots[i]]]
                noise[i] = (at > 0) * (sure + varied[row, slots[i]] * shares[at - 1] * (1 - sure))
            is_possible = is_possible and _eliminate(gram, noise, count, work)
            if at == 0:
                floor_u = LEAST_LEFT * work[0, 0] + (1 - LEAST_LEFT) * known[members[row, 0]]
                floor_v = LEAST_LEFT * work[1, 1] + (1 - LEAST_LEFT) * known[members[row, 1]]
            elif at > 1 and (work[0, 0] < floor_u or work[1, 1] < floor_v):
                is_possible = False
            # The noise comes back into the error through the slopes on the go-betweens.
            uu, vv, uv = work[0, 0], work[1, 1], 0.0
            for i in range(2, count):
                uu += noise[i] * work[i, 0] ** 2
                vv += noise[i] * work[i, 1] ** 2
                uv += noise[i] * work[i, 0] * work[i, 1]
            error = np.sqrt(max(uu * vv + uv * uv, 1e-24)) if is_possible else np.inf
            score = work[0, 1] / error if is_possible else score
            out[0, row, at], out[1, row, at] = score, error if at or is_possible else 1.0
    return out


@helper
def _correlate(
    values: Floats, perturbed: Ints, members: Ints, slots: Ints, count: int, gram: Floats
) -> None:
    """In the samples in which the second member was left alone."""
    node = members[1]
    for i in range(count):
        for j in range(i + 1):
            left, right, total = values[members[slots[i]]], values[members[slots[j]]], 0.0
            for sample in range(len(perturbed)):
                total += left[sample] * right[sample] * (perturbed[sample] != node)
            gram[i, j] = total
    for i in range(count):
        for j in range(i):
            gram[i, j] = gram[j, i] = gram[i, j] / np.sqrt(max(gram[i, i] * gram[j, j], 1e-300))
    for i in range(count):
        gram[i, i] = 1.0


@helper
def _eliminate(gram: Floats, noise: Floats, count: int, work: Floats) -> bool:
    """Leave the ends' partial covariances in the corner, and their slopes in the rows below."""
    for i in range(count):
        for j in range(count):
            work[i, j] = gram[i, j] - (i == j) * noise[i]
    for pivot in range(2, count):
        left = work[pivot, pivot]
        if left < 1e-9:
            return False
        for j in range(count):
            work[pivot, j] /= left
        for i in range(count):
            factor = work[i, pivot] * (i != pivot)
            for j in range(count):
                work[i, j] -= factor * work[pivot, j]
    return True

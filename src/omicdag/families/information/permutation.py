"""Mutual information as a z-score against random permutations of the samples.

Under permutation, two discrete features' information depends only on their level counts, so all
features with the same counts share one null. Samples are permuted within groups of covariate
values, and the groups' means and variances add.
"""

from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.families.information.dependence import DiscreteDependence
from omicdag.runtime.threads import blocks, map_blocks

MOST_PROFILES = 256
MOST_POOLED = 30
_VALUES_PER_BLOCK = 1 << 18


@dataclass(frozen=True, eq=False)
class _GroupNull:
    """Each feature's profile of counts, and one group's share of the moments for each two."""

    profile: Ints
    mean: Floats
    variance: Floats


class PermutationNull:
    """The null distribution of the information between each of `nodes` and any other feature."""

    def __init__(
        self, data: Dataset, nodes: Ints, permutations: int, rng: np.random.Generator
    ) -> None:
        self._groups = [
            _group_null(data, nodes, np.flatnonzero(data.groups == group), permutations, rng)
            for group in np.unique(data.groups)
        ]

    def z_scores(self, nodes: Ints, information: Floats) -> Floats:
        """Standardise `against_all(nodes)`. A pair that no permutation changes scores zero."""
        z, variance = information.copy(), np.zeros(information.shape)
        for null in self._groups:
            z -= null.mean[null.profile[nodes]].take(null.profile, axis=1)
            variance += null.variance[null.profile[nodes]].take(null.profile, axis=1)
        variance[variance < 1e-20] = np.inf
        z /= np.sqrt(variance, out=variance)
        return z


def _group_null(
    data: Dataset, nodes: Ints, samples: Ints, permutations: int, rng: np.random.Generator
) -> _GroupNull:
    assert data.levels is not None
    values = data.values[:, samples]
    examples, profile = _profiles(values, int(data.levels.max()))
    values, levels, count = values[examples], data.levels[examples], len(examples)
    asked = np.unique(profile[nodes])
    # An error in a shared null does not average out over features, so they pool their draws.
    draws = permutations * min(data.size // count, MOST_POOLED)

    def moments(task: tuple[slice, np.random.Generator]) -> Floats:
        part, stream = task
        copies = part.stop - part.start
        shuffled = stream.permuted(np.tile(values[asked], (copies, 1)), axis=1)
        table = Dataset.of(
            np.vstack([values, shuffled]), np.append(levels, np.tile(levels[asked], copies))
        )
        drawn = DiscreteDependence(table).against_all(np.arange(count))[:, count:]
        drawn = drawn.reshape(count, copies, len(asked)) * len(samples) / data.samples
        return np.array([drawn.sum(axis=1).T, np.square(drawn).sum(axis=1).T])

    parts = blocks(draws, _VALUES_PER_BLOCK // (len(asked) * len(samples)))
    tasks = zip(parts, rng.spawn(len(parts)), strict=True)
    mean, square = np.full((2, count, count), np.nan)
    mean[asked], square[asked] = np.sum(map_blocks(moments, tasks), axis=0) / draws
    variance = square - mean**2
    return _GroupNull(profile, mean, np.where(variance > 1e-10 * square, variance, 0))


def _profiles(values: Floats, levels: int) -> tuple[Ints, Ints]:
    """One example of each set of level counts, and the example that stands for each feature.

    Where there are too many sets, counts of a similar size are taken as equal.
    """
    counts = np.column_stack([(values == level).sum(axis=1) for level in range(levels)])
    sizes, step = np.log1p(np.sort(counts, axis=1)), 0.5 / (values.shape[1] + 1)
    while True:
        rounded = np.ceil(sizes / step)
        _, examples, profile = np.unique(rounded, axis=0, return_index=True, return_inverse=True)
        if len(examples) <= MOST_PROFILES:
            return examples, profile.ravel()
        step = max(1.3 * step, 0.02)

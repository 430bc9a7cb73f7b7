"""Choosing the root of a tree: the feature that stands out most from noise against all others."""

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.families.information.dependence import Dependence
from omicdag.families.information.permutation import PermutationNull
from omicdag.runtime.threads import map_blocks

NOISE_COPIES = 10


def root_merits(
    dependence: Dependence, null: PermutationNull, trials: Ints, among: Bools
) -> Floats:
    """For each trial root, Welch's t between the z-scores of the other features and of noise.

    Noise features are permuted copies of the real ones, which makes them draws from the null
    itself: their z-scores have mean 0 and variance 1, and need not be drawn.
    """
    others = int(among.sum()) - 1

    def of_block(roots: Ints) -> Floats:
        z = null.z_scores(roots, dependence.against_all(roots))
        z[np.arange(len(roots)), roots] = 0
        z *= among
        mean = z.sum(axis=1) / others
        variance = (np.einsum("ij,ij->i", z, z) - others * mean**2) / max(others - 1, 1)
        return np.asarray(mean / np.sqrt(variance / others + 1 / (NOISE_COPIES * (others + 1))))

    return np.concatenate(map_blocks(of_block, dependence.blocks(trials)))

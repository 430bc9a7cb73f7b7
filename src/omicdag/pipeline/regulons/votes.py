"""Genes that move together share regulators. How well a prior obeys that says how good it is."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Singles
from omicdag.pipeline.regulons.beliefs import Beliefs
from omicdag.runtime.threads import blocks

SHARPNESS = 4  # The power of a correlation that is a gene's vote, so that the closest few decide.
DEFAULT_VOTE = 0.3**SHARPNESS  # Regulons' sizes vote as one gene would that correlates at 0.3.
UNLISTED = 0.3  # The targets credited to a regulator beyond those believed.
CONVINCING = 7.0  # A log likelihood ratio that a shuffled prior reaches once in several thousand.
TRUSTS = np.linspace(0, 0.99, 100)


@dataclass(frozen=True, eq=False)
class Votes:
    """No gene votes on itself, so a believed edge is judged by the others alone.

    Attributes:
        shares: Sources by features: the share of the gene's like that are the source's targets.
        trust: The share of the believed edges that follow those votes, and not chance.
    """

    shares: Singles
    trust: float

    @classmethod
    def of(cls, whitened: Singles, beliefs: Beliefs) -> Self:
        from scipy.sparse import csr_array  # Slow to import, and few runs need it.

        row, target, weights = beliefs.row, beliefs.target, beliefs.weights
        known, column = np.unique(target, return_inverse=True)
        belief = (np.abs(weights) / np.abs(weights).max()).astype(np.float32)
        believed = csr_array((belief, (row, column)), shape=(len(beliefs.sources), len(known)))
        usual = np.repeat(believed.sum(axis=1)[:, None] + UNLISTED, len(whitened), axis=1)
        usual[row, target] -= belief
        usual /= len(known) + UNLISTED
        shares = np.empty(usual.shape, np.float32)
        for some in blocks(len(whitened), 1024):
            votes = np.maximum(whitened[known] @ whitened[some].T, 0) ** SHARPNESS
            votes[known[:, None] == np.arange(len(whitened))[some]] = 0
            total = votes.sum(axis=0) + DEFAULT_VOTE
            shares[:, some] = (believed @ votes + DEFAULT_VOTE * usual[:, some]) / total
        voted, by_size = (x[row, target] / x.sum(axis=0)[target] for x in (shares, usual))
        evidence = np.log1p(TRUSTS[:, None] * (voted / by_size - 1)).sum(axis=1)
        return cls(shares, float(TRUSTS[evidence.argmax()] * (evidence.max() > CONVINCING)))

    def of_sources(self, names: list[str], beliefs: Beliefs) -> Singles:
        """The shares for these sources. One with no believed target is taken for a usual one."""
        shares = np.vstack([self.shares, np.median(self.shares, axis=0)])
        # Being believed counts for as much as half of the votes.
        shares[beliefs.row, beliefs.target] += (1 - shares[beliefs.row, beliefs.target]) / 2
        row = {name: at for at, name in enumerate(beliefs.sources)}
        return np.asarray(shares[[row.get(name, -1) for name in names]])

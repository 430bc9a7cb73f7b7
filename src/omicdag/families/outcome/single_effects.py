"""A few large effects among many features, as a sum of single effects (Wang et al. 2020)."""

import numpy as np

from omicdag.arrays import Floats, Ints

SIZES = np.array([0.1, 0.2, 0.4, 0.8, 1.6])  # Prior SDs of an effect, from faint to overwhelming.
SPARE = 4  # Effects kept beyond those in use, so that their number can grow.
MOST_EFFECTS = 100
SWEEPS = 4
IN_PLAY = 1e-3


class SingleEffects:
    """Each effect is absent, or belongs to one feature. The posterior takes them as independent.

    Attributes:
        among: The features in play. The others have no large effect.
        chances: Effects by those features: the probability that the effect is that feature's.
        means: The same times the effect's expected size.
        squares: The same times its expected square.
    """

    def __init__(self, features: int) -> None:
        self._features = features
        self._counts = np.zeros(len(SIZES))  # How many effects have each size.
        self.among: Ints = np.empty(0, np.int64)
        self.chances, self.means, self.squares = np.zeros((3, SPARE, 0))

    @property
    def coefficients(self) -> Floats:
        return np.asarray(self.means.sum(axis=0))

    def consider(self, newcomers: Ints) -> None:
        """Put these features in play, in place of those that have next to no chance."""
        kept = self.chances.sum(axis=0) > IN_PLAY
        among = np.union1d(self.among[kept], newcomers)
        wanted = int((self.chances.sum(axis=1) > 0.9).sum() * 1.5) + SPARE
        state = np.zeros((3, max(min(wanted, MOST_EFFECTS), len(self.means)), len(among)))
        before = np.array([self.chances, self.means, self.squares])[:, :, kept]
        state[:, : len(self.means), np.searchsorted(among, self.among[kept])] = before
        self.among = among
        self.chances, self.means, self.squares = state

    def fit(self, design: Floats, response: Floats, noise: float) -> None:
        """`design` has a row for each feature in play. Errors are independent, of this variance."""
        gram, slopes = design @ design.T, design @ response
        variances = noise / (np.diag(gram) + 1 / SIZES[:, None] ** 2)
        narrowing = np.log(variances / noise / SIZES[:, None] ** 2) / 2
        for _ in range(SWEEPS):
            # The shares of absent, faint and strong effects are learned, from one imagined of each.
            sizes = (self._counts + 1 / len(SIZES)) / (len(self.means) + 2)
            prior = narrowing + np.log(sizes / (1 - sizes.sum()) / self._features)[:, None]
            left, self._counts = slopes - gram @ self.coefficients, np.zeros(len(SIZES))
            for effect in range(len(self.means)):
                left += gram @ self.means[effect]
                means = variances * left / noise
                odds = prior + means * left / noise / 2
                top = max(odds.max(), 0)
                chances = np.exp(odds - top)
                chances /= chances.sum() + np.exp(-top)
                self._counts += chances.sum(axis=1)
                self.chances[effect] = chances.sum(axis=0)
                self.means[effect] = (chances * means).sum(axis=0)
                self.squares[effect] = (chances * (means**2 + variances)).sum(axis=0)
                left -= gram @ self.means[effect]

    def uncertainty(self, design: Floats) -> Floats:
        """The posterior variance of the effects' sum, in each column of the design."""
        spread = self.squares.sum(axis=0) @ np.square(design)
        return np.asarray(spread - np.square(self.means @ design).sum(axis=0))

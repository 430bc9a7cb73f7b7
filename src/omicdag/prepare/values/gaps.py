"""Filling missing values so as neither to make edges nor to hide them. Features are rows.

A gap filled with no regard to the feature's neighbours is measurement noise, which makes edges
between those neighbours. So each is drawn from a regression on the features that clearly predict
it. A value is taken to go missing when a detection signal falls short. That signal's correlation
with the value is the table's *lowness*: 1 under a hard detection limit, and 0 for gaps at random.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.parents import NONE
from omicdag.core.regression import project_out, sum_of_squares
from omicdag.prepare.values.draws import redraw, select
from omicdag.prepare.values.neighbours import MOST
from omicdag.prepare.values.scales import come_by_plex
from omicdag.runtime.threads import blocks, map_blocks

_SEARCHES, _DRAWS_PER_SEARCH = 3, 4  # A later search finds what shows only given the first finds.
_CANDIDATES, _ESTIMATES = 8, 5
_WILD = 4  # SDs. Beyond them, values that coincide would pass for a relation.
_BROAD = 30  # A pattern of fewer features is theirs to predict, and no factor.
_SURE = 3  # Standard errors by which lowness must exceed zero.


def fill_with_expected(values: Floats, missing: Bools, basis: Floats) -> None:
    """Put what the covariates predict in each gap."""
    rows = np.flatnonzero(missing.any(axis=1))
    some, gaps = values[rows], missing[rows]
    filled = np.where(gaps, np.nanmean(some, axis=1, keepdims=True), some)
    for _ in range(12 if basis.shape[1] > 1 else 0):
        filled -= gaps * project_out(filled, basis)
    values[rows] = filled


def fill_with_levels(codes: Floats, rng: np.random.Generator) -> None:
    """Give each gap the level of a random sample that has one."""
    for row in (codes[at] for at in np.flatnonzero(np.isnan(codes).any(axis=1))):
        gaps = np.isnan(row)
        row[gaps] = rng.choice(row[~gaps], gaps.sum())


def expected_in_gaps(values: Floats, missing: Bools, lowness: float) -> Floats:
    """What a value is expected to be if it is missing. A feature with no gap may have one next."""
    share = np.maximum(missing.mean(axis=1), 1 / (missing.shape[1] + 1))
    return np.asarray(values.mean(axis=1) + values.std(axis=1) * _moments(share, lowness)[0])


def _moments(share: Floats, lowness: float) -> tuple[Floats, Floats, Floats]:
    """The mean of the missing values, and the mean and SD of the others, as standard scores."""
    limit = ndtri(share)
    density = np.exp(-(limit**2) / 2) / np.sqrt(2 * np.pi)
    above = density / (1 - share)
    spread = np.sqrt(1 - lowness**2 * above * (above - limit))
    return -lowness * density / share, lowness * above, spread


@dataclass(frozen=True, eq=False)
class _Gaps:
    """The features with gaps, each one's share of them, and how much was adjusted for."""

    targets: Ints
    missing: Bools
    share: Floats
    lost: int

    @property
    def limits(self) -> Floats:
        return np.asarray(ndtri(self.share))

    def known(self, z: Floats, lowness: float) -> Floats:
        """From scores among the observed values to scores among all, with gaps at their mean."""
        low, mean, spread = (moment[:, None] for moment in _moments(self.share, lowness))
        return np.where(self.missing, low, mean + spread * z)

    def draw(
        self, rows: Floats, predictors: Ints, lowness: float, rng: np.random.Generator
    ) -> None:
        count = np.count_nonzero(self.missing)
        for _ in range(_DRAWS_PER_SEARCH):
            chances = rng.random(count), rng.normal(size=count)
            redraw(rows, self.targets, self.missing, predictors, self.limits, lowness, *chances)


def fill_with_draws(
    values: Floats, missing: Bools, basis: Floats, rng: np.random.Generator
) -> float:
    """Add a drawn residual to each gap, which holds its expected value. Returns the lowness."""
    targets = np.flatnonzero(missing.any(axis=1))
    gaps = _Gaps(targets, missing[targets], missing[targets].mean(axis=1), basis.shape[1])
    z, spreads = _standard_scores(project_out(values, basis), missing, basis.shape[1])
    predictors = np.empty((len(targets), 0), np.int64)
    predictors, rows = _search(z, gaps, z[targets], predictors, 0.0)
    lowness = 0.0
    if not come_by_plex(missing):
        levels = values[targets].mean(axis=1) / np.median(spreads)
        lowness = _lowness(rows, gaps, predictors, levels, rng)

    known = z[targets] = gaps.known(z[targets], lowness)
    for _ in range(_SEARCHES):
        predictors, rows = _search(z, gaps, known, predictors, lowness)
        gaps.draw(rows, predictors, lowness, rng)
        z = rows[: len(z)]
    _, mean, spread = (moment[:, None] for moment in _moments(gaps.share, lowness))
    values[targets] += gaps.missing * (z[targets] - mean) / spread * spreads[targets, None]
    return lowness


def _standard_scores(residuals: Floats, missing: Bools, lost: int) -> tuple[Floats, Floats]:
    """The residuals per SD with zero in the gaps and wild ones drawn in, and those SDs."""
    residuals[missing] = 0
    low, middle, high = np.quantile(residuals, [0.1, 0.5, 0.9], axis=1, keepdims=True)
    seen = np.count_nonzero(~missing, axis=1, keepdims=True)
    reach = _WILD * (high - low) / (2 * ndtri(0.9)) * residuals.shape[1] / seen
    reach[reach < 1e-6 * residuals.std(axis=1, keepdims=True)] = np.inf
    residuals = np.clip(residuals, middle - reach, middle + reach) * ~missing
    residuals -= residuals.sum(axis=1, keepdims=True) / seen * ~missing
    spreads = np.sqrt(np.square(residuals).sum(axis=1, keepdims=True) / np.maximum(seen - lost, 1))
    # Rounding to single precision erases the traces that a change of units leaves.
    scores = (residuals / np.maximum(spreads, 1e-300)).astype(np.float32).astype(np.float64)
    return scores, spreads[:, 0]


def _search(
    z: Floats, gaps: _Gaps, known: Floats, before: Ints, lowness: float
) -> tuple[Ints, Floats]:
    """Each target's predictors, and the rows that they number.

    Only what is `known` of a target chooses them, so that its draws cannot confirm themselves.
    """
    factors = _broad_factors(z)
    rows, singles = np.vstack([z, factors]), z.astype(np.float32)
    # At first hardly a feature in the table gets a predictor by chance. The more have been found,
    # the more can be risked for the same share of false ones.
    found = np.count_nonzero((before != NONE) & (before < len(z)))
    relief = np.log(np.clip(found * len(z) / len(known), 1, len(z)))
    penalty = 3 * np.log(len(z)) + np.log(z.shape[1]) - 1.5 * relief
    forced = len(z) + np.arange(len(factors))

    def search(some: slice) -> Ints:
        weights = np.where(gaps.missing[some], lowness**2, 1.0)
        kept = np.where(before[some] < len(z), before[some], NONE)
        kept = np.hstack([np.tile(forced, (len(kept), 1)), -np.sort(-kept, axis=1)[:, :MOST]])
        given = (len(forced), gaps.lost, penalty)
        left = weights * (known[some] - select(rows, known[some], weights, kept, *given)[1])
        products = np.abs(left.astype(np.float32) @ singles.T)
        products[np.arange(len(left)), gaps.targets[some]] = -1
        count = min(_CANDIDATES, len(z) - 1)
        best = np.sort(np.argpartition(products, -count, axis=1)[:, len(z) - count :], axis=1)
        return select(rows, known[some], weights, np.hstack([kept, best]), *given)[0]

    chosen = map_blocks(search, blocks(len(known), min(256, 2**21 // z.shape[1])))
    return np.vstack(chosen), rows


def _broad_factors(z: Floats) -> Floats:
    """The patterns beyond chance that many features share. Draws must follow those as well."""
    some = z[:: -(-len(z) // 1000)]
    glimpse = some[:, :: -(-z.shape[1] // 1000)]
    if len(some) < _BROAD:
        return z[:0]
    loadings, strengths, _ = np.linalg.svd(glimpse, full_matrices=False)
    beyond_chance = strengths > 1.1 * np.sqrt(glimpse.shape).sum()
    chosen = np.flatnonzero(beyond_chance & ((loadings**4).sum(axis=0) < 1 / _BROAD))
    return np.asarray(loadings[:, chosen[: min(MOST, z.shape[1] // 10)]].T @ some)


def _lowness(
    rows: Floats, gaps: _Gaps, predictors: Ints, levels: Floats, rng: np.random.Generator
) -> float:
    """From how far below the others the missing values are predicted to be.

    The predictors' own gaps are at first taken to be ordinary, so that features which merely go
    missing together prove nothing, and then drawn as the last estimate says.
    """
    share, (lowest, above, _) = gaps.share, _moments(gaps.share, 1.0)
    narrowing = np.average(above * (above - gaps.limits), weights=share)
    z, rows, seen, lowness = rows[gaps.targets], rows.copy(), np.where(gaps.missing, 0.0, 1.0), 0.0
    for _ in range(_ESTIMATES):
        predicted = select(rows, z, seen, predictors, 0, gaps.lost, 0.0)[1]
        if_hard = -(lowest * share) @ ((predicted * z).sum(axis=1) / (1 - share))
        predicted -= predicted.mean(axis=1, keepdims=True)
        error = np.sqrt(sum_of_squares(predicted) @ (share * (1 - share)))
        if if_hard <= 2 * _SURE * error:
            return _lowness_by_level(levels, gaps.limits)
        shortfall = -predicted[gaps.missing].sum()
        if shortfall <= _SURE * error:
            return 0.0
        lowness = min(shortfall / np.sqrt(if_hard**2 + shortfall**2 * narrowing), 1.0)
        if lowness == 1:
            break
        rows[gaps.targets] = gaps.known(z, lowness)
        gaps.draw(rows, predictors, lowness, rng)
    return float(lowness)


def _lowness_by_level(levels: Floats, limits: Floats) -> float:
    """Where too little can be predicted: from how much more the features of a low level lack."""
    if len(levels) < 10 or not np.ptp(levels) > 0 < np.ptp(limits):
        return 0.0
    agreement = np.corrcoef(-levels, limits)[0, 1]
    is_sure = agreement * np.sqrt(len(levels)) > _SURE
    return float(min(agreement * limits.std() / levels.std(), 1)) if is_sure else 0.0

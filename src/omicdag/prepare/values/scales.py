"""Counts and skewed intensities onto a logarithmic scale. Features are rows."""

import numpy as np

from omicdag.arrays import Bools, Floats

FEWEST_FOR_DEPTH = 10  # With fewer features, a sample's total is their signal and not its depth.
SMALL_PANEL = 100


def size_factors(counts: Floats) -> Floats:
    """Each sample's depth: the median ratio to the geometric mean, or a total if too sparse."""
    seen = ~np.isnan(counts)
    everywhere = ~(counts == 0).any(axis=1) & (seen.mean(axis=1) > 0.5)
    if seen[everywhere].sum(axis=0).min() >= min(50, len(counts) / 2):
        logs = np.log(counts[everywhere])
        logs -= np.nanmean(logs, axis=1, keepdims=True)
        depth = np.nanmedian(logs, axis=0)
        # On a small panel the median follows the features themselves, and dividing by it links
        # them. That is worth it only if depth varies by more than the median would by chance.
        chance = np.pi / 2 * np.median(np.nanvar(logs - depth, axis=1)) / len(logs)
        if len(counts) < SMALL_PANEL and depth.var() < 3 * chance:
            depth[:] = 0
    else:
        filled = np.where(seen, counts, 0)
        means = filled.sum(axis=1) / np.maximum(seen.sum(axis=1), 1)
        # Beyond a few reads a feature's noise is biological, so abundant ones get no extra say.
        weights = 1 / (means + 5)
        expected = np.maximum((weights * means) @ seen, 1e-12)
        depth = np.log((weights @ filled + 0.1) / (expected + 0.1))
    return np.asarray(np.exp(depth - depth.mean()))


def log_counts(counts: Floats, depth: Floats) -> Floats:
    return np.log2(counts / depth + 1)


def intensities(values: Floats) -> Bools:
    """Which features to log: all that can be, if the table is skewed and not logged already."""
    loggable = ~(values < 0).any(axis=1) & (values > 0).any(axis=1)
    if loggable.mean() < 0.8:
        return np.zeros(len(values), bool)
    rows = np.flatnonzero(loggable)
    some = values[rows[:: max(len(rows) // 500, 1)], :: max(values.shape[1] // 2000, 1)]
    some = some[(some > 0).sum(axis=1) > 2]  # Two values have no skew.
    if not len(some):
        return np.zeros(len(values), bool)
    logs = log_intensities(some)
    before, after = np.median(_skewness(some)), np.median(_skewness(logs))
    # Logged values stay below about 30, and vary little relative to their size unless near zero.
    spread = np.median(np.nanstd(logs, axis=1))
    # Values that vary little may be logs in other units, unless a logarithm cures their skew.
    varied = spread > 0.35 or (spread > 0.1 and abs(after) < before / 4)
    large = (some > 30).any(axis=1).sum() >= max(2, len(some) / 4) and varied
    wide = not (some == 0).any() and spread > 0.7
    # Among a dozen samples skew is faint, but over many features it is plain.
    faint = min(0.5, 2.5 * np.sqrt(6 / some.size))
    skewed = (large and before > faint) or (wide and before > 0.5)
    return np.asarray(loggable & (skewed and abs(after) < before))


def log_intensities(values: Floats) -> Floats:
    """A feature with zeros is first raised by half its smallest positive value."""
    smallest = np.min(values, axis=1, where=values > 0, initial=np.inf, keepdims=True)
    has_zero = (values == 0).any(axis=1, keepdims=True)
    return np.asarray(np.log2(values + np.where(has_zero, smallest / 2, 0)))


def _skewness(values: Floats) -> Floats:
    centred = values - np.nanmean(values, axis=1, keepdims=True)
    squares = centred * centred
    variance = np.maximum(np.nanmean(squares, axis=1), 1e-100)
    return np.asarray(np.nanmean(squares * centred, axis=1) / variance**1.5)

"""A test of two discrete features that holds however small the groups of samples are."""

import numpy as np
import pandas as pd

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE

MOST_LEVELS = 20  # The work grows with their sixth power, so rarer ones are tested as one.


def mantel_haenszel(data: Dataset, first: int, second: int, given: Ints) -> tuple[float, int]:
    """The Cochran–Mantel–Haenszel statistic of general association, and its degrees of freedom.

    The groups share one association. Each combination of the `given` features has its own.
    """
    levels, codes = data.features.levels, data.values
    row = np.zeros(data.samples, np.int64)
    for feature in given[given != NONE]:
        row = pd.factorize(row * levels[feature] + codes[feature].astype(np.int64))[0]
    stratum, keys = pd.factorize(data.groups * (row.max() + 1) + row)
    one, other = (_commonest(codes[end].astype(np.int64)) for end in (first, second))
    counts = np.zeros((len(keys), one.max() + 1, other.max() + 1))
    np.add.at(counts, (stratum, one, other), 1)
    size, of_row = counts.sum(axis=(1, 2)), keys % (row.max() + 1)
    shares = [counts.sum(axis=axis) / size[:, None] for axis in (2, 1)]
    excess = counts - np.einsum("s,si,sj->sij", size, *shares)
    spreads = [p[:, :, None] * (np.eye(p.shape[1]) - p[:, None, :]) for p in shares]
    scale = np.where(size > 1, size**2 / np.maximum(size - 1, 1), 0)

    statistic, freedom = 0.0, 0
    for own in of_row == np.unique(of_row[size > 1])[:, None]:
        total = excess[own].sum(axis=0).ravel()
        covariance = np.einsum("s,sik,sjl->ijkl", scale[own], spreads[0][own], spreads[1][own])
        variances, axes = np.linalg.eigh(covariance.reshape(len(total), -1))
        varies = variances > 1e-9
        statistic += float(np.square(total @ axes[:, varies]) @ (1 / variances[varies]))
        freedom += int(varies.sum())
    return statistic, freedom


def _commonest(codes: Ints) -> Ints:
    place = np.argsort(np.argsort(-np.bincount(codes), kind="stable"))
    return np.asarray(np.minimum(place[codes], MOST_LEVELS - 1))

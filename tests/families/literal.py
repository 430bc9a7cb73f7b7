"""Mutual information and its permutation z-score, written out as the TL-BSLA paper has them."""

import numpy as np
from scipy.special import entr


def nats(x, rows, groups=None):
    """The information of x with each row, within the groups."""
    rows, x = np.atleast_2d(rows).astype(int), x.astype(int)
    groups = np.zeros(len(x), int) if groups is None else groups.astype(int)
    counts = np.zeros((len(rows), groups.max() + 1, x.max() + 1, rows.max() + 1))
    np.add.at(counts, (np.arange(len(rows))[:, None], groups, x, rows), 1)

    def entropy_without(*axes):
        return entr(counts.sum(axis=axes) / len(x)).reshape(len(rows), -1).sum(axis=1)

    return entropy_without(2) + entropy_without(3) - entropy_without() - entropy_without(2, 3)


def z_score(root, feature, groups, permutations, rng):
    shuffled = np.tile(feature, (permutations, 1))
    for group in np.unique(groups):
        shuffled[:, groups == group] = rng.permuted(shuffled[:, groups == group], axis=1)
    null = nats(root, shuffled, groups)
    return (nats(root, feature, groups)[0] - null.mean()) / null.std(ddof=1)

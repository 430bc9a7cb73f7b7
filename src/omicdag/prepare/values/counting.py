"""The part of a logged feature's variance that comes from counting reads. Features are rows."""

import numpy as np

from omicdag.arrays import Floats


def counting_variance(logs: Floats, shifts: Floats, per_read: Floats) -> Floats:
    """For a Poisson count c, the variance of f(c) is at most the mean of c (f(c) - f(c - 1))².

    `per_read` is what one read adds to each sample's values before they are shifted and logged.
    """
    raised = np.exp2(logs)
    counts = np.maximum(raised - shifts[:, None], 0) / per_read
    lowest = np.minimum(np.where(shifts[:, None] > 0, shifts[:, None], per_read / 2), raised)
    steps = np.log2(raised / np.maximum(raised - per_read, lowest))
    return np.asarray((counts * steps**2).mean(axis=1))


def one_read(logs: Floats, shifts: Floats) -> Floats | None:
    """Each sample's smallest value, if the next are its multiples, as in shares of few reads."""
    amounts = np.exp2(logs) - shifts[:, None]
    amounts[amounts <= 1e-9 * shifts[:, None]] = np.inf
    smallest = amounts.min(axis=0)
    if not np.isfinite(smallest).all():
        return None
    ratios = amounts / smallest
    next_up = ratios[(ratios > 1.1) & (ratios < 10)]
    # By chance, a fifth of them would be this close to a whole number.
    are_whole = (
        len(next_up) > len(smallest) and (np.abs(next_up - next_up.round()) < 0.1).mean() > 0.7
    )
    return np.asarray(smallest) if are_whole else None

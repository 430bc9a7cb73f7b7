"""P-values and their correction for the number of tests."""

import numpy as np
from scipy.special import chdtrc, stdtr

from omicdag.arrays import Array, Bools, Floats


def correlation_p(r: Floats, dof: Array | int) -> Floats:
    """The two-sided p-value of a (partial) correlation whose t statistic has `dof` freedom."""
    t = np.abs(r) * np.sqrt(dof / np.maximum(1 - r**2, 1e-300))
    return np.asarray(2 * stdtr(dof, -t))


def chi_square_p(statistic: Floats, dof: Array | int) -> Floats:
    return np.asarray(chdtrc(np.maximum(dof, 1), np.maximum(statistic, 0)))


def benjamini_hochberg(p_values: Floats, tests: int | None = None) -> Floats:
    """Adjusted p-values. If there were more `tests` than are given, the rest count as 1."""
    order = np.argsort(p_values, kind="stable")
    scaled = p_values[order] * (tests or len(order)) / np.arange(1, len(order) + 1)
    adjusted = np.empty(len(order))
    adjusted[order] = np.minimum(np.minimum.accumulate(scaled[::-1])[::-1], 1)
    return adjusted


def discoveries(p_values: Floats, rate: float, tests: int | None = None) -> Bools:
    return benjamini_hochberg(p_values, tests) <= rate

"""Features that were calculated from a few others, such as totals and differences."""

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.regression import standardised

_EXACT = 1e-4  # The share of variance that rounding to three digits can leave unexplained.
_MOST_PARTS = 10  # A constraint on more is that of a normalised table, whose offsets are removed.


def exact_sums(values: Floats) -> dict[int, list[int]]:
    """Each such row, and the rows that it is made of. That takes more samples than features."""
    if not 3 <= len(values) <= values.shape[1] - 10:
        return {}
    z = standardised(values) / np.sqrt(values.shape[1] - 1)
    precision = np.linalg.inv(z @ z.T + 1e-3 * _EXACT * np.eye(len(z)))
    sums: dict[int, list[int]] = {}
    for row in np.flatnonzero(precision.diagonal() > 1 / _EXACT).tolist():
        if precision[row, row] < 1 / _EXACT:
            continue
        slopes = -precision[row] / precision[row, row]
        rows = np.flatnonzero(np.abs(slopes) > 0.03)
        if not 3 <= len(rows) <= _MOST_PARTS + 1 or not _cancel(slopes[rows], z[rows]):
            continue
        # A total is the one feature whose sign differs from all the others'.
        signs = np.sign(slopes[rows])
        total = int(rows[np.argmin(signs * (signs.sum() or 1))])
        if abs(signs.sum()) < len(rows):
            sums[total] = [part for part in rows.tolist() if part != total]
            precision -= np.outer(precision[total], precision[total]) / precision[total, total]
    return sums


def _cancel(slopes: Floats, rows: Floats) -> bool:
    """Judged by the typical sample, since one wild sample makes any features look dependent."""
    terms = slopes[:, None] * rows
    left = terms.sum(axis=0)
    usual = np.median(np.abs(terms - np.median(terms, axis=1, keepdims=True)), axis=1).max()
    return bool(np.median(np.abs(left - np.median(left))) < 2 * np.sqrt(_EXACT) * usual)

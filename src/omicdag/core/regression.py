"""Least squares for many features at once. Features are rows; covariates are columns."""

import numpy as np

from omicdag.arrays import Floats

# Values pass through single precision, so less than this is rounding and not variation.
TOLERANCE = 1e-5


def span(*blocks: Floats, intercept: bool = True) -> Floats:
    """An orthonormal basis for the columns of the blocks."""
    design = np.hstack([np.ones((len(blocks[0]), int(intercept))), *blocks])
    lengths = np.linalg.norm(design, axis=0)
    design = design[:, lengths > 0] / lengths[lengths > 0]
    vectors, strengths, _ = np.linalg.svd(design, full_matrices=False)
    return np.ascontiguousarray(vectors[:, strengths > TOLERANCE])


def project_out(rows: Floats, basis: Floats) -> Floats:
    fitted = np.dot(rows @ basis, basis.T)  # Quicker than @ where the basis has one column.
    return np.subtract(rows, fitted, out=fitted)


def sum_of_squares(rows: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", rows, rows))


def inverse_spread(rows: Floats, dof: float) -> Floats:
    """A column that scales each row to a sum of squares of `dof`, or to zero if it has none."""
    squares = sum_of_squares(rows)
    return np.sqrt(np.divide(dof, squares, out=np.zeros(len(rows)), where=squares > 0))[:, None]


def standardised(rows: Floats) -> Floats:
    centred = rows - rows.mean(axis=1, keepdims=True)
    centred *= inverse_spread(centred, rows.shape[1] - 1)
    return np.asarray(centred)

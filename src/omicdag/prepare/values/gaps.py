"""Filling missing values without making features look related. Features are rows."""

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.regression import project_out

FEW = 0.05


def fill_with_expected(values: Floats, missing: Bools, basis: Floats) -> None:
    """Put what the covariates predict, plus the median residual, in each gap."""
    rows = np.flatnonzero(missing.any(axis=1))
    some, gaps = values[rows], missing[rows]
    filled = np.where(gaps, np.nanmedian(some, axis=1, keepdims=True), some)
    for _ in range(8 if basis.shape[1] > 1 else 0):
        residuals = project_out(filled, basis)
        typical = np.nanmedian(np.where(gaps, np.nan, residuals), axis=1, keepdims=True)
        filled -= gaps * (residuals - typical)
    values[rows] = filled


def fill_with_draws(
    values: Floats, missing: Bools, basis: Floats, rows: Bools, rng: np.random.Generator
) -> None:
    """Give each gap in these rows the residual of a random observed sample.

    Many gaps filled alike would make the features that miss the same samples move together.
    """
    for row in np.flatnonzero(rows):
        gaps, residuals = missing[row], project_out(values[row : row + 1], basis)[0]
        values[row, gaps] += rng.choice(residuals[~gaps], gaps.sum()) - residuals[gaps]

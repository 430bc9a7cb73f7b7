"""What goes with a factor, so that a batch or a deletion can be told from a programme."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import fdtrc

from omicdag.arrays import Floats
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import FREE, SHEET
from omicdag.core.regression import standardised
from omicdag.io.tables.cells import numbers
from omicdag.prepare.sheet.columns import categories

LEVEL = 0.05  # For each factor, corrected for all that it is tested against.
MOST_LISTED = 5
FEWEST_SAMPLES = 5


def sheet_fits(factors: Floats, sheet: pd.DataFrame) -> dict[str, tuple[Floats, Floats]]:
    """For each column that can be judged: every factor's adjusted R² on it, and the p-value."""
    fits = {str(name): _explained(factors, cells) for name, cells in sheet.items()}
    return {name: fit for name, fit in fits.items() if fit is not None}


def companions(
    loadings: Floats, table: str, data: Dataset, sheet: dict[str, tuple[float, float]]
) -> list[dict[str, Any]]:
    """The sheet's columns, and the nodes of tiers before a factor's own, that pass a test."""
    nodes, squares = data.features, np.square(loadings)
    own = np.bincount(nodes.tier - FREE, squares * (nodes.table == table)).argmax() + FREE
    earlier = np.flatnonzero((nodes.tier != FREE) & (nodes.tier < own) & (nodes.table != SHEET))
    has = {name: data.measured.get(name, np.ones(data.samples, bool)) for name in nodes.tables}
    shared = {name: np.sum(has[name] & has[table]) for name in has}
    samples = np.array([shared[name] for name in nodes.table[earlier]]) - data.covariates.shape[1]
    r2, p_values = _tested(squares[earlier], samples, 1)
    rows = [(name, "sheet", *fit) for name, fit in sheet.items()]
    rows += zip(data.features.take(earlier), ["node"] * len(earlier), r2, p_values, strict=True)
    passed = sorted((row for row in rows if row[3] * len(rows) < LEVEL), key=lambda row: -row[2])
    return [
        {"name": name, "kind": kind, "r2": share, "p_value": p_value * len(rows)}
        for name, kind, share, p_value in passed[:MOST_LISTED]
    ]


def _explained(factors: Floats, cells: "pd.Series[str]") -> tuple[Floats, Floats] | None:
    known = cells.notna().to_numpy()
    cells, samples = cells[known], int(known.sum())
    if samples < FEWEST_SAMPLES or (levels := cells.nunique()) < 2:
        return None
    y, quantity = standardised(factors[known].T), numbers(cells)
    if quantity is not None and levels > min(20, samples / 3) and np.isfinite(quantity).all():
        return _tested((y @ standardised(quantity[None, :])[0] / (samples - 1)) ** 2, samples, 1)
    codes = categories(cells).codes
    if not 0 < codes.max() <= samples / 2:
        return None
    sums = np.array([np.bincount(codes, row) for row in y])
    return _tested((sums**2 / np.bincount(codes)).sum(axis=1) / (samples - 1), samples, codes.max())


def _tested(share: Floats, samples: Any, used: int) -> tuple[Floats, Floats]:
    """The adjusted R², so that many categories earn nothing by chance, and the F test's p-value."""
    left, unexplained = np.maximum(samples - 1 - used, 1), np.maximum(1 - share, 1e-12)
    adjusted = np.maximum(1 - unexplained * (samples - 1) / left, 0)
    return adjusted, fdtrc(used, left, share / used / (unexplained / left))

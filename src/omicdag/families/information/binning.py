"""Discrete data from continuous data, for methods that are defined on counts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import project_out, span, standardised


def binned(data: Dataset, bins: int) -> Dataset:
    """The same study as levels, with any outcome as one more feature, the last.

    Whatever is continuous is adjusted first. Discrete features keep their covariates, as groups.
    """
    table = data
    if data.levels is None:
        table = Dataset.of(equal_frequency(data.adjusted, bins), np.full(data.size, bins))
    if data.outcome is None:
        return replace(table, features=data.features)
    codes, levels = data.outcome.values[None, :], len(data.outcome.classes)
    if data.outcome.kind == "continuous":
        adjusted = standardised(project_out(codes, span(data.covariates)))
        codes, levels = equal_frequency(adjusted, bins), bins
    assert table.levels is not None
    return replace(
        table,
        features=(*data.features, data.outcome.name),
        values=np.vstack([table.values, codes]),
        levels=np.append(table.levels, levels),
        outcome=None,
    )


def equal_frequency(rows: Floats, bins: int) -> Floats:
    """Cut each standardised row into bins of equal size. Tied values share a bin."""
    # Adjustment leaves rounding errors that would split ties alike in every feature.
    ranks = pd.DataFrame(rows.round(8)).rank(axis=1).to_numpy()
    return np.ascontiguousarray((ranks - 0.5) * bins // rows.shape[1])

"""Discrete data from continuous data, for methods that are defined on counts."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.core.regression import project_out, span, standardised


def binned(data: Dataset, bins: int) -> Dataset:
    """The same study as levels, with any outcome as one more feature, the last.

    Whatever is continuous is adjusted first. Discrete features keep their covariates, as groups.
    """
    table = data
    if data.levels is None:
        table = Dataset.of(equal_frequency(data.adjusted, bins), np.full(data.size, bins))
    values, levels = table.values, table.features.levels
    if data.outcome:
        codes, count = data.outcome.values[None, :], len(data.outcome.classes)
        if data.outcome.kind == "continuous":
            adjusted = standardised(project_out(codes, span(data.covariates)))
            codes, count = equal_frequency(adjusted, bins), bins
        values, levels = np.vstack([values, codes]), np.append(levels, count)
    nodes = Nodes.with_levels(data.nodes, levels)
    return replace(table, features=nodes, values=values, outcome=None)


def equal_frequency(rows: Floats, bins: int) -> Floats:
    """Cut each standardised row into bins of equal size. Tied values share a bin."""
    # Adjustment leaves rounding errors that would split ties alike in every feature.
    ranks = pd.DataFrame(rows.round(8)).rank(axis=1).to_numpy()
    return np.ascontiguousarray((ranks - 0.5) * bins // rows.shape[1])

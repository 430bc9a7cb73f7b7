"""The covariates' own ratios, beside the leads of the signals."""

from dataclasses import replace
from typing import Any

import numpy as np

from omicdag.core.dataset import Dataset
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.nodes import Nodes
from omicdag.core.significance import chi_square_p
from omicdag.families.outcome.score import OutcomeScore, design_rows
from omicdag.pipeline.effects.outcome import effect_type, interval
from omicdag.pipeline.outcome.inputs import Inputs
from omicdag.prepare.sheet.columns import Column

LARGEST_ERROR = 10.0  # Beyond this, an effect is aliased with another or has no finite estimate.


def covariate_ratios(inputs: Inputs, leads: Dataset) -> list[dict[str, Any]]:
    """A row for each number, per SD, and for each level against the commonest."""
    columns = [_commonest_first(column) for column in inputs.covariates]
    if not columns:
        return []
    levels = np.array([len(column.levels or ()) for column in columns])
    data = replace(
        Dataset.of(np.array([column.values for column in columns])),
        features=Nodes.with_levels((column.name for column in columns), levels),
        covariates=np.vstack([inputs.held, design_rows(leads)]).T,
        outcome=inputs.outcome,
    )
    fitted, rows = OutcomeScore(data).estimates(np.arange(data.size)), []
    for at, column in enumerate(columns):
        own = fitted.columns == at
        for (row, level), slope in np.ndenumerate(fitted.coefficients[:, own]):
            error, notes = fitted.errors[:, own][row, level], []
            is_rare = column.levels and np.sum(column.values == level + 1) < SMALLEST_GROUP
            if is_rare or not error < LARGEST_ERROR:
                continue
            if column.levels:
                notes.append(f"level {column.levels[level + 1]} against {column.levels[0]}")
            if len(fitted.coefficients) > 1:
                notes.append(f"class {row + 2} against class 1")
            estimates = interval(data, fitted, float(slope), float(error))
            rows.append(
                {
                    "name": column.name,
                    **dict(zip(("effect", "effect_low", "effect_high"), estimates, strict=True)),
                    "effect_type": effect_type(inputs.outcome),
                    "p_value": float(chi_square_p(np.square(slope / error), 1)),
                    "sd": None if column.levels else float(column.values.std(ddof=1)),
                    "note": "; ".join(notes),
                }
            )
    return rows


def _commonest_first(column: Column) -> Column:
    if not column.levels:
        return column
    order = np.lexsort(
        (np.array(column.levels), -np.bincount(column.codes, minlength=len(column.levels)))
    )
    codes = np.argsort(order)[column.codes].astype(np.float64)
    return Column(column.name, codes, tuple(column.levels[at] for at in order))

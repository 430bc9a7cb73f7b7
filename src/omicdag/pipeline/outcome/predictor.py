"""The outcome's model in a form that can be carried, unchanged, to another cohort.

A number enters per SD and a feature after adjustment, so neither the other cohort's units nor its
batches matter. Categories are matched by name.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.core.regression import project_out, span, standardised
from omicdag.families.outcome.score import OutcomeScore
from omicdag.pipeline.effects.covariates import MOST_LEVELS
from omicdag.prepare.prepare import Prepared
from omicdag.prepare.sheet.columns import Column
from omicdag.prepare.sheet.covariates import Covariates


@dataclass(frozen=True, eq=False)
class Predictor:
    """One term for each number, and one for each level of a category.

    Attributes:
        names: Each term's feature or covariate.
        levels: Each term's level, or nothing for a number.
        full: Coefficients in the model of everything: a row for each class but the first.
        baseline: The same in the model of the covariates alone.
    """

    names: Array
    levels: Array
    is_feature: Bools
    full: Floats
    baseline: Floats

    def arrays(self) -> dict[str, Array]:
        return {f"predictor_{name}": array for name, array in vars(self).items()}

    @classmethod
    def of(cls, model: Mapping[str, Array]) -> Self:
        return cls(*(model[f"predictor_{field.name}"] for field in fields(cls)))

    def design(self, columns: Sequence[Column], samples: int) -> tuple[Floats, Bools]:
        """Terms by samples, and which terms the columns supply. The others count as average."""
        rows = {
            (column.name, level.casefold()): row
            for column in columns
            for level, row in zip(column.levels or [""], _rows(column), strict=True)
        }
        terms = [
            (name, level.casefold()) for name, level in zip(self.names, self.levels, strict=True)
        ]
        design = np.reshape([rows.get(term, np.zeros(samples)) for term in terms], (-1, samples))
        return design, np.array([term in rows for term in terms], bool)


def feature_columns(prepared: Prepared, features: Ints) -> list[Column]:
    """These features as they enter a predictor: unranked, and adjusted unless discrete."""
    data, values = prepared.data, prepared.plain[features]
    numbers = ~data.features.is_discrete[features]
    values[numbers] = project_out(values[numbers], span(data.covariates))
    names = prepared.level_names or [()] * data.size
    return [
        Column(data.features[at], row, names[at] or None)
        for at, row in zip(features.tolist(), values, strict=True)
    ]


def fit_predictor(prepared: Prepared, parents: Ints) -> Predictor:
    """Depth, and categories as many as donors, are held fixed in the fit but do not predict."""
    carried: list[Column] = []
    local: list[Column] = []
    for column in prepared.covariates.columns:
        travels = column.name in prepared.design.adjust and len(column.levels or ()) <= MOST_LEVELS
        (carried if travels else local).append(column)
    held = Covariates(tuple(local), prepared.data.samples).matrix()
    columns = [*carried, *feature_columns(prepared, parents)]
    terms = [(column.name, level) for column in columns for level in column.levels or [""]]
    names, levels = np.array(terms, str).reshape(-1, 2).T
    full, alone = (_coefficients(prepared, some, held) for some in (columns, carried))
    baseline = np.zeros(full.shape)
    baseline[:, : alone.shape[1]] = alone
    return Predictor(names, levels, np.arange(len(terms)) >= alone.shape[1], full, baseline)


def _rows(column: Column) -> Floats:
    return column.design.T if column.levels else standardised(column.design.T)


def _coefficients(prepared: Prepared, columns: Sequence[Column], held: Floats) -> Floats:
    """A category's coefficients average zero over the samples, which suits an unseen level."""
    assert prepared.data.outcome is not None
    classes = max(len(prepared.data.outcome.classes) - 1, 1)
    if not columns:
        return np.empty((classes, 0))
    blocks = [_rows(column)[bool(column.levels) :] for column in columns]
    rows = np.vstack(blocks)
    data = replace(Dataset.of(rows), covariates=held, outcome=prepared.data.outcome)
    fitted = OutcomeScore(data).estimates(np.arange(len(rows)))
    slopes = fitted.coefficients[:, fitted.columns != NONE] / rows.std(axis=1, ddof=1).clip(1e-12)
    parts = np.split(slopes, np.cumsum([len(block) for block in blocks])[:-1], axis=1)
    for at, column in enumerate(columns):
        if column.levels:
            part = np.hstack([np.zeros((classes, 1)), parts[at]])
            parts[at] = part - (part @ column.design.mean(axis=0))[:, None]
    return np.hstack(parts)

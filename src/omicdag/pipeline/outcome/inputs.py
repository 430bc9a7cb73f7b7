"""What enters the outcome's predictor."""

from dataclasses import dataclass
from itertools import compress
from typing import Self

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.dataset import Outcome
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.regression import standardised
from omicdag.model.predictor import Terms, digest, feature_columns
from omicdag.prepare.prepare import Prepared
from omicdag.prepare.sheet.columns import Column
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.sheet.individuals import names_individuals
from omicdag.search.signals import is_measured

MOST_LEVELS = 30  # More are donors or wells, which a new sample will not share.


@dataclass(frozen=True, eq=False)
class Inputs:
    """The terms with their values.

    Attributes:
        covariates: Those that a new sample can be scored by.
        held: Rows for the others, such as depth and donors: in the fit, but not in predictions.
    """

    terms: Terms
    values: Floats
    covariates: list[Column]
    held: Floats
    outcome: Outcome

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        data, columns = prepared.data, prepared.covariates.columns
        assert data.outcome is not None
        carried = [c for c in columns if c.name in prepared.design.adjust and _travels(c)]
        local = Covariates(tuple(c for c in columns if c not in carried), data.samples)
        features = list(compress(measured_columns(prepared), is_measured(data.features)))
        listed = [
            (column.name, level, at >= len(carried))
            for at, column in enumerate([*carried, *features])
            for level in _levels(column)
        ]
        terms = Terms(
            *(np.array([t[at] for t in listed], kind) for at, kind in enumerate((str, str, bool)))
        )
        values = terms.values([*carried, *features], data.samples)
        return cls(terms, values, carried, standardised(local.matrix().T), data.outcome)


def measured_columns(prepared: Prepared) -> list[Column]:
    """Every feature, unranked, and NaN in the samples that its table lacks."""
    data, plain = prepared.data, prepared.plain.copy()
    for table, has in data.measured.items():
        plain[np.ix_(data.features.table == table, ~has)] = np.nan
    return feature_columns(data.features, plain, prepared.level_names)


def _travels(column: Column) -> bool:
    levels = column.levels
    return not levels or (len(levels) <= MOST_LEVELS and not names_individuals(column.name))


def _levels(column: Column) -> list[str]:
    """What has a term: the common levels, or a number that is not the same in all but a few."""
    known = column.values[~np.isnan(column.values)]
    if column.levels:
        common = np.flatnonzero(np.bincount(known.astype(np.int64)) >= SMALLEST_GROUP)
        return sorted(digest(column.levels[code]) for code in common) if len(common) > 1 else []
    if len(known) < SMALLEST_GROUP:
        return []
    usual = np.partition(known, len(known) // 2)[len(known) // 2]
    return [""] if np.count_nonzero(known != usual) >= SMALLEST_GROUP else []

"""Discrete features as codes, and covariates as the strata that discrete scores condition on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.decisions import Decisions
from omicdag.core.limits import MAX_LEVELS
from omicdag.errors import InputError
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.values.features import Features


def strata(covariates: Covariates, decisions: Decisions) -> Floats:
    """Discrete scores condition on covariates, so numbers are cut into thirds."""
    columns = []
    for column in covariates.columns:
        if column.levels is None:
            third = np.searchsorted(np.quantile(column.values, [1 / 3, 2 / 3]), column.values)
            column = replace(
                column, values=third.astype(np.float64), levels=("low", "middle", "high")
            )
            decisions.note(f"{column.name} was cut into thirds, since the features are discrete")
        columns.append(column)
    return Covariates(tuple(columns), covariates.samples).matrix()


def name_levels(features: Features) -> tuple[tuple[str, ...], ...]:
    """Rewrite each feature as codes into its sorted levels, and return those."""
    names = []
    for feature, row in zip(features.names, features.values, strict=True):
        present, row[:] = np.unique(row, return_inverse=True)
        texts = features.texts.get(feature)
        names.append(tuple(texts[int(v)] if texts else f"{v:.15g}" for v in present))
    return tuple(names)


def encoded(features: Features, ordered: Bools) -> tuple[Floats, Ints]:
    """Levels with no order are numbered by first appearance, so that their labels play no part."""
    codes = features.values.copy()
    for at in np.flatnonzero(~ordered):
        codes[at] = pd.factorize(codes[at])[0]
    levels = np.asarray(codes.max(axis=1) + 1, np.int64)
    if levels.max() > MAX_LEVELS:
        raise InputError(
            f"{features.names[levels.argmax()]} is over the limit of {MAX_LEVELS:,} categories. "
            "If it is a measurement, do not say --values discrete."
        )
    return codes, levels

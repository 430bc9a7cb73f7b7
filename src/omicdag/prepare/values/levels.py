"""Discrete features as codes, and covariates as the strata that discrete scores condition on."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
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
    """Rewrite each feature as codes into its levels, sorted or as declared, and return those."""
    names = []
    for feature, row in zip(features.names, features.values, strict=True):
        texts = features.texts.get(feature)
        if texts and (order := features.orders.get(feature)):
            row[:], texts = pd.Index(order).get_indexer(pd.Index(texts))[row.astype(int)], order
        present, row[:] = np.unique(row, return_inverse=True)
        names.append(tuple(texts[int(v)] if texts else f"{v:.15g}" for v in present))
    return tuple(names)


def encoded(features: Features, is_mixed: bool) -> tuple[Floats, Ints]:
    """For tables of counts, levels are numbered as they first appear, so labels play no part."""
    codes = features.values
    if not is_mixed:
        codes = np.array([pd.factorize(row)[0] for row in codes], np.float64)
    levels = np.asarray(codes.max(axis=1) + 1, np.int64)
    if levels.max() > MAX_LEVELS:
        raise InputError(
            f"{features.names[levels.argmax()]} is over the limit of {MAX_LEVELS:,} categories. "
            "If it is a measurement, do not say --values discrete."
        )
    return codes, levels

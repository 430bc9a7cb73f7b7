"""The declared covariates' effects on each feature, in the input's units or their log."""

from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, sizes
from omicdag.core.regression import project_out, span, sum_of_squares
from omicdag.families.scores import BGeCM, Score
from omicdag.model.result import COVARIATE_EFFECT_COLUMNS, typed_table
from omicdag.prepare.prepare import Prepared
from omicdag.prepare.sheet.columns import Column

MOST_LEVELS = 30  # A row for every donor and feature would help nobody.


def covariate_effects(
    prepared: Prepared, data: Dataset, score: Score, parents: Ints
) -> pd.DataFrame:
    """A number's effect is per unit, and a level's is its distance from the mean of the levels."""
    columns = prepared.covariates.columns
    wanted = [
        c.name in prepared.design.adjust and len(c.levels or ()) <= MOST_LEVELS for c in columns
    ]
    if data.levels is not None or not any(wanted):
        return typed_table(COVARIATE_EFFECT_COLUMNS)
    if isinstance(score, BGeCM):
        effects, errors, freedom = _posterior(prepared, data, score, parents)
    else:
        effects, errors, freedom = _least_squares(prepared)
    names = np.array([name for column in columns for name in _names(column)], object)
    shown = np.repeat(wanted, [len(_names(column)) for column in columns])
    shown = np.flatnonzero(shown)[np.argsort(names[shown], kind="stable")]
    effects, margins = effects[:, shown], (stdtrit(freedom, 0.975) * errors)[:, shown]
    table = typed_table(
        COVARIATE_EFFECT_COLUMNS,
        feature=np.repeat(np.array(data.features.names, object), len(shown)),
        covariate=np.tile(names[shown], data.size),
        effect=effects.ravel(),
        effect_low=(effects - margins).ravel(),
        effect_high=(effects + margins).ravel(),
    )
    has_units = ~data.features.is_discrete & np.isin(
        data.features.names, prepared.transforms.features
    )
    return table[has_units.repeat(len(shown)) & table["effect"].notna()].reset_index(drop=True)


def _names(column: Column) -> list[str]:
    return [f"{column.name}={level}" for level in column.levels or ()] or [column.name]


def _units(prepared: Prepared) -> Floats:
    """What one unit of each column of the standardised covariates is worth."""
    return np.concatenate(
        [
            np.ones(len(column.levels)) if column.levels else [column.values.std(ddof=1) or 1.0]
            for column in prepared.covariates.columns
        ]
    )


def _least_squares(prepared: Prepared) -> tuple[Floats, Floats, Floats]:
    """Total effects. The shortest solution makes each covariate's levels sum to zero."""
    data, matrix = prepared.data, prepared.covariates.matrix()
    effects, errors = np.empty((2, data.size, matrix.shape[1]))
    freedom = np.empty((data.size, 1))
    for table, nodes in data.features.tables.items():
        has = data.measured.get(table, np.ones(data.samples, bool))
        design, values = matrix[has], prepared.plain[np.ix_(nodes, has)]
        basis, centred = span(design), design - design.mean(axis=0)
        weights = np.linalg.pinv(centred, rcond=1e-6) / _units(prepared)[:, None]
        weights[~np.ptp(design, axis=0).astype(bool)] = np.nan  # Such as a level that it lacks.
        freedom[nodes] = left = max(len(design) - basis.shape[1], 1)
        variances = sum_of_squares(project_out(values, basis)) / left
        effects[nodes] = values @ weights.T
        errors[nodes] = np.sqrt(np.outer(variances, sum_of_squares(weights)))
    return effects, errors, freedom


def _posterior(
    prepared: Prepared, data: Dataset, score: BGeCM, parents: Ints
) -> tuple[Floats, Floats, Floats]:
    """Direct effects, given each feature's parents: the marginal posterior, a t distribution."""
    plain = replace(data, values=prepared.plain)
    values, covariates, dof = score.model(plain)
    upsilon, width = score.upsilon or 1.0, covariates.shape[1]
    effects, errors = np.empty((2, data.size, width))
    freedom = dof + score.delta + sizes(parents)
    for node, row in enumerate(parents):
        design = np.hstack([covariates, values[row[row != NONE]].T])
        prior = np.where(np.arange(design.shape[1]) < width, upsilon, score.tau)
        inverse = np.linalg.inv(design.T @ design + np.diag(prior))
        cross = values[node] @ design
        rho = score.tau + values[node] @ values[node] - cross @ inverse @ cross
        effects[node] = (inverse @ cross)[:width]
        errors[node] = np.sqrt(rho / freedom[node] * inverse.diagonal()[:width])
    is_standardised = np.array_equal(data.covariates, prepared.covariates.matrix())
    units = _units(prepared) if is_standardised else 1.0
    scale = np.maximum(score.scaling(plain), 1e-300) * units
    return effects / scale, errors / scale, freedom[:, None] * 1.0

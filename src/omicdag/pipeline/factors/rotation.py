"""Turning the hidden factors so that each has few features, which makes them programmes.

What is adjusted for depends only on the space that the factors span, and that stays as it is.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.regression import inverse_spread, project_out, span
from omicdag.runtime.compiled import kernel
from omicdag.search.signals import is_measured

WEIGHT = 3.0  # The orthomax weight under which normal loadings score zero. That of varimax is 1.
MOST_SWEEPS = 100
SETTLED = 1e-4  # In radians.


def rotated(data: Dataset) -> Dataset:
    """A table's factors are uncorrelated, largest first, with an SD of 1 and their long tail up."""
    if data.levels is not None:  # These factors are populations, which mean something as they are.
        return data
    factors = data.factors.copy()
    for table, columns, rows in by_table(data):
        own = np.flatnonzero((data.features.table == table) & is_measured(data.features))
        part = data.given({}).only(own).take(rows)
        axes = span(project_out(factors[np.ix_(rows, columns)].T, part.basis).T, intercept=False)
        if axes.shape[1] < len(columns):
            continue
        loadings = part.adjusted @ axes
        # The principal axes are a start that does not depend on how the factors were given.
        principal = np.linalg.eigh(loadings.T @ loadings)[1]
        principal *= np.where(((loadings @ principal) ** 3).sum(axis=0) < 0, -1, 1)
        turn = principal @ sparsest(np.ascontiguousarray((loadings @ principal).T)).T
        loadings = loadings @ turn
        turn *= np.where((loadings**3).sum(axis=0) < 0, -1, 1)
        order = np.argsort(-np.square(loadings).sum(axis=0), kind="stable")
        factors[np.ix_(rows, columns)] = axes @ turn[:, order] * np.sqrt(len(rows) - 1)
    return replace(data, factors=factors)


def by_table(data: Dataset) -> Iterator[tuple[str, Ints, Ints]]:
    """Each table that has factors, with their columns and its samples."""
    tables = np.array(data.factor_tables, str)
    for table in dict.fromkeys(data.factor_tables):
        has = data.measured.get(table, np.ones(data.samples, bool))
        yield table, np.flatnonzero(tables == table), np.flatnonzero(has)


def loadings_of(data: Dataset) -> Floats:
    """Features by factors: their correlations, given the covariates, where both are measured."""
    loadings, declared = np.zeros((data.size, data.factors.shape[1])), data.given({})
    for _, columns, rows in by_table(data):
        for table, features in data.features.tables.items():
            both = rows[data.measured[table][rows]] if table in data.measured else rows
            if len(both) <= data.covariates.shape[1] + 2:
                continue
            part = declared.only(features).take(both)
            factors = project_out(data.factors[np.ix_(both, columns)].T, part.basis)
            factors *= inverse_spread(factors, 1 / part.dof)
            loadings[np.ix_(features, columns)] = part.adjusted @ factors.T
    return loadings


@kernel
def sparsest(loadings: Floats) -> Floats:
    """The rotation that gives these rows the greatest sum of fourth cumulants, a pair at a time.

    Varimax also rewards a factor for being large, so the largest swallow parts of the others.
    """
    rows, features = loadings.copy(), loadings.shape[1]
    turn = np.eye(len(rows))
    for _ in range(MOST_SWEEPS):
        widest = 0.0
        for a in range(len(rows)):
            for b in range(a):
                u_sum = v_sum = across = along = 0.0
                for i in range(features):
                    u, v = rows[a, i] ** 2 - rows[b, i] ** 2, 2 * rows[a, i] * rows[b, i]
                    u_sum, v_sum = u_sum + u, v_sum + v
                    across, along = across + 2 * u * v, along + u * u - v * v
                across -= WEIGHT * 2 * u_sum * v_sum / features
                along -= WEIGHT * (u_sum**2 - v_sum**2) / features
                angle = math.atan2(across, along) / 4
                widest, cos, sin = max(widest, abs(angle)), math.cos(angle), math.sin(angle)
                for both in (rows, turn):
                    for i in range(both.shape[1]):
                        x, y = both[a, i], both[b, i]
                        both[a, i], both[b, i] = cos * x + sin * y, cos * y - sin * x
        if widest < SETTLED:
            break
    return turn

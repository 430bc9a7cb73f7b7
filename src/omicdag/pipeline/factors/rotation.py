"""Turning the hidden factors so that each has few features, which makes them programmes.

What is adjusted for depends only on the space that the factors span, and that stays as it is.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.regression import inverse_spread, project_out, span

MOST_STEPS = 500
SETTLED = 1e-7


def rotated(data: Dataset) -> Dataset:
    """A table's factors are uncorrelated, largest first, with an SD of 1 and their long tail up."""
    if data.levels is not None:  # These factors are populations, which mean something as they are.
        return data
    factors = data.factors.copy()
    for table, columns, rows in by_table(data):
        part = data.given({}).only(data.features.tables[table]).take(rows)
        axes = span(project_out(factors[np.ix_(rows, columns)].T, part.basis).T, intercept=False)
        if axes.shape[1] < len(columns):
            continue
        loadings = part.adjusted @ axes
        # The principal axes are a start that does not depend on how the factors were given.
        principal = np.linalg.eigh(loadings.T @ loadings)[1]
        turn = principal @ _varimax(loadings @ principal)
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


def _varimax(loadings: Floats) -> Floats:
    """The rotation that gives each column's squared loadings the greatest variance."""
    turn = np.eye(loadings.shape[1])
    for _ in range(MOST_STEPS):
        turned = loadings @ turn
        squares = np.square(turned)
        left, _, right = np.linalg.svd(loadings.T @ (turned * (squares - squares.mean(axis=0))))
        before, turn = turn, left @ right
        if np.abs(turn - before).max() < SETTLED:
            break
    return turn

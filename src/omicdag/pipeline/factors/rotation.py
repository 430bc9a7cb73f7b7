"""Turning the hidden factors so that each has few features, which makes them programmes.

What is adjusted for depends only on the space that the factors span, and that stays as it is.
"""

from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import inverse_spread, project_out, span

MOST_STEPS = 500
SETTLED = 1e-7


def rotated(data: Dataset) -> Dataset:
    """The factors are uncorrelated, largest first, with an SD of 1 and their long tail upwards."""
    if not data.factors.shape[1]:
        return data
    axes = span(project_out(data.factors.T, span(data.covariates)).T, intercept=False)
    loadings = loadings_of(replace(data, factors=axes))
    # The principal axes are a start that does not depend on how the factors were given.
    principal = np.linalg.eigh(loadings.T @ loadings)[1]
    turn = principal @ _varimax(loadings @ principal)
    loadings = loadings @ turn
    turn *= np.where((loadings**3).sum(axis=0) < 0, -1, 1)
    order = np.argsort(-np.square(loadings).sum(axis=0), kind="stable")
    return replace(data, factors=axes @ turn[:, order] * np.sqrt(data.samples - 1))


def loadings_of(data: Dataset) -> Floats:
    """Features by factors: their correlations, given the covariates, where both are measured."""
    declared = replace(data, factors=data.factors[:, :0])
    loadings = np.zeros((data.size, data.factors.shape[1]))
    for features, part in declared.parts:
        table = data.features.table[features[0]]
        factors = data.factors[data.measured.get(table, slice(None))]
        factors = project_out(factors.T, part.basis)
        factors *= inverse_spread(factors, 1)
        loadings[features] = part.only(features).adjusted @ factors.T / np.sqrt(max(part.dof, 1))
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

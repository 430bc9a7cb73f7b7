import gc
import weakref
from dataclasses import replace

import numpy as np
import pytest

from omicdag.core.dataset import Dataset
from omicdag.core.dependence import SampleModel
from omicdag.core.nodes import Nodes

SAMPLES = 30


def model_of(rng, count=2):
    return SampleModel(rng.lognormal(0, 0.4, SAMPLES), rng.normal(size=(SAMPLES, count)))


def gls_correlations(values, covariates, model):
    """From the inverse of the whole covariance matrix."""
    precision = np.linalg.inv(np.diag(model.spreads**2) + model.loadings @ model.loadings.T)
    design = np.column_stack([np.ones(len(covariates)), covariates])
    weighted = precision @ design
    inner = precision - weighted @ np.linalg.solve(design.T @ weighted, weighted.T)
    gram = values @ inner @ values.T
    return gram / np.sqrt(np.outer(gram.diagonal(), gram.diagonal()))


def study(rng):
    data = Dataset.of(rng.normal(size=(6, SAMPLES)))
    features = Nodes.of("abcdef", table=np.array(list("xxxyyy")))
    return replace(data, features=features, covariates=rng.normal(size=(SAMPLES, 2)))


@pytest.mark.parametrize("rows", [np.arange(SAMPLES), np.arange(5, SAMPLES, 2)])
def test_each_part_has_the_correlations_of_generalised_least_squares(rows):
    rng = np.random.default_rng(0)
    models = {"x": model_of(rng), "y": model_of(rng, 3)}
    data = study(rng).given(models).take(rows)
    assert data.factor_tables == tuple("xxyyy")
    for (nodes, part), (name, model) in zip(data.parts, models.items(), strict=True):
        assert set(data.features.table[nodes]) == {name}
        assert part.dof == len(rows) - 3 - model.count
        expected = gls_correlations(data.values, data.covariates, model.take(rows))
        assert part.adjusted @ part.adjusted.T / part.dof == pytest.approx(expected)


def test_a_table_without_a_model_is_not_adjusted_for_anothers_factors():
    rng = np.random.default_rng(1)
    plain = study(rng)
    (nodes, part), _ = plain.given({"x": model_of(rng)}).parts
    assert nodes.tolist() == [3, 4, 5]
    assert part.adjusted == pytest.approx(plain.adjusted)


def test_colouring_undoes_whitening():
    rng = np.random.default_rng(2)
    model, rows = model_of(rng), rng.normal(size=(4, SAMPLES))
    assert model.coloured(model.whitened(rows)) == pytest.approx(rows)


def test_a_factor_that_is_dropped_stays_in_the_features():
    rng = np.random.default_rng(3)
    strong = SampleModel(np.ones(SAMPLES), 1e4 * rng.normal(size=(SAMPLES, 2)))
    data = Dataset.of(rng.normal(size=(6, SAMPLES))).given({"": strong})
    left = np.abs(data.with_factors(np.array([False, True])).adjusted @ data.factors).max(axis=0)
    assert left[0] > 1
    assert left[1] < 1e-2


def test_data_are_freed_without_the_garbage_collector():
    data = Dataset.of(np.eye(3))
    assert data.parts[0][1] is data
    gc.disable()
    try:
        reference = weakref.ref(data)
        del data
        assert reference() is None
    finally:
        gc.enable()

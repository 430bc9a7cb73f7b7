"""The arrays that a result keeps of its data, and the data set that they give back."""

from dataclasses import replace
from itertools import pairwise
from typing import Any

import numpy as np

from omicdag.arrays import Array, Floats, Singles
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.dependence import SampleModel
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from omicdag.errors import InputError
from omicdag.model.result import Result
from omicdag.prepare.prepare import Prepared

_NODE_COLUMNS = ("table", "kind", "role", "tier", "lag")


def arrays_of(prepared: Prepared, data: Dataset) -> dict[str, Array]:
    """Arrays with a value per sample are `adjusted` and `sample_*`.

    In each array of values, a discrete feature has codes into its `level_names`.
    """
    # Beside discrete features, a number is cut into thirds.
    columns, number_width = prepared.covariates.columns, 1 if data.levels is None else 3
    widths = [len(column.levels) if column.levels else number_width for column in columns]
    discrete = data.features.is_discrete

    def with_codes(values: Floats) -> Singles:
        singles = values.astype(np.float32)
        singles[discrete] = prepared.plain[discrete]
        return singles

    arrays: dict[str, Array] = {
        "features": np.array(data.features.names, str),
        **{f"feature_{name}": getattr(data.features, name) for name in _NODE_COLUMNS},
        "adjusted": with_codes(data.values if discrete.all() else data.adjusted),
        "sample_ids": prepared.sheet.index.to_numpy(str),
        "sample_covariates": data.covariates,
        "sample_factors": data.factors,
        "sample_perturbed": data.perturbed,
        "covariates": np.array([column.name for column in columns], str).repeat(widths),
    }
    arrays |= prepared.transforms.arrays()
    if data.measured:
        arrays["partial_tables"] = np.array(list(data.measured), str)
        arrays["sample_measured"] = np.array(list(data.measured.values()))
    if data.dependence:
        models = data.dependence.values()
        arrays["dependent_tables"] = np.array(list(data.dependence), str)
        arrays["factor_tables"] = np.array(data.factor_tables, str)
        arrays["table_worths"] = np.array([model.worth for model in models])
        arrays["sample_spreads"] = np.array([model.spreads for model in models])
        arrays["sample_loadings"] = np.hstack([model.loadings for model in models])
    if discrete.any():
        arrays["levels"] = data.features.levels
        arrays |= _level_arrays(prepared)
    if not discrete.all() and (data.basis.shape[1] > 1 or data.dependence):
        arrays["sample_unadjusted"] = with_codes(data.values)
    if outcome := data.outcome:
        arrays["sample_outcome"], arrays["sample_events"] = outcome.values, outcome.events
        arrays["sample_strata"] = outcome.strata
        arrays["outcome_classes"] = np.array(outcome.classes, str)
        if not discrete.all():
            arrays["sample_unranked"] = with_codes(standardised(prepared.plain))
    return arrays


def _level_arrays(prepared: Prepared) -> dict[str, Array]:
    """The name of a level that few samples have could identify them, so it is kept apart."""
    tables = prepared.transforms.tables.values()
    rare = {name: flags for t in tables for name, flags in zip(t.features, t.rare, strict=True)}
    names, shared = list[str](), list[str]()
    for feature, levels in zip(prepared.data.features, prepared.level_names, strict=True):
        flags = rare.get(feature, np.zeros(len(levels), bool))
        names += levels
        shared += [f"rare {at + 1}" if flags[at] else name for at, name in enumerate(levels)]
    return {"level_names": np.array(shared, str), "private_level_names": np.array(names, str)}


def features_of(result: Result) -> Nodes:
    """The features that were learned on. Format 1 kept only their names and levels."""
    arrays = result.arrays
    nodes = Nodes.with_levels(arrays["features"].tolist(), arrays.get("levels"))
    kept = [name for name in _NODE_COLUMNS if f"feature_{name}" in arrays]
    columns: dict[str, Any] = {name: arrays[f"feature_{name}"] for name in kept}
    return replace(nodes, **columns)


def dataset_of(result: Result) -> Dataset:
    """The data that the search saw, to single precision."""
    if not result.has_data:
        raise InputError("This result was saved with --no-data. Learn it again without that.")
    arrays, outcome = result.arrays, None
    if described := result.run["outcome"]:
        columns = arrays["sample_outcome"], arrays["sample_events"], arrays["sample_strata"]
        classes = tuple(arrays["outcome_classes"].tolist())
        outcome = Outcome(described["name"], described["kind"], *columns, classes)
    partial = map(str, arrays.get("partial_tables", ()))
    data = Dataset(
        features_of(result),
        arrays.get("sample_unadjusted", arrays["adjusted"]).astype(np.float64),
        arrays["sample_covariates"],
        arrays["sample_factors"],
        arrays["sample_perturbed"],
        outcome,
        measured=dict(zip(partial, arrays.get("sample_measured", ()), strict=True)),
    )
    models = {
        str(table): SampleModel(
            arrays["sample_spreads"][at],
            arrays["sample_loadings"][:, arrays["factor_tables"] == table],
            float(arrays["table_worths"][at]),
        )
        for at, table in enumerate(arrays.get("dependent_tables", ()))
    }
    return replace(data.given(models), factors=data.factors) if models else data


def level_names_of(result: Result) -> list[tuple[str, ...]]:
    """Each feature's levels, in the order of their codes. Empty if no feature has any."""
    if "levels" not in result.arrays:
        return []
    names = result.arrays.get("private_level_names", result.arrays["level_names"]).tolist()
    ends = np.cumsum(result.arrays["levels"])
    return [tuple(names[start:end]) for start, end in pairwise([0, *ends.tolist()])]

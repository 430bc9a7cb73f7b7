"""The arrays that a result keeps of its data, and the data set that they give back."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from omicdag.arrays import Array, Floats, Ints, Singles
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from omicdag.errors import InputError
from omicdag.model.result import Result
from omicdag.pipeline.outcome.predictor import fit_predictor
from omicdag.prepare.prepare import Prepared

_NODE_COLUMNS = ("table", "kind", "role", "tier", "lag")


def arrays_of(prepared: Prepared, data: Dataset, parents: Ints) -> dict[str, Array]:
    """`parents` are the outcome's. Arrays with a value per sample are `adjusted` and `sample_*`.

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
    if data.measured:
        arrays["partial_tables"] = np.array(list(data.measured), str)
        arrays["sample_measured"] = np.array(list(data.measured.values()))
    if discrete.any():
        arrays["levels"] = data.features.levels
        arrays["level_names"] = np.array([n for names in prepared.level_names for n in names], str)
    if not discrete.all() and data.basis.shape[1] > 1:
        arrays["sample_unadjusted"] = with_codes(data.values)
    if outcome := data.outcome:
        arrays["sample_outcome"], arrays["sample_events"] = outcome.values, outcome.events
        arrays["sample_strata"] = outcome.strata
        arrays["outcome_classes"] = np.array(outcome.classes, str)
        arrays |= fit_predictor(prepared, parents).arrays()
        if not discrete.all():
            arrays["sample_unranked"] = with_codes(standardised(prepared.plain))
    return arrays


def features_of(result: Result) -> Nodes:
    """The features that were learned on. Format 1 kept only their names and levels."""
    arrays = result.arrays
    nodes = Nodes.with_levels(arrays["features"].tolist(), arrays.get("levels"))
    kept = [name for name in _NODE_COLUMNS if f"feature_{name}" in arrays]
    return replace(nodes, **{name: arrays[f"feature_{name}"] for name in kept})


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
    return Dataset(
        features_of(result),
        arrays.get("sample_unadjusted", arrays["adjusted"]).astype(np.float64),
        arrays["sample_covariates"],
        arrays["sample_factors"],
        arrays["sample_perturbed"],
        outcome,
        measured=dict(zip(partial, arrays.get("sample_measured", ()), strict=True)),
    )


def level_names_of(result: Result) -> list[tuple[str, ...]]:
    """Each feature's levels, in the order of their codes. Empty if no feature has any."""
    if "levels" not in result.arrays:
        return []
    names, ends = result.arrays["level_names"].tolist(), np.cumsum(result.arrays["levels"])
    return [tuple(names[start:end]) for start, end in pairwise([0, *ends.tolist()])]

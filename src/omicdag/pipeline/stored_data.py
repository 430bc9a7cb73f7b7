"""The arrays that a result keeps of its data, and the data set that they give back."""

import numpy as np

from omicdag.arrays import Array, Ints
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from omicdag.errors import InputError
from omicdag.model.result import Result
from omicdag.pipeline.outcome.predictor import fit_predictor
from omicdag.prepare.prepare import Prepared


def arrays_of(prepared: Prepared, data: Dataset, parents: Ints) -> dict[str, Array]:
    """`parents` are the outcome's. Arrays with a value per sample are `adjusted` and `sample_*`."""
    # Beside discrete features, a number is cut into thirds.
    columns, number_width = prepared.covariates.columns, 1 if data.levels is None else 3
    widths = [len(column.levels) if column.levels else number_width for column in columns]
    arrays: dict[str, Array] = {
        "features": np.array(data.features.names, str),
        "adjusted": np.array(data.adjusted if data.levels is None else prepared.plain, np.float32),
        "sample_ids": prepared.sheet.index.to_numpy(str),
        "sample_covariates": data.covariates,
        "sample_factors": data.factors,
        "sample_perturbed": data.perturbed,
        "covariates": np.array([column.name for column in columns], str).repeat(widths),
    }
    if data.levels is not None:
        arrays["levels"] = data.levels
        arrays["level_names"] = np.array([n for names in prepared.level_names for n in names], str)
    elif data.basis.shape[1] > 1:
        arrays["sample_unadjusted"] = data.values.astype(np.float32)
    if outcome := data.outcome:
        arrays["sample_outcome"], arrays["sample_events"] = outcome.values, outcome.events
        arrays["sample_strata"] = outcome.strata
        arrays["outcome_classes"] = np.array(outcome.classes, str)
        arrays |= fit_predictor(prepared, parents).arrays()
        if data.levels is None:
            arrays["sample_unranked"] = standardised(prepared.plain).astype(np.float32)
    return arrays


def dataset_of(result: Result) -> Dataset:
    """The data that the search saw, to single precision."""
    if not result.has_data:
        raise InputError("This result was saved with --no-data. Learn it again without that.")
    arrays, outcome = result.arrays, None
    if described := result.run["outcome"]:
        columns = arrays["sample_outcome"], arrays["sample_events"], arrays["sample_strata"]
        classes = tuple(arrays["outcome_classes"].tolist())
        outcome = Outcome(described["name"], described["kind"], *columns, classes)
    return Dataset(
        Nodes.with_levels(arrays["features"].tolist(), arrays.get("levels")),
        arrays.get("sample_unadjusted", arrays["adjusted"]).astype(np.float64),
        arrays["sample_covariates"],
        arrays["sample_factors"],
        arrays["sample_perturbed"],
        outcome,
    )


def level_names_of(result: Result) -> list[tuple[str, ...]]:
    """Each discrete feature's levels, in the order of their codes. Empty for other data."""
    if "levels" not in result.arrays:
        return []
    groups = np.split(result.arrays["level_names"], np.cumsum(result.arrays["levels"])[:-1])
    return [tuple(group.tolist()) for group in groups]

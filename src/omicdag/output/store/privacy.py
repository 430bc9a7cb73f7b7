"""What is left of a result that may name or describe no person, nor any group of a few."""

from dataclasses import replace
from typing import Any

import numpy as np

from omicdag.arrays import Array
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.model.result import OPTIONAL_TABLES, Result

_PRIVATE_ARRAYS = ("adjusted", "sample_", "private_")
_WITHHELD = "(withheld)"


def without_individuals(result: Result) -> Result:
    """No level of a covariate is kept, since one of any size may be a donor with many samples."""
    if result.has_data and _rests_on_a_few(result):
        result = _without_outcome_profile(result)
    effects, run = result.covariate_effects, shareable_record(result.run)
    of_numbers = effects["covariate"].isin(run["settings"]["adjust"])
    arrays = {
        name: array for name, array in result.arrays.items() if not name.startswith(_PRIVATE_ARRAYS)
    }
    if "predictor_levels" in arrays and "predictor_centre" not in arrays:
        arrays |= _format_1_predictor(arrays)
    if ratios := (run["outcome"] or {}).get("covariates"):
        kept = [row for row in ratios if not names_a_level(row)]
        run["outcome"] = run["outcome"] | {"covariates": kept}
    if result.has_data and len(arrays.get("outcome_classes", ())):
        classes = arrays["outcome_classes"]
        arrays["outcome_classes"] = _common_names(classes, result.arrays["sample_outcome"])
        if run["settings"]["event"] and arrays["outcome_classes"][-1] != classes[-1]:
            run["settings"]["event"] = _WITHHELD
    return replace(
        result,
        covariate_effects=effects[of_numbers].reset_index(drop=True),
        run=run,
        tables={name: rows for name, rows in result.tables.items() if not OPTIONAL_TABLES[name]},
        arrays=arrays,
    )


def _rests_on_a_few(result: Result) -> bool:
    """Whether the outcome sets a few samples against the rest: a rare class, or a few events."""
    outcome, arrays = result.run["outcome"], result.arrays
    if not outcome or outcome["kind"] == "continuous":
        return False
    if outcome["kind"] == "survival":
        return bool(arrays["sample_events"].sum() < SMALLEST_GROUP)
    return bool(np.unique(arrays["sample_outcome"], return_counts=True)[1].min() < SMALLEST_GROUP)


def _without_outcome_profile(result: Result) -> Result:
    """Each feature's association with such an outcome is those samples' value of it."""
    name = result.run["outcome"]["name"]
    ranking, misses = (
        pairs[(pairs["source"] != name) & (pairs["target"] != name)].reset_index(drop=True)
        for pairs in (result.ranking, result.near_misses)
    )
    arrays = {key: a for key, a in result.arrays.items() if not key.startswith("predictor_")}
    return replace(result, ranking=ranking, near_misses=misses, arrays=arrays)


def without_private_names(result: Result) -> Result:
    """For the report, which plots samples but names none."""
    arrays = {name: a for name, a in result.arrays.items() if not name.startswith("private_")}
    return replace(result, arrays=arrays)


def names_a_level(ratio: dict[str, Any]) -> bool:
    """Of one of the outcome's ratios for its covariates."""
    return bool(ratio["note"].startswith("level "))


def shareable_record(run: dict[str, Any]) -> dict[str, Any]:
    """A file may be named after its patient, and samples may be chosen by their donor."""
    hashes, settings = sorted(run["inputs"].values()), dict(run["settings"])
    if settings.get("where"):
        settings["where"] = [[column, _WITHHELD] for column, _ in settings["where"]]
    return run | {
        "settings": settings,
        "notes": run["shareable_notes"],
        "inputs": {f"file {number}": digest for number, digest in enumerate(hashes, 1)},
    }


def _common_names(classes: Array, codes: Array) -> Array:
    counts = np.bincount(codes.astype(int), minlength=len(classes))
    return np.where(
        counts < SMALLEST_GROUP, [f"rare {at + 1}" for at in range(len(counts))], classes
    )


def _format_1_predictor(arrays: dict[str, Array]) -> dict[str, Array]:
    """It named each covariate's levels. Without their terms, every level counts as average."""
    kept = arrays["predictor_is_feature"] | (arrays["predictor_levels"] == "")
    return {name: a[..., kept] for name, a in arrays.items() if name.startswith("predictor_")}

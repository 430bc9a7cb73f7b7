"""What is left of a result that may name or describe no person, nor any group of a few."""

from dataclasses import replace
from typing import Any

from omicdag.model.result import OPTIONAL_TABLES, Result

_PRIVATE_ARRAYS = ("adjusted", "sample_", "private_")


def without_individuals(result: Result) -> Result:
    """No level of a covariate is kept, since one of any size may be a donor with many samples."""
    effects = result.covariate_effects
    of_numbers = effects["covariate"].isin(result.run["settings"]["adjust"])
    return replace(
        result,
        covariate_effects=effects[of_numbers].reset_index(drop=True),
        run=shareable_record(result.run),
        tables={name: rows for name, rows in result.tables.items() if not OPTIONAL_TABLES[name]},
        arrays={
            name: array
            for name, array in result.arrays.items()
            if not name.startswith(_PRIVATE_ARRAYS)
        },
    )


def shareable_record(run: dict[str, Any]) -> dict[str, Any]:
    """A file may be named after its patient, so inputs keep only their hashes."""
    hashes = sorted(run["inputs"].values())
    return run | {
        "notes": run["shareable_notes"],
        "inputs": {f"file {number}": digest for number, digest in enumerate(hashes, 1)},
    }

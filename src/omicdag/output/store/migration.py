"""Results in earlier formats, brought up to the present one."""

from dataclasses import replace
from typing import Any

import numpy as np

from omicdag.model.result import Result
from omicdag.output.store.format_1_steps import steps_taken, was_tested

_NONE = type(None)
_NUMBER = (int, float)
# A mapping's keys must all be there, a list stands for each of its items, and a tuple for a choice.
_FORMAT_1 = {
    "settings": {
        "method": {"name": str},
        "score": (_NONE, {"name": str}),
        "hidden": (str, int, _NONE),
        "fdr": _NUMBER,
        "keep_all": bool,
        "resamples": int,
        "seed": int,
        "transform": str,
        "outcome": (_NONE, str, {"time": str, "event": str, "strata": (_NONE, str)}),
        **{name: [str] for name in ("adjust", "categorical", "numeric")},
        **dict.fromkeys(("average", "event", "perturbed"), (_NONE, str)),
        **dict.fromkeys(("max_parents", "edge_penalty", "most_variable"), (_NONE, *_NUMBER)),
        **dict.fromkeys(("features", "regulators", "require", "forbid"), (_NONE, list)),
    },
    "data": {"samples": int, "features": int, "kind": str},
    "outcome": (_NONE, {"name": str, "kind": str, "summary": str}),
    "notes": [str],
    "shareable_notes": [str],
    "hidden_factors": [
        {"name": str, "variance_share": _NUMBER, "leading_features": [str], "sheet_r2": dict}
    ],
    "search": {"notes": [str]},
    "expected_false_share": (_NONE, *_NUMBER),
    "why_empty": (_NONE, str),
    "versions": {"omicdag": str},
    "inputs": dict,
}


def is_complete(record: dict[str, Any]) -> bool:
    """Later formats have a checksum to vouch for them."""
    return record["format_version"] > 1 or _fits(record, _FORMAT_1)


def _fits(value: Any, shape: Any) -> bool:
    match shape:
        case tuple():
            return any(_fits(value, choice) for choice in shape)
        case dict():
            return isinstance(value, dict) and all(
                key in value and _fits(value[key], part) for key, part in shape.items()
            )
        case list():
            return isinstance(value, list) and all(_fits(item, shape[0]) for item in value)
    return type(value) is shape


def migrated(result: Result, version: int) -> Result:
    return _from_format_1(result) if version == 1 else result


def _from_format_1(result: Result) -> Result:
    """It had one table, of one kind, with no tiers, and kept no record of the steps taken."""
    run, nodes = result.run, result.nodes
    feature = "categorical" if run["data"]["kind"] == "discrete" else "continuous"
    outcome = run["outcome"] and run["outcome"]["kind"]
    kinds = np.where(
        nodes["role"] == "outcome",
        outcome if outcome in ("survival", "continuous") else "categorical",
        feature,
    )
    used = nodes["dropped"] == ""
    return replace(
        result,
        nodes=nodes.assign(
            kind=np.where(used, kinds, ""), samples=np.where(used, run["data"]["samples"], np.nan)
        ).astype({"kind": "str"}),
        run=run | {"methods": steps_taken(result), "edge_test": was_tested(run["settings"])},
    )

"""An effect on the outcome in words that cannot be read backwards."""

import re
from collections.abc import Mapping
from typing import Any, TypeAlias

import pandas as pd

from omicdag.model.lookup import display_names
from omicdag.model.result import EFFECT_TYPES, Result

Row: TypeAlias = "Mapping[Any, Any] | pd.Series[Any]"

_MEASURES = {"hazard_ratio": "hazard ratio", "odds_ratio": "odds ratio"}
_LEVELS = re.compile(r"(?:^|; )level (.+?) against (.+?)(?:;|$)")
_CLASS = re.compile(r"(?:^|; )class (\d+) against class 1")


def outcome_phrase(result: Result, node: str, row: Row) -> str:
    """'higher PI3, shorter survival (hazard ratio 1.31 per SD, 95% interval 1.17 to 1.46)'.

    `row` has `effect`, `effect_type`, `effect_low`, `effect_high` and `note`, as do the rows of the
    edges, the signals and the outcome's covariates.
    """
    interval = f"95% interval {_number(row['effect_low'])} to {_number(row['effect_high'])}"
    return f"{direction_phrase(result, node, row)} ({ratio_phrase(row)}, {interval})"


def direction_phrase(result: Result, node: str, row: Row) -> str:
    """'higher PI3, shorter survival'."""
    label, note = display_names(result).get(node, node), str(row.get("note", ""))
    levels = _LEVELS.search(note)
    cause = f"{label} {levels[1]} rather than {levels[2]}" if levels else f"higher {label}"
    rises = row["effect"] > (EFFECT_TYPES[row["effect_type"]] or 0)
    return f"{cause}, {consequence(result, rises, note)}"


def consequence(result: Result, rises: bool, note: str = "") -> str:
    """What a ratio above one, or a slope above zero, means for the outcome; or the reverse."""
    outcome = result.run["outcome"]
    if outcome["kind"] == "survival":
        return "shorter survival" if rises else "longer survival"
    way = "higher" if rises else "lower"
    if outcome["kind"] == "continuous":
        return f"{way} {outcome['name']}"
    classes, numbered = result.arrays["outcome_classes"], _CLASS.search(note)
    which = classes[int(numbered[1]) - 1 if numbered else 1]
    return f"{way} odds that {outcome['name']} is {which} rather than {classes[0]}"


def ratio_phrase(row: Row) -> str:
    """'hazard ratio 1.31 per SD'."""
    note = str(row.get("note", ""))
    unit = "" if _LEVELS.search(note) else " per level" if "per level" in note else " per SD"
    return f"{_MEASURES.get(row['effect_type'], 'slope')} {_number(row['effect'])}{unit}"


def _number(value: float) -> str:
    return f"{value:.2f}" if 0.1 <= abs(value) < 100 else f"{value:.2g}"

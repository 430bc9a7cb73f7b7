"""Survival times that a sheet keeps in two columns: one for the dead, and one for the living."""

import re

import numpy as np
import pandas as pd

from omicdag.core.decisions import Decisions
from omicdag.core.design import Design, Survival
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import absent
from omicdag.prepare.sheet.outcomes import events_of

_FOLLOW_UP = re.compile(r"follow|contact|last.?(seen|known|alive)", re.IGNORECASE)
_DEATH = re.compile(r"death|dead|died", re.IGNORECASE)
_UNIT = re.compile(r"day|week|month|year", re.IGNORECASE)


def with_follow_up(sheet: pd.DataFrame, design: Design, decisions: Decisions) -> pd.DataFrame:
    """Complete the times from a second column, if they are missing for most of one status.

    Dropping those samples would leave a study in which everyone dies, or nobody.
    """
    if not isinstance(design.outcome, Survival):
        return sheet
    time, status = design.outcome.time, design.outcome.event
    known = ~absent(sheet[status], design)
    timeless = absent(sheet[time], design)
    if not (timeless & known).any() or timeless[known].all():
        return sheet
    events = np.zeros(len(sheet), bool)
    events[known] = events_of(sheet[status][known], design.event)
    for group, others, who, pattern in (
        (known & ~events, events, "censored samples", _FOLLOW_UP),
        (events, known & ~events, "samples with an event", _DEATH),
    ):
        if not (group.any() and others.any()):
            continue
        if timeless[group].mean() - timeless[others].mean() <= 0.5:
            continue
        full = [
            name
            for name in sheet.columns
            if name not in design.columns and _holds_times(sheet[name][group])
        ]
        named = [name for name in full if pattern.search(name) and _unit(name) == _unit(time)]
        if len(named) != 1:
            likely = named or [name for name in full if pattern.search(name)] or full
            hint = f", such as {examples(likely, 3)}" if likely else ""
            raise InputError(
                f"{time} is empty for {timeless[group].sum():,} of the {group.sum():,} {who}, and "
                f"leaving them out would bias the result. If another column{hint} has their times "
                f"in the same unit, name both: --survival {time}+COLUMN,{status}."
            )
        taken = group & _is_number(sheet[named[0]])
        sheet = sheet.assign(**{time: sheet[time].mask(taken, sheet[named[0]])})
        decisions.note(
            f"Took the time of {counted(int(taken.sum()), 'sample')} from {named[0]}, "
            f"since {time} is empty for most {who}"
        )
    return sheet


def _is_number(cells: "pd.Series[str]") -> np.ndarray:
    return pd.to_numeric(cells.str.replace(",", "."), errors="coerce").notna().to_numpy()


def _holds_times(cells: "pd.Series[str]") -> bool:
    return bool(_is_number(cells).mean() > 0.5 and cells.nunique() > min(2, len(cells) - 1))


def _unit(name: str) -> str:
    found = _UNIT.search(name)
    return found.group().lower() if found else ""

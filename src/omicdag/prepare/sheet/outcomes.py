"""An outcome from its columns in the sheet."""

import re

import numpy as np
import pandas as pd
from fastnumbers import try_float

from omicdag.arrays import Bools
from omicdag.core.dataset import Outcome, OutcomeKind
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design, Survival
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import Column, categories, level_key, quantities, typed

MOST_CLASSES = 20
_MOST_CODED_CLASSES = 5
_FLAGS = {"0": False, "1": True, "false": False, "true": True}
_BASELINES = {"control", "ctrl", "normal", "healthy", "no", "negative", "alive", "untreated", "wt"}
_MAY_MARK_SURVIVORS = re.compile(r"cens|cnsr|alive|living|survived|survivor", re.IGNORECASE)
_FEW = 10  # The usual rule asks for this many events for each term of a model.
_TIME_REMEDY = "Correct or empty those cells."


def negative_times(sheet: pd.DataFrame, design: Design) -> Bools:
    if not isinstance(design.outcome, Survival):
        return np.zeros(len(sheet), bool)
    return quantities(sheet[design.outcome.time], _TIME_REMEDY) < 0


def read_outcome(sheet: pd.DataFrame, design: Design, decisions: Decisions) -> Outcome | None:
    if design.outcome is None:
        return None
    detail = ""
    if isinstance(design.outcome, Survival):
        outcome = _survival(sheet, design.outcome, design.event)
        if len(censored := sheet[design.outcome.event][~outcome.events].unique()):
            detail = f"censored where {design.outcome.event} is {examples(sorted(censored))}"
    else:
        outcome = _plain(typed(sheet[design.outcome], design, _MOST_CODED_CLASSES), design.event)
    if outcome.classes:
        detail = f"odds are of {examples(outcome.classes[1:])} against {outcome.classes[0]}"
    decisions.note(f"The outcome {outcome.name} is {outcome.kind} ({summary(outcome)})", detail)
    if outcome.kind == "survival" and (events := int(outcome.events.sum())) < _FEW:
        decisions.note(
            f"{events} events are too few to show what affects survival: that takes about {_FEW} "
            "for each feature or covariate, however many samples there are"
        )
    return outcome


def summary(outcome: Outcome) -> str:
    if outcome.kind == "survival":
        events, strata = int(outcome.events.sum()), len(np.unique(outcome.strata))
        layers = f", {strata} strata" if strata > 1 else ""
        return f"{counted(events, 'event')}, {len(outcome.events) - events:,} censored{layers}"
    if outcome.classes:
        return f"classes of {examples(np.bincount(outcome.values.astype(int)), 8)} samples"
    return counted(len(outcome.values), "sample")


def events_of(cells: "pd.Series[str]", event: str | None) -> Bools:
    """Which samples of a complete column had the event."""
    status = categories(cells)
    if event is not None:
        return np.asarray(status.codes == _level(status, event))
    levels = [level_key(level) for level in status.levels or ()]
    may_be_inverted = _MAY_MARK_SURVIVORS.search(status.name)
    if set(levels) <= _FLAGS.keys() and not may_be_inverted:
        return np.asarray(np.array([_FLAGS[level] for level in levels])[status.codes])
    doubt = ", and by its name 1 may mean that there was no event" if may_be_inverted else ""
    raise InputError(
        f"Column {status.name!r} holds {examples(sorted(status.levels or ()), 8)}{doubt}. "
        "Say which value means that the event happened, with --event VALUE."
    )


def _survival(sheet: pd.DataFrame, columns: Survival, event: str | None) -> Outcome:
    events = events_of(sheet[columns.event], event)
    if events.sum() < 2:
        raise InputError(
            f"Column {columns.event!r} marks {counted(int(events.sum()), 'event')}, "
            "too few for a survival model. Check --event."
        )
    strata = (
        categories(sheet[columns.strata]).codes if columns.strata else np.zeros(len(sheet), int)
    )
    time = quantities(sheet[columns.time], _TIME_REMEDY)
    return Outcome(columns.time, "survival", time, events, strata)


def _plain(column: Column, event: str | None) -> Outcome:
    samples = len(column.values)
    unused = np.zeros(samples, bool), np.zeros(samples, np.int64)
    if np.ptp(column.values) == 0:
        raise InputError(f"The outcome {column.name} is the same in every sample.")
    if column.levels is None:
        if event is not None:
            raise InputError(f"--event does not apply: the outcome {column.name} is continuous.")
        return Outcome(column.name, "continuous", column.values, *unused)
    if event is not None:
        chosen = _level(column, event)
        rest = " or ".join(level for at, level in enumerate(column.levels) if at != chosen)
        flags = (column.codes == chosen).astype(np.float64)
        return Outcome(column.name, "binary", flags, *unused, (rest, column.levels[chosen]))
    if len(column.levels) > MOST_CLASSES:
        raise InputError(
            f"The outcome {column.name} has {len(column.levels):,} classes; the limit is "
            f"{MOST_CLASSES}. Merge some, or set one against the rest with --event VALUE."
        )
    classes = sorted(column.levels, key=_class_order)
    codes = np.array([classes.index(level) for level in column.levels], np.float64)[column.codes]
    kind: OutcomeKind = "binary" if len(classes) == 2 else "multinomial"
    return Outcome(column.name, kind, codes, *unused, tuple(classes))


def _class_order(level: str) -> tuple[bool, float, str]:
    """The baseline first: a word such as control, or else the lowest number or letter."""
    key = level_key(level)
    return key not in _BASELINES, try_float(key, on_fail=np.inf), key


def _level(column: Column, wanted: str) -> int:
    levels = [level_key(level) for level in column.levels or ()]
    if level_key(wanted) not in levels:
        raise InputError(
            f"--event {wanted} is not a value of {column.name!r}, "
            f"which holds {examples(sorted(column.levels or ()), 8)}."
        )
    return levels.index(level_key(wanted))

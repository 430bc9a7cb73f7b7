"""The design of a second cohort, which follows the first's where it has the same columns."""

from collections.abc import Mapping
from typing import Any

from omicdag.core.decisions import Decisions
from omicdag.core.design import Design, Survival
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.tables.cells import find_column
from omicdag.wording import in_words

WITHHELD = "(withheld)"  # What a result saved with --no-data has for a value of the sheet.


def design_like(
    settings: Mapping[str, Any], study: Study, given: Mapping[str, Any], decisions: Decisions
) -> Design:
    """`given` holds the fields that the user chose; the rest follow the first cohort's settings."""

    def lacks(*names: str | None) -> list[str]:
        columns = [*study.sheet.columns, *study.features]
        return [name for name in names if name and not find_column(name, columns)]

    chosen: dict[str, Any] = {"transform": settings["transform"]}
    if isinstance(chosen["transform"], dict):
        known = {None, *study.tables}
        chosen["transform"] = {t: how for t, how in chosen["transform"].items() if t in known}
    for option in ("adjust", "categorical", "numeric", "nodes"):
        chosen[option] = tuple(name for name in settings.get(option, ()) if not lacks(name))
    where = settings.get("where", ())
    chosen["where"] = tuple((c, value) for c, value in where if not lacks(c) and value != WITHHELD)
    unmet = sorted(dict(where).keys() - dict(chosen["where"]).keys())
    if unmet and "where" not in given:
        decisions.note(
            f"The first cohort's samples were chosen by {in_words(unmet)}, but these are not; "
            "give --where if this cohort holds other kinds of sample too"
        )
    chosen["time"] = tuple(settings.get("time", ()))
    if "time" not in given and (missing := lacks(*chosen["time"])):
        raise InputError(
            f"The network is of a time course, but this cohort lacks {in_words(missing)}. "
            "Name its columns with --time."
        )
    if given.get("time") and not chosen["time"]:
        raise InputError("The network is not of a time course, so leave out --time.")
    for option in ("average", "perturbed"):
        chosen[option] = None if lacks(settings[option]) else settings[option]
    for option in ("adjust", "average", "perturbed"):
        saved = settings[option] if option == "adjust" else [settings[option]]
        if option not in given and (missing := lacks(*saved)):
            decisions.note(
                f"The first cohort had --{option} {','.join(saved)}, but this one lacks "
                f"{in_words(missing)}; give --{option} if its columns have other names"
            )
    # A type given now overrules the saved one.
    chosen["categorical"] = tuple(set(chosen["categorical"]) - set(given.get("numeric", ())))
    chosen["numeric"] = tuple(set(chosen["numeric"]) - set(given.get("categorical", ())))

    outcome = settings["outcome"]
    if "outcome" in given and not outcome:
        raise InputError("The network has no outcome, so leave out --outcome and --survival.")
    if outcome and "outcome" not in given:
        option, columns = "--outcome", [outcome]
        if isinstance(outcome, dict):
            option, columns = "--survival", [outcome["time"], outcome["event"]]
            if strata := lacks(outcome["strata"]):
                decisions.note(f"This cohort lacks {strata[0]}, so its survival has no strata")
            outcome = Survival(columns[0], columns[1], None if strata else outcome["strata"])
        if missing := lacks(*columns):
            decisions.note(
                f"This cohort lacks {in_words(missing)}; give {option} to test the outcome"
            )
        else:
            chosen |= {"outcome": outcome, "event": settings["event"]}
    design = Design(**{**chosen, **given})
    if design.event is not None and design.outcome is None:
        raise InputError("--event needs --outcome or --survival.")
    return design

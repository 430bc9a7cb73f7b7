"""From the data and keywords of a call to a study and its settings."""

from collections.abc import Collection, Mapping
from dataclasses import fields
from typing import Any

import pandas as pd

from omicdag.api.options import GROUPS, OPTIONS, READING
from omicdag.api.own_graph import as_settings
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design, Survival
from omicdag.core.study import Study
from omicdag.errors import InputError, suggestion
from omicdag.io.read import read
from omicdag.methods.consensus import Consensus
from omicdag.pipeline.planning.settings import Settings


def parsed(
    data: object, options: Mapping[str, Any], groups: Collection[str] = GROUPS
) -> tuple[Study, dict[str, Any]]:
    """The study, and the other options that were given. None stands for a default."""
    known = [name for name, option in OPTIONS.items() if option.group in groups]
    for name in options.keys() - known:
        raise TypeError(f"There is no option {name!r}.{suggestion(name, known)}")
    given = {name: value for name, value in options.items() if value is not None}
    study = read(data, **{n: given.pop(n) for n in list(given) if OPTIONS[n].group == READING})
    if isinstance(outcome := given.get("outcome"), pd.Series):
        given["outcome"] = "outcome" if outcome.name is None else str(outcome.name)
        study = read(study, samples=outcome.to_frame(given["outcome"]))
    given = {name: OPTIONS[name].parse(value, study) for name, value in given.items()}
    return study, _with_survival(given)


def settings_of(data: object, options: Mapping[str, Any]) -> tuple[Study, Settings]:
    study, given = parsed(data, options)
    if "dag" in given:
        given = as_settings(given, study)
    design, constraints = (
        kind(**{f.name: given.pop(f.name) for f in fields(kind) if f.name in given})
        for kind in (Design, Constraints)
    )
    given = {"method": Consensus(), "design": design, "constraints": constraints} | given
    return study, Settings(**given)


def _with_survival(given: dict[str, Any]) -> dict[str, Any]:
    columns, strata = given.pop("survival", None), given.pop("strata", None)
    if columns is None:
        if strata is not None:
            raise InputError("--strata needs --survival. For another outcome, use --adjust.")
        return given
    if "outcome" in given:
        raise InputError("Give --outcome or --survival, not both.")
    if len(columns) != 2:
        raise InputError(
            f"--survival takes two columns, as in time,event, not {','.join(columns)!r}."
        )
    return given | {"outcome": Survival(columns[0], columns[1], strata)}

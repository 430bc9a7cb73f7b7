"""Options as people give them, turned into settings."""

from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from typing import Any, TypedDict, TypeVar

import pandas as pd

from omicdag.core.constraints import Constraints, Pair
from omicdag.core.design import Survival
from omicdag.core.study import Study
from omicdag.errors import InputError, examples, suggestion
from omicdag.io.lists import read_names, read_pairs

Choice = TypeVar("Choice")
Names = str | PathLike[str] | Iterable[str]
Arcs = str | PathLike[str] | pd.DataFrame | Iterable[Pair]


class DesignOptions(TypedDict, total=False):
    """What the sheet's columns mean. None stands for an option's default."""

    adjust: str | Iterable[str] | None
    categorical: str | Iterable[str] | None
    numeric: str | Iterable[str] | None
    average: str | None
    hidden: int | str | None
    outcome: str | Survival | None
    event: object
    perturbed: str | None
    transform: str | None


def one_of(option: str, given: object, choices: Iterable[str]) -> str:
    """A name among the choices, whatever its letter case, spaces or underscores."""
    names = list(choices)
    name = str(given).strip().casefold().replace("_", "-").replace(" ", "-")
    for choice in names:
        if name.replace("-", "") == choice.replace("-", ""):
            return choice
    raise InputError(
        f"{option} cannot be {given!r}: it takes {examples(names, 10)}.{suggestion(name, names)}"
    )


def chosen(option: str, given: Choice | str, classes: Mapping[str, type[Choice]]) -> Choice:
    """A method or a score, given as an object, as its class or by name."""
    if not isinstance(given, str) and isinstance(given, tuple(classes.values())):
        return given
    return classes[one_of(option, getattr(given, "name", given), classes)]()


def column_names(given: str | Iterable[str] | None, study: Study) -> tuple[str, ...]:
    """Names, of which any may be several joined by commas."""
    names = []
    for name in map(
        str, [given] if isinstance(given, str | int) else [] if given is None else given
    ):
        names += [name] if name in study.sheet.columns else name.split(",")
    return tuple(name.strip() for name in names if name.strip())


def tidied(options: Mapping[str, Any], known: Collection[str], study: Study) -> dict[str, Any]:
    """The options that were given, with those of the design in the form that it takes."""
    for name in options.keys() - known:
        raise TypeError(f"There is no option {name!r}.{suggestion(name, known)}")
    given = {name: value for name, value in options.items() if value is not None}
    for name in given.keys() & {"adjust", "categorical", "numeric"}:
        given[name] = column_names(given[name], study)
    for name in given.keys() & {"event", "average", "perturbed"}:
        given[name] = str(given[name]) or None
    if "transform" in given:
        given["transform"] = one_of("--transform", given["transform"], ["auto", "none"])
    if "hidden" in given:
        text = str(given["hidden"]).strip()
        given["hidden"] = int(text) if text.isdecimal() else one_of("--hidden", text, ["auto", "0"])
    return given


def constraints_of(
    study: Study,
    features: Names | None,
    regulators: Names | None,
    require: Arcs | None,
    forbid: Arcs | None,
) -> Constraints:
    """Lists may give a display name for an id. In a list of features it stands for all its ids."""
    ids: dict[str, list[str]] = {}
    for feature, label in study.labels.items():
        ids.setdefault(label, []).append(feature)
    ids |= {name: [name] for name in (*study.features, *study.sheet.columns)}

    def names(source: Names | None) -> tuple[str, ...] | None:
        if source is None:
            return None
        return tuple(
            sorted({id_ for name in read_names(source, ids) for id_ in ids.get(name, [name])})
        )

    def arcs(source: Arcs | None, option: str) -> tuple[Pair, ...]:
        pairs = [] if source is None else read_pairs(source, ids)
        for name in (name for pair in pairs for name in pair if option == "--require"):
            if len(ids.get(name, ())) > 1:
                raise InputError(f"{option} names {name}, which could be {examples(ids[name])}.")
        found = {(u, v) for a, b in pairs for u in ids.get(a, [a]) for v in ids.get(b, [b])}
        return tuple(sorted(found))

    return Constraints(
        names(features), names(regulators), arcs(require, "--require"), arcs(forbid, "--forbid")
    )

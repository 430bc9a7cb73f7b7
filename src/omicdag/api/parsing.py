"""The values of options as people give them, turned into settings."""

import os
from collections.abc import Callable, Iterable, Mapping
from os import PathLike
from typing import Any

import pandas as pd

from omicdag.core.constraints import Pair
from omicdag.core.study import Study, per_table
from omicdag.errors import InputError, examples, suggestion
from omicdag.io.lists import read_tiers
from omicdag.io.matching import Ids

Names = str | PathLike[str] | Iterable[str]
Arcs = str | PathLike[str] | pd.DataFrame | Iterable[Pair]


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


def chosen(option: str, given: Any, classes: Mapping[str, Any], base: type) -> Any:
    """A method or a score, given as an object, as its class or by name."""
    if isinstance(given, type) and issubclass(given, base):
        return given()
    return given if isinstance(given, base) else classes[one_of(option, given, classes)]()


def column_names(given: str | Iterable[str] | None, study: Study) -> tuple[str, ...]:
    """Names, of which any may be several joined by commas."""
    names = []
    for name in map(
        str, [given] if isinstance(given, str | int) else [] if given is None else given
    ):
        names += [name] if name in study.sheet.columns else name.split(",")
    return tuple(name.strip() for name in names if name.strip())


def text(given: object, study: Study) -> str | None:
    return str(given) or None


def hidden(given: object, study: Study) -> int | str:
    word = str(given).strip()
    return int(word) if word.isdecimal() else one_of("--hidden", word, ["auto", "0"])


def whole(given: object, study: Study) -> object:
    """Anything else is left for the setting to refuse."""
    return int(given) if isinstance(given, str) and given.strip().isdecimal() else given


def for_tables(option: str, parse: Callable[[Any, Study], Any]) -> Callable[[Any, Study], Any]:
    """The parser of an option that can name tables. It gives a mapping if the study names any."""

    def parsed(given: Any, study: Study) -> Any:
        values = per_table(option, given, study.tables or [""]).items()
        named = {name: parse(value, study) for name, value in values if value is not None}
        return named if study.tables else named.get("")

    return parsed


def conditions(given: Any, study: Study) -> tuple[tuple[str, str], ...]:
    """Pairs of a column and a value, from a mapping or from texts such as er=positive."""
    if isinstance(given, Mapping):
        listed = {c: v if isinstance(v, list | tuple | set) else [v] for c, v in given.items()}
        return tuple(sorted((str(c), str(v)) for c, values in listed.items() for v in values))
    parts = [str(item).partition("=") for item in ([given] if isinstance(given, str) else given)]
    for column, sign, value in parts:
        if not (column and sign and value):
            raise InputError(f"--where takes COLUMN=VALUE, not {column + sign + value!r}.")
    return tuple(sorted((column.strip(), value.strip()) for column, _, value in parts))


def tiers(given: Any, study: Study) -> tuple[tuple[str, ...], ...]:
    """From text such as mut+cna,rna, a list of groups, a file, or a mapping of node to tier."""
    known, ids = {*study.tables, *study.features, *study.sheet.columns}, Ids.of(study)

    def split(text: str, mark: str) -> list[str]:
        return [text] if text in known else [word.strip() for word in text.split(mark)]

    def meanings(name: str) -> list[str]:
        return [name] if name in known else ids.find(name) or [name]

    if isinstance(given, str) and not os.path.isfile(os.path.expanduser(given)):  # noqa: PTH111, PTH113
        given = split(given, ",")
    elif not isinstance(given, list | tuple):
        given = read_tiers(list(given.items()) if isinstance(given, Mapping) else given, known)
    groups = (split(group, "+") if isinstance(group, str) else group for group in given)
    return tuple(
        tuple(sorted({id_ for name in group if name for id_ in meanings(str(name))}))
        for group in groups
    )

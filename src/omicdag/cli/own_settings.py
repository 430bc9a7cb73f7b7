"""An option for each setting of each method and score, made from their classes."""

from collections.abc import Mapping
from dataclasses import fields, make_dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, get_args, get_origin

from cyclopts import Group, Parameter
from docstring_parser import parse

from omicdag.api.parsing import one_of
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.families.scores import SCORES
from omicdag.io.edges import read_pairs
from omicdag.methods.catalogue import METHODS


def _owners(classes: Mapping[str, Any], setting: str) -> list[str]:
    return [name for name, kind in classes.items() if setting in kind.__dataclass_fields__]


def _options(classes: Mapping[str, Any], group: Group) -> Any:
    """A dataclass with every setting of the classes, None unless it is given."""
    options = {}
    for kind in classes.values():
        described = {item.arg_name: item.description for item in parse(kind.__doc__).params}
        for setting in (s for s in fields(kind) if s.name not in options):
            text = f"{', '.join(_owners(classes, setting.name))}: {described.get(setting.name, '')}"
            if not isinstance(setting.default, bool | None):
                text += f" Default: {setting.default}."
            negative = [f"--no-{setting.name}".replace("_", "-")] * (setting.default is True)
            parameter = Parameter(help=" ".join(text.split()), negative=negative)
            options[setting.name] = Annotated[_text_type(setting.type) | None, parameter]
    unset = [(*option, None) for option in options.items()]
    made = make_dataclass("Settings", unset, frozen=True, kw_only=True)
    made.__module__ = __name__  # Cyclopts does not look inside the standard library's classes.
    return Parameter(name="*", group=group)(made)


def _text_type(kind: Any) -> Any:
    """Choices are checked by the class itself, and pairs of names come from a file."""
    for part in (kind, *get_args(kind)):
        if get_origin(part) in (Literal, tuple):
            return str if get_origin(part) is Literal else Path
    return kind


MethodSettings = _options(METHODS, Group("A method's own settings", sort_key=6))
ScoreSettings = _options(SCORES, Group("A score's own settings", sort_key=7))


def configured(
    option: str, name: str | None, settings: Any, classes: Mapping[str, Any], study: Study
) -> Any:
    """The method or score of that name with its settings. Another's settings are refused."""
    name = name and one_of(option, name, classes)
    given = {key: value for key, value in vars(settings).items() if value is not None}
    for key, value in given.items():
        if name not in (owners := _owners(classes, key)):
            raise InputError(f"--{key.replace('_', '-')} needs {option} {' or '.join(owners)}.")
        if isinstance(value, Path):
            given[key] = tuple(read_pairs(value, study.features))
        elif get_origin(kind := classes[name].__dataclass_fields__[key].type) is Literal:
            given[key] = one_of(f"--{key.replace('_', '-')}", value, get_args(kind))
    return name and classes[name](**given)

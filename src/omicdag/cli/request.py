"""The options of reading and learning as flags, made from their one declaration."""

from collections.abc import Collection, Sequence
from dataclasses import field, make_dataclass
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Group, Parameter

from omicdag.api.options import DESIGN, GROUPS, OPTIONS, READING
from omicdag.cli.own_settings import MethodSettings, ScoreSettings, configured
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.families.scores import SCORES
from omicdag.io.named import TABLE_NAME
from omicdag.io.read import read
from omicdag.methods.catalogue import METHODS

_GROUPS = {title: Group(title, sort_key=place) for place, title in enumerate(GROUPS, 1)}
_READING = [name for name, option in OPTIONS.items() if option.group == READING]

Output = Annotated[Path, Parameter(name=["--output", "-o"])]
OptionalOutput = Annotated[Path | None, Parameter(name=["--output", "-o"])]
Threads = Annotated[
    int | None, Parameter(help="How many threads to use; by default, every CPU that is allowed.")
]


def _flags(groups: Collection[str], **nested: Any) -> Any:
    """A dataclass of those groups' options, each None unless it is given."""
    members: list[Any] = [
        (name, Annotated[o.text | None, Parameter(help=o.help, group=_GROUPS[o.group])], None)
        for name, o in OPTIONS.items()
        if o.group in groups
    ]
    members += [(name, kind, field(default_factory=kind)) for name, kind in nested.items()]
    made = make_dataclass("Flags", members, frozen=True, kw_only=True)
    made.__module__ = __name__  # Cyclopts does not look inside the standard library's classes.
    return Parameter(name="*")(made)


Reading = _flags([READING])
Describing = _flags([READING, DESIGN])
Request = _flags(GROUPS, method_settings=MethodSettings, score_settings=ScoreSettings)


def tables_of(words: Sequence[str | Path]) -> Path | dict[str, Path]:
    """One path, or several as NAME=PATH. A file whose own name has that form is still a file."""
    named: dict[str, Path] = {}
    for word in map(str, words):
        name, sign, path = word.partition("=")
        if not (sign and TABLE_NAME.fullmatch(name)) or Path(word).exists():
            if len(words) == 1:
                return Path(word)
            raise InputError(f"With several tables, give each a name, as in rna={word}.")
        if name in named:
            raise InputError(f"Two tables are called {name}. Give each a name of its own.")
        named[name] = Path(path)
    return named


def call_of(data: Sequence[str | Path], flags: Any) -> tuple[Study, dict[str, Any]]:
    """The study, and the other flags as keywords of the Python interface."""
    options = vars(flags).copy()
    study = read(tables_of(data), **{n: options.pop(n) for n in _READING})
    for name, classes in (("method", METHODS), ("score", SCORES)):
        if settings := options.pop(f"{name}_settings", None):
            options[name] = configured(f"--{name}", options[name], settings, classes, study)
    return study, options

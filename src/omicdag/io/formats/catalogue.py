"""The formats, in the order in which they are tried."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Protocol

from omicdag.core.study import Study
from omicdag.io.files import digests
from omicdag.io.formats import (
    annotated,
    arrays,
    gct,
    geo,
    long,
    maf,
    matrix,
    one_sample,
    per_sample,
    tenx,
    wide,
)
from omicdag.io.opened import Opened
from omicdag.io.options import ReadOptions


class Format(Protocol):
    """What each module of this package offers."""

    def recognises(self, data: Opened) -> bool: ...

    def read(self, data: Opened) -> Study: ...


# Formats with no ordinary header come before those that look at it, and the plain table last.
FORMATS: list[Format] = [
    tenx,
    annotated,
    arrays,
    geo,
    gct,
    one_sample,
    maf,
    per_sample,
    long,
    wide,
    matrix,
]
_registered: dict[str, tuple[Callable[[Path], bool], Callable[[Path], object]]] = {}


def register_format(
    name: str, recognises: Callable[[Path], bool], read: Callable[[Path], object]
) -> None:
    """Teach `read` and `learn` a format, which is tried before the built-in ones.

    Args:
        name: What the notes call the format. An earlier format of this name is replaced.
        recognises: Whether a file or folder is of this format.
        read: From such a path to a DataFrame with samples in rows, an AnnData or a `Study`.
    """
    _registered[name] = recognises, read


def read_any(given: object, request: ReadOptions) -> Study:
    """Read a path or an object with the first format that recognises it."""
    for name, (recognises, read) in _registered.items():
        if isinstance(given, Path) and given.exists() and recognises(given):
            loaded = read(given)
            study = loaded if isinstance(loaded, Study) else _read_built_in(loaded, request)
            notes = (f"Took {given.name} as {name}.", *study.notes)
            return replace(study, notes=notes, sources=digests(*[given] * given.is_file()))
    return _read_built_in(given, request)


def _read_built_in(given: object, request: ReadOptions) -> Study:
    with Opened(given, request) as data:
        study = next(known for known in FORMATS if known.recognises(data)).read(data)
        notes = data.source.notes if data.source else []
        return replace(study, notes=(*study.notes, *notes), sources=digests(*data.used))

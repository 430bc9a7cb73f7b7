"""The formats, in the order in which they are tried."""

from collections.abc import Callable
from dataclasses import dataclass, replace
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
    """A module of this package, or any object, with these two functions."""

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


def register_format(
    name: str, recognises: Callable[[Path], bool], read: Callable[[Path], object]
) -> None:
    """Teach `read` and `learn` a format, which is tried before the built-in ones.

    Args:
        name: What the notes call the format. An earlier format of this name is replaced.
        recognises: Whether a file or folder is of this format.
        read: From such a path to a DataFrame with samples in rows, an AnnData or a `Study`.
    """
    others = [f for f in FORMATS if not (isinstance(f, _Registered) and f.name == name)]
    FORMATS[:] = [_Registered(name, recognises, read), *others]


def read_any(given: object, request: ReadOptions) -> Study:
    """Read a path or an object with the first format that recognises it."""
    with Opened(given, request) as data:
        study = next(f for f in FORMATS if f.recognises(data)).read(data)
        notes = data.source.notes if data.source else []
        return replace(
            study, notes=(*study.notes, *notes), sources=study.sources or digests(*data.used)
        )


@dataclass(frozen=True)
class _Registered:
    name: str
    accepts: Callable[[Path], bool]
    load: Callable[[Path], object]

    def recognises(self, data: Opened) -> bool:
        return isinstance(data.given, Path) and self.accepts(data.path)

    def read(self, data: Opened) -> Study:
        loaded = self.load(data.path)
        study = loaded if isinstance(loaded, Study) else read_any(loaded, data.request)
        return replace(study, notes=(f"Took {data.name} as {self.name}.", *study.notes))

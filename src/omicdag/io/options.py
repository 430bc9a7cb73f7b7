"""What the caller has said about the data, checked once."""

from dataclasses import dataclass
from typing import Literal, TypeVar

from omicdag.core.study import Kind
from omicdag.errors import InputError
from omicdag.io.sheets import barcodes

Axis = Literal["rows", "columns"]
AXES: tuple[Axis, ...] = ("rows", "columns")
KINDS: tuple[Kind, ...] = ("counts", "continuous", "discrete")

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class ReadOptions:
    """The options that bear on reading. `sheet_ids` holds each sheet column that could be ids."""

    samples_in: Axis | None = None
    kind: Kind | None = None
    layer: str | None = None
    sheet_ids: tuple[frozenset[str], ...] = ()

    def matches(self, ids: list[str]) -> int:
        """How many of these ids the best column of a sheet holds."""
        pairs = (
            [(id_, barcodes.cut(id_, barcodes.PATIENT)) for id_ in set(ids)]
            if self.sheet_ids
            else []
        )
        return max((sum(a in c or b in c for a, b in pairs) for c in self.sheet_ids), default=0)

    def refuse_layer(self, name: str) -> None:
        if self.layer is not None:
            raise InputError(f"{name} has no layers or worksheets. Leave out --layer.")


def choice(option: str, given: str | None, allowed: tuple[Choice, ...]) -> Choice | None:
    if given is None:
        return None
    for value in allowed:
        if value == str(given).strip().casefold():
            return value
    raise InputError(f"{option} must be {' or '.join(allowed)}, not {given!r}.")

"""What the caller has said about the data, checked once."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, TypeVar

from omicdag.core.study import Kind
from omicdag.errors import InputError, examples
from omicdag.io.sheets import barcodes
from omicdag.io.tables.cells import find_column

Axis = Literal["rows", "columns"]
AXES: tuple[Axis, ...] = ("rows", "columns")
KINDS: tuple[Kind, ...] = ("counts", "continuous", "discrete")

Choice = TypeVar("Choice", bound=str)


@dataclass(frozen=True)
class ReadOptions:
    """The options that bear on reading one table.

    Attributes:
        missing: The numbers that stand for a missing value, if the caller has said.
        sheet_ids: Each column of a sample sheet that could be ids.
        sheets: The files of the sample sheets, which are no data even if they lie in its folder.
        worksheets: Those of the workbook that is being read.
    """

    samples_in: Axis | None = None
    kind: Kind | None = None
    layer: str | None = None
    missing: tuple[float, ...] | None = None
    sheet_ids: tuple[frozenset[str], ...] = ()
    sheets: tuple[Path, ...] = ()
    worksheets: tuple[str, ...] = ()

    def matches(self, ids: list[str]) -> int:
        """How many of these ids the best column of a sheet holds."""
        pairs = (
            [(id_, barcodes.cut(id_, barcodes.PATIENT)) for id_ in set(ids)]
            if self.sheet_ids
            else []
        )
        return max((sum(a in c or b in c for a, b in pairs) for c in self.sheet_ids), default=0)

    def layer_among(self, offered: list[str], name: str) -> str:
        """The layer that was asked for, or else the first."""
        if self.layer is None:
            return offered[0]
        if found := find_column(self.layer, offered):
            return found
        choices = examples([*offered, *self.worksheets], 12)
        raise InputError(f"{name} has no layer {self.layer!r}. Choose from {choices}.")

    def refuse_layer(self, name: str) -> None:
        if self.layer is not None and not self.worksheets:
            raise InputError(f"{name} has no layers or worksheets. Leave out --layer.")
        if self.layer is not None:
            self.layer_among([], name)

    def refuse_samples_in_rows(self, name: str) -> None:
        if self.samples_in == "rows":
            raise InputError(
                f"The format of {name} always has samples in columns. Leave out --samples-in."
            )


def missing_codes(given: object) -> tuple[float, ...] | None:
    """The numbers in a value of --missing: one, several joined by commas, a list, or none."""
    if given is None:
        return None
    words = ",".join(map(str, given)) if isinstance(given, list | tuple | set) else str(given)
    if words.strip().casefold() in ("none", ""):
        return ()
    try:
        return tuple(float(word) for word in words.split(","))
    except ValueError:
        raise InputError(f"--missing takes numbers, such as -1, or none; not {words!r}.") from None


def choice(option: str, given: str | None, allowed: tuple[Choice, ...]) -> Choice | None:
    if given is None:
        return None
    for value in allowed:
        if value == str(given).strip().casefold():
            return value
    raise InputError(f"{option} must be {' or '.join(allowed)}, not {given!r}.")

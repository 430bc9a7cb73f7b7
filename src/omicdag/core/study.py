"""A study as it was read: nothing is transformed, filled in or dropped yet."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

import pandas as pd

from omicdag.arrays import Floats
from omicdag.errors import InputError, examples

Kind = Literal["counts", "continuous", "discrete"]


@dataclass(frozen=True)
class Table:
    """Where a named table lies among a study's features, and its `kind` if that is settled."""

    columns: slice
    kind: Kind | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """A table of measurements with its sample sheet.

    Attributes:
        values: Samples by features, NaN where missing. A text feature holds codes into `levels`.
        samples: Unique sample ids.
        features: Unique feature ids.
        sheet: One row per sample, in the same order. Cells are text, or missing.
        levels: The sorted categories of each feature that was given as text.
        labels: Display names, for the features that have one.
        kind: What the values are, when the format or the user settles it.
        notes: Each decision made while reading, as one sentence.
        sources: The SHA-256 of each file read, by file name.
        tables: The named tables, whose features are called NAME:ID; none for one unnamed table.
    """

    values: Floats = field(repr=False)
    samples: tuple[str, ...] = field(repr=False)
    features: tuple[str, ...] = field(repr=False)
    sheet: pd.DataFrame = field(repr=False)
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    kind: Kind | None = None
    notes: tuple[str, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)
    tables: Mapping[str, Table] = field(default_factory=dict, repr=False)


def per_table(option: str, given: Any, tables: Collection[str]) -> dict[str, Any]:
    """An option's value for each table, from one for all, `NAME=value`, a list or a mapping."""
    if isinstance(given, Mapping):
        named = dict(given)
    else:
        named = {}
        for item in given if isinstance(given, list | tuple) else [given]:
            name, sign, value = str(item).partition("=")
            is_named = sign and (name in tables or (any(tables) and name.isidentifier()))
            named |= {name: value} if is_named else {None: item}
    for name in named.keys() - {None, *tables}:
        known = f"the tables are {examples(tables)}" if any(tables) else "the data have no name"
        raise InputError(f"{option} names the table {name!r}, but {known}.")
    return {name: named.get(name, named.get(None)) for name in tables}

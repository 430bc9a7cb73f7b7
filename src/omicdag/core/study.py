"""A study as it was read: nothing is transformed, filled in or dropped yet."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats
from omicdag.core import limits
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
            Sparse input stays a SciPy `csr_array` of its own type of number; see `dense`.
        samples: Unique sample ids.
        features: Unique feature ids.
        sheet: One row per sample, in the same order. Cells are text, or missing.
        levels: The sorted categories of each feature that was given as text.
        labels: Display names, for the features that have one.
        kind: What the values are, when the format or the user settles it.
        notes: Each decision made while reading, as one sentence.
        sources: The SHA-256 of each file read, by file name.
        tables: The named tables, whose features are called NAME:ID; none for one unnamed table.
        categorical: The sheet's columns whose type was declared to be categorical, each with its
            levels if they were declared to have an order.
        moved: The sheet's columns that were text columns of the data table itself.
        marks: The features for which each true-or-false column of AnnData's `var` is true.
    """

    values: Any = field(repr=False)
    samples: tuple[str, ...] = field(repr=False)
    features: tuple[str, ...] = field(repr=False)
    sheet: pd.DataFrame = field(repr=False)
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    kind: Kind | None = None
    notes: tuple[str, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)
    tables: Mapping[str, Table] = field(default_factory=dict, repr=False)
    categorical: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    moved: tuple[str, ...] = field(default=(), repr=False)
    marks: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    @property
    def is_sparse(self) -> bool:
        return not isinstance(self.values, np.ndarray)

    @property
    def nbytes(self) -> int:
        """The size of the values as they are stored."""
        held = self.values
        return sum(a.nbytes for a in ((held.data, held.indices) if self.is_sparse else (held,)))

    def dense(self, columns: slice | Sequence[int] | Array = slice(None)) -> Floats:
        """A copy of some features' values, as samples by features, however they are stored."""
        chosen = np.arange(len(self.features))[columns]
        limits.check_shape("The study", len(self.samples), len(chosen))
        taken = self.values[:, chosen]
        return np.ascontiguousarray(taken.toarray() if self.is_sparse else taken, np.float64)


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

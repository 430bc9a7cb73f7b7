"""What each node of a network is. Nodes are numbered by their place here."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np

from omicdag.arrays import Array, Bools, Ints

NodeKind = Literal["continuous", "ordered", "categorical", "survival"]
Role = Literal["feature", "outcome", "factor", "perturbation", "activity"]

SHEET = "sheet"  # The table of the nodes that are columns of the sample sheet.
FREE = -1  # The tier of a node that may come before or after any other.


@dataclass(frozen=True, eq=False)
class Nodes:
    """Parallel arrays, which also read as the sequence of the names.

    Attributes:
        names: As users see them: `rna:TP53` in a named table, and else the plain id.
        table: The name of each node's table; empty for the one table of a study that names none.
        kind: A `NodeKind`. Ordered and categorical nodes hold codes from zero.
        levels: How many codes those have; 0 for the others.
        role: A `Role`.
        tier: No arc leads to an earlier tier.
        lag: How many steps back in time the node's values lie.
    """

    names: tuple[str, ...]
    table: Array
    kind: Array
    levels: Ints
    role: Array
    tier: Ints
    lag: Ints

    @classmethod
    def of(cls, names: Iterable[str], **columns: Any) -> Self:
        """Each column is one value for all or one for each. The default is a continuous feature."""
        listed = tuple(names)
        usual = {"table": "", "kind": "continuous", "levels": 0, "role": "feature", "tier": FREE}
        given: dict[str, Any] = usual | {"lag": 0} | columns
        return cls(listed, **{k: np.broadcast_to(v, len(listed)).copy() for k, v in given.items()})

    @classmethod
    def with_levels(cls, names: Iterable[str], levels: Ints | None) -> Self:
        """Features that are categorical where they have levels."""
        counts = np.asarray(0 if levels is None else levels)
        return cls.of(names, kind=np.where(counts > 0, "categorical", "continuous"), levels=counts)

    def take(self, nodes: Ints) -> Self:
        names = tuple(self.names[node] for node in nodes.tolist())
        return type(self)(names, *(column[nodes] for column in self._columns))

    def __add__(self, other: Self) -> Self:
        columns = map(np.concatenate, zip(self._columns, other._columns, strict=True))
        return type(self)(self.names + other.names, *columns)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[str]:
        return iter(self.names)

    def __getitem__(self, node: int | np.integer) -> str:
        return self.names[node]

    @cached_property
    def number(self) -> dict[str, int]:
        """Each name's place."""
        return {name: node for node, name in enumerate(self.names)}

    @cached_property
    def tables(self) -> dict[str, Ints]:
        """The nodes of each table, by the tables' names in alphabetical order."""
        return {
            name: np.flatnonzero(self.table == name) for name in sorted(set(self.table.tolist()))
        }

    @property
    def is_discrete(self) -> Bools:
        return self.levels > 0

    @property
    def widths(self) -> Ints:
        """How many columns each node takes in a regression. Ordered codes take one slope."""
        return np.where(self.kind == "categorical", np.maximum(self.levels - 1, 1), 1)

    @property
    def _columns(self) -> list[Array]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

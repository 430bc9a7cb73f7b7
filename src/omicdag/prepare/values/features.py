"""Choosing the features to learn from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import compress

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.constraints import Constraints
from omicdag.core.decisions import Decisions
from omicdag.core.study import Kind
from omicdag.errors import InputError, counted, examples


class NothingLeftError(InputError):
    """Every feature of a block was dropped, which is no error if other blocks have some."""


@dataclass
class Features:
    """A block of features, of one table and one kind, that are still in use. They are rows.

    Attributes:
        texts: The categories of each discrete feature whose codes have no order.
        measured: Which of the study's samples the table has. `values` hold only those.
        depth: The log depth of each of those, for counts.
    """

    table: str
    kind: Kind
    names: list[str]
    values: Floats
    measured: Bools
    decisions: Decisions
    constraints: Constraints
    texts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    depth: Floats | None = None

    def keep_samples(self, rows: Ints) -> None:
        """Keep these of the study's samples, in this order."""
        own = (np.cumsum(self.measured) - 1)[rows[self.measured[rows]]]
        self.values, self.measured = self.values.take(own, axis=1), self.measured[rows]
        if not len(own):
            self.drop(np.ones(len(self.names), bool), "measured in none of the samples in use")

    @property
    def required(self) -> Bools:
        return self.among({name for arc in self.constraints.require for name in arc})

    def among(self, names: set[str]) -> Bools:
        return np.array([name in names for name in self.names], bool)

    def named(self, chosen: Bools) -> list[str]:
        return list(compress(self.names, chosen))

    def remaining(self, names: list[str], rows: Array) -> Array:
        """Of rows that belong to an earlier list of names, those still in use."""
        kept = set(self.names)
        return rows if len(names) == len(kept) else rows[[name in kept for name in names]]

    def drop(self, unwanted: Bools, reason: str) -> None:
        if not unwanted.any():
            return
        if needed := self.named(unwanted & self.required):
            raise InputError(f"--require names {examples(needed)}, which is dropped: {reason}.")
        self.decisions.drop(self.named(unwanted), reason)
        if unwanted.all():
            raise NothingLeftError(f"No feature is left to learn from: the last were {reason}.")
        self.names, self.values = self.named(~unwanted), self.values[~unwanted]

    def keep_most_variable(self, variances: Floats, count: int) -> None:
        """Features in required edges, and declared regulators, stay whatever their variance."""
        unwanted = np.ones(len(self.names), bool)
        unwanted[np.argsort(-variances, kind="stable")[:count]] = False
        declared = self.required | self.among(set(self.constraints.regulators or ()))
        self.drop(unwanted & ~declared, f"not among the {counted(count, 'most variable feature')}")

    def merge_twins(self, first: Ints) -> None:
        """Of each set of twins keep one, by preference one that the constraints name."""
        required = self.required
        priority = 2 * required + self.among(set(self.constraints.regulators or ()))
        order = np.lexsort((-priority, first))
        leaders = order[np.searchsorted(first[order], first)]
        twin = (leaders != np.arange(len(first))) & ~required
        self.decisions.aliases |= {
            self.names[f]: self.names[leaders[f]] for f in np.flatnonzero(twin)
        }
        self.drop(twin, "the twin of another, which stands for it")

"""Choosing the features to learn from."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.constraints import Constraints
from omicdag.core.decisions import Decisions
from omicdag.errors import InputError, counted, examples


@dataclass
class Features:
    """The features still in use, with their values as rows."""

    names: list[str]
    values: Floats
    decisions: Decisions
    constraints: Constraints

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
        if unwanted.all():
            raise InputError(f"No feature is left to learn from: the last were {reason}.")
        self.decisions.drop(self.named(unwanted), reason)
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

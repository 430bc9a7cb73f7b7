"""Choosing the features to learn from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from itertools import compress

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.constraints import Constraints
from omicdag.core.decisions import Decisions
from omicdag.core.study import Kind
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.source import Source
from omicdag.prepare.values.scales import Scale


class NothingLeftError(InputError):
    """Every feature of a block was dropped, which is no error if other blocks have some."""


@dataclass
class Features:
    """A block of features, of one table and one kind, that are still in use. They are rows.

    Attributes:
        source: The whole block as it was read, in the samples that are `measured`.
        values: On the plain scale. They have no columns until they are loaded from the source.
        measured: Which of the study's samples the table has.
        lowest: Each feature's lowest value as read.
        texts: What the codes of a discrete feature stand for, unless they are numbers.
        orders: The same in their declared order, for a feature that has one.
        unordered: The discrete features whose levels have no order.
        favoured: Features that stay whatever their variance, and stand for their twins.
        sizes: The size factor of each sample that is measured.
        has_offsets: Whether samples are known to keep some offset on the plain scale.
        offsets: What was taken from each measured sample before the search.
        fills: The mean of what was drawn for a feature's gaps, if those are low values.
    """

    table: str
    kind: Kind
    source: Source
    names: list[str]
    values: Floats
    measured: Bools
    decisions: Decisions
    constraints: Constraints
    lowest: Mapping[str, float] = field(default_factory=dict)
    texts: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    orders: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    unordered: Collection[str] = ()
    favoured: Collection[str] = ()
    scale: Scale = field(default_factory=Scale)
    sizes: Floats = field(default_factory=lambda: np.ones(0))
    has_offsets: bool = False
    offsets: Floats | None = None
    fills: dict[str, float] = field(default_factory=dict)

    @property
    def required(self) -> Bools:
        return self.among({name for arc in self.constraints.require for name in arc})

    def among(self, names: Collection[str]) -> Bools:
        return np.array([name in names for name in self.names], bool)

    def named(self, chosen: Bools) -> list[str]:
        return list(compress(self.names, chosen))

    def remaining(self, names: list[str], rows: Array) -> Array:
        """Of rows that belong to an earlier list of names, those still in use."""
        kept = set(self.names)
        return rows if len(names) == len(kept) else rows[[name in kept for name in names]]

    def keep_samples(self, rows: Ints) -> None:
        """Keep these of the study's samples, in this order."""
        self.measured = self.measured[rows]
        self.source = replace(self.source, samples=rows[self.measured])
        self.sizes = np.ones(len(self.source.samples))
        if not self.measured.any():
            self.drop(np.ones(len(self.names), bool), "measured in none of the samples in use")

    def drop(self, unwanted: Bools, reason: str) -> None:
        if not unwanted.any():
            return
        if needed := self.named(unwanted & self.required):
            raise InputError(f"--require names {examples(needed)}, which is dropped: {reason}.")
        self.decisions.drop(self.named(unwanted), reason)
        if unwanted.all():
            raise NothingLeftError(f"No feature is left to learn from: the last were {reason}.")
        self.names, self.values = self.named(~unwanted), self.values[~unwanted]

    def keep_most_variable(
        self, variances: Floats, count: int, spare: Bools | bool = False
    ) -> None:
        unwanted = np.ones(len(self.names), bool)
        # Single precision leaves equal variances equal, however they were summed.
        unwanted[np.argsort(-variances.astype(np.float32), kind="stable")[:count]] = False
        declared = self.required | self.among(self.favoured) | spare
        self.drop(unwanted & ~declared, f"not among the {counted(count, 'most variable feature')}")

    def merge_twins(self, first: Ints) -> None:
        """Of each set of twins keep one, by preference one that the user has named."""
        required = self.required
        order = np.lexsort((-2 * required - self.among(self.favoured), first))
        leaders = order[np.searchsorted(first[order], first)]
        twin = (leaders != np.arange(len(first))) & ~required
        self.decisions.aliases |= {
            self.names[f]: self.names[leaders[f]] for f in np.flatnonzero(twin)
        }
        self.drop(twin, "the twin of another, which stands for it")

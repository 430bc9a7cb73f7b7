"""What the user knows beforehand, by name, and the same as rules on numbered nodes."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.parents import NONE, from_arcs
from omicdag.errors import InputError, suggestion

Pair = tuple[str, str]


@dataclass(frozen=True)
class Constraints:
    """Prior knowledge that every method obeys.

    Attributes:
        features: The features to learn from; all by default.
        regulators: The features that may be parents of other features; all by default.
        require: Arcs that must be present.
        forbid: Arcs that must be absent. The reverse arc stays possible.
    """

    features: tuple[str, ...] | None = None
    regulators: tuple[str, ...] | None = None
    require: tuple[Pair, ...] = ()
    forbid: tuple[Pair, ...] = ()

    def check(self, known: set[str]) -> None:
        """Refuse unknown names in arcs, contradictions and required cycles."""
        for option, arcs in (("--require", self.require), ("--forbid", self.forbid)):
            for name in (name for arc in arcs for name in arc if name not in known):
                raise InputError(
                    f"{option} names {name!r}, which is not in the data.{suggestion(name, known)}"
                )
        for source, target in sorted(set(self.require) & set(self.forbid)):
            raise InputError(f"{source} -> {target} is both required and forbidden.")
        sorter: TopologicalSorter[str] = TopologicalSorter()
        for source, target in self.require:
            sorter.add(target, source)
        try:
            sorter.prepare()
        except CycleError as error:
            cycle = " -> ".join(error.args[1])
            raise InputError(f"The required edges form a cycle: {cycle}.") from None

    def rules(self, features: int, index: Mapping[str, int]) -> "Rules":
        """The same knowledge on numbered nodes. `index` gives the outcome number `features`."""

        def numbered(arcs: tuple[Pair, ...]) -> Ints:
            pairs = {(index[a], index[b]) for a, b in arcs if a in index and b in index}
            return np.array(sorted(pairs), np.int64).reshape(-1, 2)

        regulators = np.full(features + 1, self.regulators is None)
        regulators[[index[name] for name in self.regulators or () if name in index]] = True
        required, forbidden = numbered(self.require), numbered(self.forbid)
        return Rules(regulators[:features], np.ones(features, bool), required, forbidden)


@dataclass(frozen=True, eq=False)
class Rules:
    """Constraints on features 0..p-1 and on an outcome, which is node p and never a parent.

    Attributes:
        regulators: Which features may be parents of features. Any may be one of the outcome.
        usable: Which features may have edges at all.
        required: Rows of (source, target).
        forbidden: Rows of (source, target).
    """

    regulators: Bools
    usable: Bools
    required: Ints
    forbidden: Ints

    @classmethod
    def free(cls, features: int) -> Self:
        everything, nothing = np.ones(features, bool), np.empty((0, 2), np.int64)
        return cls(everything, everything, nothing, nothing)

    @property
    def outcome(self) -> int:
        return len(self.usable)

    def only(self, usable: Bools) -> Self:
        return replace(self, usable=self.usable & usable)

    @cached_property
    def required_parents(self) -> Ints:
        """One row per feature, and a last one for the outcome."""
        return from_arcs(self.required[:, 0], self.required[:, 1], self.outcome + 1)

    @cached_property
    def restricts(self) -> bool:
        return not self.regulators.all() or len(self.required) + len(self.forbidden) > 0

    def possible_pairs(self) -> int:
        """How many unordered pairs of features could be joined."""
        usable, sources = int(self.usable.sum()), int((self.usable & self.regulators).sum())
        return sources * (sources - 1) // 2 + sources * (usable - sources)

    def requires(self, source: Ints, target: Ints) -> Bools:
        return self._among(self._required_keys, source, target)

    def allows(self, source: Ints, target: Ints) -> Bools:
        """Whether each arc may be present. The arguments broadcast, and NONE is never allowed."""
        usable = np.append(self.usable, False)  # The extra slot serves NONE and the outcome.
        regulators = np.append(self.regulators, False)
        into_outcome = target == self.outcome
        allowed = usable[source] & (into_outcome | (regulators[source] & usable[target]))
        allowed &= (source != target) & ~self._among(self._forbidden_keys, source, target)
        return np.asarray(allowed | self.requires(source, target))

    @cached_property
    def _required_keys(self) -> Ints:
        return np.sort(self._key(*self.required.T))

    @cached_property
    def _forbidden_keys(self) -> Ints:
        return np.sort(self._key(*self.forbidden.T))

    def _key(self, source: Ints, target: Ints) -> Ints:
        return source * (self.outcome + 1) + target

    def _among(self, keys: Ints, source: Ints, target: Ints) -> Bools:
        if not len(keys):
            return np.zeros(np.broadcast_shapes(np.shape(source), np.shape(target)), bool)
        asked = self._key(source, target)
        listed = keys.take(np.searchsorted(keys, asked), mode="clip") == asked
        return np.asarray(listed & (source != NONE) & (target != NONE))

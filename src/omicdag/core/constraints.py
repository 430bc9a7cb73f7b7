"""What the user knows beforehand, by name, and the same as rules on numbered nodes."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from itertools import permutations
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.nodes import FREE, Nodes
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
        tiers: Groups of tables or nodes, earliest first. No arc leads to an earlier one.
        prior: Arcs that are believed, with weights. The data can overrule them.
    """

    features: tuple[str, ...] | None = None
    regulators: tuple[str, ...] | None = None
    require: tuple[Pair, ...] = ()
    forbid: tuple[Pair, ...] = ()
    tiers: tuple[tuple[str, ...], ...] = ()
    prior: tuple[tuple[str, str, float], ...] = ()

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

    def rules(self, features: Nodes, index: Mapping[str, int]) -> "Rules":
        """The same knowledge on numbered nodes. In `index` the outcome follows the features."""
        count = len(features)

        def numbered(arcs: Iterable[Pair]) -> Ints:
            pairs = {(index[a], index[b]) for a, b in arcs if a in index and b in index}
            return np.array(sorted(pairs), np.int64).reshape(-1, 2)

        regulators = np.full(count + 1, self.regulators is None)
        regulators[[index[name] for name in self.regulators or () if name in index]] = True
        weights = {(index[a], index[b]): w for a, b, w in self.prior if a in index and b in index}
        believed = sorted(arc for arc in weights if arc[0] != arc[1] and max(arc) < count)
        return Rules(
            regulators[:count],
            np.ones(count, bool),
            numbered(self.require),
            numbered(self.forbid),
            believed=np.array(believed, np.int64).reshape(-1, 2),
            weights=np.array([weights[arc] for arc in believed], np.float64),
            namesakes=_namesakes(features, index),
            features=features,
        )


def _namesakes(features: Nodes, index: Mapping[str, int]) -> Ints:
    """A node also answers to the ids of the twins that it stands for."""
    by_id, tables = defaultdict(set), features.table.tolist()
    for name, node in index.items() if len(features.tables) > 1 else ():
        if node < len(features):
            by_id[name.removeprefix(f"{tables[node]}:").casefold()].add(node)
    arcs = {arc for nodes in by_id.values() for arc in permutations(nodes, 2)}
    apart = sorted((u, v) for u, v in arcs if tables[u] != tables[v])
    return np.array(apart, np.int64).reshape(-1, 2)


@dataclass(frozen=True, eq=False)
class Rules:
    """Constraints on features 0..p-1 and on an outcome, which is node p and never a parent.

    Attributes:
        regulators: Which features may be parents of features. Any may be one of the outcome.
        usable: Which features may have edges at all.
        required: Rows of (source, target).
        forbidden: Rows of (source, target).
        believed: Rows of (source, target) that are thought likely, with their `weights`.
        namesakes: Both arcs between any two features that have the same id in different tables.
        features: Their tables and tiers, if they have any.
    """

    regulators: Bools
    usable: Bools
    required: Ints
    forbidden: Ints
    believed: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    weights: Floats = field(default_factory=lambda: np.empty(0))
    namesakes: Ints = field(default_factory=lambda: np.empty((0, 2), np.int64))
    features: Nodes | None = None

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
        listed = len(self.required) + len(self.forbidden) > 0
        has_roots = (self.usable & ~self.targets).any()
        return bool(listed or has_roots or not self.regulators.all() or self.has_tiers)

    @cached_property
    def tier(self) -> Ints:
        """One for each feature, and a last one, FREE, that serves NONE and the outcome."""
        tier = np.full(self.outcome + 1, FREE)
        if self.features is not None:
            tier[: len(self.features)] = self.features.tier
        return tier

    @cached_property
    def has_tiers(self) -> bool:
        return len(np.unique(self.tier[self.tier != FREE])) > 1

    def sources_of(self, node: int) -> Bools:
        """The features that may be parents in this node's tier, whatever the lists of arcs say."""
        if node == self.outcome:
            return self.usable
        early = (self.tier[:-1] <= self.tier[node]) | (self.tier[node] == FREE)
        return np.asarray(self.usable & self.regulators & early)

    @cached_property
    def targets(self) -> Bools:
        """Which features may have parents. Nothing acts on the past, or on what was done."""
        if self.features is None:
            return self.usable
        given = (self.features.lag > 0) | np.isin(self.features.role, ("perturbation", "activity"))
        return self.usable & ~np.append(given, np.zeros(self.outcome - len(given), bool))

    def possible_pairs(self) -> int:
        """How many unordered pairs of features could be joined."""
        return int(self.pairs_between(np.zeros(self.outcome, np.int64))[0, 0])

    def pairs_between(self, group: Ints) -> Ints:
        """The same for each two groups of features."""
        sources = self.usable & self.regulators
        kinds = sources, self.targets, sources & self.targets
        tails, heads, both = (np.bincount(group, kind).astype(np.int64) for kind in kinds)
        pairs = np.outer(tails, heads) + np.outer(heads, tails) - np.outer(both, both)
        np.fill_diagonal(pairs, (pairs.diagonal() - both) // 2)
        return pairs

    def requires(self, source: Ints, target: Ints) -> Bools:
        return self._among(self._required_keys, source, target)

    def allows(self, source: Ints, target: Ints) -> Bools:
        """Whether each arc may be present. The arguments broadcast, and NONE is never allowed."""
        usable = np.append(self.usable, False)  # The extra slot serves NONE and the outcome.
        regulators, targets = np.append(self.regulators, False), np.append(self.targets, False)
        into_outcome = target == self.outcome
        allowed = usable[source] & (into_outcome | (regulators[source] & targets[target]))
        if self.has_tiers:
            allowed &= (self.tier[source] <= self.tier[target]) | (self.tier[target] == FREE)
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

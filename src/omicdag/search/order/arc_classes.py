"""Classes of arcs, each of which has a rate of its own in the prior.

Arcs between two tables form a class. So do those that are favoured: between the nodes of one id in
two tables, and those that the user believes, by their weight.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import from_arcs
from omicdag.search.arc_sets import arc_keys

WEIGHT_CLASSES = 3  # Enough to tell strong beliefs from weak, with many arcs to judge each by.
MOST_FAVOURED = 32  # Parents of one node that are tried in every round.


@dataclass(frozen=True, eq=False)
class ArcClasses:
    """The classes of pairs of tables come first, and then the favoured ones.

    Attributes:
        table: A number for each feature's table.
        sources: Which features may be parents.
        between: The class of the arcs between each two tables.
        keys: The favoured arcs, sorted, with the class of each in `kinds`.
        pairs: How many pairs of nodes each class could join.
        favoured: Each node's favoured parents.
    """

    table: Ints
    sources: Bools
    between: Ints
    keys: Ints
    kinds: Ints
    pairs: Ints
    favoured: Ints

    @classmethod
    def of(cls, rules: Rules) -> Self:
        table, sources = np.zeros(rules.outcome, np.int64), rules.usable & rules.regulators
        if rules.features is not None:
            table = np.unique(rules.features.table, return_inverse=True)[1]
        first, second = np.triu_indices(table.max() + 1)
        between = np.zeros((table.max() + 1,) * 2, np.int64)
        between[first, second] = between[second, first] = np.arange(len(first))
        pairs = rules.pairs_between(table)[first, second]

        source, target = np.vstack([rules.namesakes, rules.believed]).T
        kind = np.append(between[*table[rules.namesakes.T]], len(first) + _weight_classes(rules))
        keys, listed = np.unique(arc_keys(source, target), return_index=True)
        allowed = rules.allows(source[listed], target[listed])
        keys, listed = keys[allowed], listed[allowed]
        source, target = source[listed], target[listed]
        kind = np.unique(kind[listed], return_inverse=True)[1]
        joined = np.unique([kind, np.minimum(source, target), np.maximum(source, target)], axis=1)
        pairs = np.append(pairs, np.bincount(joined[0])).astype(np.int64)
        best = np.argsort(-kind, kind="stable")
        favoured = from_arcs(source[best], target[best], rules.outcome)[:, :MOST_FAVOURED]
        return cls(table, sources, between, keys, len(first) + kind, pairs, favoured)

    @property
    def is_favoured(self) -> Bools:
        return np.asarray(np.arange(len(self.pairs)) > self.between.max())

    def of_arcs(self, source: Ints, target: Ints) -> Ints:
        """The class of each arc. The arguments broadcast, and so does the answer."""
        if len(self.pairs) == 1:
            return np.zeros(1, np.int64)
        kind = self.between[self.table[source], self.table[target]]
        if not len(self.keys):
            return np.asarray(kind)
        asked = arc_keys(source, target)
        place = np.searchsorted(self.keys, asked).clip(max=len(self.keys) - 1)
        return np.where(self.keys[place] == asked, self.kinds[place], kind)


def _weight_classes(rules: Rules) -> Ints:
    """A weight's sign says how a target responds, and not how sure the arc is."""
    sizes = np.abs(rules.weights)
    below = np.searchsorted(np.sort(sizes), sizes)
    return np.asarray(WEIGHT_CLASSES * below // max(len(sizes), 1))

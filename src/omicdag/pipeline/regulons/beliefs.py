"""Believed edges as regulons, whose regulators need not be measured."""

from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.nodes import Nodes

UNMEASURED = -1


@dataclass(frozen=True, eq=False)
class Beliefs:
    """Edges from the source numbered `row` to the feature `target`, sorted.

    Attributes:
        own: Each source's node, or `UNMEASURED`.
    """

    sources: tuple[str, ...]
    own: Ints
    row: Ints
    target: Ints
    weights: Floats

    @classmethod
    def of(
        cls, edges: Iterable[tuple[str, str, float]], nodes: Nodes, among: Collection[str] | None
    ) -> Self:
        """Those that end in a feature, and start `among` these names if any are given."""
        number, allowed = nodes.number, None if among is None else set(among)
        kept = sorted(
            (source, number[target], weight)
            for source, target, weight in edges
            if target in number and source != target and weight
            if allowed is None or source in allowed
        )
        names, row = np.unique(np.array([edge[0] for edge in kept], str), return_inverse=True)
        sources = tuple(names.tolist())
        return cls(
            sources,
            np.array([number.get(name, UNMEASURED) for name in sources], np.int64),
            row,
            np.array([edge[1] for edge in kept], np.int64),
            np.nan_to_num(np.array([edge[2] for edge in kept], np.float64), nan=1.0),
        )

    def regulons(self) -> Iterator[tuple[str, int, Ints, Floats]]:
        """Each source's name and node, with its targets and their weights."""
        ends = np.searchsorted(self.row, np.arange(len(self.sources) + 1))
        for at, name in enumerate(self.sources):
            some = slice(ends[at], ends[at + 1])
            yield name, int(self.own[at]), self.target[some], self.weights[some]

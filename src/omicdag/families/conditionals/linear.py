"""What the families with linear predictors share."""

from collections.abc import Iterator
from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.graph import starts
from omicdag.families.conditionals.base import Conditional, Labels, Parents
from omicdag.families.conditionals.cases import NUMBER

Terms = tuple[Ints, Floats, Ints, Ints, Ints, Floats]


@dataclass(frozen=True, eq=False)
class Linear(Conditional):
    """Each node has one predictor or more, and each predictor an intercept and some terms.

    Attributes:
        first_row: Where each node's predictors begin.
        first_term: Where each predictor's terms begin.
        slot: The place of a term's parent among the node's parents.
        level: The parent's level that a term flags, or NUMBER.
    """

    first_row: Ints
    intercept: Floats
    first_term: Ints
    slot: Ints
    level: Ints
    slope: Floats

    def predictor(self, row: int, parents: Parents, start: Floats | None = None) -> Floats:
        """The predictor's values. If `start` is given, they are added to it in place."""
        shape = np.broadcast_shapes(*map(np.shape, parents)) if start is None else ()
        total = np.zeros(shape) if start is None else start
        total += self.intercept[row]
        for slot, level, slope in self._terms(row):
            total += slope * (parents[slot] if level == NUMBER else parents[slot] == level)
        return total

    def with_terms(self, terms: Terms) -> Self:
        named: dict[str, Any] = dict(zip((f.name for f in fields(Linear)), terms, strict=True))
        return replace(self, **named)

    def parameters(self, at: int, parents: Labels) -> Iterator[tuple[int | None, str, float]]:
        rows = range(self.first_row[at], self.first_row[at + 1])
        for place, row in enumerate(rows):
            own = place if len(rows) > 1 else None
            yield own, "(intercept)", self.intercept[row]
            for slot, level, slope in self._terms(row):
                name, levels = parents[slot]
                yield own, name if level == NUMBER else f"{name}={levels[level]}", slope

    def _terms(self, row: int) -> Iterator[tuple[int, int, float]]:
        own = slice(self.first_term[row], self.first_term[row + 1])
        columns = self.slot[own].tolist(), self.level[own].tolist(), self.slope[own].tolist()
        return zip(*columns, strict=True)


def terms_of(nodes: list[tuple[Floats, Ints, Ints, Floats]]) -> Terms:
    """The fields of `Linear` from each node's intercepts, slots, levels and rows of slopes."""
    rows = np.array([len(intercepts) for intercepts, *_ in nodes])
    widths = np.array([len(slots) for _, slots, *_ in nodes])
    laid_out = (
        (intercepts, np.tile(slots, len(slopes)), np.tile(levels, len(slopes)), slopes.ravel())
        for intercepts, slots, levels, slopes in nodes
    )
    intercept, slot, level, slope = map(np.concatenate, zip(*laid_out, strict=True))
    return starts(rows), intercept, starts(widths.repeat(rows)), slot, level, slope

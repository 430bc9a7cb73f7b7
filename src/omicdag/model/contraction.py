"""The exact joint distribution of a few discrete nodes, by multiplying tables and summing out."""

from collections.abc import Mapping, Sequence
from math import prod
from typing import Any

import numpy as np
from opt_einsum.paths import greedy  # type: ignore[import-untyped]

from omicdag.arrays import Array, Bools, Floats
from omicdag.model.model import SET, Model

MOST_CELLS = 1 << 24  # 128 MB in any one table. Past that, sampling is quicker too.

Factor = tuple[list[int], Floats]  # Some nodes, and a table with an axis for each.


def contract(
    model: Model, among: Bools, known: Mapping[int, float], kept: Sequence[int]
) -> Floats | None:
    """A table in proportion to the chance of the `kept` nodes' levels and of what is `known`.

    None if a table on the way would be too large.
    """
    levels = model.nodes.levels.tolist()
    factors: list[Factor] = [([], np.ones(()))]
    for node in np.flatnonzero(among & (model.family != SET)).tolist():
        if (
            prod(levels[v] for v in [*model.graph.parents(node), node] if v not in known)
            > MOST_CELLS
        ):
            return None
        factor = table_of(model, node, known)
        if factor[0] or not factor[1].any():
            factors.append(factor)
    inputs: Any = [frozenset(nodes) for nodes, _ in factors]
    sizes: Any = {node: levels[node] for nodes in inputs for node in nodes}
    output: Any = frozenset(kept)
    uses = np.bincount([node for nodes in (*inputs, kept) for node in nodes] or [0])
    for step in greedy(inputs, output, sizes):
        pair = [factors.pop(at) for at in sorted(step, reverse=True)]
        joined = [node for nodes, _ in pair for node in nodes]
        if prod(levels[node] for node in set(joined)) > 4 * MOST_CELLS:
            return None
        np.subtract.at(uses, joined, 1)
        left = [node for node in dict.fromkeys(joined) if uses[node]]
        uses[left] += 1
        factors.append((left, _product(pair, left)))
    return _product(factors, list(kept))


def table_of(model: Model, node: int, known: Mapping[int, float]) -> Factor:
    """A node's probabilities, with an axis for each of its family that is not known."""
    parents, levels = model.graph.parents(node).tolist(), model.nodes.levels
    free = [parent for parent in dict.fromkeys(parents) if parent not in known]
    grids: dict[int, Array] = dict(zip(free, np.indices([*levels[free]], sparse=True), strict=True))
    values = [grids[p] if p in grids else np.array(known[p]) for p in parents]
    conditional, at = model.conditional(node)
    table = conditional.chances(at, values, levels[node])
    table = np.broadcast_to(table, (*levels[free], levels[node]))
    return (free, table[..., int(known[node])]) if node in known else ([*free, node], table)


def _product(factors: list[Factor], kept: list[int]) -> Floats:
    """Scaled to a largest cell of one, so that much evidence does not round it to zero."""
    axis = {node: at for at, node in enumerate({n for nodes, _ in factors for n in nodes})}
    operands: Any = [x for nodes, table in factors for x in (table, [axis[n] for n in nodes])]
    table = np.einsum(*operands, [axis[node] for node in kept])
    return np.asarray(table / (table.max() or 1))

"""A node's distribution given the values of others: exact where that is cheap, and else sampled.

The nodes that matter fall into three parts, each with its parents in itself or an earlier one:
the head, which is summed over if it is discrete and small and else sampled with weights; Gaussian
nodes, which are exactly normal given the head; and the rest, on which no evidence depends.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import inf, prod

import numpy as np

from omicdag.arrays import Array, Bools, Floats
from omicdag.errors import InputError
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.model.contraction import contract
from omicdag.model.linear_part import LinearPart
from omicdag.model.model import SET, Model

DRAWS = 200_000  # A probability's standard error is then at most 0.001.
FEWEST_DRAWS = 2_000
MOST_VALUES = 20_000_000
FEWEST_EFFECTIVE = 30  # With fewer, the error itself cannot be estimated.
MOST_ROWS = 1 << 16  # Combinations of levels that are worth listing, and not sampling.


@dataclass(frozen=True, eq=False)
class Marginal:
    """A weighted mixture.

    Attributes:
        values: For each component, a row of the levels' probabilities, or a normal one's mean.
        sd: The normal components' SD.
        effective: How many independent draws the components are worth; infinite if exact.
    """

    weights: Floats
    values: Floats
    sd: float
    effective: float


@dataclass(frozen=True, eq=False)
class _Rows:
    """Weighted rows of values. In each, the `normal` nodes vary about theirs with a covariance."""

    weights: Floats
    values: dict[int, Array]
    effective: float
    normal: list[int]
    covariance: Floats


def infer(
    model: Model,
    nodes: Sequence[int],
    known: Mapping[int, float],
    rng: np.random.Generator,
    draws: int = DRAWS,
) -> list[Marginal]:
    """`known` holds the evidence, and the value of each node that is `SET`."""
    is_gaussian = model.described_by(Gaussian)
    together = [node for node in dict.fromkeys(nodes) if is_gaussian[node]]
    groups = [together[at : at + 500] for at in range(0, len(together), 500)]
    groups += [[node] for node in nodes if not is_gaussian[node]]
    found: dict[int, Marginal] = {}
    for group in groups:
        found |= zip(group, _marginals(model, group, known, rng, draws), strict=True)
    return [found[node] for node in nodes]


def _marginals(
    model: Model, nodes: list[int], known: Mapping[int, float], rng: np.random.Generator, draws: int
) -> list[Marginal]:
    graph, is_gaussian, is_set = model.graph, model.described_by(Gaussian), model.family == SET
    behind_evidence = graph.ancestors(np.array([*known], np.int64))
    relevant = graph.ancestors(np.array(nodes)) | behind_evidence
    countable = model.nodes.is_discrete & ~graph.has_parent(~model.nodes.is_discrete & ~is_set)
    rest = relevant & ~(behind_evidence | is_gaussian | countable)
    if rest.any():
        rest = graph.downstream(np.flatnonzero(rest), relevant[graph.target][None])[0]
    early = relevant & ~rest
    head = graph.ancestors(np.flatnonzero(early & ~is_gaussian))
    linear = early & ~head
    draws = min(draws, max(MOST_VALUES // int((head | rest).sum() + len(known) + 1), FEWEST_DRAWS))

    wanted = [v for v in dict.fromkeys([*nodes, *graph.source[rest[graph.target]]]) if early[v]]
    normal, observed = [v for v in wanted if linear[v] and v not in known], [*known]
    observed = [node for node in observed if linear[node]]
    part = LinearPart.of(model, linear, normal + observed)
    kept = [v for v in dict.fromkeys([*wanted, *part.source]) if head[v] and v not in known]
    listed = _listed(model, head, known, kept) if (countable | is_set)[head].all() else None
    values, log_weights = listed or _weighted(model, head, known, rng, draws)
    evidence = np.array([known[node] for node in observed])
    means, covariance, likelihood = part.given(values, len(log_weights), evidence)
    values |= zip(normal, means, strict=True)
    weights = _weights(log_weights + likelihood, not listed)
    rows = _Rows(
        weights, values, inf if listed else 1 / float(weights @ weights), normal, covariance
    )
    if rest.any():
        rows = _carried_on(model, rows, wanted, rest, rng, draws)
    return [_marginal(model, rows, node, rest[node]) for node in nodes]


def _listed(
    model: Model, head: Bools, known: Mapping[int, float], kept: list[int]
) -> tuple[dict[int, Array], Floats] | None:
    """Every combination of the kept nodes' levels, with its log chance, if they are few."""
    small = prod(model.nodes.levels[kept].tolist()) <= MOST_ROWS
    if not small or (table := contract(model, head, known, kept)) is None:
        return None
    possible = np.flatnonzero(table)
    if not len(possible):
        raise InputError(
            "The evidence is impossible: the model gives these values no chance of occurring "
            "together, since no sample showed them so."
        )
    values: dict[int, Array] = {v: np.broadcast_to(x, len(possible)) for v, x in known.items()}
    values |= zip(kept, np.unravel_index(possible, table.shape) if kept else (), strict=True)
    return values, np.log(table.ravel()[possible])


def _weighted(
    model: Model, head: Bools, known: Mapping[int, float], rng: np.random.Generator, draws: int
) -> tuple[dict[int, Array], Floats]:
    """Draws with the evidence held fixed, each weighted by the chance of the evidence."""
    values: dict[int, Array] = {node: np.broadcast_to(x, draws) for node, x in known.items()}
    log_weights = np.zeros(draws)
    for node in model.run(model.noise(draws, rng), values, head):
        if node in known and model.family[node] != SET:
            conditional, at = model.conditional(node)
            log_weights += conditional.log_chance(at, model.parents(node, values), known[node])
    return values, log_weights


def _weights(logs: Floats, sampled: bool) -> Floats:
    weights = np.exp(logs - logs.max()) if np.isfinite(logs.max()) else np.zeros(len(logs))
    if weights.sum() ** 2 <= sampled * FEWEST_EFFECTIVE * np.square(weights).sum():
        raise InputError(
            "This query cannot be answered exactly in the memory allowed, and its evidence is "
            f"impossible or too unlikely to be met in {len(logs):,} draws. Give less evidence."
        )
    return np.asarray(weights / weights.sum())


def _carried_on(
    model: Model, rows: _Rows, parents: list[int], rest: Bools, rng: np.random.Generator, draws: int
) -> _Rows:
    """Draws from the rows, each with values for the rest."""
    chosen = rng.choice(len(rows.weights), draws, p=rows.weights)
    values = {node: rows.values[node][chosen] for node in parents}
    strengths, axes = np.linalg.eigh(rows.covariance)
    spread = axes * np.sqrt(strengths.clip(0)) @ rng.standard_normal((len(strengths), draws))
    for node, deviations in zip(rows.normal, spread, strict=True):
        values[node] += deviations
    for _ in model.run(model.noise(draws, rng), values, rest):
        pass
    effective = 1 / (1 / draws + 1 / rows.effective)
    return _Rows(np.full(draws, 1 / draws), values, effective, [], np.empty((0, 0)))


def _marginal(model: Model, rows: _Rows, node: int, is_last: bool) -> Marginal:
    values, sd = rows.values[node], 0.0
    if levels := model.nodes.levels[node]:
        conditional, at = model.conditional(node)
        # Its chances in each row vary less than its draws do.
        values = (
            conditional.chances(at, model.parents(node, rows.values), levels)
            if is_last
            else np.eye(levels)[values.astype(np.int64)]
        )
    elif node in rows.normal:
        at = rows.normal.index(node)
        sd = float(np.sqrt(max(rows.covariance[at, at], 0)))
    return Marginal(rows.weights, values, sd, rows.effective)

"""From a method's arcs to pairs of nodes, with arrows only where they are earned."""

import heapq
from collections import defaultdict

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.arrows import Reason
from omicdag.core.constraints import Rules
from omicdag.core.dag import accept_acyclic
from omicdag.methods.base import Fit

MAJORITY = 0.5 - 1e-9


def pairs_of(fit: Fit, rules: Rules) -> pd.DataFrame:
    """One row for each pair, best first, pointing the way that is best supported.

    `leaning` is the share of the support that goes from source to target, and `forced` says that
    the rules allow no other way. `remark` and `doubt` are for what a review has to say of a pair.
    """
    nodes = rules.outcome + 1
    low, high = np.minimum(fit.source, fit.target), np.maximum(fit.source, fit.target)
    keys, pair = np.unique(low * nodes + high, return_inverse=True)
    way = (fit.source > fit.target).astype(np.int64)
    probability, compelled, strength, reason = np.zeros((4, 2, len(keys)))
    probability[way, pair], compelled[way, pair] = fit.probability, fit.compelled
    strength[way, pair], reason[way, pair] = fit.strength, fit.reason

    ends, each = np.array([keys // nodes, keys % nodes]), np.arange(len(keys))
    required = rules.requires(ends, ends[::-1])
    possible = rules.allows(ends, ends[::-1]) | (probability > 0)
    forced = required | (possible & ~possible[::-1])
    best = (4.0 * forced + 2.0 * (compelled > 1 - MAJORITY) + probability).argmax(axis=0)
    earned, assumed = compelled[best, each] > 1 - MAJORITY, required[best, each]
    support = np.where(assumed, 1.0, np.minimum(probability.sum(axis=0), 1.0))
    source, target, is_forced = ends[best, each], ends[1 - best, each], forced[best, each]
    given = np.where(is_forced, _rule(rules, source, target), reason[best, each])
    directed = earned | is_forced
    table = pd.DataFrame(
        {
            "source": source,
            "target": target,
            "directed": directed,
            "support": support,
            "direction_support": np.minimum(compelled[best, each], 1.0),
            "reverse_support": np.minimum(compelled[1 - best, each], 1.0),
            "forced": is_forced,
            "reason": np.where(directed, given, Reason.NONE).astype(np.int64),
            "assumed": assumed,
            "leaning": probability[best, each] / np.maximum(support, 1e-300),
            "strength": strength.sum(axis=0),
            "remark": "",
            "doubt": "",
        }
    )
    return table.iloc[np.lexsort((-table["strength"], -support))].reset_index(drop=True)


def best_first(pairs: pd.DataFrame) -> pd.DataFrame:
    return pairs.sort_values("support", ascending=False, kind="stable", ignore_index=True)


def discounted(pairs: pd.DataFrame, chance: Floats, doubt: str | Array) -> pd.DataFrame:
    """The pairs with their support times `chance`. Those that lose their majority get `doubt`."""
    lowered = {
        name: pairs[name] * chance for name in ("support", "direction_support", "reverse_support")
    }
    is_lost = (pairs["support"] >= MAJORITY) & (lowered["support"] < MAJORITY)
    return best_first(pairs.assign(**lowered, doubt=np.where(is_lost, doubt, pairs["doubt"])))


def _rule(rules: Rules, source: Ints, target: Ints) -> Ints:
    """The `Reason` for arcs that the rules allow only one way round."""
    reason = np.full(len(source), Reason.CONSTRAINT)
    if features := rules.features:
        reason[np.isin(source, np.flatnonzero(features.lag > 0))] = Reason.TIME
        done = np.flatnonzero(features.role == "perturbation")
        reason[np.isin(source, done)] = Reason.PERTURBATION
    reason[target == rules.outcome] = Reason.OUTCOME
    return reason


def with_dag(edges: pd.DataFrame, nodes: int) -> pd.DataFrame:
    """The edges, with undirected ones turned to form a representative DAG, and `in_dag`.

    Arrows enter first, by falling support, then edges that lean one way. An arrow that would
    close a cycle is passed over.
    """
    source, target = (edges[end].to_numpy(np.int64, copy=True) for end in ("source", "target"))
    directed = edges["directed"].to_numpy(bool)
    free = ~directed & (edges["leaning"].to_numpy() < 0.99)
    rank = _visiting_order(source[free], target[free], np.bincount(target[~free], minlength=nodes))
    turned = free & (rank[source] > rank[target])
    source[turned], target[turned] = target[turned], source[turned]

    order = np.lexsort((free, ~directed, ~edges["assumed"].to_numpy(bool)))
    # An undirected edge that closes a cycle one way cannot close one the other way too.
    tries = np.concatenate([order, order[~directed[order]]])
    reverse = np.arange(len(tries)) >= len(order)
    tail, head = np.where(reverse, [target[tries], source[tries]], [source[tries], target[tries]])
    accepted = accept_acyclic(np.ascontiguousarray(tail), np.ascontiguousarray(head), nodes)
    in_dag = np.zeros(len(edges), bool)
    in_dag[tries[accepted]] = True
    source[tries[accepted]], target[tries[accepted]] = tail[accepted], head[accepted]
    return edges.assign(source=source, target=target, in_dag=in_dag)


def _visiting_order(first: Ints, second: Ints, parents: Ints) -> Floats:
    """Maximum cardinality search, which directs a chordal graph without making a collider."""
    neighbours = defaultdict(list)
    for a, b in zip(first.tolist(), second.tolist(), strict=True):
        neighbours[a].append(b)
        neighbours[b].append(a)
    rank, seen = np.full(len(parents), np.inf), dict.fromkeys(neighbours, 0)
    queue = sorted((0, -int(parents[node]), node) for node in neighbours)
    visited = 0
    while queue:
        node = heapq.heappop(queue)[2]
        if rank[node] == np.inf:
            rank[node], visited = visited, visited + 1
            for other in neighbours[node]:
                seen[other] += 1
                heapq.heappush(queue, (-seen[other], -int(parents[other]), other))
    return rank

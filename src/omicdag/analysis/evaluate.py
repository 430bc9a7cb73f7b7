"""How well a learned network matches a known one."""

import math
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.arrows import arrow_reasons
from omicdag.core.constraints import Rules
from omicdag.core.dag import accept_acyclic
from omicdag.core.parents import NONE, from_arcs, to_arcs
from omicdag.errors import InputError, examples


def compare(
    edges: pd.DataFrame,
    truth: Iterable[tuple[str, str]],
    nodes: Sequence[str],
    ranking: pd.DataFrame | None = None,
) -> dict[str, Any]:
    """Metrics over ordered pairs (`directed`) and unordered ones (`undirected`), and the SHD.

    An undirected edge counts as both of its arcs. Pairs missing from the ranking tie for last.
    The SHD is between CPDAGs: that of the arcs marked `in_dag`, or without that column the edges
    as they are marked. True edges that name a node outside `nodes` are left out, and counted.
    """
    index, size = pd.Index(nodes), len(nodes)

    def numbered(table: pd.DataFrame) -> Ints:
        return np.array([index.get_indexer(pd.Index(table[end])) for end in ("source", "target")])

    listed = pd.DataFrame(sorted(set(truth)), columns=["source", "target"])
    true = numbered(listed)
    known = (true >= 0).all(axis=0)
    if len(listed) and not known.any():
        raise InputError(
            f"No true edge joins two of the network's nodes: the truth has "
            f"{examples(listed['source'].unique(), 3)}; the network has {examples(nodes, 3)}."
        )
    true = true[:, known & (true[0] != true[1])]
    found, directed = numbered(edges), edges["directed"].to_numpy(bool)
    arcs = np.hstack([found, found[::-1, ~directed]])

    metrics: dict[str, Any] = {}
    for name, ordered in (("directed", True), ("undirected", False)):
        pairs = size * (size - 1) // (1 if ordered else 2)
        positives = np.unique(_keys(true, size, ordered))
        metrics[name] = _confusion(np.unique(_keys(arcs, size, ordered)), positives, pairs)
        if ranking is not None:
            keys = _keys(numbered(ranking), size, ordered)
            best = ranking["score"].groupby(keys).max()
            hits = np.isin(best.index, positives)
            metrics[name] |= curve_areas(best.to_numpy(float), hits, len(positives), pairs)

    if "in_dag" in edges:
        in_dag = edges["in_dag"].to_numpy(bool)
        marks = _marks(found[:, ~in_dag], False) | _cpdag(found[:, in_dag], size)
    else:
        marks = _marks(found, directed)
    true_marks = _cpdag(true, size)
    metrics["shd"] = sum(marks.get(pair) != true_marks.get(pair) for pair in marks | true_marks)
    metrics["true_edges_left_out"] = int((~known).sum())
    return metrics


def curve_areas(scores: Floats, hits: Bools, positives: int, pairs: int) -> dict[str, float]:
    """AUROC, and AUPR as average precision, when `pairs` less the scored ones tie for last."""
    if not 0 < positives < pairs:
        return {"auroc": math.nan, "aupr": math.nan}
    order = np.argsort(-scores, kind="stable")
    last_of_tie = np.diff(scores[order], append=-np.inf) != 0
    true = np.concatenate([[0], np.cumsum(hits[order])[last_of_tie], [positives]])
    taken = np.concatenate([[0], np.flatnonzero(last_of_tie) + 1, [pairs]])
    return {
        "auroc": float(np.trapezoid(true / positives, (taken - true) / (pairs - positives))),
        "aupr": float(np.diff(true) @ (true[1:] / taken[1:]) / positives),
    }


def _keys(arcs: Ints, size: int, ordered: bool) -> Ints:
    first, second = arcs if ordered else np.sort(arcs, axis=0)
    return np.asarray(first * size + second)


def _confusion(found: Ints, true: Ints, pairs: int) -> dict[str, float]:
    tp = int(np.isin(found, true).sum())
    fp, fn = len(found) - tp, len(true) - tp
    tn = pairs - tp - fp - fn

    def share(part: float, whole: float) -> float:
        return part / whole if whole else 0.0

    return {
        "tp": tp,
        "fp": fp,
        "fn": fn,
        "tpr": share(tp, tp + fn),
        "fpr": share(fp, fp + tn),
        "fdr": share(fp, tp + fp),
        "ppv": share(tp, tp + fp),
        "accuracy": share(tp + tn, pairs),
        "f": share(2 * tp, 2 * tp + fp + fn),
        "mcc": share(tp * tn - fp * fn, math.sqrt((tp + fp) * (tp + fn) * (tn + fp) * (tn + fn))),
        "hamming": fp + fn,
    }


def _marks(arcs: Ints, directed: Bools | bool) -> dict[frozenset[int], int]:
    """For each joined pair, the node at its arrowhead, or NONE."""
    marks: dict[frozenset[int], int] = {}
    for pair, head in zip(arcs.T.tolist(), np.where(directed, arcs[1], NONE).tolist(), strict=True):
        marks[frozenset(pair)] = NONE if frozenset(pair) in marks else head
    return marks


def _cpdag(arcs: Ints, size: int) -> dict[frozenset[int], int]:
    """A graph with cycles has no CPDAG, so it stands as it is."""
    source, target = np.ascontiguousarray(arcs, np.int64)
    if not accept_acyclic(source, target, size).all():
        return _marks(arcs, True)
    parents = from_arcs(source, target, size)
    compelled = arrow_reasons(parents, Rules.free(size))[parents != NONE] > 0
    return _marks(np.array(to_arcs(parents)), compelled)

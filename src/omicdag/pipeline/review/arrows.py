"""Which arrows are drawn, and on what grounds."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import ndtr

from omicdag.arrays import Array, Bools, Ints
from omicdag.core.arrows import Reason, propagated
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE
from omicdag.pipeline.review.anchors import Verdict, verdicts
from omicdag.pipeline.review.colliders import REFUTED, Colliders, fits
from omicdag.pipeline.review.graph import Graph

ASSUMED = [Reason.OUTCOME, Reason.ROOT]
ALIKE = "The data fit either direction of the edges without an arrow."
MISFIT = (
    "Colliders gave no arrows{where}, since the check did not show that the model fits: in such "
    "data they point the wrong way about as often as not. Perturbations, a time course, "
    "--regulators, or variants or copy numbers in an earlier tier would direct edges."
)


def with_named_colliders(pairs: pd.DataFrame, features: Nodes) -> pd.DataFrame:
    """The method's own arrows. Those that come from a collider say which."""
    graph = Graph.believed(pairs, len(features))
    is_due = pairs["reason"].to_numpy()[graph.rows] == Reason.COLLIDER
    is_drawn = pairs["directed"].to_numpy()[graph.rows]
    colliders = Colliders.of(graph, is_drawn)
    remarks = pairs["remark"].to_numpy(object, copy=True)
    remarks[graph.rows[is_due]] = _origins(graph, colliders, is_drawn, features)[is_due]
    return pairs.assign(remark=remarks)


def with_trusted_arrows(
    pairs: pd.DataFrame, data: Dataset, is_suspect: Bools
) -> tuple[pd.DataFrame, str]:
    """The pairs with only the arrows that are earned, and why the others have none.

    `is_suspect` marks the features in whose table the model is already known not to hold.
    """
    graph, features = Graph.believed(pairs, data.size), data.features
    found = list(verdicts(graph, data))
    compelled = pairs["directed"].to_numpy()
    colliders = Colliders.of(graph, compelled[graph.rows]).tested(graph, data)
    check = _Check.of(graph, features, colliders, found, is_suspect)

    given = pairs["forced"].to_numpy() | pairs["reason"].isin(ASSUMED).to_numpy()
    reason = np.where(given, pairs["reason"], Reason.NONE)
    is_perturbed = np.append(data.is_perturbed, False)[pairs[["source", "target"]].to_numpy()]
    reason[compelled & ~given & is_perturbed.any(axis=1)] = Reason.PERTURBATION

    source, target = (pairs[end].to_numpy(np.int64, copy=True) for end in ("source", "target"))
    remarks, is_open = pairs["remark"].to_numpy(object, copy=True), compelled[graph.rows]
    agrees = np.ones(len(graph.rows), bool)
    for verdict in found:
        if verdict.way and not reason[row := graph.rows[verdict.arc]]:
            ends = graph.source[verdict.arc], graph.target[verdict.arc]
            source[row], target[row] = ends[:: verdict.way]
            reason[row], agrees[verdict.arc] = Reason.ANCHOR, verdict.way > 0
            remarks[row] = f"anchored by {features[verdict.anchor]}"

    # What follows from other arrows does so by the model, and so needs the check too.
    is_open &= check.passes & agrees
    colliders = colliders.only((colliders.p_values > REFUTED) & agrees[colliders.arcs].all(axis=1))
    colliders = colliders.only(is_open[colliders.arcs].any(axis=1))
    own = np.where(agrees, reason[graph.rows], Reason.NONE)
    own = _spread(graph, own, np.isin(np.arange(len(own)), colliders.arcs), is_open)
    is_new = (own != Reason.NONE) & (reason[graph.rows] == Reason.NONE)
    reason[graph.rows[is_new]] = own[is_new]
    is_due = own == Reason.COLLIDER
    remarks[graph.rows[is_due]] = _origins(graph, colliders, own > 0, features)[is_due]

    turned = source != pairs["source"].to_numpy()
    decided = pairs.assign(
        source=source,
        target=target,
        directed=reason != Reason.NONE,
        reason=reason,
        remark=remarks,
        direction_support=np.where(turned, pairs["reverse_support"], pairs["direction_support"]),
        leaning=np.where(compelled, 1.0, pairs["leaning"]),  # The DAG still follows the search.
    )
    withheld = compelled[graph.rows] & (reason[graph.rows] == Reason.NONE) & ~check.passes
    return decided, check.why(withheld)


@dataclass(frozen=True, eq=False)
class _Check:
    """For each arc, its pair of tables, and whether the model fits the arcs between those."""

    tables: Array
    passes: Bools

    @classmethod
    def of(
        cls,
        graph: Graph,
        features: Nodes,
        colliders: Colliders,
        found: list[Verdict],
        suspect: Bools,
    ) -> "_Check":
        ends = np.column_stack([graph.source, graph.target])
        names, numbers = np.unique(features.table, return_inverse=True)
        tables = np.sort(numbers[ends], axis=1)
        group, passes = tables @ [len(names), 1], np.ones(len(ends), bool)
        shortfall = np.full(len(ends), np.nan)
        shortfall[[verdict.arc for verdict in found]] = [verdict.shortfall for verdict in found]
        for members in group == np.unique(group)[:, None]:
            parents = colliders.p_values[members[colliders.arcs].any(axis=1)]
            # A hidden common cause makes a flawless collider, but an anchor cannot cross it.
            anchors = ndtr(-shortfall[members & ~np.isnan(shortfall)])
            passes[members] = fits(parents, suspect[ends[members]].all()) and fits(anchors, False)
        return cls(names[tables], passes)

    def why(self, withheld: Bools) -> str:
        if not withheld.any():
            return ALIKE
        places = sorted(
            f"within {one}" if one == other else f"between {one} and {other}"
            for one, other in set(map(tuple, self.tables[withheld].tolist()))
            if one and other
        )
        return MISFIT.format(where=f" {' or '.join(places)}" if places else "")


def _spread(graph: Graph, reasons: Ints, in_collider: Bools, is_open: Bools) -> Ints:
    """Each arc's reason, once colliders have theirs and each arrow has compelled what it can."""
    reasons = np.where((reasons == Reason.NONE) & in_collider & is_open, Reason.COLLIDER, reasons)
    present = graph.arcs_into != NONE
    arcs, seeds = graph.arcs_into[present], reasons.copy()
    order = Reason.COLLIDER, Reason.PERTURBATION, Reason.ANCHOR, Reason.TIME, Reason.CONSTRAINT
    known = np.zeros(present.shape, bool)
    for reason in filter(lambda reason: (seeds == reason).any(), order):
        known[present] |= seeds[arcs] == reason
        known = propagated(graph.parents, known)
        follows = arcs[known[present] & is_open[arcs] & (reasons[arcs] == Reason.NONE)]
        reasons[follows] = reason
    return reasons


def _origins(graph: Graph, colliders: Colliders, is_drawn: Bools, features: Nodes) -> Array:
    """For each arc, the words for the collider that it is part of, or else follows from."""
    arcs = len(graph.rows)
    own, of_node = np.full(arcs, NONE), np.full(graph.size, NONE)
    # Pairs come best first, so each arc is named with its best supported partner.
    listed, first = np.unique(colliders.arcs, return_index=True)
    own[listed] = first // 2
    of_node[graph.target[listed]] = own[listed]
    for arc in np.flatnonzero(is_drawn)[np.argsort(graph.rank[graph.target[is_drawn]])].tolist():
        if of_node[graph.target[arc]] == NONE:
            of_node[graph.target[arc]] = of_node[graph.source[arc]]
    upstream = np.where(of_node[graph.source] == NONE, of_node[graph.target], of_node[graph.source])
    words = np.full(arcs, "", object)
    for arc, number in enumerate(np.where(own == NONE, upstream, own).tolist()):
        if number != NONE:
            one, other = (features[node] for node in graph.source[colliders.arcs[number]])
            collider = (
                f"collider {one} -> {features[graph.target[colliders.arcs[number, 0]]]} <- {other}"
            )
            words[arc] = collider if own[arc] != NONE else f"follows from the {collider}"
    return words

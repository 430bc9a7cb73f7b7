"""Which arrows are drawn, and on what grounds."""

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.arrows import Reason, propagated
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE
from omicdag.core.stand_ins import plain_name
from omicdag.pipeline.pairs import MAJORITY
from omicdag.pipeline.review.anchors import Verdict, verdicts
from omicdag.pipeline.review.colliders import REFUTED, Colliders, Standing, fits
from omicdag.pipeline.review.graph import Graph
from omicdag.wording import in_words

# An arc can be sure of a collider while its possible partners share their support.
PARTNER = 0.2
# In standard errors: where anchors fall this short of what an arc predicts, a hidden common cause
# is about as likely as the arc.
SHORT = 1.0
ALIKE = "The data fit either direction of the edges without an arrow."
MISFIT = (
    "Colliders gave no arrows{where}, since the check did not show that the model fits: in such "
    "data they point the wrong way about as often as not. Perturbations, a time course, "
    "known regulators, or tiers with variants or copy numbers first would direct edges."
)


def with_named_colliders(pairs: pd.DataFrame, features: Nodes) -> pd.DataFrame:
    """The method's own arrows. Those that come from a collider say which."""
    graph = Graph.believed(pairs, len(features))
    is_due = pairs["reason"].to_numpy()[graph.rows] == Reason.COLLIDER
    is_drawn = pairs["directed"].to_numpy()[graph.rows]
    colliders = Colliders.of(graph, is_drawn)
    remarks = pairs["remark"].to_numpy(object, copy=True)
    remarks[graph.rows[is_due]] = _origins(colliders, is_drawn, features)[is_due]
    return pairs.assign(remark=remarks)


def with_trusted_arrows(
    pairs: pd.DataFrame, data: Dataset, standing: Ints
) -> tuple[pd.DataFrame, str]:
    """The pairs with only the arrows that are earned, and why the others have none.

    `standing` is the `Standing` of each feature's table.
    """
    compelled = pairs["directed"].to_numpy()
    found = list(verdicts(Graph.believed(pairs, data.size), data, standing == Standing.SOUND))
    shortfall = np.full(len(pairs), np.nan)
    shortfall[[verdict.row for verdict in found]] = [verdict.shortfall for verdict in found]
    graph = Graph.believed(pairs, data.size, PARTNER)
    colliders = Colliders.of(graph, compelled[graph.rows])
    leans = colliders.leans(data)
    # A weak partner is often a mere echo of the other parent, so it says nothing of the model.
    is_firm = pairs["support"].to_numpy()[graph.rows[colliders.arcs]].min(axis=1) >= MAJORITY
    firm = colliders.only(is_firm), leans[is_firm]
    fitting = _fitting(*firm, shortfall[graph.rows], data, standing)

    pairs = _with_anchors(_from_design(pairs, data), found, data.features)
    reason, remarks = (pairs[name].to_numpy(copy=True) for name in ("reason", "remark"))
    is_given = reason[graph.rows] != Reason.NONE
    is_turned = is_given & (pairs["source"].to_numpy()[graph.rows] != graph.source)
    # What follows from other arrows does so by the model, and so needs the check too.
    is_credible = fitting[graph.source] & fitting[graph.target] & ~is_turned
    is_credible &= ~(shortfall[graph.rows] > SHORT)
    is_open = is_credible & compelled[graph.rows]
    colliders = colliders.only((np.abs(leans) < REFUTED) & is_credible[colliders.arcs].all(axis=1))
    reasons = _spread(colliders, np.where(is_turned, Reason.NONE, reason[graph.rows]), is_open)
    reason[graph.rows[~is_given]] = reasons[~is_given]
    is_due = reasons == Reason.COLLIDER
    remarks[graph.rows[is_due]] = _origins(colliders, reasons > 0, data.features)[is_due]

    leaning = np.where(compelled, 1.0, pairs["leaning"])  # The DAG still follows the search.
    pairs = pairs.assign(directed=reason > 0, reason=reason, remark=remarks, leaning=leaning)
    return pairs, _why_undirected(data.features, fitting)


def _from_design(pairs: pd.DataFrame, data: Dataset) -> pd.DataFrame:
    """The pairs with only those reasons that need no model: assumptions and perturbations."""
    is_perturbed = np.append(data.is_perturbed, False)[pairs[["source", "target"]].to_numpy()]
    is_assumed = pairs["forced"] | pairs["reason"].isin([Reason.OUTCOME, Reason.ROOT])
    grounds = [is_assumed, pairs["directed"] & is_perturbed.any(axis=1)]
    return pairs.assign(reason=np.select(grounds, [pairs["reason"], Reason.PERTURBATION]))


def _with_anchors(pairs: pd.DataFrame, found: list[Verdict], features: Nodes) -> pd.DataFrame:
    names = "source", "target", "reason", "remark"
    source, target, reason, remarks = (pairs[name].to_numpy(copy=True) for name in names)
    for verdict in found:
        if verdict.arrow and not reason[row := verdict.row]:
            source[row], target[row] = verdict.arrow
            anchor = plain_name(features[verdict.anchor])
            reason[row], remarks[row] = Reason.ANCHOR, f"anchored by {anchor}"
    share = pairs["direction_support"].where(source == pairs["source"], pairs["reverse_support"])
    return pairs.assign(
        source=source, target=target, reason=reason, remark=remarks, direction_support=share
    )


def _fitting(
    colliders: Colliders, leans: Floats, shortfall: Floats, data: Dataset, standing: Ints
) -> Bools:
    """Which features are in a table that the model fits, as judged by the arcs within it."""
    graph, features, fitting = colliders.graph, data.features, np.zeros(data.size, bool)
    for name, nodes in features.tables.items():
        within = (features.table[[graph.source, graph.target]] == name).all(axis=0)
        parents = leans[within[colliders.arcs].all(axis=1)]
        # A hidden common cause makes a flawless collider, but an anchor cannot cross it.
        # Nor were anchors picked for their luck with the target, so their test allows for none.
        anchors = shortfall[within & ~np.isnan(shortfall)]
        fitting[nodes] = fits(parents, data.dof, standing[nodes].max()) and fits(anchors, np.inf)
    return fitting


def _why_undirected(features: Nodes, fitting: Bools) -> str:
    tables = [name for name in sorted(set(features.table[~fitting].tolist())) if name]
    where = f" in {in_words(tables)}" if tables else ""
    return ALIKE if fitting.all() else MISFIT.format(where=where)


def _spread(colliders: Colliders, reasons: Ints, is_open: Bools) -> Ints:
    """Each arc's reason, once colliders have theirs and each arrow has compelled what it can."""
    graph, in_collider = colliders.graph, np.isin(np.arange(len(reasons)), colliders.arcs)
    reasons = np.where((reasons == Reason.NONE) & in_collider & is_open, Reason.COLLIDER, reasons)
    present = graph.arcs_into != NONE
    arcs, seeds = graph.arcs_into[present], reasons.copy()
    order = Reason.COLLIDER, Reason.PERTURBATION, Reason.ANCHOR, Reason.TIME, Reason.CONSTRAINT
    known, may_follow = np.zeros((2, *present.shape), bool)
    may_follow[present] = is_open[arcs]
    for reason in filter(lambda reason: (seeds == reason).any(), order):
        known[present] |= seeds[arcs] == reason
        known = propagated(graph.parents, known, may_follow)
        follows = arcs[known[present] & (reasons[arcs] == Reason.NONE)]
        reasons[follows] = reason
    return reasons


def _origins(colliders: Colliders, is_drawn: Bools, features: Nodes) -> Array:
    """For each arc, the words for the collider that it is part of, or else follows from."""
    graph, arcs = colliders.graph, len(is_drawn)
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
            both = colliders.arcs[number]
            nodes = *graph.source[both], graph.target[both[0]]
            one, other, child = (plain_name(features[node]) for node in nodes)
            collider = f"collider {one} -> {child} <- {other}"
            words[arc] = collider if own[arc] != NONE else f"follows from the {collider}"
    return words

"""From the reported edges and signals to the doubts that a model carries with it."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.arrows import Reason, arrow_reasons
from omicdag.core.constraints import Rules
from omicdag.core.graph import Graph
from omicdag.core.parents import NONE, from_arcs
from omicdag.families.conditionals.cases import Cases
from omicdag.families.conditionals.moments import Moments
from omicdag.families.conditionals.outcome import outcome_slopes
from omicdag.model.doubts import DOUBTED, FIXED, LOOPING, REVERSIBLE, Carriers, Doubts, Evidence

# A node's covariances grow with the square of its possible parents. Past this many edges that
# could be turned towards it, it is a hub, and the weaker ones are taken to lead away from it.
MOST_TURNED = 32
_EVIDENCE = {"anchor": Evidence.ANCHOR, "constraint": Evidence.ASSUMPTION}


def doubts_of(cases: Cases, edges: pd.DataFrame, carriers: Carriers) -> Doubts:
    """`edges` are those into features, best first."""
    size = len(cases.nodes)
    source, target = edges[["source", "target"]].to_numpy(np.int64).T
    directed, in_dag = edges["directed"].to_numpy(bool), edges["in_dag"].to_numpy(bool)
    turnable = ~directed & in_dag
    turnable[turnable] = (
        pd.Series(source[turnable]).groupby(source[turnable]).cumcount() < MOST_TURNED
    )
    standing = np.where(in_dag, FIXED, LOOPING)
    withheld = edges["direction_support"].to_numpy(np.float64) > 0.5
    withheld[in_dag] |= _compelled(source[in_dag], target[in_dag], directed[in_dag], size)
    doubted = _joined_to(source[turnable], target[turnable], withheld[turnable], size)
    standing[turnable] = np.where(doubted, DOUBTED, REVERSIBLE)

    edge = np.append(np.arange(len(edges)), np.flatnonzero(turnable))
    tail, head = np.append(source, target[turnable]), np.append(target, source[turnable])
    order = np.lexsort((tail, head))
    edge, graph = edge[order], Graph.of(tail[order], head[order], size)
    return Doubts(
        Moments.of(cases, graph),
        standing[edge],
        in_dag[edge] & (order < len(edges)),
        edges["support"].to_numpy(np.float64)[edge],
        _evidence(cases, edges, source)[edge],
        carriers,
        *_levels_by_perturbation(cases),
    )


def _levels_by_perturbation(cases: Cases) -> Floats:
    levels, nodes = np.full((2, len(cases.nodes)), np.nan), np.flatnonzero(cases.data.is_perturbed)
    if len(nodes := nodes[cases.nodes.kind[nodes] == "continuous"]):
        columns, natural = cases.columns.first[nodes], cases.natural(nodes)
        rows, groups = cases.net_rows(columns), np.array([natural, ~natural])
        shifts = (rows * groups).sum(axis=2) / groups.sum(axis=2).clip(1)
        levels[:, nodes] = cases.parts.mean[columns] + shifts
    return levels


def _compelled(source: Ints, target: Ints, directed: Bools, size: int) -> Bools:
    """The arcs of a DAG that cannot be turned without changing its colliders or a known arrow."""
    parents = from_arcs(source, target, size)
    rules = replace(Rules.free(size), required=np.column_stack([source, target])[directed])
    compelled = np.empty(len(source), bool)
    reasons = arrow_reasons(parents, rules)[parents != NONE]
    compelled[np.argsort(target, kind="stable")] = reasons != Reason.NONE
    return compelled


def _joined_to(source: Ints, target: Ints, flagged: Bools, size: int) -> Bools:
    """The edges in one piece with a flagged one.

    Where a collider is not trusted, neither is the absence of one beside it.
    """
    both_ways = Graph.of(np.append(source, target), np.append(target, source), size)
    return np.asarray(both_ways.ancestors(source[flagged])[source])


def _evidence(cases: Cases, edges: pd.DataFrame, source: Ints) -> Ints:
    """An experiment vouches only for the arcs out of what was perturbed."""
    nodes, why = cases.nodes, edges.get("arrow_reason")
    if why is None:
        why = edges["reason"].map({reason.value: reason.name.lower() for reason in Reason})
    evidence = why.map(_EVIDENCE).fillna(Evidence.ASSOCIATION).to_numpy(np.int64, copy=True)
    evidence[nodes.lag[source] > 0] = Evidence.TIME
    perturbed = np.isin(source, cases.data.perturbed) | (nodes.role[source] == "perturbation")
    evidence[perturbed] = Evidence.EXPERIMENT
    return np.where(edges["directed"].to_numpy(bool), evidence, Evidence.ASSOCIATION)


def carriers_of(cases: Cases, edges: pd.DataFrame, signals: pd.DataFrame | None) -> Carriers:
    """`edges` are those into the outcome. One that is part of no signal is a signal of its own.

    The model gives each signal to the node that has an edge, or else to its likeliest carrier.
    """
    parents = dict(zip(edges["source"].tolist(), edges["support"].tolist(), strict=True))
    assumed = set(edges["source"][edges["assumed"]].tolist())
    groups: list[dict[int, float]] = []
    for _, rows in () if signals is None else signals.groupby("signal", sort=False):
        chances = zip(
            rows["node"].map(cases.nodes.number.get), rows["support"] * rows["share"], strict=True
        )
        group = {int(node): chance for node, chance in chances if pd.notna(node) and chance > 0}
        if group and not assumed & group.keys():
            groups.append(group)
    leads = [
        next((node for node in group if node in parents), next(iter(group))) for group in groups
    ]
    for node in sorted(parents.keys() - set(leads)):
        groups.append({node: parents[node]})
        leads.append(node)

    fits = [np.zeros((2, max(cases.nodes.levels[cases.data.size :].max(initial=0), 1), 0))]
    for signal, group in enumerate(groups):
        for node in group:
            others = [lead for at, lead in enumerate(leads) if at != signal and lead != node]
            columns, member = cases.columns.of(np.array([node, *others]))
            fits.append(np.array(outcome_slopes(cases, columns))[:, :, member == 0])
    members = np.array([node for group in groups for node in group], np.int64)
    signal_of = np.repeat(np.arange(len(groups)), [len(group) for group in groups])
    chance = np.array([chance for group in groups for chance in group.values()], np.float64)
    in_model = members == np.array(leads, np.int64)[signal_of]
    return Carriers(members, signal_of, chance, in_model, *np.concatenate(fits, axis=2))

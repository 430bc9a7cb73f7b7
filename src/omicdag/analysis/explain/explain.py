"""Why two nodes have an edge, or why not."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from omicdag.analysis.explain.association import Association, StoredPairs, adjustments, factor_names
from omicdag.analysis.explain.findings import about_factor, as_alternative, as_signal, find_factor
from omicdag.analysis.explain.links import Links
from omicdag.analysis.explain.missing_edge import Account, MissingEdge
from omicdag.core.arrows import REASON_WORDS
from omicdag.core.constraints import Constraints
from omicdag.core.nodes import FREE
from omicdag.errors import InputError, counted
from omicdag.model.lookup import co_parents, display_names, find_node, outcome_name, rows_between
from omicdag.model.phrases import outcome_phrase
from omicdag.model.result import Result
from omicdag.pipeline.recording.stored_data import features_of
from omicdag.wording import in_words

_ASSUMED = ("constraint", "outcome", "root")
_NO_DATA = (
    "This result was saved with --no-data, so {} cannot be measured. "
    "Learn it again without that option for the full answer."
)


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `Network.explain` returns. Print it for the answer in plain words.

    Attributes:
        source: The edge's source if there is an edge, or else the first node; as an id.
        target: The other node.
        cause: "edge" if there is one. Otherwise "mediator", "common cause", "other features",
            "covariate", "hidden factor", "near twin", "twins", "dropped", "constraint",
            "no association", "too little evidence", "negligible", "noise", "not chosen", "signal"
            or "unknown"; and for a hidden factor, "signal", "no signal" or "loading".
        explained_by: The features, covariates or hidden factors behind that cause.
        support: None without resampling, or for a pair that is not among the near misses.
        marginal: The association with nothing held fixed, if it can be measured.
        adjusted: The association with most held fixed; for an edge, as in the table of edges.
    """

    source: str
    target: str
    cause: str
    lines: tuple[str, ...]
    explained_by: tuple[str, ...] = ()
    directed: bool = False
    support: float | None = None
    marginal: Association | None = None
    adjusted: Association | None = None

    @property
    def is_edge(self) -> bool:
        return self.cause == "edge"

    def __str__(self) -> str:
        return "\n".join(self.lines)

    __repr__ = __str__


def explain(result: Result, first: str, second: str) -> Explanation:
    for one, other in ((first, second), (second, first)):
        if factor := find_factor(result, one):
            node = find_node(result, other)
            name = node["alias_of"] or node["name"]
            account = about_factor(result, factor, name)
            lines = (account.sentence,)
            return Explanation(factor["name"], name, account.cause, lines, account.names)
    nodes, labels = [find_node(result, name) for name in (first, second)], display_names(result)
    if nodes[0]["name"] == nodes[1]["name"]:
        raise InputError(f"Both names are {nodes[0]['name']}. Give two different nodes.")
    a, b = (node["alias_of"] or node["name"] for node in nodes)
    for node in nodes:
        if node["dropped"] and not node["alias_of"]:
            line = (
                f"No edge: {labels[node['name']]} was dropped before learning ({node['dropped']})."
            )
            return Explanation(a, b, "dropped", (line,), (node["name"],))
    if a == b:
        names = in_words([labels[node["name"]] for node in nodes])
        line = (
            f"No edge: {names} are twins, too alike to tell apart, and {labels[a]} stands for both."
        )
        return Explanation(nodes[0]["name"], nodes[1]["name"], "twins", (line,), (a,))

    edges = rows_between(result.edges, a, b)
    if len(edges):
        explanation = _edge(result, edges.iloc[int((edges["source"] == a).argmax())])
    else:
        explanation = _no_edge(result, *((b, a) if a == outcome_name(result) else (a, b)))
    aliases = [
        f"{labels[node['name']]} is a twin of {labels[node['alias_of']]}, which stands for it."
        for node in nodes
        if node["alias_of"]
    ]
    return replace(explanation, lines=(*aliases, *explanation.lines))


def _edge(result: Result, edge: Any) -> Explanation:
    source, target, labels = edge["source"], edge["target"], display_names(result)
    removed = adjustments(result, hidden=outcome_name(result) not in (source, target))
    stages = [Association.of(edge, [*removed, *co_parents(result, source, target)])]
    if result.has_data:
        measure = StoredPairs(result)
        stages[:0] = [measure.between(source, target, removing=some) for some in ((), removed)]

    support = _number(edge["support"])
    if edge["assumed"]:
        standing = "You required it, so it is assumed whatever the data say."
    elif support is None:
        standing = (
            "It has no support value, since the run had no resampling; --resamples gives one."
        )
    else:
        subsamples = counted(result.run["settings"]["resamples"], "subsample")
        standing = f"Its support is {support:.2f}: its mean probability over {subsamples}."
    lines = [
        f"{labels[source]} {'->' if edge['directed'] else '-'} {labels[target]} is an edge.",
        standing,
        *_findings(result, edge),
        _direction(result, edge),
        *_table(result, stages),
        "The edge was chosen on these data, so its size and p-value are optimistic.",
        *([] if result.has_data else [_NO_DATA.format("the marginal association")]),
    ]
    marginal = stages[0] if result.has_data else None
    directed = bool(edge["directed"])
    return Explanation(
        source, target, "edge", tuple(lines), (), directed, support, marginal, stages[-1]
    )


def _findings(result: Result, edge: Any) -> list[str]:
    lines, labels = [], display_names(result)
    if edge["target"] == outcome_name(result):
        lines.append(f"In words: {outcome_phrase(result, edge['source'], edge)}.")
    if edge["alternatives"]:
        names = in_words([labels.get(name, name) for name in edge["alternatives"].split(";")])
        lines.append(
            f"The data cannot tell one of its ends from {names}, whose support it includes."
        )
    return lines


def _direction(result: Result, edge: Any) -> str:
    source, target, labels = edge["source"], edge["target"], display_names(result)
    share, reason = _number(edge["direction_support"]), edge["arrow_reason"]
    if not edge["directed"]:
        sampled = f" Only {share:.0%} of the sampled networks compel this one." if share else ""
        if why := (result.run.get("arrows") or {}).get("why_undirected"):
            return f"It has no arrow. {why}"
        return f"It has no arrow: the data do not settle its direction.{sampled}"
    links = Links(result)
    apart = [n for n in links.arrows_into[target] if n not in (source, *links.neighbours[source])]
    why = f"It is assumed. {REASON_WORDS[reason]}" if reason in _ASSUMED else REASON_WORDS[reason]
    if reason == "collider" and apart:
        why = (
            f"It forms a collider: {labels[source]} and {labels[apart[0]]} both have an edge with "
            f"{labels[target]} and none with each other, and the data fit best with both as causes."
        )
    if share is not None and reason in ("collider", "perturbation"):
        why += f" {share:.0%} of the sampled networks compel it."
    return f"Why the arrow? {why}"


def _no_edge(result: Result, a: str, b: str) -> Explanation:
    labels, missing = display_names(result), MissingEdge(result, a, b)
    lines = [f"There is no edge between {labels[a]} and {labels[b]}."]
    barred = _barred(result, a, b)
    if len(barred) == (1 if b == outcome_name(result) else 2):
        account = Account("constraint", f"None was allowed: {in_words(barred)}.")
    else:
        found = as_signal(result, a) if b == outcome_name(result) else None
        account = found or as_alternative(result, a, b) or missing.account()
        lines += [f"One direction was not allowed: {reason}." for reason in barred]
    lines.append(account.sentence)

    support, misses = None, rows_between(result.near_misses, a, b)
    if len(misses):
        support, reason = _number(misses["support"].iloc[0]), misses["reason"].iloc[0]
        standing = "" if support is None else f", with support {support:.2f}"
        lines.append(f"The pair is among the near misses{standing} ({reason}).")
    marginal = adjusted = None
    if result.has_data:
        marginal, adjusted = missing.marginal, account.remaining or missing.adjusted
        lines += _table(result, [marginal, missing.adjusted, adjusted])
    else:
        lines.append(_NO_DATA.format("their association, and what explains it,"))
    return Explanation(
        a, b, account.cause, tuple(lines), account.names, False, support, marginal, adjusted
    )


def _barred(result: Result, a: str, b: str) -> list[str]:
    """Why each direction that the user's constraints rule out is ruled out."""
    settings, labels = result.run["settings"], display_names(result)
    features, outcome = result.arrays["features"].tolist(), outcome_name(result)
    index = {name: at for at, name in enumerate([*features, outcome or ""])}
    index |= {name: index[twin] for name, twin in result.nodes[["name", "alias_of"]].values if twin}
    nodes = features_of(result)
    forbid = tuple((source, target) for source, target in settings["forbid"])
    rules = Constraints(regulators=settings["regulators"], forbid=forbid).rules(nodes, index)
    reasons = []
    for source, target in [(a, b)] if b == outcome else [(a, b), (b, a)]:
        if target != outcome and not rules.regulators[index[source]]:
            reasons.append(f"{labels[source]} is not in --regulators")
        elif rules.tier[index[source]] > rules.tier[index[target]] != FREE:
            reasons.append(f"{labels[source]} is in a later tier than {labels[target]}")
        elif not rules.allows(np.array(index[source]), np.array(index[target])):
            reasons.append(f"--forbid lists {labels[source]} -> {labels[target]}")
    return reasons


def _table(result: Result, stages: list[Association]) -> list[str]:
    """A line for each association, headed by what it holds fixed beyond the one before."""
    labels, factors = display_names(result), factor_names(result)
    lines, before = ["", "Association (95% interval):"], set[str]()
    for stage in {stage.given: stage for stage in stages}.values():
        new = [name for name in stage.given if name not in before]
        names = [labels.get(name, name) for name in new if name not in factors]
        if hidden := len(new) - len(names):
            names.append(counted(hidden, "hidden factor"))
        heading = f"{'also ' * bool(before)}given {in_words(names)}" if names else "on its own"
        lines.append(f"  {heading}: {stage}")
        before.update(new)
    if stages[0].effect_type == "odds_ratio":
        classes = result.arrays["outcome_classes"].tolist()
        numbered = in_words([f"{number} is {name}" for number, name in enumerate(classes, 1)])
        odds = f"Odds are of {classes[1]} against {classes[0]}."
        lines.append(odds if len(classes) == 2 else f"Class {numbered}.")
    return lines


def _number(value: float) -> float | None:
    return None if math.isnan(value) else float(value)

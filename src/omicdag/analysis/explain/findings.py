"""Pairs that a result speaks of outside its edges: signals, factors and near-copies."""

from typing import Any

from omicdag.analysis.explain.missing_edge import Account
from omicdag.errors import InputError, counted
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.phrases import outcome_phrase
from omicdag.model.result import Result


def find_factor(result: Result, name: str) -> dict[str, Any] | None:
    """The hidden factor with this name or label, unless a node has it."""
    if name in display_names(result):
        return None
    wanted = name.casefold().removeprefix("hidden ").replace(" ", "")
    for factor in result.run["hidden_factors"]:
        names = filter(None, (factor["name"], factor.get("label")))
        if wanted in (known.casefold().replace(" ", "") for known in names):
            return dict(factor)
    return None


def as_signal(result: Result, node: str) -> Account | None:
    """A node that may carry one of the outcome's signals."""
    signals = result.tables.get("signals")
    if signals is None or node not in set(signals["node"]):
        return None
    row, labels = signals[signals["node"] == node].iloc[0], display_names(result)
    members = signals[signals["signal"] == row["signal"]]
    lead = members["node"].iloc[0]
    standing = f"carries signal {row['signal']}"
    if len(members) > 1:
        led = "" if lead == node else f", led by {labels.get(lead, lead)}"
        standing = (
            f"is one of {counted(len(members), 'node')} that may carry signal {row['signal']}"
            f"{led}. The data cannot tell them apart; its share is {row['share']:.2f}"
        )
    sentence = (
        f"{labels.get(node, node)} {standing}. The signal has support {row['support']:.2f}: "
        f"{outcome_phrase(result, node, row)}."
    )
    return Account("signal", sentence, tuple(members["node"]))


def as_alternative(result: Result, a: str, b: str) -> Account | None:
    """One of the pair is a near-copy of a node that has the edge with the other."""
    edges, labels = result.edges[result.edges["alternatives"] != ""], display_names(result)
    for source, target, listed in edges[["source", "target", "alternatives"]].to_numpy():
        for copy, shared in ((a, b), (b, a)):
            if shared in (source, target) and f";{copy};" in f";{listed};":
                lead = target if shared == source else source
                sentence = (
                    f"{labels[copy]} is a near-copy of {labels[lead]}, which has the edge with "
                    f"{labels[shared]}. The data cannot tell them apart, so follow up both."
                )
                return Account("near twin", sentence, (lead,))
    return None


def about_factor(result: Result, factor: dict[str, Any], node: str) -> Account:
    labels, name = display_names(result), factor["name"]
    leading = ", ".join(labels[feature] for feature in factor["leading_features"][:4])
    label = f" ({factor['label']})" if factor.get("label") else ""
    opening = f"Hidden {name}{label} is led by {leading}."
    if node == outcome_name(result) and "signals" in result.tables:
        account = as_signal(result, name)
        if account is None:
            return Account("no signal", f"{opening} It carries no signal for {node}.", (name,))
        return Account(account.cause, f"{opening} {account.sentence}", account.names)
    if "factors" not in result.tables:
        raise InputError("This result is too old to hold its factors' loadings. Learn it again.")
    own = result.tables["factors"][result.tables["factors"]["factor"] == name]
    sizes, found = own["loading"].abs(), own[own["feature"] == node]
    if not len(found):
        return Account(
            "loading", f"{opening} It is not a factor of {labels[node]}'s table.", (name,)
        )
    loading = float(found["loading"].iloc[0])
    rank = int((sizes > abs(loading)).sum()) + 1
    sentence = (
        f"{opening} {labels[node]} correlates with it at {loading:.2f}, and ranks {rank:,} of "
        f"{len(own):,}. The factor was removed from every feature before edges were sought."
    )
    return Account("loading", sentence, (name,))

"""The outcome's signals, its prediction and the hidden factors, in plain words."""

import math
from collections.abc import Iterator
from typing import Any

import pandas as pd

from omicdag.errors import counted
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.phrases import outcome_phrase
from omicdag.model.result import EFFECT_TYPES, Result
from omicdag.output.figure.signals import is_signal
from omicdag.wording import in_words

_MOST_SIGNALS = 6
_MOST_FACTORS = 3
_MOST_NAMED = 5
_SMALLEST_R2 = 0.05


def support_text(support: float) -> str:
    """With as many decimals as keep it on its own side of the cut at a half."""
    fits = (d for d in range(2, 6) if (round(support, d) >= 0.5) == (support >= 0.5))
    return f"{support:.{next(fits, 6)}f}"


def outcome_links(network: Result) -> pd.DataFrame:
    """The rows that touch the outcome in a result `with_signals`, the best supported first.

    `node` is the other end, or the feature or factor that leads a signal without an edge.
    """
    edges, outcome = network.edges, outcome_name(network)
    links = edges[edges[["source", "target"]].isin([outcome]).any(axis=1)]
    node = links["source"].mask(links["source"] == outcome, links["target"])
    for row in links.index[is_signal(network)[links.index]]:
        node[row] = _members(network, links["signal"][row])[0]
    return links.assign(node=node).sort_values("support", ascending=False, kind="stable")


def has_direction(row: dict[Any, Any]) -> bool:
    return EFFECT_TYPES.get(row["effect_type"]) is not None and not math.isnan(row["effect"])


def signal_lines(network: Result) -> list[str]:
    """A heading, then an indented line for each of the best."""
    outcome, links = network.run["outcome"], outcome_links(network)
    subject = f"the outcome, {outcome['name']} ({outcome['summary']})"
    if links.empty:
        return [f"No feature has enough support for a link to {subject}."]
    lines = [f"{counted(len(links), 'signal')} for {subject}:"]
    for link in links.head(_MOST_SIGNALS).to_dict("records"):
        label = display_names(network).get(link["node"], link["node"])
        parts = [outcome_phrase(network, link["node"], link) if has_direction(link) else label]
        if not math.isnan(link["support"]):
            parts.append(f"support {support_text(link['support'])}")
        if (count := len(_members(network, link["signal"]))) > 1:
            parts.append(f"carried by one of {count:,}, led by {label}")
        lines.append(f"  {'; '.join(parts)}.")
    more = len(links) - _MOST_SIGNALS
    return lines + [f"  And {more:,} more."] * (more > 0)


def _members(result: Result, signal: int) -> list[str]:
    signals = result.tables.get("signals")
    return [] if signals is None else signals["node"][signals["signal"] == signal].tolist()


def prediction_sentence(result: Result) -> str:
    """Empty for a result that recorded none."""
    outcome = result.run["outcome"]
    if not (performance := outcome.get("performance")):
        return str(outcome.get("why_no_performance") or "")
    model, alone = performance["model"], performance["covariates_alone"]
    others = [f"{alone['value']:.2f} for the covariates alone"] if alone else []
    return (
        f"Predictions of held-out samples have a cross-validated {performance['metric']} of "
        f"{model['value']:.2f} (95% interval {model['low']:.2f} to {model['high']:.2f}), against "
        f"{in_words([*others, format(performance['chance'], 'g') + ' by chance'])}."
    )


def companions(factor: dict[str, Any]) -> list[tuple[str, float]]:
    """The sheet's columns and earlier tiers' nodes that go with a factor, each with its R²."""
    tested = {other["name"]: other["r2"] for other in factor.get("goes_with", [])}
    found = tested if "goes_with" in factor else factor["sheet_r2"]
    shares = [(name, r2) for name, r2 in found.items() if (r2 or 0) >= _SMALLEST_R2]
    return sorted(shares, key=lambda item: -item[1])[:_MOST_NAMED]


def factor_lines(result: Result) -> Iterator[str]:
    """A heading, then an indented line for each of the largest."""
    factors, labels = result.run["hidden_factors"], display_names(result)
    if factors:
        largest = "; the largest" * (len(factors) > _MOST_FACTORS)
        yield f"{counted(len(factors), 'hidden factor')} (programmes or batches){largest}:"
    for factor in sorted(factors, key=lambda factor: -factor["variance_share"])[:_MOST_FACTORS]:
        leading = [labels.get(name, name) for name in factor["leading_features"][:_MOST_NAMED]]
        name = ", ".join(filter(None, [factor["name"], factor.get("label")]))
        partners = [labels.get(name, name) for name, _ in companions(factor)[:2]]
        yield (
            f"  {name} ({factor['variance_share']:.0%} of the variance): {', '.join(leading)}"
            + (f"; goes with {in_words(partners)}." if partners else ".")
        )

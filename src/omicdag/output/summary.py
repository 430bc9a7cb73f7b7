"""The answer in plain words."""

from dataclasses import dataclass

import pandas as pd

from omicdag.errors import counted
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.result import Result
from omicdag.output.figure.signals import with_signals
from omicdag.output.findings import factor_lines, prediction_sentence, signal_lines, support_text
from omicdag.wording import in_words, percent

_NEAREST_MISSES = 3


@dataclass(frozen=True)
class Summary:
    """Of the edges."""

    headline: str
    sentences: list[str]


def summarise(result: Result) -> Summary:
    edges, run = result.edges, result.run
    features = counted(run["data"]["features"], "feature")
    if edges.empty:
        return Summary(f"No edge found among {features}", [run["why_empty"] or ""])
    sentences = [_error_rate(result), _directions(result), _tables(result), _prior(result)]
    return Summary(f"{counted(len(edges), 'edge')} among {features}", list(filter(None, sentences)))


def paragraphs(result: Result) -> list[list[str]]:
    """All that was found, as groups of lines: the outcome, the hidden factors, then the edges."""
    summary, outcome, about_outcome = summarise(result), outcome_name(result), []
    misses = result.near_misses
    about_edges = [f"{summary.headline}.", *summary.sentences, *result.run["search"]["notes"]]
    if outcome:
        about_outcome = signal_lines(with_signals(result))
        if len(about_outcome) == 1:
            about_outcome.append(_nearest(result, misses[misses["target"] == outcome]))
        about_outcome.append(prediction_sentence(result))
    elif result.edges.empty:
        about_edges.append(_nearest(result, misses))
    groups = [about_outcome, list(factor_lines(result)), about_edges]
    return [list(filter(None, lines)) for lines in groups if lines]


def _table_sizes(result: Result) -> list[str]:
    """The features and samples of each table, earliest tier first; nothing if there is one."""
    nodes = result.nodes[(result.nodes["dropped"] == "") & (result.nodes["role"] == "feature")]
    tables = nodes.sort_values(["tier", "table"]).groupby("table", sort=False)["samples"]
    return [
        f"{name or 'data'!s} ({counted(len(samples), 'feature')} in {samples.max():,.0f} samples)"
        for name, samples in (tables if len(tables) > 1 else ())
    ]


def _tables(result: Result) -> str:
    if not (sizes := _table_sizes(result)):
        return ""
    features = result.nodes[result.nodes["role"] == "feature"].set_index("name")["table"]
    ends = pd.DataFrame({end: result.edges[end].map(features) for end in ("source", "target")})
    between = int((ends["source"] != ends["target"])[ends.notna().all(axis=1)].sum())
    return (
        f"{between:,} {'joins' if between == 1 else 'join'} two of the tables: {in_words(sizes)}."
    )


def _prior(result: Result) -> str:
    if not result.run["settings"].get("prior") or "in_prior" not in result.edges:
        return ""
    known = int(result.edges["in_prior"].sum())
    return f"The prior holds {known:,} of them, and lacks {len(result.edges) - known:,}."


def _nearest(result: Result, misses: pd.DataFrame) -> str:
    labels = display_names(result)
    pairs = [
        f"{labels[miss['source']]} - {labels[miss['target']]}"
        + (f" (support {support_text(miss['support'])})" if miss["support"] > 0 else "")
        for miss in misses.head(_NEAREST_MISSES).to_dict("records")
    ]
    return f"Nearest misses: {', '.join(pairs)}." if pairs else ""


def _error_rate(result: Result) -> str:
    share, settings = result.run["expected_false_share"], result.run["settings"]
    if share is None and result.run["edge_test"]:
        return (
            f"Each passed a test among all pairs at a false discovery rate of "
            f"{percent(settings['fdr'])}. That shows association, but not that an edge is direct."
        )
    if share is None and settings["resamples"]:
        return "Support is how often this method finds an edge in subsamples, not an error rate."
    if share is None:
        return "This run used no resampling, so the share of false edges is not estimated."
    if result.edges["assumed"].all():
        return "You required every edge; the data added none."
    expected = "Under 1%" if share < 0.01 else f"About {share:.0%}"
    limit = (
        "all with support of at least 0.5 are kept"
        if settings["keep_all"]
        else f"the limit was {percent(settings['fdr'])}"
    )
    if len(result.edges) == 1:
        return f"Its chance of being false is {expected.lower()}; {limit}."
    those = "those not required" if result.edges["assumed"].any() else "them"
    return f"{expected} of {those} are expected to be false; {limit}."


def _directions(result: Result) -> str:
    total, directed = len(result.edges), int(result.edges["directed"].sum())
    if directed == total:
        assumed = result.edges["arrow_reason"].isin(["root", "constraint", "outcome"]).all()
        return f"Every edge has a direction{', by assumption' if assumed else ''}."
    counts = "The data settle the direction of none."
    if directed:
        counts = f"There is a direction for {directed:,}, and none for {total - directed:,}."
    return " ".join(filter(None, [counts, why_undirected(result)]))


def why_undirected(result: Result) -> str:
    return str(result.run.get("arrows", {}).get("why_undirected") or "")

"""The answer in plain words."""

from dataclasses import dataclass

from omicdag.errors import counted
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.result import Result
from omicdag.wording import in_words, percent

_MOST_NAMED = 6


@dataclass(frozen=True)
class Summary:
    headline: str
    sentences: list[str]


def summarise(result: Result) -> Summary:
    edges, run = result.edges, result.run
    features = counted(run["data"]["features"], "feature")
    if edges.empty:
        return Summary(f"No edge found among {features}", [run["why_empty"] or ""])
    sentences = [_error_rate(result), _directions(result)]
    if outcome := outcome_name(result):
        sentences.append(_outcome(result, outcome))
    return Summary(f"{counted(len(edges), 'edge')} among {features}", sentences)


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
    if not directed:
        return "The data settle the direction of none."
    return f"There is a direction for {directed:,}; the data leave {total - directed:,} undirected."


def _outcome(result: Result, outcome: str) -> str:
    edges, labels = result.edges, display_names(result)
    parents = edges["source"][edges["target"] == outcome].tolist()
    linked = parents or edges["target"][edges["source"] == outcome].tolist()
    if not linked:
        return f"No feature has enough support for an edge to the outcome, {outcome}."
    names = [labels[name] for name in linked]
    if len(names) > _MOST_NAMED:
        names[_MOST_NAMED - 1 :] = [f"{len(names) - _MOST_NAMED + 1:,} more"]
    if not parents:
        return f"The outcome, {outcome}, is the root and joins directly to {in_words(names)}."
    verb = "leads" if len(names) == 1 else "lead"
    return f"{in_words(names)} {verb} directly to the outcome, {outcome}."

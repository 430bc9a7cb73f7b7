"""A result made ready to draw: which part of it, where each thing goes, and how it looks."""

import math
from dataclasses import dataclass

import pandas as pd

from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt, choose_excerpt
from omicdag.output.figure.geometry import Layout
from omicdag.output.figure.layout import lay_out
from omicdag.output.figure.looks import Looks, looks_of
from omicdag.output.figure.signals import with_signals

# What stands before an effect's number, and what the caption says of it.
MEASURES = {
    "standardised_slope": ("", "Plain numbers are standardised slopes."),
    "hazard_ratio": ("HR ", "HR is a hazard ratio."),
    "odds_ratio": ("OR ", "OR is an odds ratio."),
    "cramers_v": ("V ", "V is Cramér’s V."),
    "correlation_ratio": ("η ", "η is a correlation ratio."),
}


@dataclass(frozen=True)
class Drawing:
    network: Result  # with its signals
    excerpt: Excerpt
    layout: Layout
    looks: Looks
    caption: str


def draw(
    result: Result, around: str | None = None, radius: int = 1, effects: bool = False
) -> Drawing:
    network = with_signals(result)
    excerpt = choose_excerpt(network, around, radius)
    shown = network.edges.iloc[excerpt.rows]
    texts = dict(zip(excerpt.rows, _texts(shown, effects), strict=True))
    caption = [excerpt.caption, result.run["why_empty"]]
    if effects:
        kinds = set(shown["effect_type"])
        caption += [meaning for kind, (_, meaning) in MEASURES.items() if kind in kinds]
    layout = lay_out(network, excerpt, texts)
    return Drawing(network, excerpt, layout, looks_of(network), " ".join(filter(None, caption)))


def _texts(edges: pd.DataFrame, effects: bool) -> list[str]:
    """A lag of one step is the usual one, and goes unsaid."""
    texts = []
    for edge in edges.to_dict("records"):
        parts = [f"lag {edge['lag']:g}"] if edge.get("lag", 0) > 1 else []
        if effects and not math.isnan(effect := edge["effect"]):
            number = f"{effect:.2f}" if 0.005 <= abs(effect) < 100 else f"{effect:.2g}"
            parts.insert(0, MEASURES[edge["effect_type"]][0] + number.replace("-", "−"))
        texts.append(", ".join(parts))
    return texts

"""Reading a result as people do: nodes by their display names, and edges by their signs."""

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Ints
from omicdag.errors import InputError, examples, suggestion
from omicdag.model.result import EDGE_COLUMNS, EFFECT_TYPES, Result

BEING_PERTURBED = "the effect is that of being perturbed"


def display_names(result: Result) -> dict[str, str]:
    """The name to show for each id."""
    names, labels = result.nodes["name"].tolist(), result.nodes["label"].tolist()
    return {name: label or name for name, label in zip(names, labels, strict=True)}


def outcome_name(result: Result) -> str | None:
    outcome = result.run.get("outcome")
    return outcome["name"] if outcome else None


def find_node(result: Result, name: str) -> "pd.Series[str]":
    """The row of `result.nodes` with this id, or else with this display name."""
    labels = display_names(result)
    matches = [name] if name in labels else [n for n, label in labels.items() if label == name]
    if not matches:
        known = [*labels, *labels.values()]
        raise InputError(f"The network has no feature {name!r}.{suggestion(name, known)}")
    if len(matches) > 1:
        raise InputError(f"{name!r} names several features. Give one id: {examples(matches)}.")
    return result.nodes[result.nodes["name"] == matches[0]].iloc[0]


def rows_between(pairs: pd.DataFrame, a: str, b: str) -> pd.DataFrame:
    """The rows that join two nodes, in either direction."""
    return pairs[pairs[["source", "target"]].isin([a, b]).all(axis=1)]


def co_parents(result: Result, source: str, target: str) -> list[str]:
    """The features that an edge's effect is conditional on: the target's other parents."""
    edges, outcome = result.edges, outcome_name(result)
    parents = edges["source"][edges["in_dag"] & (edges["target"] == target)]
    return [] if source == outcome else [name for name in parents if name not in (source, outcome)]


def labelled_edges(result: Result) -> pd.DataFrame:
    """The edges, with the display names of both ends if any name differs from its id."""
    edges = result.edges.copy()
    labels = display_names(result)
    if any(name != label for name, label in labels.items()):
        position = list(EDGE_COLUMNS).index("effect_type") + 1
        edges.insert(position, "source_label", edges["source"].map(labels))
        edges.insert(position + 1, "target_label", edges["target"].map(labels))
    return edges


def of_perturbing(edges: pd.DataFrame) -> Bools:
    """Where the effect is that of perturbing the source, and not of its level."""
    return edges["note"].str.contains(BEING_PERTURBED, regex=False).to_numpy(bool)


def signs(edges: pd.DataFrame) -> Ints:
    """1 or -1 for each edge, and 0 where its effect has no sign."""
    no_effect = np.array([EFFECT_TYPES.get(kind) for kind in edges["effect_type"]], dtype=float)
    excess = edges["effect"].to_numpy(float) - no_effect
    return np.select([excess > 0, excess < 0], [1, -1], 0).astype(np.int64)

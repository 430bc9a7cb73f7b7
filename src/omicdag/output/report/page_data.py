"""What the report's script is given: tables by column, looks, and the overview's layout."""

import math
from dataclasses import asdict
from typing import Any

import pandas as pd

from omicdag.core.arrows import REASON_WORDS
from omicdag.model.lookup import display_names, labelled_edges, of_perturbing, outcome_name, signs
from omicdag.model.phrases import direction_phrase
from omicdag.model.result import EFFECT_TYPES, Result
from omicdag.output.figure.drawing import MEASURES, Drawing
from omicdag.output.figure.excerpt import Excerpt
from omicdag.output.figure.geometry import BOX_HEIGHT, Layout
from omicdag.output.figure.looks import Key, NodeLook
from omicdag.output.findings import has_direction, outcome_links
from omicdag.output.report.plotted import PlottedValues
from omicdag.output.store.privacy import names_a_level, without_private_names
from omicdag.output.summary import why_undirected
from omicdag.pipeline.recording.stored_data import level_names_of

_NODE_COLUMNS = ["name", "role", "table", "kind", "tier", "samples", "dropped", "alias_of"]


def page_data(result: Result, drawing: Drawing) -> dict[str, Any]:
    """Nodes and edges are referred to by their rows in the drawing's network."""
    result = without_private_names(result)
    network, looks, outcome = drawing.network, drawing.looks, result.run["outcome"] or {}
    labels, values = display_names(network), PlottedValues(result)
    number = {name: row for row, name in enumerate(labels)}
    keys = _numbered([*looks.order, NodeLook()])
    edge_looks = _numbered(looks.edges)
    nodes = network.nodes[_NODE_COLUMNS].assign(
        label=["" if label == name else label for name, label in labels.items()],
        look=[keys[look] for look in looks.nodes.values()],
    )
    edges = values.with_rows(network.edges).assign(
        sign=signs(network.edges),
        width=[round(width, 1) for width in looks.widths],
        look=[edge_looks[look] for look in looks.edges],
        phrase=_phrases(network),
        perturbing=of_perturbing(network.edges),
    )
    members = result.tables.get("signals", pd.DataFrame(columns=["signal", "node", "share"]))
    members = members[["signal", "node", "share"]]
    in_file = labelled_edges(result)
    return {
        "nodes": _columns(nodes, number),
        "edges": _columns(edges, number),
        "reported": len(result.edges),
        "nearMisses": _columns(values.with_rows(result.near_misses), number),
        "members": _columns(members.assign(label=[labels.get(n, n) for n in members["node"]]), {}),
        "twoLevels": {number[name]: two for name, two in _two_levels(result) if name in number},
        "outcome": number.get(outcome_name(result) or ""),
        "covariates": _covariates(result),
        "curves": outcome.get("curves", []),
        "estimatesError": result.run["expected_false_share"] is not None,
        "noEffect": EFFECT_TYPES,
        "measures": {kind: prefix for kind, (prefix, _) in MEASURES.items()},
        "arrowReasons": REASON_WORDS,
        "whyUndirected": why_undirected(result) or "The data do not settle it.",
        "fileColumns": {name: in_file[name].dtype.kind == "b" for name in in_file.columns},
        "keys": list(map(_key, keys)),
        "edgeLooks": [
            {"colour": look.colour, "dashes": look.dashes, "keys": [keys[k] for k in look.keys]}
            for look in edge_looks
        ],
        "overview": _overview(drawing.excerpt, drawing.layout, number),
        "values": values.packed(),
    }


def _numbered(items: list[Any]) -> dict[Any, int]:
    return {item: position for position, item in enumerate(dict.fromkeys(items))}


def _key(key: NodeLook | Key) -> dict[str, Any]:
    if isinstance(key, Key):
        return asdict(key)
    return asdict(key) | {"inFocus": asdict(key.in_focus()), "dot": key.dot}


def _two_levels(result: Result) -> list[tuple[str, tuple[str, ...]]]:
    """The second counts as the higher."""
    named = zip(result.arrays["features"].tolist(), level_names_of(result), strict=False)
    return [(name, levels) for name, levels in named if len(levels) == 2]


def _phrases(network: Result) -> list[str]:
    """For the edges that touch the outcome."""
    labels, phrases = display_names(network), {}
    for row, link in outcome_links(network).to_dict("index").items():
        phrase = direction_phrase(network, link["node"], link) if has_direction(link) else None
        phrases[row] = phrase or labels.get(link["node"], link["node"])
    return [phrases.get(row, "") for row in network.edges.index]


def _covariates(result: Result) -> list[dict[str, Any]]:
    """Numbers only: the page names no level of a covariate, which may be a donor."""
    rows = (result.run["outcome"] or {}).get("covariates", [])
    return [
        row | {"phrase": direction_phrase(result, row["name"], row)}
        for row in rows
        if not names_a_level(row) and row["effect"] is not None
    ]


def _columns(table: pd.DataFrame, number: dict[str, int]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name in table.columns:
        column = table[name]
        if name in ("source", "target"):
            columns[name] = [number[node] for node in column]
        elif column.dtype.kind == "f":
            values = column.tolist()  # The digits are those of the tables' files.
            columns[name] = [float(f"{v:.6g}") if math.isfinite(v) else None for v in values]
        elif column.dtype.kind in "bi":
            columns[name] = column.astype(int).tolist()
        else:
            codes, texts = pd.factorize(column)
            columns[name] = {"codes": codes.tolist(), "texts": texts.tolist()}
    return columns


def _overview(excerpt: Excerpt, layout: Layout, number: dict[str, int]) -> dict[str, Any]:
    def pair(point: complex) -> list[float]:
        return [round(point.real, 1), round(point.imag, 1)]

    return {
        "caption": excerpt.caption,
        "size": pair(layout.size),
        "boxes": [
            {
                "node": number[box.name],
                "label": box.label,
                "centre": pair(box.centre),
                "size": [box.width, BOX_HEIGHT],
            }
            for box in layout.boxes
        ],
        "routes": [
            {
                "edge": route.row,
                "curve": [pair(point) for point in route.curve],
                "tip": None if route.tip is None else pair(route.tip),
            }
            for route in layout.routes
        ],
    }

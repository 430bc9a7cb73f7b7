"""What the report's script is given: tables by column, the overview, and the values to plot."""

import base64
import hashlib
import math
from typing import Any

import numpy as np
import pandas as pd

from omicdag.model.lookup import display_names, outcome_name, signs
from omicdag.model.result import EFFECT_TYPES, Result
from omicdag.output.figure.excerpt import Excerpt
from omicdag.output.figure.layout import BOX_HEIGHT, Layout
from omicdag.output.figure.scene import line_width
from omicdag.pipeline.stored_data import level_names_of

_MOST_POINTS = 600  # in one scatter plot
_MOST_COUNTED = 10_000  # samples in one count table
_MOST_LEVELS = 256  # that a byte can tell apart
_MOST_VALUES = 5_000_000  # in the page, at a byte each
_MOST_NEAR_MISSES = 2_000


def page_data(result: Result, excerpt: Excerpt, layout: Layout) -> dict[str, Any]:
    """Nodes and edges are referred to by their row in `result.nodes` and `result.edges`."""
    labels = display_names(result)
    number = {name: row for row, name in enumerate(labels)}
    edges = result.edges.assign(
        sign=signs(result.edges), width=result.edges["support"].map(line_width).astype(float)
    )
    nodes = result.nodes[["name", "dropped", "alias_of"]].assign(
        label=["" if label == name else label for name, label in labels.items()]
    )
    discrete, outcome = result.run["data"]["kind"] == "discrete", result.run["outcome"]
    return {
        "discrete": discrete,
        "contrasts": discrete or bool(outcome and outcome["kind"] == "multinomial"),
        "nodes": _columns(nodes, number),
        "edges": _columns(edges, number),
        "nearMisses": _columns(result.near_misses.head(_MOST_NEAR_MISSES), number),
        "outcome": number.get(outcome_name(result) or ""),
        "estimatesError": result.run["expected_false_share"] is not None,
        "noEffect": EFFECT_TYPES,
        "overview": _overview(excerpt, layout, number),
        "values": _values(result, number) if result.has_data and len(edges) else None,
    }


def _columns(table: pd.DataFrame, number: dict[str, int]) -> dict[str, Any]:
    columns: dict[str, Any] = {}
    for name in table.columns:
        column = table[name]
        if name in ("source", "target"):
            columns[name] = [number[node] for node in column]
        elif column.dtype.kind == "f":
            values = column.tolist()
            columns[name] = [float(f"{v:.4g}") if math.isfinite(v) else None for v in values]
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


def _values(result: Result, number: dict[str, int]) -> dict[str, Any] | None:
    """One byte for each connected feature and sample. The outcome's values are never included."""
    connected = {*result.edges["source"], *result.edges["target"]} - {outcome_name(result)}
    features = result.arrays["features"].tolist()
    levels = level_names_of(result)
    rows = [row for row, name in enumerate(features) if name in connected]
    if discrete := bool(levels):
        rows = [row for row in rows if len(levels[row]) <= _MOST_LEVELS]
    if not rows:
        return None
    adjusted = result.arrays["adjusted"]
    most = min(_MOST_COUNTED if discrete else _MOST_POINTS, _MOST_VALUES // len(rows))
    # Seeded by the exact values, which the page lacks, so a reader cannot undo the shuffle.
    seed = int.from_bytes(hashlib.sha256(adjusted[rows[:20]].tobytes()).digest())
    samples = np.random.default_rng(seed).permutation(adjusted.shape[1])[:most]
    values = adjusted[np.array(rows)[:, None], samples].astype(np.float32)
    if not discrete:
        values -= values.min(axis=1, keepdims=True)
        values *= 255 / np.maximum(values.max(axis=1, keepdims=True), 1e-30)
    return {
        "nodes": [number[features[row]] for row in rows],
        "samples": len(samples),
        "allSamples": adjusted.shape[1],
        "levels": [levels[row] for row in rows] if discrete else None,
        "bytes": base64.b64encode(np.rint(values).astype(np.uint8).tobytes()).decode(),
    }

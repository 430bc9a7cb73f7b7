"""The outcome's signals as a part of the network, so that every drawing can show them."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Bools
from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.result import Result

_BLANKS = {"b": False, "f": np.nan, "i": 0}
_NAMED_FEATURES = 2


def with_signals(result: Result) -> Result:
    """Edges gain the number of the `signal` that they carry, or 0.

    A signal that no edge carries becomes a node, with an arrow after all the reported edges. That
    node is its hidden factor if one leads it, and else stands for the features that may carry it.
    """
    outcome, labels = outcome_name(result), display_names(result)
    edges, nodes, arrows = result.edges.assign(signal=0), [], []
    signals = result.tables.get("signals", pd.DataFrame({"signal": []}))
    for number, members in signals.groupby("signal", sort=False):
        carried = (edges["target"] == outcome) & edges["source"].isin(members["node"])
        edges.loc[carried, "signal"] = number
        if carried.any():
            continue
        lead = members.iloc[0].to_dict()
        if lead["role"] == "factor":
            node = {"name": lead["node"], "role": "factor", "label": _factor(result, lead["node"])}
        else:
            others = f" or {len(members) - 1:,} more" * (len(members) > 1)
            label = labels[lead["node"]] + others
            node = {"name": f"signal {number}", "role": "signal", "label": label}
        while node["name"] in labels:
            node["name"] += " "
        labels[node["name"]] = node["label"]
        nodes.append(node)
        ends = {"source": node["name"], "target": outcome}
        arrows.append(lead | ends | {"directed": True, "arrow_reason": "outcome"})
    return replace(result, edges=_extended(edges, arrows), nodes=_extended(result.nodes, nodes))


def is_signal(result: Result) -> Bools:
    """Which rows of the edges `with_signals` added."""
    added = result.nodes["name"][result.nodes["role"].isin(["signal", "factor"])]
    return result.edges["source"].isin(added).to_numpy()


def _factor(result: Result, name: str) -> str:
    factor = next(factor for factor in result.run["hidden_factors"] if factor["name"] == name)
    leading = map(display_names(result).__getitem__, factor["leading_features"][:_NAMED_FEATURES])
    return f"{name} ({factor.get('label') or ', '.join(leading)})"


def _extended(table: pd.DataFrame, rows: list[dict[Any, Any]]) -> pd.DataFrame:
    if not rows:
        return table
    blank = {name: _BLANKS.get(table[name].dtype.kind, "") for name in table.columns}
    added = pd.DataFrame([blank | row for row in rows])[table.columns].astype(table.dtypes)
    return pd.concat([table, added] if len(table) else [added], ignore_index=True)

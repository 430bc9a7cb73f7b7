"""The network in other programs' terms: networkx, GraphML, DOT, GMT and AnnData."""

import os
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from omicdag.errors import InputError, examples
from omicdag.model.lookup import display_names, outcome_name, signs
from omicdag.model.result import Result
from omicdag.output.figure.looks import looks_of
from omicdag.output.markup import xml_text

if TYPE_CHECKING:
    import networkx as nx

_INTERACTIONS = {1: "positive", -1: "negative", 0: "unsigned"}
_GRAPHML_TYPES = {"b": "boolean", "f": "double", "i": "int"}


def to_networkx(result: Result) -> "nx.DiGraph[str]":
    """Every node that was learned on. An undirected edge is two arcs with `directed=False`."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((node.pop("name"), node) for node in _records(_kept_nodes(result)))
    # An arc found at several lags keeps its best row.
    edges = _described_edges(result).drop_duplicates(["source", "target"])
    arcs = _records(_both_ways(edges).drop(columns="mirror"))
    graph.add_edges_from((arc.pop("source"), arc.pop("target"), arc) for arc in arcs)
    return graph


def write_graphml(result: Result, path: str | os.PathLike[str]) -> None:
    """GraphML with typed attributes.

    Among arrows, an undirected edge is two arcs, since networkx refuses a graph that mixes both.
    """
    nodes, edges = _kept_nodes(result), _described_edges(result)
    if has_arrows := edges["directed"].any():
        edges = _both_ways(edges)
    attributes = {"node": nodes, "edge": edges.drop(columns=["source", "target"])}
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
        *(
            f'<key id="{name}" for="{owner}" attr.name="{name}" '
            f'attr.type="{_GRAPHML_TYPES.get(table[name].dtype.kind, "string")}"/>'
            for owner, table in attributes.items()
            for name in table.columns
        ),
        f'<graph id="omicdag" edgedefault="{"directed" if has_arrows else "undirected"}">',
    ]
    ends = (map(xml_text, edges[end].tolist()) for end in ("source", "target"))
    for name, data in zip(nodes["name"].tolist(), _graphml_data(nodes), strict=True):
        lines.append(f'<node id="{xml_text(name)}">{data}</node>')
    for source, target, data in zip(*ends, _graphml_data(attributes["edge"]), strict=True):
        lines.append(f'<edge source="{source}" target="{target}">{data}</edge>')
    Path(path).write_bytes("\n".join([*lines, "</graph>", "</graphml>", ""]).encode())


def write_dot(result: Result, path: str | os.PathLike[str]) -> None:
    """Every edge as Graphviz source, styled like the figure."""
    labels, outcome, looks = display_names(result), outcome_name(result), looks_of(result)
    connected = {*result.edges["source"], *result.edges["target"], outcome}
    lines = [
        "digraph omicdag {",
        "  rankdir=LR;",
        '  node [shape=box, style="rounded,filled", fontname="Arial"];',
    ]
    for name in filter(connected.__contains__, labels):
        # Graphviz would read "&amp;" in a label as an entity.
        label, look = _dot_string(labels[name].replace("&", "&amp;")), looks.nodes[name]
        colours = f'fillcolor="{look.fill}", color="{look.outline}", fontcolor="{look.ink}"'
        lines.append(f"  {_dot_string(name)} [label={label}, {colours}];")
    for edge, line, width in zip(_records(result.edges), looks.edges, looks.widths, strict=True):
        lines.append(
            f"  {_dot_string(edge['source'])} -> {_dot_string(edge['target'])} "
            f'[color="{line.colour}", penwidth={width:.2f}'
            f"{'' if edge['directed'] else ', dir=none'}{', style=dashed' * bool(line.dashes)}];"
        )
    Path(path).write_bytes("\n".join([*lines, "}", ""]).encode())


def add_to_anndata(result: Result, adata: Any, key: str = "omicdag") -> None:
    """Store the edges between features as a sparse matrix, `adata.varp[key][source, target]`.

    An entry is the edge's support, or 1 without resampling; an undirected edge fills both.
    """
    from scipy.sparse import csr_matrix

    if not adata.var_names.is_unique:
        raise InputError("The AnnData repeats feature names. Call var_names_make_unique() first.")
    features = result.nodes["name"][result.nodes["role"] == "feature"].tolist()
    edges = result.edges[result.edges[["source", "target"]].isin(features).all(axis=1)]
    absent = sorted({*edges["source"], *edges["target"]}.difference(adata.var_names))
    if absent:
        raise InputError(
            f"The AnnData's var_names lack {examples(absent)}. "
            "Give the object that the network was learned from."
        )
    arcs = _both_ways(edges.drop_duplicates(["source", "target"]))
    positions = tuple(adata.var_names.get_indexer(arcs[end]) for end in ("source", "target"))
    support = np.nan_to_num(arcs["support"].to_numpy(), nan=1.0)
    adata.varp[key] = csr_matrix((support, positions), shape=(adata.n_vars, adata.n_vars))


def write_regulons(result: Result, path: Path) -> None:
    """A gene set for each source of an arrow: its targets, best first, by their display names."""
    labels, edges = display_names(result), result.edges
    arrows = edges[edges["directed"] & (edges["target"] != outcome_name(result))]
    targets: dict[str, dict[str, None]] = defaultdict(dict)
    for source, target in zip(arrows["source"].tolist(), arrows["target"].tolist(), strict=True):
        targets[source][labels[target]] = None
    # The format cannot quote, so a tab or a line break in a name becomes a space.
    sets = ([labels[name], "targets found by omicdag", *targets[name]] for name in sorted(targets))
    lines = ("\t".join(" ".join(cell.split()) for cell in cells) + "\n" for cells in sets)
    path.write_bytes("".join(lines).encode())


def _both_ways(edges: pd.DataFrame) -> pd.DataFrame:
    """Each undirected edge is followed by its mirror image."""
    mirrors = edges[~edges["directed"]].rename(columns={"source": "target", "target": "source"})
    arcs = pd.concat([edges.assign(mirror=False), mirrors.assign(in_dag=False, mirror=True)])
    return arcs.sort_index(kind="stable")


def _kept_nodes(result: Result) -> pd.DataFrame:
    kept = result.nodes[result.nodes["dropped"] == ""].drop(columns=["dropped", "alias_of"])
    return kept.assign(label=kept["name"].map(display_names(result)))


def _described_edges(result: Result) -> pd.DataFrame:
    return result.edges.assign(
        interaction=pd.Series(signs(result.edges), result.edges.index).map(_INTERACTIONS)
    )


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows = zip(*(table[name].tolist() for name in table.columns), strict=True)
    names = list(table.columns)
    return [dict(zip(names, row, strict=True)) for row in rows]


def _graphml_data(table: pd.DataFrame) -> Iterator[str]:
    """Each row's elements."""

    def element(name: str, value: Any) -> str:
        if isinstance(value, bool):
            text = "true" if value else "false"
        elif isinstance(value, float):
            text = f"{value:.6g}".replace("inf", "Infinity") if value == value else ""
        else:
            text = xml_text(str(value))
        return text and f'<data key="{name}">{text}</data>'

    columns = []
    for name in table.columns:
        codes, values = pd.factorize(table[name], use_na_sentinel=False)
        columns.append(np.array([element(name, v) for v in values.tolist()], object)[codes])
    return map("".join, zip(*columns, strict=True))


def _dot_string(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'

"""Placing an excerpt in layers, with Graphviz's dot.

Its bundled libraries are large, but the lighter layered layouts draw twice the crossings, and run
edges through boxes.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import pairwise
from typing import Any, NamedTuple

from omicdag.model.lookup import display_names, outcome_name
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt
from omicdag.output.figure.geometry import (
    BOX_HEIGHT,
    PAGE,
    SMALL_FONT,
    Box,
    Layout,
    Route,
    pack,
    text_width,
)

_LONGEST_LABEL = 32
_LEAVES_IN_A_LAYER = 18
_POINTS_PER_INCH = 72


class _Node(NamedTuple):
    label: str
    tier: float  # NaN if it has none


class _Link(NamedTuple):
    row: int
    source: int
    target: int
    directed: bool
    text: str


def lay_out(result: Result, excerpt: Excerpt, texts: Mapping[int, str]) -> Layout:
    """Layers run across or down, whichever fits a page at the larger scale.

    `texts` are to stand beside the edges in those rows.
    """
    if not excerpt.nodes:
        return Layout([], [])
    labels, tiers = display_names(result), result.nodes.set_index("name")["tier"]
    nodes = [_Node(shortened(labels[name]), tiers[name]) for name in excerpt.nodes]
    number = {name: position for position, name in enumerate(excerpt.nodes)}
    edges = result.edges.iloc[excerpt.rows][["source", "target", "directed"]]
    links = [
        _Link(row, number[source], number[target], directed, texts.get(row, ""))
        for row, (source, target, directed) in zip(excerpt.rows, edges.to_numpy(), strict=True)
    ]
    if excerpt.nodes[0] == outcome_name(result):
        # Nodes are listed from the outcome outwards. Lines without arrows then flow towards it.
        links = [
            link._replace(source=link.target, target=link.source)
            if not link.directed and link.source < link.target
            else link
            for link in links
        ]
    # Importing SciPy's or networkx's components would take longer than the whole figure does.
    group_of = list(range(len(nodes)))
    for link in links:
        old, new = group_of[link.source], group_of[link.target]
        group_of = [new if group == old else group for group in group_of]

    def packed(across: bool) -> Layout:
        groups = []
        for group in dict.fromkeys(group_of):
            members = {at: node for at, node in enumerate(nodes) if group_of[at] == group}
            among = [link for link in links if link.source in members]
            groups.append(_run_dot(members, among, excerpt.nodes, across))
        return pack(groups)

    def shrinkage(layout: Layout) -> float:
        return max(layout.size.real / PAGE.real, layout.size.imag / PAGE.imag, 1)

    across = packed(across=True)
    return across if shrinkage(across) == 1 else min(across, packed(across=False), key=shrinkage)


def shortened(label: str) -> str:
    label = " ".join(label.split())
    half = _LONGEST_LABEL // 2
    # Long ids tend to differ at their ends.
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def _run_dot(nodes: dict[int, _Node], links: list[_Link], names: list[str], across: bool) -> Layout:
    import pygraphviz

    degree = Counter(node for link in links for node in (link.source, link.target))
    flipped = _flipped(nodes, links, degree)
    ends = {
        row: (target, source) if row in flipped else (source, target)
        for row, source, target, *_ in links
    }
    # A wide fan of edges needs room to spread before it reaches the next layer.
    layer_gap = min(max(0.05 * max(degree.values(), default=0), 0.48), 1.8)

    # Graphviz is given numbers and sizes only, so it neither parses names nor looks for fonts.
    graph = pygraphviz.AGraph(directed=True, strict=False)
    graph.graph_attr.update(rankdir="LR" if across else "TB", nodesep=0.09, ranksep=layer_gap)
    graph.node_attr.update(shape="box", label="", fixedsize="true")
    widths = {node: max(round(text_width(label)) + 14, 30) for node, (label, _) in nodes.items()}
    for node, width in widths.items():
        inches = complex(width + 2, BOX_HEIGHT + 2) / _POINTS_PER_INCH
        graph.add_node(node, width=inches.real, height=inches.imag)
    for row, _, _, directed, text in links:
        arrow = ("back" if row in flipped else "forward") if directed else "none"
        graph.add_edge(*ends[row], row, dir=arrow, arrowsize=0.7, **_room_for(text))
    _keep_tiers_in_order(graph, nodes, list(ends.values()))
    graph.layout("dot")

    boxes = [
        Box(names[node], label, widths[node], _point(graph.get_node(node).attr["pos"]))
        for node, (label, _) in nodes.items()
    ]
    routes = []
    for row, _, _, directed, text in links:
        placed = graph.get_edge(*ends[row], row).attr
        points = [_point(pair) for pair in placed["pos"].split()]
        tip = points.pop(0) if directed else None
        curve = points[::-1] if row in flipped else points
        routes.append(Route(row, curve, tip, text, _point(placed["lp"]) if text else 0j))
    layout = Layout(boxes, routes)
    layout.trim()
    return layout


def _room_for(text: str) -> dict[str, str]:
    """An empty label of the text's size."""
    size = f'width="{text_width(text, SMALL_FONT) + 10:.0f}" height="{SMALL_FONT + 6:.0f}"'
    table = f'<<table fixedsize="true" {size} border="0"><tr><td></td></tr></table>>'
    return {"label": table} if text else {}


def _keep_tiers_in_order(graph: Any, nodes: dict[int, _Node], arcs: list[tuple[int, int]]) -> None:
    """Between two tiers lies an unseen node, after the one's last layer and before the other."""
    tiers = sorted({tier for _, tier in nodes.values() if not math.isnan(tier)})
    within = [arc for arc in arcs if nodes[arc[0]].tier == nodes[arc[1]].tier]
    tails, heads = {tail for tail, _ in within}, {head for _, head in within}
    for earlier, later in pairwise(tiers):
        graph.add_node(gate := f"after {earlier}", width=0.01, height=0.01)
        for node, (_, tier) in nodes.items():
            if tier == earlier and node not in tails:
                graph.add_edge(node, gate, weight=0, minlen=0, style="invis")
            elif tier == later and node not in heads:
                graph.add_edge(gate, node, weight=0, style="invis")


def _flipped(nodes: dict[int, _Node], links: list[_Link], degree: Counter[int]) -> set[int]:
    """The edges drawn against the flow: from a later tier, or to half of a hub's many leaves."""
    fans, backward = defaultdict(list), set()
    for row, source, target, *_ in links:
        if nodes[source].tier > nodes[target].tier:
            backward.add(row)
        elif nodes[source].tier < nodes[target].tier:
            continue
        elif degree[target] == 1:
            fans[source, "out"].append(row)
        elif degree[source] == 1:
            fans[target, "in"].append(row)
    wide = [fan for fan in fans.values() if len(fan) > _LEAVES_IN_A_LAYER]
    return backward.union(*(fan[1::2] for fan in wide))


def _point(text: str) -> complex:
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))

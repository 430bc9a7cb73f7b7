"""Placing an excerpt in layers. A point is x + yj, in printer's points from the top left."""

import math
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass

from omicdag.model.lookup import display_names
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt

FONT_SIZE = 10.0
BOX_HEIGHT = 19.0
_LONGEST_LABEL = 32
_GAP = 20.0  # between unconnected groups
_PAGE = 720 + 600j
_LEAVES_IN_A_LAYER = 18
_POINTS_PER_INCH = 72

_Link = tuple[int, str, str, bool]  # row, source, target, directed


@dataclass
class Box:
    name: str
    label: str
    width: float
    centre: complex


@dataclass
class Route:
    row: int
    curve: list[complex]  # a start, then three points for each cubic Bézier piece
    tip: complex | None  # of the arrowhead, whose base is the end of the curve


@dataclass
class Layout:
    boxes: list[Box]
    routes: list[Route]
    size: complex = 0j

    def move(self, offset: complex) -> None:
        for box in self.boxes:
            box.centre += offset
        for route in self.routes:
            route.curve = [point + offset for point in route.curve]
            route.tip = None if route.tip is None else route.tip + offset

    def trim(self) -> None:
        """Move the content to the origin and measure it."""
        points = [point for route in self.routes for point in route.curve]
        for box in self.boxes:
            half = complex(box.width, BOX_HEIGHT) / 2
            points += [box.centre - half, box.centre + half]
        xs, ys = [point.real for point in points], [point.imag for point in points]
        self.move(-complex(min(xs), min(ys)))
        self.size = complex(max(xs) - min(xs), max(ys) - min(ys))


def text_width(text: str, size: float = FONT_SIZE) -> float:
    """A slightly generous width in Arial. The font is the viewer's, so none can be measured."""

    def ems(character: str) -> float:
        if character in "MWmw@%" or unicodedata.east_asian_width(character) in ("W", "F"):
            return 1.0
        if character in "Iijlft.,:;'!|/\\ ()[]-r":
            return 0.33
        return 0.73 if character.isupper() else 0.57

    return size * sum(map(ems, text))


def lay_out(result: Result, excerpt: Excerpt) -> Layout:
    """Layers run across or down, whichever fits a page at the larger scale."""
    if not excerpt.nodes:
        return Layout([], [])

    def shrinkage(layout: Layout) -> float:
        return max(layout.size.real / _PAGE.real, layout.size.imag / _PAGE.imag, 1)

    across = _pack(_layered_groups(result, excerpt, across=True))
    if shrinkage(across) == 1:
        return across
    return min(across, _pack(_layered_groups(result, excerpt, across=False)), key=shrinkage)


def _layered_groups(result: Result, excerpt: Excerpt, *, across: bool) -> list[Layout]:
    labels = display_names(result)
    edges = result.edges.iloc[excerpt.rows]
    links = list(
        zip(excerpt.rows, edges["source"], edges["target"], edges["directed"], strict=True)
    )
    group_of = {name: name for name in excerpt.nodes}
    for _, source, target, _ in links:
        old, new = group_of[source], group_of[target]
        group_of = {name: new if group == old else group for name, group in group_of.items()}
    return [
        _run_dot(
            {name: _shortened(labels[name]) for name in excerpt.nodes if group_of[name] == group},
            [link for link in links if group_of[link[1]] == group],
            across,
        )
        for group in dict.fromkeys(group_of.values())
    ]


def _shortened(label: str) -> str:
    label = " ".join(label.split())
    half = _LONGEST_LABEL // 2
    # Long ids tend to differ at their ends.
    return label if len(label) <= _LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}"


def _run_dot(labels: dict[str, str], links: list[_Link], across: bool) -> Layout:
    import pygraphviz

    degree = Counter(name for _, source, target, _ in links for name in (source, target))
    flipped = _flipped_leaves(links, degree)
    # A wide fan of edges needs room to spread before it reaches the next layer.
    layer_gap = min(max(0.05 * max(degree.values(), default=0), 0.48), 1.8)

    # Graphviz is given numbers and sizes only, so it neither parses names nor looks for fonts.
    graph = pygraphviz.AGraph(directed=True, strict=False)
    graph.graph_attr.update(rankdir="LR" if across else "TB", nodesep=0.09, ranksep=layer_gap)
    graph.node_attr.update(shape="box", label="", fixedsize="true")
    number = {name: position for position, name in enumerate(labels)}
    widths = {name: max(round(text_width(label)) + 14, 30) for name, label in labels.items()}
    for name, width in widths.items():
        inches = complex(width + 2, BOX_HEIGHT + 2) / _POINTS_PER_INCH
        graph.add_node(number[name], width=inches.real, height=inches.imag)
    for row, source, target, directed in links:
        tail, head, arrow = (
            (target, source, "back") if row in flipped else (source, target, "forward")
        )
        graph.add_edge(
            number[tail], number[head], row, dir=arrow if directed else "none", arrowsize=0.7
        )
    graph.layout("dot")

    boxes = [
        Box(name, label, widths[name], _point(graph.get_node(number[name]).attr["pos"]))
        for name, label in labels.items()
    ]
    routes = []
    for row, source, target, directed in links:
        tail, head = (target, source) if row in flipped else (source, target)
        spline = graph.get_edge(number[tail], number[head], row).attr["pos"]
        points = [_point(text) for text in spline.split()]
        tip = points.pop(0) if directed else None
        routes.append(Route(row, points[::-1] if row in flipped else points, tip))
    layout = Layout(boxes, routes)
    layout.trim()
    return layout


def _flipped_leaves(links: list[_Link], degree: Counter[str]) -> set[int]:
    """The edges drawn against the flow, so that a hub's many leaves fill both its sides."""
    fans = defaultdict(list)
    for row, source, target, _ in links:
        if degree[target] == 1:
            fans[source, "out"].append(row)
        elif degree[source] == 1:
            fans[target, "in"].append(row)
    return {row for fan in fans.values() if len(fan) > _LEAVES_IN_A_LAYER for row in fan[1::2]}


def _point(text: str) -> complex:
    x, y = text.split(",")[-2:]
    return complex(float(x), -float(y))


def _pack(groups: list[Layout]) -> Layout:
    """Put each group, largest first, in the highest and then leftmost place that has room."""
    area = sum((group.size.real + _GAP) * (group.size.imag + _GAP) for group in groups)
    landscape = min(1.7 * math.sqrt(area), _PAGE.real)
    width = max(landscape, *(group.size.real for group in groups))
    taken: list[tuple[complex, complex]] = []

    def has_room(start: complex, size: complex) -> bool:
        end = start + size + complex(_GAP, _GAP)
        return start.real + size.real <= width and not any(
            start.real < b.real and a.real < end.real and start.imag < b.imag and a.imag < end.imag
            for a, b in taken
        )

    for group in sorted(groups, key=lambda group: -len(group.boxes)):
        lefts = sorted({0.0, *(end.real for _, end in taken)})
        tops = sorted({0.0, *(end.imag for _, end in taken)})
        corners = (complex(left, top) for top in tops for left in lefts)
        start = next(corner for corner in corners if has_room(corner, group.size))
        group.move(start)
        taken.append((start, start + group.size + complex(_GAP, _GAP)))
    whole = Layout(
        [box for group in groups for box in group.boxes],
        [route for group in groups for route in group.routes],
    )
    whole.trim()
    return whole

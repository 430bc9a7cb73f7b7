"""The figure as plain shapes, which the SVG writer and Matplotlib both draw."""

import math
import textwrap
from dataclasses import dataclass, field

from omicdag.model.lookup import outcome_name, signs
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt
from omicdag.output.figure.layout import BOX_HEIGHT, FONT_SIZE, Layout, text_width

FONTS = ("Arial", "Helvetica", "Liberation Sans")
CORNER_RADIUS = 4.0
# Okabe and Ito's vermilion and blue, which stay apart in each kind of colour blindness.
SIGN_COLOURS = {1: "#d55e00", -1: "#0072b2", 0: "#66707a"}
_SIGN_NAMES = {1: "Positive", -1: "Negative", 0: "No sign"}
_INK = "#1c2530"
_MUTED = "#56616d"
_MARGIN = 14.0
_NARROWEST = 380.0
_SMALL_FONT = 9.0
_LINE = 15.0
_SWATCH = 22.0


@dataclass(frozen=True)
class Curve:
    points: list[complex]
    colour: str
    width: float
    dashed: bool = False


@dataclass(frozen=True)
class Arrowhead:
    corners: list[complex]
    colour: str


@dataclass(frozen=True)
class Plate:
    corner: complex
    size: complex
    fill: str
    outline: str


@dataclass(frozen=True)
class Text:
    anchor: complex  # on the baseline
    text: str
    size: float
    colour: str
    centred: bool = False


@dataclass
class Scene:
    caption: str
    size: complex = 0j
    shapes: list[Curve | Arrowhead | Plate | Text] = field(default_factory=list)

    def add_edge(self, curve: Curve, tip: complex | None) -> None:
        self.shapes.append(curve)
        if tip is not None:
            base = curve.points[-1]
            across = (tip - base) * 1j / (abs(tip - base) or 1) * (2.2 + curve.width / 2)
            self.shapes.append(Arrowhead([tip, base + across, base - across], curve.colour))


@dataclass(frozen=True)
class _Key:
    """One entry of the legend."""

    text: str
    colour: str = _MUTED
    width: float = 1.4
    dashed: bool = False
    arrow: bool = False
    plate: bool = False


def line_width(support: float) -> float:
    return 1.4 if math.isnan(support) else 0.6 + 3.6 * max(support - 0.5, 0)


def compose(result: Result, excerpt: Excerpt, layout: Layout) -> Scene:
    """The network, with its legend and caption below."""
    scene = Scene(excerpt.caption)
    width = max(layout.size.real, _NARROWEST)
    origin = complex(_MARGIN + (width - layout.size.real) / 2, _MARGIN)
    _add_network(scene, result, excerpt, layout, origin)

    pen = complex(_MARGIN, _MARGIN + layout.size.imag + (26 if layout.boxes else _SMALL_FONT))
    for group in _legend(result, excerpt):
        lengths = [_SWATCH + text_width(key.text, _SMALL_FONT) + 13 for key in group]
        if pen.real + sum(lengths) > width + 2 * _MARGIN:
            pen = complex(_MARGIN, pen.imag + _LINE)
        for key, length in zip(group, lengths, strict=True):
            _add_key(scene, key, pen)
            pen += length
        pen += 10
    baseline = pen.imag + (_LINE + 2 if pen.real > _MARGIN else 0)
    caption = f"{excerpt.caption} {result.run.get('why_empty') or ''}"
    characters = int(width * len(caption) / text_width(caption, _SMALL_FONT))
    for line in textwrap.wrap(caption, characters):
        scene.shapes.append(Text(complex(_MARGIN, baseline), line, _SMALL_FONT, _MUTED))
        baseline += 12
    scene.size = complex(math.ceil(width + 2 * _MARGIN), math.ceil(baseline + 2))
    return scene


def _add_network(
    scene: Scene, result: Result, excerpt: Excerpt, layout: Layout, origin: complex
) -> None:
    edges = result.edges.iloc[[route.row for route in layout.routes]]
    styles = zip(signs(edges).tolist(), edges["support"], edges["assumed"], strict=True)
    for route, (sign, support, assumed) in zip(layout.routes, styles, strict=True):
        points = [origin + point for point in route.curve]
        curve = Curve(points, SIGN_COLOURS[sign], line_width(support), assumed)
        scene.add_edge(curve, None if route.tip is None else origin + route.tip)
    for box in layout.boxes:
        if box.name == outcome_name(result):
            fill, outline, ink = _INK, _INK, "#ffffff"
        elif box.name == excerpt.focus:
            fill, outline, ink = "#fdf0c2", _INK, _INK
        else:
            fill, outline, ink = "#f5f7f9", "#aab3bd", _INK
        centre, size = origin + box.centre, complex(box.width, BOX_HEIGHT)
        scene.shapes.append(Plate(centre - size / 2, size, fill, outline))
        scene.shapes.append(Text(centre + 0.36j * FONT_SIZE, box.label, FONT_SIZE, ink, True))


def _legend(result: Result, excerpt: Excerpt) -> list[list[_Key]]:
    """Groups of keys, for just the marks that this figure uses."""
    edges = result.edges.iloc[excerpt.rows]
    used = set(signs(edges).tolist())
    groups = [[_Key(name, SIGN_COLOURS[s], 2) for s, name in _SIGN_NAMES.items() if s in used]]
    if edges["support"].notna().any():
        steps = {"Support 0.5": 0.5, "0.75": 0.75, "1": 1.0}
        groups.append([_Key(text, width=line_width(step)) for text, step in steps.items()])
    if edges["directed"].any():
        groups.append([_Key("Directed", arrow=True)])
    if not edges["directed"].all():
        groups.append([_Key("Direction unknown")])
    if edges["assumed"].any():
        groups.append([_Key("Assumed", dashed=True)])
    if outcome_name(result) in excerpt.nodes:
        groups.append([_Key("Outcome", plate=True)])
    return [group for group in groups if group]


def _add_key(scene: Scene, key: _Key, pen: complex) -> None:
    start = pen - 0.34j * _SMALL_FONT
    if key.plate:
        scene.shapes.append(Plate(start - 5j, _SWATCH + 10j, _INK, _INK))
    else:
        end = start + _SWATCH - (7 if key.arrow else 0)
        curve = Curve([start, start, end, end], key.colour, key.width, key.dashed)
        scene.add_edge(curve, start + _SWATCH if key.arrow else None)
    scene.shapes.append(Text(pen + _SWATCH + 4, key.text, _SMALL_FONT, _INK))

"""The figure as plain shapes, which the SVG writer and Matplotlib both draw."""

import math
import textwrap
from dataclasses import dataclass, field, replace

from omicdag.output.figure.drawing import Drawing
from omicdag.output.figure.geometry import BOX_HEIGHT, FONT_SIZE, SMALL_FONT, text_width
from omicdag.output.figure.looks import INK, MUTED, Key, NodeLook

FONTS = ("Arial", "Helvetica", "Liberation Sans")
_MARGIN = 14.0
_NARROWEST = 380.0
_LINE = 15.0
_SWATCH = 22.0


@dataclass(frozen=True)
class Curve:
    points: list[complex]
    colour: str
    width: float
    dashes: tuple[float, ...] = ()


@dataclass(frozen=True)
class Arrowhead:
    corners: list[complex]
    colour: str


@dataclass(frozen=True)
class Plate:
    corner: complex
    size: complex
    look: NodeLook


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


def compose(drawing: Drawing) -> Scene:
    """The network, with its legend and caption below."""
    layout, scene = drawing.layout, Scene(drawing.excerpt.caption)
    width = max(layout.size.real, _NARROWEST)
    _add_network(scene, drawing, complex(_MARGIN + (width - layout.size.real) / 2, _MARGIN))

    pen = complex(_MARGIN, _MARGIN + layout.size.imag + (26 if layout.boxes else SMALL_FONT))
    for key in drawing.looks.legend(drawing.excerpt):
        length = _SWATCH + text_width(key.text, SMALL_FONT) + 14
        if pen.real > _MARGIN and pen.real + length > width + 2 * _MARGIN:
            pen = complex(_MARGIN, pen.imag + _LINE)
        _add_key(scene, key, pen)
        pen += length
    baseline = pen.imag + (_LINE + 2 if pen.real > _MARGIN else 0)
    characters = int(width * len(drawing.caption) / text_width(drawing.caption, SMALL_FONT))
    for line in textwrap.wrap(drawing.caption, characters):
        scene.shapes.append(Text(complex(_MARGIN, baseline), line, SMALL_FONT, MUTED))
        baseline += 12
    scene.size = complex(math.ceil(width + 2 * _MARGIN), math.ceil(baseline + 2))
    return scene


def _add_network(scene: Scene, drawing: Drawing, origin: complex) -> None:
    looks = drawing.looks
    for route in drawing.layout.routes:
        look, points = looks.edges[route.row], [origin + point for point in route.curve]
        curve = Curve(points, look.colour, looks.widths[route.row], look.dashes)
        scene.add_edge(curve, None if route.tip is None else origin + route.tip)
        if route.text:
            anchor = origin + route.text_centre + 0.36j * SMALL_FONT
            scene.shapes.append(Text(anchor, route.text, SMALL_FONT, look.colour, True))
    for box in drawing.layout.boxes:
        plate = looks.nodes[box.name]
        plate = plate.in_focus() if box.name == drawing.excerpt.focus else plate
        centre, size = origin + box.centre, complex(box.width, BOX_HEIGHT)
        scene.shapes.append(Plate(centre - size / 2, size, plate))
        scene.shapes.append(Text(centre + 0.36j * FONT_SIZE, box.label, FONT_SIZE, plate.ink, True))


def _add_key(scene: Scene, key: Key | NodeLook, pen: complex) -> None:
    start = pen - 0.34j * SMALL_FONT
    if isinstance(key, NodeLook):
        scene.shapes.append(Plate(start - 5j, _SWATCH + 10j, replace(key, radius=key.radius / 2)))
    else:
        end = start + _SWATCH - (7 if key.arrow else 0)
        curve = Curve([start, start, end, end], key.colour, key.width, key.dashes)
        scene.add_edge(curve, start + _SWATCH if key.arrow else None)
    scene.shapes.append(Text(pen + _SWATCH + 4, key.text, SMALL_FONT, INK))

"""Boxes and routes on a page. A point is x + yj, in printer's points from the top left."""

import math
import unicodedata
from dataclasses import dataclass

FONT_SIZE = 10.0
SMALL_FONT = 9.0
BOX_HEIGHT = 19.0
PAGE = 720 + 600j
_GAP = 20.0  # between unconnected groups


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
    text: str = ""
    text_centre: complex = 0j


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
            route.text_centre += offset
            route.tip = None if route.tip is None else route.tip + offset

    def trim(self) -> None:
        """Move the content to the origin and measure it."""
        points = [point for route in self.routes for point in route.curve]
        for route in filter(lambda route: route.text, self.routes):
            half = complex(text_width(route.text, SMALL_FONT), SMALL_FONT) / 2
            points += [route.text_centre - half, route.text_centre + half]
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


def pack(groups: list[Layout]) -> Layout:
    """Put each group, largest first, in the highest and then leftmost place that has room."""
    area = sum((group.size.real + _GAP) * (group.size.imag + _GAP) for group in groups)
    landscape = min(1.7 * math.sqrt(area), PAGE.real)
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

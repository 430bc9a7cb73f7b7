"""A scene as a Matplotlib figure, made without pyplot."""

from io import BytesIO
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names
from matplotlib.patches import FancyBboxPatch, PathPatch, Polygon
from matplotlib.path import Path

from omicdag.output.figure.scene import FONTS, Arrowhead, Curve, Plate, Scene, Text

_POINTS_PER_INCH = 72
_PRINT_DPI = 300


def scene_figure(scene: Scene) -> Figure:
    inches = scene.size / _POINTS_PER_INCH
    figure = Figure(figsize=(inches.real, inches.imag), facecolor="white")
    figure.set_layout_engine("none")
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, scene.size.real), ylim=(scene.size.imag, 0))
    axes.set_axis_off()
    # Matplotlib's own font comes last, for the letters that the others lack.
    fonts = [*(font for font in FONTS if font in get_font_names()), "DejaVu Sans"]
    for shape in scene.shapes:
        _draw(axes, shape, fonts)
    return figure


def scene_bytes(scene: Scene, file_type: str) -> bytes:
    content = BytesIO()
    # Type 42 keeps a PDF's text editable; journals reject the default, Type 3.
    with matplotlib.rc_context({"pdf.fonttype": 42}):
        scene_figure(scene).savefig(content, format=file_type, dpi=_PRINT_DPI)
    return content.getvalue()


def _draw(axes: Axes, shape: Curve | Arrowhead | Plate | Text, fonts: list[str]) -> None:
    match shape:
        case Curve(points, colour, width, dashes):
            path = Path(_pairs(points), [Path.MOVETO] + [Path.CURVE4] * (len(points) - 1))
            axes.add_artist(PathPatch(path, fill=False, ec=colour, **_stroke(width, dashes)))
        case Arrowhead(corners, colour):
            axes.add_artist(Polygon(_pairs(corners), fc=colour, lw=0))
        case Plate(corner, size, look):
            style = f"round,pad=0,rounding_size={min(look.radius, size.imag / 2)}"
            box = (corner.real, corner.imag), size.real, size.imag
            stroke = _stroke(0.75, look.dashes)
            axes.add_artist(FancyBboxPatch(*box, style, fc=look.fill, ec=look.outline, **stroke))
        case Text(anchor, text, font_size, colour, centred):
            # Matplotlib's font is about an eighth wider than Arial, for which the boxes are cut.
            narrowing = 1 if len(fonts) > 1 else 0.88
            axes.text(
                anchor.real,
                anchor.imag,
                text,
                size=font_size * narrowing,
                color=colour,
                family=fonts,
                ha="center" if centred else "left",
                parse_math=False,
                usetex=False,
            )


def _stroke(width: float, dashes: tuple[float, ...]) -> dict[str, Any]:
    """Matplotlib measures dashes in line widths."""
    return {"lw": width, "ls": (0, [dash / width for dash in dashes]) if dashes else "solid"}


def _pairs(points: list[complex]) -> list[tuple[float, float]]:
    return [(point.real, point.imag) for point in points]

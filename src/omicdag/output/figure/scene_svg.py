"""A scene as SVG with editable text. Every run writes one, so it does without Matplotlib."""

from omicdag.output.figure.scene import FONTS, Arrowhead, Curve, Plate, Scene, Text
from omicdag.output.markup import xml_text


def scene_svg(scene: Scene) -> str:
    width, height = f"{scene.size.real:g}", f"{scene.size.imag:g}"
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{", ".join(FONTS)}, sans-serif" role="img">',
        f"<title>{xml_text(scene.caption)}</title>",
        f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
        *map(_element, scene.shapes),
        "</svg>\n",
    ]
    return "\n".join(lines)


def _element(shape: Curve | Arrowhead | Plate | Text) -> str:
    match shape:
        case Curve(points, colour, width, dashes):
            return (
                f'<path d="M{_points(points[:1])} C{_points(points[1:])}" fill="none" '
                f'stroke="{colour}" stroke-width="{width:.2f}"{_dashes(dashes)}/>'
            )
        case Arrowhead(corners, colour):
            return f'<polygon points="{_points(corners)}" fill="{colour}"/>'
        case Plate(corner, size, look):
            return (
                f'<rect {_position(corner)} width="{size.real:g}" height="{size.imag:g}" '
                f'rx="{min(look.radius, size.imag / 2):g}" fill="{look.fill}" '
                f'stroke="{look.outline}" stroke-width="0.75"{_dashes(look.dashes)}/>'
            )
        case Text(anchor, text, font_size, colour, centred):
            alignment = ' text-anchor="middle"' if centred else ""
            return (
                f'<text {_position(anchor)} font-size="{font_size:g}" fill="{colour}"{alignment}>'
                f"{xml_text(text)}</text>"
            )


def _dashes(lengths: tuple[float, ...]) -> str:
    return f' stroke-dasharray="{" ".join(map(str, lengths))}"' if lengths else ""


def _points(points: list[complex]) -> str:
    return " ".join(f"{point.real:.1f},{point.imag:.1f}" for point in points)


def _position(point: complex) -> str:
    return f'x="{point.real:.1f}" y="{point.imag:.1f}"'

"""The network as a layered figure, for a paper or a notebook."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from omicdag.errors import InputError
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import choose_excerpt
from omicdag.output.figure.layout import lay_out
from omicdag.output.figure.scene import Scene, compose
from omicdag.output.figure.scene_svg import scene_svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(result: Result, *, around: str | None = None, radius: int = 1) -> "Figure":
    """Draw the network, or what lies within `radius` edges of the feature `around`."""
    from omicdag.output.figure.scene_matplotlib import scene_figure

    return scene_figure(_scene(result, around, radius))


def svg(result: Result, *, around: str | None = None, radius: int = 1) -> str:
    """The figure of `plot` as SVG text."""
    return scene_svg(_scene(result, around, radius))


def write_figure(
    result: Result, path: str | os.PathLike[str], *, around: str | None = None, radius: int = 1
) -> None:
    """Write the figure of `plot` as SVG, PDF or PNG, as the file's name says."""
    path = Path(path)
    file_type = path.suffix.lower().removeprefix(".")
    if file_type == "svg":
        path.write_bytes(svg(result, around=around, radius=radius).encode())
    elif file_type in ("pdf", "png"):
        from omicdag.output.figure.scene_matplotlib import scene_bytes

        path.write_bytes(scene_bytes(_scene(result, around, radius), file_type))
    else:
        raise InputError(f"Cannot draw {path.name}: end the name in .svg, .pdf or .png.")


def _scene(result: Result, around: str | None, radius: int) -> Scene:
    excerpt = choose_excerpt(result, around, radius)
    return compose(result, excerpt, lay_out(result, excerpt))

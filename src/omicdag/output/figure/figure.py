"""The network as a layered figure, for a paper or a notebook."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from omicdag.errors import InputError
from omicdag.model.result import Result
from omicdag.output.figure.drawing import draw
from omicdag.output.figure.scene import compose
from omicdag.output.figure.scene_svg import scene_svg

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    result: Result, *, around: str | None = None, radius: int = 1, effects: bool = False
) -> "Figure":
    """Draw the network, or what lies within `radius` edges of the feature `around`."""
    from omicdag.output.figure.scene_matplotlib import scene_figure

    return scene_figure(compose(draw(result, around, radius, effects)))


def svg(
    result: Result, *, around: str | None = None, radius: int = 1, effects: bool = False
) -> str:
    """The figure of `plot` as SVG text."""
    return scene_svg(compose(draw(result, around, radius, effects)))


def write_figure(
    result: Result,
    path: str | os.PathLike[str],
    *,
    around: str | None = None,
    radius: int = 1,
    effects: bool = False,
) -> None:
    """Write the figure of `plot` as SVG, PDF or PNG, as the file's name says."""
    path = Path(path)
    file_type = path.suffix.lower().removeprefix(".")
    if file_type == "svg":
        path.write_bytes(svg(result, around=around, radius=radius, effects=effects).encode())
    elif file_type in ("pdf", "png"):
        from omicdag.output.figure.scene_matplotlib import scene_bytes

        path.write_bytes(scene_bytes(compose(draw(result, around, radius, effects)), file_type))
    else:
        raise InputError(f"Cannot draw {path.name}: end the name in .svg, .pdf or .png.")

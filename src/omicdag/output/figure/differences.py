"""The edges that differ between groups, as a row of each group's slope."""

import math
from itertools import cycle

import numpy as np

from omicdag.errors import counted
from omicdag.model.comparison import Differences
from omicdag.output.figure.geometry import FONT_SIZE, SMALL_FONT, text_width
from omicdag.output.figure.layout import shortened
from omicdag.output.figure.looks import INK, MUTED, NodeLook
from omicdag.output.figure.scene import Curve, Plate, Scene, Text

_MOST_ROWS = 30
_MARGIN = 14.0
_ROW = 16.0
_AXIS = 320.0
_DOT = 8 + 8j
_COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK)  # Okabe and Ito


def named_pairs(differences: Differences, most: int) -> list[tuple[str, float, list[float]]]:
    """The clearest, each with its q-value and its slope in every group."""
    table, labels = differences.table.head(most), differences.labels
    slopes = table[[f"effect_{name}" for name in differences.groups]].to_numpy().tolist()
    ends = zip(table["source"], table["target"], strict=True)
    names = [" – ".join(shortened(labels[end]) for end in pair) for pair in ends]
    return list(zip(names, table["q_value"].tolist(), slopes, strict=True))


def differences_scene(differences: Differences) -> Scene:
    pairs, total = named_pairs(differences, _MOST_ROWS), len(differences.table)
    caption = f"Standardised slope in each group: {len(pairs)} of {counted(total, 'edge')}."
    scene = Scene(caption if pairs else "No edge differs.")
    left = _MARGIN + max((text_width(name) for name, _, _ in pairs), default=0) + 12
    bottom = _MARGIN + _ROW * len(pairs)
    # Round dots and square ones take turns, for those who cannot tell the colours apart.
    marks = zip(differences.groups, cycle(_COLOURS), cycle((4, 0)), strict=False)
    looks = [NodeLook(name, colour, "#ffffff", radius=radius) for name, colour, radius in marks]
    if pairs:
        _add_rows(scene, pairs, looks, left)
    pen = complex(_MARGIN, bottom + (30 if pairs else SMALL_FONT))
    scene.shapes.append(Text(pen, scene.caption, SMALL_FONT, MUTED))
    for look in looks:
        pen += 14j
        key = f"{shortened(look.text)} ({counted(differences.groups[look.text], 'sample')})"
        scene.shapes += [Plate(pen - 7j, _DOT, look), Text(pen + 13, key, SMALL_FONT, INK)]
    scene.size = complex(math.ceil(left + _AXIS + 2 * _MARGIN), pen.imag + _MARGIN)
    return scene


def _add_rows(
    scene: Scene, pairs: list[tuple[str, float, list[float]]], looks: list[NodeLook], left: float
) -> None:
    def line(start: complex, end: complex, colour: str) -> None:
        scene.shapes.append(Curve([start, start, end, end], colour, 1))

    slopes = np.array([row for _, _, row in pairs])
    reach = math.ceil(2 * np.nanmax(np.abs(slopes), initial=0.5)) / 2
    places, bottom = left + _AXIS * (slopes / reach + 1) / 2, _MARGIN + _ROW * len(pairs)
    for step in range(5):
        foot, value = complex(left + _AXIS * step / 4, bottom), reach * (step - 2) / 2
        line(complex(foot.real, _MARGIN), foot, "#e3e8ec" if value else MUTED)
        text = f"{value:g}".replace("-", "−")
        scene.shapes.append(Text(foot + 12j, text, SMALL_FONT, MUTED, True))
    for row, ((name, _, _), xs) in enumerate(zip(pairs, places, strict=True)):
        y = 1j * (_MARGIN + _ROW * (row + 0.5))
        scene.shapes.append(Text(_MARGIN + y + 0.36j * FONT_SIZE, name, FONT_SIZE, INK))
        line(np.nanmin(xs) + y, np.nanmax(xs) + y, "#aab3bd")
        dots = [(x, look) for x, look in zip(xs, looks, strict=True) if not math.isnan(x)]
        scene.shapes += [Plate(x + y - _DOT / 2, _DOT, look) for x, look in dots]

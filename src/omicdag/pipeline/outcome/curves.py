"""Kaplan–Meier curves that are coarse enough to describe no patient."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Outcome
from omicdag.core.decisions import SMALLEST_GROUP

MOST_STEPS = 20


def curves(outcome: Outcome, codes: Ints, names: Sequence[str]) -> dict[str, Any] | None:
    """`times` and the `groups` that are large enough, if at least two are."""
    times = _grid(outcome.values)
    groups = [
        {"name": name, "samples": len(rows), "survival": _survival(outcome.take(rows), times)}
        for code, name in enumerate(names)
        if len(rows := np.flatnonzero(codes == code)) >= SMALLEST_GROUP
    ]
    return {"times": times.tolist(), "groups": groups} if len(groups) > 1 else None


def _grid(times: Floats) -> Floats:
    """Round numbers, up to when only a few are still followed."""
    end = np.sort(times)[-min(SMALLEST_GROUP, len(times))]
    if end <= 0:
        return np.zeros(1)
    steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(end / MOST_STEPS))
    step = steps[np.argmax(steps * MOST_STEPS >= end)]
    return np.asarray((np.arange(end // step + 1) * step).round(12))


def _survival(group: Outcome, grid: Floats) -> list[float | None]:
    """None at a time by which too few more events have happened to make a step of their own."""
    times, events = np.unique(group.values[group.events], return_counts=True)
    at_risk = len(group.values) - np.searchsorted(np.sort(group.values), times)
    chances, so_far = (
        np.append(1, np.cumprod(1 - events / at_risk)),
        np.append(0, np.cumsum(events)),
    )
    survival: list[float | None] = [1.0]
    shown = 0
    for time in grid[1:]:
        if np.sum(group.values >= time) < SMALLEST_GROUP:
            break
        at = np.searchsorted(times, time, side="right")
        if so_far[at] == shown or so_far[at] >= shown + SMALLEST_GROUP:
            survival.append(round(float(chances[at]), 3))
            shown = so_far[at]
        else:
            survival.append(None)
    return survival

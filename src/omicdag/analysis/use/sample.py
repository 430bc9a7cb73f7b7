"""New samples from the fitted model, in the input's units."""

from collections.abc import Callable
from numbers import Integral

import numpy as np
import pandas as pd

from omicdag.arrays import Array
from omicdag.core.limits import check_shape
from omicdag.core.stand_ins import is_stand_in
from omicdag.errors import InputError
from omicdag.families.conditionals.outcome import Hazards
from omicdag.model.model import Model
from omicdag.model.result import Result


def check_whole(option: str, number: object, least: int) -> None:
    if isinstance(number, bool) or not isinstance(number, Integral) or int(number) < least:
        raise InputError(f"{option} must be a whole number of at least {least}, not {number!r}.")


def refuse_designs(result: Result, model: Model) -> None:
    """The model says how independent, undisturbed samples arise."""
    if result.run["settings"]["perturbed"] or is_stand_in(model.nodes).any():
        raise InputError(
            "This network rests on a time course, on perturbations or on regulators' activities. "
            "The model does not say how those arise, so no study like it can be drawn. "
            "Use query or targets."
        )


def sample(result: Result, model: Model, samples: int, seed: int = 0) -> pd.DataFrame:
    """Samples by nodes. A survival outcome gives its two columns, censored as the study was."""
    check_whole("--samples", samples, 1)
    check_whole("--seed", seed, 0)
    check_shape("The simulation", samples, len(model.nodes))
    refuse_designs(result, model)
    return drawn_table(result, model, samples, np.random.Generator(np.random.SFC64(seed)))


def drawn_table(
    result: Result,
    model: Model,
    samples: int,
    rng: np.random.Generator,
    seen: Callable[[int, list[Array]], list[Array]] = lambda node, parents: parents,
) -> pd.DataFrame:
    nodes, values = model.nodes, dict[int, Array]()
    shown = nodes.role != "factor"
    numbers = shown & ~nodes.is_discrete
    matrix, row = np.empty((numbers.sum(), samples)), np.cumsum(numbers) - 1
    for node in model.run(model.noise(samples, rng), values, seen=seen):
        if numbers[node]:  # Each moves to its final place at once, so that it is not held twice.
            matrix[row[node]] = values[node]
            values[node] = matrix[row[node]]
    for node in np.flatnonzero(numbers).tolist():
        if (converted := model.to_input(node, values[node])) is not values[node]:
            values[node][:] = converted

    names, others = np.array(nodes.names, object), {}
    for node in np.flatnonzero(shown & nodes.is_discrete).tolist():
        others[nodes[node]] = _labelled(values[node], model.level_names[node])
    order = names[shown].tolist()
    for node in np.flatnonzero(nodes.kind == "survival").tolist():
        hazards, event = model.conditional(node)[0], event_column(result)
        end = hazards.follow_up(samples, rng) if isinstance(hazards, Hazards) else np.inf
        others[event] = (values[node] <= end).astype(np.int64)
        np.minimum(values[node], end, out=values[node])
        order.append(event)
    table = pd.DataFrame(matrix.T, columns=names[numbers], copy=False)
    if others:
        table = pd.DataFrame(dict(table.items()) | others, columns=order, copy=False)
    return table


def event_column(result: Result) -> str:
    return str(result.run["settings"]["outcome"]["event"])


def _labelled(codes: Array, levels: tuple[str, ...]) -> "Array | pd.Categorical[str]":
    """Levels that were numbers come back as numbers."""
    try:
        numbers = np.array([float(level) for level in levels])
    except ValueError:
        return pd.Categorical.from_codes(codes, pd.Index(levels), validate=False)
    return (numbers.astype(np.int64) if (numbers % 1 == 0).all() else numbers).take(codes)

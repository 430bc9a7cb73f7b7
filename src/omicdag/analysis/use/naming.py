"""From the names and values that users give to the model's nodes and numbers."""

import math

from omicdag.core import stand_ins
from omicdag.errors import InputError, examples
from omicdag.model.doubts import Doubts
from omicdag.model.lookup import find_node
from omicdag.model.model import Model
from omicdag.model.result import Result
from omicdag.prepare.table_transform import code_of


def node_of(result: Result, model: Model, name: object) -> int:
    """By id or display name."""
    name, number = str(name), model.nodes.number
    if name in number:
        return number[name]
    if name in result.run["settings"]["adjust"]:
        raise InputError(
            f"{name} was adjusted for, so the model holds it at its average. "
            f"To ask about it, learn with --nodes {name} in place of that."
        )
    row = find_node(result, name)
    if row["name"] in number:
        return number[row["name"]]
    twin = f" Ask about {row['alias_of']}, which stands for it." if row["alias_of"] else ""
    raise InputError(f"{name} is not in the model: it was dropped ({row['dropped']}).{twin}")


def value_of(model: Model, node: int, given: object) -> float:
    """A level's code, or a number on the model's scale."""
    name = model.nodes[node]
    if levels := model.level_names[node]:
        if (code := code_of(str(given).strip(), levels)) is None:
            raise InputError(f"{name} has no level {given!r}. It has {examples(levels, 12)}.")
        return code
    try:
        number = float(str(given))
    except ValueError:
        number = math.nan
    if not abs(number) < 1e100:
        raise InputError(f"{name} takes a number, not {given!r}.")
    if model.nodes.kind[node] == "survival" and number <= 0:
        raise InputError(f"{name} is a time, so it must be above zero.")
    return float(model.to_plain(node, number))


def setting(
    model: Model, doubts: Doubts, node: int, given: object, notes: list[str]
) -> dict[int, float]:
    """The values that setting a node fixes: its own, and those of whatever speaks for it."""
    name, number, moments = model.nodes[node], model.nodes.number, doubts.moments
    flag = number.get(name + stand_ins.PERTURBED)
    if str(given) == "perturbed" and not model.level_names[node]:
        value = 1.0 if model.nodes.role[node] == "perturbation" else doubts.perturbed[node]
        if math.isnan(value):
            raise InputError(f"{name} was not perturbed in the study. Give it a number.")
        return {node: value} | ({} if flag is None else {flag: 1.0})
    if flag is not None and flag in doubts.graph.source:
        raise InputError(
            f"Perturbing {name} has effects that its level does not account for. "
            f"Give it the value perturbed in --do."
        )
    fixed = {node: value_of(model, node, given)}
    past = [name + mark for mark in (stand_ins.PAST, *stand_ins.OWN_PAST)]
    fixed |= {number[copy]: fixed[node] for copy in past if copy in number}
    if (activity := number.get(name + stand_ins.ACTIVITY)) is not None:
        own, other = moments.columns.first[[node, activity]]
        z = (fixed[node] - moments.mean[own]) / moments.spread[own]
        fixed[activity] = moments.mean[other] + z * moments.spread[other]
        notes.append(f"The activity of {name} is taken to move by as many SDs as it does.")
    return fixed

"""From the names and values that users give to the model's nodes and numbers."""

import math

from omicdag.errors import InputError, examples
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

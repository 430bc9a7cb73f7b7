"""A model and its doubts as the `network_*` arrays of a result, and back."""

from collections.abc import Mapping, Sequence
from dataclasses import fields, is_dataclass
from typing import Any, TypeVar, get_type_hints

import numpy as np

from omicdag.arrays import Array
from omicdag.core.graph import Graph
from omicdag.core.nodes import Nodes
from omicdag.errors import InputError
from omicdag.families.conditionals.catalogue import FAMILIES
from omicdag.model.doubts import Doubts
from omicdag.model.model import Model
from omicdag.prepare.transform import Transforms

Value = TypeVar("Value")


def packed(model: Model, doubts: Doubts) -> dict[str, Array]:
    """The names of levels and the transforms are kept elsewhere."""
    arrays = {
        **_arrays("network_nodes", model.nodes),
        **_arrays("network_graph", model.graph),
        **_arrays("network_doubts", doubts),
        "network_rank": model.rank,
        "network_family": model.family,
        "network_place": model.place,
        "network_families": np.array([conditional.name for conditional in model.conditionals]),
    }
    for conditional in model.conditionals:
        arrays |= _arrays(f"network_{conditional.name}", conditional)
    return arrays


def unpacked(
    arrays: Mapping[str, Array], level_names: Sequence[tuple[str, ...]]
) -> tuple[Model, Doubts]:
    known, conditionals = {family.name: family for family in reversed(FAMILIES)}, []
    for name in arrays["network_families"].tolist():
        if name not in known:
            raise InputError(
                f"The model has nodes of the family {name!r}, which is not omicdag's own. "
                "Import the module that registers it first."
            )
        conditionals.append(_value(f"network_{name}", known[name], arrays))
    nodes = _value("network_nodes", Nodes, arrays)
    model = Model(
        nodes,
        tuple(level_names),
        _value("network_graph", Graph, arrays),
        arrays["network_rank"],
        tuple(conditionals),
        arrays["network_family"],
        arrays["network_place"],
        Transforms.of(arrays),
    )
    return model, _value("network_doubts", Doubts, arrays)


def _arrays(name: str, value: Any) -> dict[str, Array]:
    if not is_dataclass(value):
        return {name: np.asarray(value)}
    parts = (_arrays(f"{name}_{part.name}", getattr(value, part.name)) for part in fields(value))
    return {key: array for part in parts for key, array in part.items()}


def _value(name: str, kind: type[Value], arrays: Mapping[str, Array]) -> Value:
    described: Any = kind
    if not is_dataclass(described):
        array: Any = arrays[name]
        return tuple(array.tolist()) if described == tuple[str, ...] else array  # type: ignore[return-value]
    types = get_type_hints(kind)
    return kind(*(_value(f"{name}_{f.name}", types[f.name], arrays) for f in fields(described)))

"""Nodes that speak for a feature as a parent: its past, its activity, or its being perturbed.

They have no parents, so the graph stays acyclic while the features' own edges form loops. Their
names are the feature's with a bracket, which users never see: edges are listed under the feature.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.nodes import Nodes

PAST, ACTIVITY, PERTURBED = "[t-1]", "[activity]", "[perturbed]"
OWN_PAST = "[own t-1]", "[own t-2]"  # Parents of their own feature, and of no other.
_SPEAKING = PAST, ACTIVITY, PERTURBED
# With so many samples, being perturbed can be told from the gene's own level, which an edit or a
# drug may leave as it was.
MANY_SAMPLES = 20


def stand_ins(nodes: Nodes, mark: str, **columns: object) -> Nodes:
    """A stand-in for each of these nodes, like it but for the `columns`."""
    changed = {name: np.full(len(nodes), value) for name, value in columns.items()}
    return replace(nodes, names=tuple(name + mark for name in nodes), **changed)


def plain_name(name: str) -> str:
    return name.rpartition("[")[0] if name.endswith((*_SPEAKING, *OWN_PAST)) else name


def origins(nodes: Nodes) -> Ints:
    """The node that each stands in for, or itself."""
    origin = np.arange(len(nodes))
    for node in np.flatnonzero((nodes.lag > 0) | (nodes.role != "feature")).tolist():
        origin[node] = nodes.number.get(plain_name(nodes[node]), node)
    return origin


def marked(nodes: Nodes, *marks: str) -> Ints:
    """The stand-ins of these kinds."""
    return np.flatnonzero(is_stand_in(nodes) & [name.endswith(marks) for name in nodes])


def is_stand_in(nodes: Nodes) -> Bools:
    return np.asarray(origins(nodes) != np.arange(len(nodes)))


def source_node(features: Sequence[str], name: str) -> int:
    """The place of the node through which a feature acts on others."""
    names = list(features)
    return names.index(next((name + mark for mark in _SPEAKING if name + mark in names), name))

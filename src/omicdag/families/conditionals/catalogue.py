"""Every family of conditionals. A node belongs to the first that takes it."""

from typing import TypeVar

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.graph import Graph
from omicdag.families.conditionals.base import Conditional
from omicdag.families.conditionals.cases import Cases
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.families.conditionals.logistic import Logistic
from omicdag.families.conditionals.outcome import Classes, Hazards, Measurement
from omicdag.families.conditionals.table import Table

Family = TypeVar("Family", bound=type[Conditional])

FAMILIES: list[type[Conditional]] = [Hazards, Classes, Measurement, Gaussian, Table, Logistic]


def register_family(family: Family) -> Family:
    """Offer a `Conditional` of your own every node first. Use it as a class decorator."""
    FAMILIES.insert(0, family)
    return family


def fit_conditionals(
    cases: Cases, graph: Graph, wanted: Bools
) -> tuple[tuple[Conditional, ...], Ints, Ints]:
    """The conditionals of the wanted nodes, and for each node which it has and its place there."""
    conditionals: list[Conditional] = []
    family_of, place = np.full((2, graph.size), -1)
    for family in FAMILIES:
        if len(nodes := np.flatnonzero(wanted & (family_of < 0) & family.takes(cases, graph))):
            family_of[nodes], place[nodes] = len(conditionals), np.arange(len(nodes))
            conditionals.append(family.fit(cases, graph, nodes))
    return tuple(conditionals), family_of, place

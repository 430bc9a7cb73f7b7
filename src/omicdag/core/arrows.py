"""Which arcs of a DAG point the same way in every DAG that the data cannot tell from it."""

from enum import IntEnum

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE
from omicdag.runtime.compiled import helper, kernel


class Reason(IntEnum):
    """Why an arc has its direction."""

    NONE = 0
    COLLIDER = 1
    PERTURBATION = 2
    CONSTRAINT = 3
    OUTCOME = 4
    ROOT = 5
    METHOD = 6
    ANCHOR = 7
    TIME = 8


# Why an edge has its arrow, for users, by the name that `arrow_reason` gives.
REASON_WORDS = {
    "collider": "Two otherwise independent features both bear on the target, or on one before it.",
    "perturbation": "One end was perturbed, or the direction follows from an edge that was.",
    "constraint": "It follows from the regulators, tiers or lists of edges that were given.",
    "outcome": "The outcome is assumed to have no children.",
    "root": "It points away from the root of the tree.",
    "method": "It follows the method's own rule.",
    "anchor": "A node of an earlier tier moves the source, and through it the target.",
    "time": "The source was measured before the target.",
}


def arrow_reasons(parents: Ints, rules: Rules, perturbed: Bools | None = None) -> Ints:
    """The Reason for each entry of `parents`. Evidence is credited before assumptions."""
    parents = np.ascontiguousarray(parents)
    child = np.arange(len(parents))[:, None]
    present = parents != NONE
    seeds = {Reason.COLLIDER: _colliders(parents)}
    if perturbed is not None and perturbed.any():
        seeds[Reason.PERTURBATION] = present & (perturbed[parents] | perturbed[child])
    if rules.restricts:
        seeds[Reason.CONSTRAINT] = present & (
            rules.requires(parents, child) | ~rules.allows(child, parents)
        )
    reasons = np.zeros(parents.shape, np.int64)
    for reason, seeded in seeds.items():
        compelled = propagated(parents, seeded | (reasons > 0), present)
        reasons[compelled & (reasons == 0)] = reason
    return reasons


@helper
def _slot(parents: Ints, source: int, target: int) -> int:
    for slot in range(parents.shape[1]):
        if parents[target, slot] == source:
            return slot
    return NONE


@helper
def _adjacent(parents: Ints, a: int, b: int) -> bool:
    return _slot(parents, a, b) != NONE or _slot(parents, b, a) != NONE


@kernel
def _colliders(parents: Ints) -> Bools:
    found = np.zeros(parents.shape, np.bool_)
    for v in range(len(parents)):
        for i in range(parents.shape[1]):
            if parents[v, i] == NONE:
                break
            for j in range(i):
                if not _adjacent(parents, parents[v, i], parents[v, j]):
                    found[v, i] = found[v, j] = True
    return found


@kernel
def propagated(parents: Ints, compelled: Bools, among: Bools) -> Bools:
    """Add the arcs `among` these that could not turn without a new collider or a cycle."""
    changed = True
    while changed:
        changed = False
        for v in range(len(parents)):
            for i in range(parents.shape[1]):
                u = parents[v, i]
                if among[v, i] and not compelled[v, i] and _meek(parents, compelled, u, v):
                    compelled[v, i] = changed = True
    return compelled


@helper
def _meek(parents: Ints, compelled: Bools, u: int, v: int) -> bool:
    """Whether reversing u -> v would force a new collider or a cycle: Meek's four rules."""
    width = parents.shape[1]
    for i in range(width):
        if compelled[u, i] and not _adjacent(parents, parents[u, i], v):
            return True
    for i in range(width):
        b = parents[v, i]
        if not compelled[v, i] or not _adjacent(parents, u, b):
            continue
        from_u = _slot(parents, u, b)
        if from_u != NONE and compelled[b, from_u]:
            return True
        for j in range(width):
            a = parents[v, j]
            spouse = compelled[v, j] and a != b and not _adjacent(parents, a, b)
            if spouse and from_u != NONE and _adjacent(parents, u, a):
                return True
            a = parents[b, j]
            if compelled[b, j] and _adjacent(parents, u, a) and not _adjacent(parents, a, v):
                return True
    return False

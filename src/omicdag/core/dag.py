"""Keeping a graph acyclic."""

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.runtime.compiled import kernel
from omicdag.runtime.threads import blocks, stop_if_cancelled

VISITS_PER_CALL = 1 << 24


def accept_acyclic(source: Ints, target: Ints, nodes: int) -> Bools:
    """Take arcs in the order given, and pass over each that would close a cycle."""
    accepted = np.zeros(len(source), np.bool_)
    # The accepted arcs into each node, as linked lists.
    latest, earlier = np.full(nodes, -1), np.full(len(source), -1)
    for part in blocks(len(source), VISITS_PER_CALL // (nodes + len(source) + 1)):
        stop_if_cancelled()
        _accept(source, target, part.start, part.stop, accepted, latest, earlier)
    return accepted


@kernel
def _accept(
    source: Ints, target: Ints, start: int, stop: int, accepted: Bools, latest: Ints, earlier: Ints
) -> None:
    visited_by, stack = np.full(len(latest), -1), np.empty(len(latest), np.int64)
    for arc in range(start, stop):
        stack[0], depth = source[arc], 1
        visited_by[source[arc]] = arc
        while depth > 0 and visited_by[target[arc]] != arc:
            depth -= 1
            incoming = latest[stack[depth]]
            while incoming >= 0:
                ancestor = source[incoming]
                if visited_by[ancestor] != arc:
                    visited_by[ancestor], stack[depth] = arc, ancestor
                    depth += 1
                incoming = earlier[incoming]
        if visited_by[target[arc]] != arc:
            accepted[arc] = True
            earlier[arc], latest[target[arc]] = latest[target[arc]], arc


def depths(source: Ints, target: Ints, nodes: int) -> Ints:
    """The length of the longest path into each node of a DAG."""
    depth = np.zeros(nodes, np.int64)
    while (late := depth[target] <= depth[source]).any():
        np.maximum.at(depth, target[late], depth[source[late]] + 1)
    return depth


def inherited(source: Ints, target: Ints, values: Ints) -> Ints:
    """The largest of each node's own value and its ancestors'."""
    values = values.copy()
    while (lower := values[target] < values[source]).any():
        np.maximum.at(values, target[lower], values[source[lower]])
    return values

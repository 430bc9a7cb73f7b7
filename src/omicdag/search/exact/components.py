"""Strongly connected components of possible arcs: only inside one can a cycle form."""

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.dag import depths

SHARE_KEPT = 0.9


def components(source: Ints, target: Ints, nodes: int) -> Ints:
    """A label for each node."""
    from scipy.sparse import coo_array, csgraph  # Slow to import, and few runs need it.

    arcs = coo_array((np.ones(len(source)), (source, target)), (nodes, nodes))
    return np.asarray(csgraph.connected_components(arcs, connection="strong")[1], np.int64)


def arcs_that_fit(source: Ints, target: Ints, fixed: Bools, nodes: int, largest: int) -> Bools:
    """Which arcs, given best first, to keep so that no component has over `largest` nodes.

    Components that are too large lose their weakest arcs until they fall apart. Every arc that
    joins no two of the pieces into one is then put back.
    """
    kept = np.ones(len(source), bool)
    while True:
        labels = components(source[kept], target[kept], nodes)
        inside = labels[source] == labels[target]
        crowded = kept & inside & ~fixed & (np.bincount(labels)[labels[source]] > largest)
        if not crowded.any():
            break
        kept[np.flatnonzero(crowded)[int(SHARE_KEPT * crowded.sum()) :]] = False
    across = kept & ~inside
    depth = depths(labels[source[across]], labels[target[across]], labels.max() + 1)
    place = (depth * nodes)[labels] + labels
    return np.asarray(place[source] <= place[target])

"""A graph as rows of parents: row v lists the parents of v, then NONE up to a common width."""

import numpy as np

from omicdag.arrays import Array, Bools, Ints

NONE = -1


def no_parents(nodes: int) -> Ints:
    return np.empty((nodes, 0), np.int64)


def from_arcs(source: Ints, target: Ints, nodes: int) -> Ints:
    """Group arcs by target, keeping their order."""
    order = np.argsort(target, kind="stable")
    counts = np.bincount(target, minlength=nodes)
    rows = np.full((nodes, counts.max(initial=0)), NONE, np.int64)
    rows[np.arange(rows.shape[1]) < counts[:, None]] = source[order]
    return rows


def to_arcs(parents: Ints) -> tuple[Ints, Ints]:
    """The sources and the targets, row by row."""
    present = parents != NONE
    return parents[present], np.nonzero(present)[0]


def keep(rows: Ints, chosen: Bools) -> Ints:
    """The chosen entries of each row, moved to its front."""
    chosen = chosen & (rows != NONE)
    return from_arcs(rows[chosen], np.nonzero(chosen)[0], len(rows))


def sizes(rows: Ints) -> Ints:
    return np.asarray((rows != NONE).sum(axis=-1))


def best_first(rows: Ints, merit: Array, most: int) -> Ints:
    """Each row's entries by falling merit, up to `most`. A merit of -inf leaves one out."""
    order = np.argsort(np.where(rows == NONE, np.inf, -merit), axis=1, kind="stable")[:, :most]
    worthy = np.take_along_axis(merit, order, axis=1) > -np.inf
    return np.where(worthy, np.take_along_axis(rows, order, axis=1), NONE)


def follow(rows: Ints, onward: Ints) -> Ints:
    """For each row, the `onward` rows of all its entries, side by side, with gaps."""
    reached = np.where((rows != NONE)[:, :, None], onward[rows], NONE)
    return reached.reshape(len(rows), rows.shape[1] * onward.shape[1])

"""Finished blocks as one matrix over all the samples, with the features in order of name."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.nodes import Nodes


@dataclass(frozen=True, eq=False)
class Finished:
    """Features as `Dataset` and `Prepared` hold them, in the samples that are `measured`."""

    nodes: Nodes
    values: Floats
    plain: Floats
    level_names: tuple[tuple[str, ...], ...]
    measured: Bools


def joined(blocks: Sequence[Finished]) -> Finished:
    if len(blocks) == 1 and blocks[0].measured.all():
        return blocks[0]
    nodes = reduce(add, (block.nodes for block in blocks))
    order = np.array(sorted(range(len(nodes)), key=nodes.names.__getitem__))
    places = np.split(np.argsort(order), np.cumsum([len(block.nodes) for block in blocks])[:-1])
    everyone = np.ones(len(blocks[0].measured), bool)
    values, plain = (np.empty((len(nodes), len(everyone))) for _ in range(2))
    for block, rows in zip(blocks, places, strict=True):
        for whole, own in ((values, block.values), (plain, block.plain)):
            whole[np.ix_(rows, block.measured)] = own
            whole[np.ix_(rows, ~block.measured)] = _placeholders(own, block.nodes)[:, None]
    level_names = [names for block in blocks for names in block.level_names]
    return Finished(
        nodes.take(order), values, plain, tuple(level_names[i] for i in order), everyone
    )


def _placeholders(values: Floats, nodes: Nodes) -> Floats:
    """Each feature's mean, or its commonest level."""
    if not nodes.is_discrete.any():
        return np.asarray(values.mean(axis=1))
    codes = values.astype(np.int64)
    # Of equally common levels the first seen is taken, which is the same under any numbering.
    return np.array([row[np.bincount(row)[row].argmax()] for row in codes], np.float64)

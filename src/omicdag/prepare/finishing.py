"""Clean blocks as the search is to see them, and all of them as one matrix."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.nodes import SHEET, Nodes
from omicdag.core.regression import span, standardised
from omicdag.errors import counted
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.table_transform import Transform
from omicdag.prepare.values.counting import counting_variance, one_read
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.levels import encoded, name_levels
from omicdag.prepare.values.normality import normalise
from omicdag.prepare.values.offsets import sample_offsets
from omicdag.runtime.threads import blocks

_GLIMPSE = 1000  # Samples enough for a figure that is needed only roughly.
_MOST_NOISE = 0.95


@dataclass(frozen=True, eq=False)
class Finished:
    """Features as `Dataset` and `Prepared` hold them, in the samples that are `measured`."""

    nodes: Nodes
    values: Floats
    plain: Floats
    counting_noise: Floats
    transforms: tuple[Transform, ...]
    measured: Bools


def coded(block: Features, is_mixed: bool, donors: Ints) -> Finished:
    level_names = name_levels(block)
    ordered = ~block.among(block.unordered) & is_mixed
    values, levels = encoded(block, is_mixed)
    kinds = np.where(ordered, "ordered", "categorical")
    nodes = Nodes.of(block.names, table=block.table, kind=kinds, levels=levels)
    # A level's name may be shared if enough donors have it, or if it is a code such as 0 or 1.
    rare, own = [], donors[block.measured]
    for name, row, size in zip(block.names, block.values.astype(np.int64), levels, strict=True):
        tells = bool(block.texts.get(name)) or block.table == SHEET
        holders = (
            np.bincount(np.unique(own * size + row) % size) if tells else np.full(size, np.inf)
        )
        rare.append(holders < SMALLEST_GROUP)
    moments = block.values.mean(axis=1), block.values.std(axis=1), _commonest(block.values)
    transform = Transform(block.names, block.scale, *moments, list(level_names), rare, 0.0)
    return Finished(nodes, values, block.values, np.zeros(len(nodes)), (transform,), block.measured)


def measured(block: Features, values: Floats, replicates: float) -> Finished:
    """A continuous block, each of whose samples is the mean of so many."""
    plain, size = block.values, len(block.names)
    pieces = blocks(size, 2**18 // plain.shape[1])
    centre, spread = (
        plain.mean(axis=1),
        np.concatenate([plain[rows].std(axis=1) for rows in pieces]),
    )
    step = -(-plain.shape[1] // _GLIMPSE)
    distance = float((np.abs(plain[:, ::step] - centre[:, None]).mean(axis=1) / spread).mean())
    fill = np.array(list(map(block.fills.get, block.names, centre)))
    scale, no_levels = block.scale.only(block.names), [np.zeros(0, bool)] * size
    transform = Transform(
        block.names, scale, centre, spread, fill, [()] * size, no_levels, distance
    )
    noise = np.zeros(size)
    if len(scale.shifts) == size:
        logs, shifts = plain[:, ::step], scale.shifts_of(block.names)
        per_read = 1 / block.sizes[::step] if block.kind == "counts" else one_read(logs, shifts)
        if per_read is not None:
            noise = counting_variance(logs, shifts, per_read) / replicates / spread**2
    nodes = Nodes.of(block.names, table=block.table)
    return Finished(nodes, values, plain, noise.clip(max=_MOST_NOISE), (transform,), block.measured)


def for_search(
    block: Features, covariates: Covariates, ranks: bool, rng: np.random.Generator
) -> Floats:
    """Free of offsets, standardised and, if `ranks` are allowed, about normal."""
    values, basis, decisions = block.values, span(covariates.matrix()), block.decisions
    may_have_offsets = block.table != SHEET and (block.has_offsets or not block.scale.depth)
    if may_have_offsets:
        block.offsets = sample_offsets(values, basis, block.has_offsets, bool(block.scale.shifts))
    if block.offsets is not None:
        values = values - block.offsets
        decisions.transformed(block.names, "offset removed")
        decisions.note(
            "Each sample has an offset that moves all its features alike, such as depth, "
            "loading or a constant sum. It was removed before the search"
        )
    scores = np.empty(values.shape)
    for rows in blocks(len(values), 2**18 // values.shape[1]):
        # Rounding to single precision erases the traces that a change of units leaves.
        scores[rows] = standardised(values[rows]).astype(np.float32)
    if ranks and covariates.samples > 3:
        batches = [column.codes for column in covariates.columns if column.levels]
        ranked = normalise(scores, basis, batches, rng)
        if ranked.any():
            decisions.transformed(block.named(ranked), "normal scores")
            count = counted(int(ranked.sum()), "feature")
            decisions.note(f"Took normal scores of {count} that failed a normality check")
    return scores


def joined(parts: Sequence[Finished]) -> Finished:
    """In order of name, with the mean or the commonest level where a table lacks a sample."""
    if len(parts) == 1 and parts[0].measured.all():
        return parts[0]
    nodes = reduce(add, (part.nodes for part in parts))
    order = np.array(sorted(range(len(nodes)), key=nodes.names.__getitem__))
    places = np.split(np.argsort(order), np.cumsum([len(part.nodes) for part in parts])[:-1])
    everyone = np.ones(len(parts[0].measured), bool)
    values, plain = (np.empty((len(nodes), len(everyone))) for _ in range(2))
    for part, rows in zip(parts, places, strict=True):
        for whole, own in ((values, part.values), (plain, part.plain)):
            whole[np.ix_(rows, part.measured)] = own
            if not part.measured.all():
                usual = _commonest(own) if part.nodes.is_discrete.any() else own.mean(axis=1)
                whole[np.ix_(rows, ~part.measured)] = usual[:, None]
    noise = np.concatenate([part.counting_noise for part in parts])[order]
    transforms = tuple(transform for part in parts for transform in part.transforms)
    return Finished(nodes.take(order), values, plain, noise, transforms, everyone)


def _commonest(codes: Floats) -> Floats:
    """Of equally common levels the first seen is taken, which is the same under any numbering."""
    rows = codes.astype(np.int64)
    return np.array([row[np.bincount(row)[row].argmax()] for row in rows], np.float64)

"""Samples that are near-copies of each other, though the sheet does not say so.

Each would count as fresh evidence for whatever correlations chance gave their common source.
"""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.regression import TOLERANCE, inverse_spread, project_out
from omicdag.core.significance import discoveries
from omicdag.errors import counted, examples
from omicdag.prepare.prepare import Prepared
from omicdag.runtime.threads import blocks

MOST_COPIES = 12  # A larger group is a batch, whose samples each have something to say.
# The cost is samples² × features. Beyond these, features add no precision and copies no edges.
ENOUGH_FEATURES, MOST_SAMPLES = 1_000, 5_000
# Tied values agree by chance, so samples that differ in some ten features are hardly further apart
# than doubles. Where that is much of the distance between strangers, no copy can be told.
COINCIDENCES, WIDEST_MARGIN = 20, 0.3
FEWEST_FEATURES = 5  # With fewer, two samples' correlation takes too few values.
FALSE_SHARE = 0.01  # Of the samples that are taken for copies.


def with_replicates_averaged(prepared: Prepared) -> Prepared:
    """One sample for each group of near-copies, under the id and the sheet's row of its first."""
    data, design = prepared.data, prepared.design
    # Screens repeat a perturbation on purpose, and a time course its last state.
    if design.perturbed or design.time or design.transform == "none":
        return prepared
    first, group = np.unique(_first_copies(data), return_inverse=True)
    if len(first) == data.samples:
        return prepared
    _record(prepared, group)
    merged = replace(data.take(first), values=_means(data, data.values, group, first))
    if merged.outcome and data.outcome and data.outcome.kind == "continuous":
        values = _group_means(data.outcome.values[None, :], group)[0]
        merged = replace(merged, outcome=replace(merged.outcome, values=values))
    return replace(
        prepared,
        data=merged,
        plain=_means(data, prepared.plain, group, first),
        covariates=prepared.covariates.take(np.isin(np.arange(data.samples), first)),
        sheet=prepared.sheet.iloc[first],
    )


def near_copies(rows: Floats, margin: float) -> Ints:
    """For each sample, the first of its copies. `rows` are centred features.

    Copies are each other's nearest neighbours, with a gap before the next. Where samples are
    scattered smoothly, the logarithms of the distances to the jth and the next neighbour differ by
    an exponential amount over j, so the further neighbours show how wide a gap chance can give.
    Every distance counts as `margin` more than it is, so that none is zero.
    """
    samples = rows.shape[1]
    first, reach = np.arange(samples), min(2 * MOST_COPIES, samples - 1)
    if reach < 4:
        return first
    distances, nearest = _neighbours(rows, reach)
    are_doubles = distances < TOLERANCE
    distances += margin + TOLERANCE
    mates = np.arange(1, min(MOST_COPIES, reach // 2 + 1))
    gaps = np.diff(np.log(distances[:, 1:]), axis=1) * np.arange(1, reach)
    usual = np.array([gaps[:, count:].mean() for count in mates])
    chance = np.exp(-gaps[:, mates - 1] / np.maximum(usual, 1e-9)) * len(mates)
    # Two relatives can be fairly close by chance. And the more samples are to be merged, the less
    # of their variation may be lost: a half at four, and a twelfth at ten.
    ratio = np.minimum(mates / (mates + 1), 8 / (mates + 1) ** 2)
    is_tight = distances[:, mates] < ratio * distances[:, mates + 1]
    chance = np.where(is_tight, chance, 1)
    chance[are_doubles[:, mates] & (distances[:, mates + 1] > 10 * distances[:, mates])] = 0
    sizes = mates[chance.argmin(axis=1)] + 1
    found = np.flatnonzero(discoveries(chance.min(axis=1), FALSE_SHARE))
    for sample in found[sizes[found].argsort(kind="stable")]:  # A larger group absorbs a smaller.
        group = np.sort(nearest[sample, : sizes[sample]])
        if (np.sort(nearest[group, : len(group)]) == group).all():
            first[group] = group[0]
    return first


def _neighbours(rows: Floats, reach: int) -> tuple[Floats, Ints]:
    """One less the correlation with each sample's nearest, itself first; and which they are."""
    points = (rows.T * inverse_spread(rows.T, 1)).astype(np.float32)
    distances, nearest = [], []
    for some in blocks(len(points), 512):
        apart = 1 - points[some] @ points.T
        near = np.argpartition(apart, reach, axis=1)[:, : reach + 1]
        near = np.take_along_axis(near, np.take_along_axis(apart, near, 1).argsort(axis=1), 1)
        distances.append(np.take_along_axis(apart, near, 1))
        nearest.append(near)
    return np.vstack(distances).clip(min=0).astype(np.float64), np.vstack(nearest)


def _first_copies(data: Dataset) -> Ints:
    """Samples that differ in their tables, or in a class or a time of outcome, stay apart."""
    some = np.arange(0, data.size, -(-data.size // ENOUGH_FEATURES))
    values = data.values[some]
    # Standardised, one rare level would make near-copies of the few samples that share it.
    differing = (values != np.roll(values, data.samples // 2, axis=1)).mean(axis=1)
    margin = COINCIDENCES * differing @ (1 - differing) / max(differing.sum(), 1) ** 2
    if data.samples > MOST_SAMPLES or margin > WIDEST_MARGIN or differing.sum() < FEWEST_FEATURES:
        return np.arange(data.samples)
    rows = data.residuals(values, some) * np.sqrt(differing)[:, None]
    keys: list[Array] = [near_copies(rows, margin), *data.measured.values()]
    if data.outcome and data.outcome.kind != "continuous":
        keys += [data.outcome.values, data.outcome.events, data.outcome.strata]
    _, first, group = np.unique(keys, axis=1, return_index=True, return_inverse=True)
    return np.asarray(first[group.ravel()])


def _means(data: Dataset, values: Floats, group: Ints, first: Ints) -> Floats:
    """The mean of each group, at its first sample's covariates. Levels are the first sample's."""
    residuals = project_out(values, data.basis)
    shifts = _group_means(residuals, group) - residuals[:, first]
    shifts[data.features.is_discrete] = 0
    return np.ascontiguousarray(values[:, first] + shifts)


def _group_means(rows: Floats, group: Ints) -> Floats:
    return pd.DataFrame(rows.T).groupby(group).mean().to_numpy().T


def _record(prepared: Prepared, group: Ints) -> None:
    ids = pd.Series(prepared.sheet.index).groupby(group).agg(list)
    copies = [names for names in ids if len(names) > 1]
    samples = counted(sum(map(len, copies)), "sample")
    prepared.decisions.note(
        f"Averaged {samples} into {len(copies):,}, since they are near-copies, as replicates are",
        examples([" = ".join(names) for names in copies], len(copies)),
    )
    prepared.decisions.state(
        f"{samples} were near-copies of each other, and were averaged into {len(copies):,}"
    )

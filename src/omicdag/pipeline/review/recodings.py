"""A discrete node that is a coarser coding of another, as early or late is of the stage.

It has fewer levels to pay for, so the score gives it the finer node's edges unless the finer levels
plainly matter. Here such an edge goes back if they seem to matter at all, or if the samples could
not show it. The other of the two is named as the edge's alternative.
"""

import numpy as np
import pandas as pd
from scipy.special import entr, expit

from omicdag.arrays import Ints
from omicdag.core.arrows import Reason
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.families.categorical.strata import mantel_haenszel
from omicdag.pipeline.pairs import best_first
from omicdag.pipeline.review.graph import Graph

# A feature with rare levels is a function of others by chance. One with this many nats is not.
LEAST_INFORMATION = 40
# The finer levels are expected to matter half as much as the coarse ones, or a quarter in variance.
FINER_EFFECT = 0.25


def with_finest_codings(pairs: pd.DataFrame, data: Dataset, rules: Rules) -> pd.DataFrame:
    graph = Graph.believed(pairs, data.size)
    finer = _finer_codings(graph, data)
    if (finer == NONE).all():
        return pairs
    pairs, ends = pairs.copy(), np.column_stack([graph.source, graph.target])
    is_open = ~pairs["assumed"].to_numpy()[graph.rows]
    for arc, side in zip(*np.nonzero((finer[ends] != NONE) & is_open[:, None]), strict=True):
        row, (coarse, other) = pairs.index[graph.rows[arc]], ends[arc, [side, 1 - side]]
        fine, names = finer[coarse], data.features
        if fine in (other, finer[other]) or not rules.allows(*np.array([[fine], [other]])).all():
            continue
        given = np.setdiff1d(graph.parents[other], [coarse, fine])
        chance = _chance_of_finer(data, coarse, fine, other, given)
        if chance >= 0.5:
            column = "source" if pairs.at[row, "source"] == coarse else "target"
            pairs.at[row, column] = ends[arc, side] = fine
            if not pairs.at[row, "forced"]:
                pairs.loc[row, ["directed", "reason", "direction_support"]] = False, Reason.NONE, 0
        else:
            pairs.loc[row, ["support", "direction_support"]] *= 1 - chance
        kept, left = (fine, coarse) if chance >= 0.5 else (coarse, fine)
        listed = dict.fromkeys([*str(pairs.at[row, "alternatives"]).split(";"), names[left]])
        pairs.at[row, "alternatives"] = ";".join(n for n in listed if n not in ("", names[kept]))
    pairs = best_first(pairs)
    ends = np.sort(pairs[["source", "target"]].to_numpy(np.int64), axis=1)
    return pairs[~pd.DataFrame(ends).duplicated().to_numpy()].reset_index(drop=True)


def _finer_codings(graph: Graph, data: Dataset) -> Ints:
    """For each node, the finest of which it is a function, or NONE. The search joins such nodes."""
    levels, finer = data.features.levels, np.full(data.size, NONE)
    ends = np.column_stack([graph.source, graph.target])
    ends = np.take_along_axis(ends, levels[ends].argsort(axis=1), axis=1)
    for coarse, fine in ends[(levels[ends[:, 0]] > 0) & (np.diff(levels[ends])[:, 0] > 0)]:
        shared = np.ones(data.samples, bool)
        for table in set(data.features.table[[coarse, fine]]) & set(data.measured):
            shared &= data.measured[table]
        codes = data.values[[coarse, fine]][:, shared].astype(np.int64)
        is_function = len(np.unique(codes[1] * levels[coarse] + codes[0])) == len(set(codes[1]))
        if is_function and _information(codes[0]) >= LEAST_INFORMATION:
            finer[coarse] = fine
    while (onward := (finer != NONE) & (finer[finer] != NONE)).any():
        finer[onward] = finer[finer[onward]]
    return finer


def _chance_of_finer(data: Dataset, coarse: int, fine: int, other: int, given: Ints) -> float:
    """From even odds, that the other node depends on the finer levels."""
    if not data.features.is_discrete[[other, *given[given != NONE]]].all():
        return 1.0  # A regression pays little for levels, and the finer node says all of both.
    strong, its_freedom = mantel_haenszel(data, coarse, other, given)
    statistic, freedom = mantel_haenszel(data, fine, other, np.append(given, coarse))
    parts = [_information(data.values[node].astype(np.int64)) for node in (fine, coarse)]
    excess = FINER_EFFECT * strong / max(freedom, its_freedom, 1) * (parts[0] / parts[1] - 1)
    return float(expit((statistic * excess / (1 + excess) - freedom * np.log1p(excess)) / 2))


def _information(codes: Ints) -> float:
    return float(len(codes) * entr(np.bincount(codes) / max(len(codes), 1)).sum())

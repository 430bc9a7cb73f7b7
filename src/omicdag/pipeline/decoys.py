"""Random pairs with no edge, by which `replicate` learns what replicates anyway."""

import numpy as np
import pandas as pd

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import no_parents
from omicdag.model.lookup import signs
from omicdag.pipeline.effects.features import feature_effects

DECOYS = 2_000  # They give a share to about a point.


def decoys_of(data: Dataset, ends: Ints, seed: int) -> Ints:
    """Rows of source, target and the sign of their association here, or 0 if it has none.

    `ends` has a row for each edge. Each decoy joins the same two tables as a random one of them.
    """
    rng, ends = np.random.default_rng([seed, DECOYS]), ends[(ends < data.size).all(axis=1)]
    if not len(ends):
        return np.empty((0, 3), np.int64)
    nodes = data.features
    kinds = np.unique(nodes.table, return_inverse=True)[1] * (nodes.lag.max() + 1) + nodes.lag
    by_kind, sizes = np.argsort(kinds, kind="stable"), np.bincount(kinds)
    like = kinds[ends[np.lexsort(ends.T)][rng.integers(len(ends), size=DECOYS)]]
    pairs = by_kind[(np.cumsum(sizes) - sizes)[like] + rng.integers(sizes[like])]
    keys, edges = (np.sort(some, axis=1) @ [data.size, 1] for some in (pairs, ends))
    is_new = ~pd.Index(keys).duplicated() & ~np.isin(keys, edges) & (pairs[:, 0] != pairs[:, 1])
    pairs = pairs[is_new]
    if data.levels is not None:
        return np.column_stack([pairs, np.zeros(len(pairs), np.int64)])
    return np.column_stack([pairs, signs(feature_effects(data, *pairs.T, no_parents(len(pairs))))])

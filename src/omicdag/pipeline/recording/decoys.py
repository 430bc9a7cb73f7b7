"""Random pairs with no edge, by which `replicate` learns what replicates anyway."""

import numpy as np
import pandas as pd

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import from_arcs
from omicdag.core.stand_ins import OWN_PAST, marked, origins, plain_name
from omicdag.model.lookup import signs
from omicdag.pipeline.effects.features import feature_effects
from omicdag.search.signals import is_measured

DECOYS = 2_000  # They give a share to about a point.


def decoys_of(data: Dataset, ends: Ints, seed: int) -> Ints:
    """Rows of source, target and the sign of their association here, or 0 if it has none.

    `ends` has a row for each edge. Each decoy joins the same two tables as a random one of them.
    """
    rng, ends = np.random.default_rng([seed, DECOYS]), ends[(ends < data.size).all(axis=1)]
    nodes, origin = data.features, origins(data.features)
    ends = ends[origin[ends[:, 0]] != origin[ends[:, 1]]]
    if not len(ends):
        return np.empty((0, 3), np.int64)
    kinds = pd.factorize(
        pd.MultiIndex.from_arrays(
            [nodes.table, nodes.role, [n.removeprefix(plain_name(n)) for n in nodes]]
        )
    )[0]
    by_kind, sizes = np.argsort(kinds, kind="stable"), np.bincount(kinds)
    # A node that is made from the features or from the design can only be a source.
    ends = np.where(is_measured(nodes)[ends[:, 1:]], ends, ends[:, ::-1])
    like = kinds[ends[np.lexsort(ends.T)][rng.integers(len(ends), size=DECOYS)]]
    pairs = by_kind[(np.cumsum(sizes) - sizes)[like] + rng.integers(sizes[like])]
    keys, edges = (np.sort(some, axis=1) @ [data.size, 1] for some in (pairs, ends))
    is_new = (
        ~pd.Index(keys).duplicated()
        & ~np.isin(keys, edges)
        & (origin[pairs[:, 0]] != origin[pairs[:, 1]])
    )
    pairs = pairs[is_new]
    if data.levels is not None:
        return np.column_stack([pairs, np.zeros(len(pairs), np.int64)])
    return np.column_stack([pairs, signs(decoy_effects(data, pairs))])


def decoy_effects(data: Dataset, pairs: Ints) -> pd.DataFrame:
    """Given nothing but, in a time course, the target's own past."""
    past = marked(data.features, *OWN_PAST)
    given = from_arcs(past, origins(data.features)[past], data.size)
    return feature_effects(data, pairs[:, 0], pairs[:, 1], given[pairs[:, 1]])

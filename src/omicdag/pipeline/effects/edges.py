"""Every edge's effect, given its target's other parents in the representative DAG."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.pipeline.effects.features import dag_parents, feature_effects, other_parents
from omicdag.pipeline.effects.outcome import checked_against_factors, outcome_effects
from omicdag.prepare.prepare import Prepared


def edge_effects(edges: pd.DataFrame, data: Dataset, prepared: Prepared) -> pd.DataFrame:
    """One row for each of the edges, which have `in_dag` and numbers for ends, by their index."""
    outcome = data.size
    source, target = edges[["source", "target"]].to_numpy(np.int64).T
    among = np.maximum(source, target) < outcome
    given = other_parents(dag_parents(edges, outcome), source[among], target[among])
    effects = feature_effects(data, source[among], target[among], given)
    effects["note"] = _contrasts(prepared, source[among], target[among])
    parts = [effects.set_axis(edges.index[among])]

    plain = replace(data, values=prepared.plain)  # Ratios are per SD of the unranked values.
    # The outcome's parents share one model. As the root, it has one with each child.
    groups = [np.flatnonzero(target == outcome), *np.flatnonzero(source == outcome)[:, None]]
    for rows in filter(len, groups):
        features = np.minimum(source[rows], target[rows])
        effects = outcome_effects(plain, features, prepared.level_names)
        parts.append(checked_against_factors(effects, plain, features).set_axis(edges.index[rows]))
    return pd.concat([part for part in parts if len(part)] or parts)


def _contrasts(prepared: Prepared, source: Ints, target: Ints) -> list[str]:
    """A slope's sign means nothing for two categories until one is known to be the higher."""
    features, higher = prepared.data.features, {}
    if prepared.data.kind == "mixed":
        for node in np.flatnonzero((features.kind == "categorical") & (features.levels == 2)):
            low, high = prepared.level_names[node]
            higher[node] = f"{features[node]} is {high} against {low}"
    pairs = zip(source.tolist(), target.tolist(), strict=True)
    return ["; ".join(higher[end] for end in pair if end in higher) for pair in pairs]

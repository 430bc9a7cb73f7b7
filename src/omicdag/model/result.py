"""What learning yields: plain tables and arrays, with no behaviour of their own."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Array

EDGE_COLUMNS = {
    "source": "str",
    "target": "str",
    "directed": "bool",
    "support": "float64",  # empty without resampling
    "direction_support": "float64",  # the share of sampled DAGs that compel source -> target
    "effect": "float64",
    "effect_type": "str",  # one of EFFECT_TYPES
    "effect_low": "float64",  # 95% interval, estimated after selection
    "effect_high": "float64",
    "p_value": "float64",
    "arrow_reason": "str",  # collider, perturbation, constraint, outcome, root, method or empty
    "assumed": "bool",  # required by the user
    "in_dag": "bool",  # source -> target is an arc of the representative DAG
    "note": "str",
    "alternatives": "str",  # near-copies that could stand for an end, joined by ;
}
RANKING_COLUMNS = {"source": "str", "target": "str", "score": "float64"}
NEAR_MISS_COLUMNS = {
    "source": "str",
    "target": "str",
    "support": "float64",
    "reason": "str",  # why the pair is not reported
}
NODE_COLUMNS = {
    "name": "str",
    "label": "str",  # the display name; the id when there is none
    "role": "str",  # feature or outcome
    "residual_sd": "float64",
    "transform": "str",
    "dropped": "str",  # the reason, or empty
    "alias_of": "str",  # the twin that was kept, or empty
    "table": "str",  # empty for the one table of a study that names none
    "kind": "str",  # continuous, ordered, categorical or survival; empty if dropped
    "tier": "float64",  # from 1, or empty
    "samples": "float64",  # how many the node was measured in
}
COVARIATE_EFFECT_COLUMNS = {
    "feature": "str",
    "covariate": "str",
    "effect": "float64",
    "effect_low": "float64",
    "effect_high": "float64",
}

# Tables that only some runs have, each saved as NAME.tsv, and whether it has a row for each sample.
OPTIONAL_TABLES = {"signals": False, "factors": False, "activities": True}

# Each type of effect, with the value that means "no effect". The last two have no sign.
EFFECT_TYPES = {
    "standardised_slope": 0.0,
    "hazard_ratio": 1.0,
    "odds_ratio": 1.0,
    "cramers_v": None,
    "correlation_ratio": None,
}


@dataclass(frozen=True, eq=False)
class Result:
    """A learned network.

    Attributes:
        edges: The reported edges, best first. An undirected edge has one row.
        ranking: Ordered pairs, best first, including those below the cut.
        near_misses: The best pairs that were not reported, into the outcome first.
        nodes: One row per feature read, and one for the outcome.
        covariate_effects: Empty unless covariates were declared.
        run: The record of the run, as JSON values:
            `settings` (`method` and `score`, each a mapping with a `name` and its own settings;
            `fdr`, `keep_all`, `resamples`, `seed`, `adjust`, `hidden` and the other options),
            `data` (`samples` and `features` used, `kind`, `sample_worth`),
            `outcome` (null, or `name`, `kind` and a `summary` such as "120 events, 80 censored"),
            `notes` (each decision about the data, as a sentence; may name samples or sheet values),
            `shareable_notes` (the same decisions, naming neither),
            `hidden_factors` (each with `name`, `variance_share`, `leading_features` and
            `sheet_r2`, the share of its variance that each sheet column explains),
            `search` (what the method says about its answer; its `notes` are sentences),
            `methods` (the steps taken, each a `text` with its `references`),
            `edge_test` (whether the edges had to pass a test among all pairs),
            `expected_false_share` (null unless posterior probabilities were resampled),
            `why_empty` (null, or why no edge is reported), `versions` and `inputs` (hashes).
        tables: Those of `OPTIONAL_TABLES` that the run gave rise to.
        arrays: Named arrays for `explain`, `replicate` and the report. `features` names the rows
            of `adjusted` (features by samples, as the search saw them; level codes if discrete).
    """

    edges: pd.DataFrame
    ranking: pd.DataFrame
    near_misses: pd.DataFrame
    nodes: pd.DataFrame
    covariate_effects: pd.DataFrame
    run: dict[str, Any]
    arrays: dict[str, Array]
    tables: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    @property
    def has_data(self) -> bool:
        """Whether the arrays hold sample-level values."""
        return "adjusted" in self.arrays


def typed_table(types: Mapping[str, str], **columns: Any) -> pd.DataFrame:
    """A table with exactly these columns and types; without `columns`, an empty one."""
    table = pd.DataFrame({name: np.asarray(columns.get(name, [])) for name in types})
    return table.astype(dict(types))

"""The first cohort's hidden factors, in a second cohort."""

import numpy as np
import pandas as pd

from omicdag.analysis.replicate.cohort import Cohort
from omicdag.analysis.replicate.replication import FACTOR_COLUMNS, SAME_FACTOR
from omicdag.arrays import Floats, Ints
from omicdag.core.regression import standardised
from omicdag.model.result import Result, typed_table
from omicdag.pipeline.factors.rotation import loadings_of, rotated

FEWEST_FEATURES = 20  # With fewer, loadings can correlate at SAME_FACTOR by chance.


def tested_factors(result: Result, cohort: Cohort) -> pd.DataFrame:
    """How like each one's loadings are to those of the nearest factor that was found here."""
    if "factors" not in result.tables:
        return typed_table(FACTOR_COLUMNS)
    first, rows = _shared_loadings(result, cohort)
    likeness = np.full(first.shape[1], np.nan)
    if cohort.sought_factors and len(rows) >= FEWEST_FEATURES:
        second = standardised(loadings_of(rotated(cohort.data))[rows].T)
        products = standardised(first.to_numpy().T) @ second.T / (len(rows) - 1)
        likeness = np.abs(products).max(axis=1, initial=0)
    labels = result.tables["factors"].drop_duplicates("factor").set_index("factor")["label"]
    return typed_table(
        FACTOR_COLUMNS,
        factor=first.columns,
        label=labels[first.columns].fillna(""),
        replicates=likeness >= SAME_FACTOR,
        tested=np.isfinite(likeness),
        correlation=likeness,
    )


def factor_scores(result: Result, cohort: Cohort, wanted: list[str]) -> dict[str, Floats]:
    """These factors in each sample here, by least squares on the first cohort's loadings."""
    if not wanted:
        return {}
    loadings, rows = _shared_loadings(result, cohort)
    if len(rows) < max(FEWEST_FEATURES, 2 * loadings.shape[1]):
        return {}
    values = cohort.data.given({}).adjusted[rows]
    scores = np.linalg.lstsq(loadings.to_numpy(), values, rcond=None)[0]
    return {name: scores[list(loadings.columns).index(name)] for name in wanted}


def _shared_loadings(result: Result, cohort: Cohort) -> tuple[pd.DataFrame, Ints]:
    """The first cohort's loadings of the features that are here too, and their rows here."""
    table = result.tables["factors"]
    wide = table.pivot(index="feature", columns="factor", values="loading")
    wide = wide.loc[wide.index.isin(cohort.rows.keys() - cohort.unsigned), table["factor"].unique()]
    return wide, np.array([cohort.rows[name] for name in wide.index], np.int64)

"""The first cohort's hidden factors, in a second cohort."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from omicdag.analysis.replicate.cohort import Cohort
from omicdag.analysis.replicate.matching import measured_features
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
    described = pd.DataFrame(result.run["hidden_factors"]).set_index("name")
    likeness, second = pd.Series(np.nan, described.index), loadings_of(rotated(cohort.data))
    for first, rows in _shared_loadings(result, cohort):
        if cohort.sought_factors and len(rows) >= FEWEST_FEATURES:
            products = standardised(first.to_numpy().T) @ standardised(second[rows].T).T
            likeness[first.columns] = np.abs(products).max(axis=1, initial=0) / (len(rows) - 1)
    return typed_table(
        FACTOR_COLUMNS,
        factor=described.index,
        label=described["label"],
        replicates=likeness >= SAME_FACTOR,
        tested=likeness.notna(),
        correlation=likeness,
    )


def factor_scores(result: Result, cohort: Cohort, wanted: list[str]) -> dict[str, Floats]:
    """These factors in each sample here, by least squares on the first cohort's loadings."""
    scores: dict[str, Floats] = {}
    for loadings, rows in _shared_loadings(result, cohort) if wanted else ():
        if len(rows) >= max(FEWEST_FEATURES, 2 * loadings.shape[1]):
            values = cohort.data.given({}).only(rows).adjusted
            fitted = np.linalg.lstsq(loadings.to_numpy(), values, rcond=None)[0]
            scores |= dict(zip(loadings.columns, fitted, strict=True))
    return {name: scores[name] for name in wanted if name in scores}


def _shared_loadings(result: Result, cohort: Cohort) -> Iterator[tuple[pd.DataFrame, Ints]]:
    """For each table: its factors' loadings on its features that are here too, and their rows."""
    wide = result.tables["factors"].pivot(index="feature", columns="factor", values="loading")
    nodes, usable = measured_features(result), cohort.rows.keys() - cohort.unsigned
    for table, own in nodes.tables.items():
        if factors := [f["name"] for f in result.run["hidden_factors"] if f["table"] == table]:
            names = [name for name in nodes.take(own) if name in usable]
            yield wide.loc[names, factors], np.array([cohort.rows[n] for n in names], np.int64)

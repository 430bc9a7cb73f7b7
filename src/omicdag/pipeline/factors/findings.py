"""All that a run says of its hidden factors."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.citations import KAISER
from omicdag.core.dataset import Dataset
from omicdag.errors import counted
from omicdag.model.result import typed_table
from omicdag.pipeline.factors.companions import companions, sheet_fits
from omicdag.pipeline.factors.gene_sets import enriched, labels_of, members_of
from omicdag.pipeline.factors.rotation import by_table, loadings_of
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.recording.record import Findings
from omicdag.search.signals import factor_names, is_measured

COLUMNS = {"factor": "str", "label": "str", "feature": "str", "loading": "float64"}
LEADING_FEATURES = 8


def factor_findings(plan: Plan, data: Dataset, labels: Mapping[str, str]) -> Findings:
    """`data` has the rotated factors, and `labels` are the features' display names."""
    names, decisions = factor_names(data.factors.shape[1]), plan.prepared.decisions
    if not names:
        if plan.settings.gene_sets:
            decisions.note("There is no hidden factor for --gene-sets to name")
        return Findings([])
    if len(names) > 1 and data.levels is None:
        decisions.state(
            "The hidden factors were rotated by orthomax, a form of varimax, with weight 3", KAISER
        )
    data = data.only(np.flatnonzero(is_measured(data.features)))
    loadings = loadings_of(data)
    order = np.argsort(-np.abs(loadings).round(6), axis=0, kind="stable").T
    features, record = np.array(data.features.names, object), []
    sets = _sets(plan, loadings, data, labels)
    named = labels_of(sets, data.factor_tables)
    for home, columns, rows in by_table(data):
        fits = sheet_fits(data.factors[np.ix_(rows, columns)], plan.prepared.sheet.iloc[rows])
        for place, at in enumerate(columns):
            own = order[at, data.features.table[order[at]] == home]
            fit = {column: (r2[place], p_value[place]) for column, (r2, p_value) in fits.items()}
            record.append(
                {
                    "name": names[at],
                    "label": named[at],
                    "table": home,
                    "variance_share": np.square(loadings[own, at]).mean(),
                    "leading_features": features[own[:LEADING_FEATURES]].tolist(),
                    "sheet_r2": {column: r2 for column, (r2, _) in fit.items()},
                    "goes_with": companions(loadings[:, at], home, data, fit),
                    "gene_sets": sets[at],
                }
            )
    table = typed_table(
        COLUMNS,
        factor=np.array(names, object).repeat(data.size),
        label=np.array([factor["label"] for factor in record], object).repeat(data.size),
        feature=features[order.ravel()],
        loading=np.take_along_axis(loadings.T, order, axis=1).ravel(),
    )
    return Findings(record, {"factors": table})


def _sets(
    plan: Plan, loadings: Floats, data: Dataset, labels: Mapping[str, str]
) -> list[list[dict[str, Any]]]:
    given, features = plan.settings.gene_sets, data.features
    decisions, members = plan.prepared.decisions, given and members_of(given, features, labels)
    if not given or not members:
        if given:
            decisions.note(
                "No set in --gene-sets has three members among the features, so no factor is "
                "named. If the features have other ids, give their symbols with --labels"
            )
        return [[] for _ in loadings.T]
    found = enriched(loadings, [features.tables[table] for table in data.factor_tables], members)
    count = sum(map(bool, labels_of(found, data.factor_tables)))
    decisions.note(
        f"Named {count:,} of {counted(len(found), 'hidden factor')} from the "
        f"{counted(len(members), 'gene set')} with members among the features"
    )
    decisions.state(
        f"Factors were named by hypergeometric tests of {counted(len(members), 'gene set')} among "
        "their leading features, with Bonferroni's correction"
    )
    return found

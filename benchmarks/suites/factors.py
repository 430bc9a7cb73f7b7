"""Whether hidden factors agree between halves of a cohort, and what gene sets call them."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from benchmarks.harness import Table
from omicdag.api.request import settings_of
from omicdag.io.lists import read_gene_sets
from omicdag.pipeline.deconfound.hidden import with_dependence
from omicdag.pipeline.factors.gene_sets import enriched, labels_of, members_of
from omicdag.pipeline.factors.rotation import loadings_of, rotated
from omicdag.pipeline.planning.plan import make_plan


def run(context):
    x = context.expression("survival/ovarian_tcga")
    yield Table("factor_halves", [halves(x, seed) for seed in context.seeds(3)])
    yield Table("factor_names", names(context))


def with_factors(x):
    return with_dependence(make_plan(*settings_of(x, {})).problem.data, "auto")


def halves(x, seed):
    order = np.random.default_rng(seed).permutation(len(x))
    parts = [with_factors(x.iloc[rows]) for rows in np.array_split(order, 2)]

    def agreeing(first, second):
        r = np.abs(np.corrcoef(loadings_of(first).T, loadings_of(second).T))
        r = r[: first.factors.shape[1], first.factors.shape[1] :]
        return int((r[linear_sum_assignment(-r)] >= 0.7).sum())

    return {
        "Factors in each half": " and ".join(str(part.factors.shape[1]) for part in parts),
        "Pairs that agree, unrotated": agreeing(*parts),
        "Rotated": agreeing(*map(rotated, parts)),
    }


def names(context):
    data = rotated(with_factors(context.expression("knowledge/breast_tcga")))
    members = members_of(
        read_gene_sets(context.folder("knowledge") / "hallmark.gmt"), data.features, {}
    )
    loadings = loadings_of(data)
    tables = [np.arange(data.size)] * loadings.shape[1]
    labels = labels_of(enriched(loadings, tables, members), data.factor_tables)
    rows = [
        {
            "Factor": number,
            "Leading genes": ", ".join(data.features.take(np.argsort(-np.abs(column))[:3])),
            "Set": label.replace("HALLMARK_", ""),
        }
        for number, (column, label) in enumerate(zip(loadings.T, labels, strict=True), 1)
        if label
    ]
    shuffles = [np.random.default_rng(seed).permutation(loadings) for seed in context.seeds(20)]
    named = sum(any(enriched(shuffled, tables, members)) for shuffled in shuffles)
    return [
        *rows,
        {
            "Factor": "Any",
            "Leading genes": "Shuffled names",
            "Set": f"In {named} of {len(shuffles)} runs",
        },
    ]

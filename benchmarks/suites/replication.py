"""How much of a network learned on half of a tumour cohort holds in the other half."""

import numpy as np

import omicdag as od
from benchmarks.harness import Table, mean

SPLITS = 3
PARTS = {
    "All": lambda edges: edges,
    "Support of 0.99 or more": lambda edges: edges[edges["support"] >= 0.99],
    "The first 100": lambda edges: edges.head(100),
}


def run(context):
    data, rows = context.expression("survival/ovarian_tcga"), []
    for settings, options in {"Default": {}, "`--hidden 0`": {"hidden": 0}}.items():
        tables = [table for seed in context.seeds(SPLITS) for table in split(data, seed, options)]
        for part, chosen in PARTS.items():
            means = mean(shares(chosen(table)) for table in tables)
            count = f"{means.pop('count'):,.0f}"
            percents = {heading: f"{share:.1%}" for heading, share in means.items()}
            rows.append({"Settings": settings, "Edges": part, "Count": count, **percents})
    yield Table("replication", rows)
    half = data.iloc[np.random.default_rng(context.seed).permutation(len(data))[: len(data) // 2]]
    cohorts = {"`ovarian_tcga`": data, "Half of it": half}
    cohorts["`breast_tcga`"] = context.expression("knowledge/breast_tcga")
    yield Table("seeds", [two_seeds(name, table, context.seed) for name, table in cohorts.items()])


def two_seeds(name, data, seed):
    networks = [od.learn(data, seed=seed + step) for step in range(2)]
    first, second = (set(pairs(network.edges)) for network in networks)
    return {
        "Data": name,
        "Factors": len(networks[0].run["hidden_factors"]),
        "Edges": f"{len(first):,}",
        "Shared by two seeds": f"{len(first & second) / len(first | second):.0%}",
    }


def split(data, seed, options):
    """Each half's edges, tested in the other, and whether the other's network joins the pair."""
    order = np.random.default_rng(seed).permutation(len(data))
    halves = [data.iloc[rows] for rows in np.array_split(order, 2)]
    networks = [od.learn(half, **options) for half in halves]
    for network, other, other_half in zip(networks, networks[::-1], halves[::-1], strict=True):
        edges, found = network.replicate(other_half).edges, set(pairs(other.edges))
        yield edges.assign(again=[pair in found for pair in pairs(edges)])


def pairs(edges):
    return map(frozenset, zip(edges["source"], edges["target"], strict=True))


def shares(edges):
    return {
        "count": len(edges),
        "Replicate": edges["replicates"].mean(),
        "Same sign": (edges["sign"] == "same").mean(),
        "Learned again": edges["again"].mean(),
    }

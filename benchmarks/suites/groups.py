"""`compare` on rewired networks, beside Fisher's z, and on random splits of real cohorts."""

import numpy as np
import pandas as pd
from scipy.special import ndtr

import omicdag as od
from benchmarks.harness import Table, mean, timed, warm_up
from benchmarks.suites.layers import tables
from omicdag.core.significance import discoveries

FEATURES, REWIRED = 1000, 20
CHANGES = {
    "Ten edges lost and ten gained": lambda at: np.array([at % 2, 1 - at % 2]),
    "Twenty signs reversed": lambda at: np.array([1, -1]),
}


def run(context):
    warm_up()
    rows = [
        {"Change": label, **mean(rewired(seed, change) for seed in context.seeds(5))}
        for label, change in CHANGES.items()
    ]
    yield Table("compare", rows)
    cohorts = {
        "`ovarian_tcga`": context.expression("survival/ovarian_tcga"),
        "METABRIC, mutations and RNA": tables(context, "metabric", mut="mutations", rna="rna"),
    }
    yield Table("compare-null", [splits(context, *cohort) for cohort in cohorts.items()])


def rewired(seed, change):
    rng, pairs = np.random.default_rng(seed), np.triu_indices(FEATURES, 1)
    chosen = rng.choice(len(pairs[0]), 2 * FEATURES, replace=False)
    slopes = np.tile(rng.uniform(0.25, 1, len(chosen)) * rng.choice([-1, 1], len(chosen)), (2, 1))
    for at in range(REWIRED):
        slopes[:, at] *= change(at)
    spread, parts = np.sqrt(rng.uniform(0.5, 2, FEATURES)), []
    for own in slopes:
        weights = np.eye(FEATURES)
        weights[pairs[0][chosen], pairs[1][chosen]] = -own
        parts.append(rng.normal(0, spread, (150, FEATURES)) @ np.linalg.inv(weights))
    names = np.array([f"G{number}" for number in rng.permutation(FEATURES)])
    data = pd.DataFrame(np.vstack(parts), columns=names).assign(group=np.repeat(["a", "b"], 150))

    def named(places):
        return set(map(frozenset, names[np.column_stack(pairs)[places]]))

    first, second = (np.arctanh(np.corrcoef(part.T)[pairs]) for part in parts)
    fisher = named(discoveries(2 * ndtr(-np.abs(first - second) / np.sqrt(2 / 147)), 0.1))
    comparison, taken = timed(od.compare, data, by="group")
    ours = set(map(frozenset, comparison.differences[["source", "target"]].to_numpy()))
    truth = named(chosen[:REWIRED])
    return {
        "Found": len(ours & truth),
        "False": len(ours - truth),
        "Found by Fisher's z": len(fisher & truth),
        "False by Fisher's z": len(fisher - truth),
        "Time, over `learn`'s": taken / timed(od.learn, data, adjust="group")[1],
    }


def splits(context, label, data):
    study, counts = od.read(data), []
    for seed in context.seeds(10):
        side = np.random.default_rng(seed).random(len(study.samples)) < (0.5, 0.25)[seed % 2]
        sheet = pd.DataFrame({"side": side}, study.samples)
        counts.append(len(od.compare(study, samples=sheet, by="side").differences))
    return {"Cohort": label, "Splits with no difference": f"{counts.count(0)} of {len(counts)}"}

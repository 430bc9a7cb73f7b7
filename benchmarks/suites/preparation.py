"""False edges, precision and cost when the data have the faults of real studies."""

import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import awkward
from benchmarks.footprint import footprint
from benchmarks.harness import Table, mean, seconds
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.prepare.prepare import prepare

CASES = {
    "Normal": awkward.normal,
    "Heavy tails (t, 2 degrees of freedom)": awkward.heavy_tails,
    "Log-normal intensities": awkward.intensities,
    "Counts of varying depth": awkward.counts,
    "Sparse counts": awkward.sparse_counts,
    "2% missing, scattered": awkward.scattered_gaps,
    "2% missing, in the same samples": awkward.shared_gaps,
    "Samples of unequal noise": awkward.noisy_samples,
    "Batches that shift the mean": awkward.batch_means,
    "Batches that change the variance": awkward.batch_variances,
    "A skewed covariate": awkward.skewed_covariate,
    "Donor pairs, `--adjust donor`": awkward.within_donors,
    "Donor pairs, `--average donor`": awkward.between_donors,
}
# In these, too little of a network's signal is left to find.
NULL_ONLY = (awkward.sparse_counts, awkward.between_donors)


def run(context):
    yield Table("preparation-accuracy", [accuracy(context, *case) for case in CASES.items()])
    yield Table("preparation-panels", [panel(context, size) for size in (12, 30, 60, 100, 500)])
    shapes = [(2_000, 200)] if context.quick else [(20_000, 200), (200, 100_000)]
    rows = [cost(context, *shape, case) for shape in shapes for case in ("Normal", "Counts")]
    yield Table("preparation-cost", rows)


def learn(case, values, rng):
    table, options = case(values, rng)
    return awkward.pairs(od.learn(table, threads=1, **options).edges)


def accuracy(context, name, case):
    streams = map(np.random.default_rng, context.seeds(3))
    false = [len(learn(case, rng.normal(size=(50, 1000)), rng)) for rng in streams]
    found = {} if case in NULL_ONLY else recovery(context, case, 200, 100)
    return {"Values": name, "Most false edges": max(false), **found}


def panel(context, features):
    return {"Features": features, **recovery(context, awkward.counts, features, 200)}


def recovery(context, case, features, samples):
    runs = []
    for seed in context.seeds(3):
        values, truth = awkward.network(features, samples, seed)
        found = learn(case, values, np.random.default_rng([seed, 1]))
        true = len(found & truth)
        runs.append({"Precision": true / len(found), "Recall": true / len(truth)})
    return mean(runs)


def cost(context, features, samples, kind):
    rng = np.random.default_rng(context.seed)
    values = rng.normal(size=(samples, features))
    if kind == "Counts":
        values = rng.poisson(rng.lognormal(1, 2, features) * rng.lognormal(0, 0.5, (samples, 1)))
    with tempfile.TemporaryDirectory() as folder:
        path, tiny = Path(folder, "values.npy"), Path(folder, "tiny.npy")
        np.save(path, values)
        np.save(tiny, values[:30, :30])
        time, memory = footprint(prepare_in_batches, path, tiny)
    return {
        "Features × samples": f"{features:,} × {samples:,}",
        "Values": kind,
        "Time": seconds(time),
        "Memory": f"{memory / 1e6:,.0f} MB",
    }


def prepare_in_batches(path):
    values = np.load(path)
    study = od.read(values, samples=pd.DataFrame({"batch": np.arange(len(values)) % 3}))
    del values
    prepare(study, Design(adjust=("batch",)), Constraints(), np.random.default_rng(0))

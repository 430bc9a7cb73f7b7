"""False edges, precision and recall when the data have the faults of real studies."""

import numpy as np

import omicdag as od
from benchmarks import awkward
from benchmarks.harness import Table, mean

CASES = {
    "Normal": awkward.normal,
    "Heavy tails (t, 2 degrees of freedom)": awkward.heavy_tails,
    "Log-normal intensities": awkward.intensities,
    "Counts of varying depth": awkward.counts,
    "Sparse counts": awkward.sparse_counts,
    "2% missing, scattered": awkward.scattered_gaps,
    "2% missing, in the same samples": awkward.shared_gaps,
    "25% missing, scattered": awkward.many_gaps,
    "20% below a detection limit": awkward.undetected,
    "Zeros by plex": awkward.zeros_by_plex,
    "Uneven loading": awkward.uneven_loading,
    "Percentages": awkward.percentages,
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
    yield Table("preparation-panels", [panel(context, size) for size in (12, 20, 30, 60, 150)])


def learn(case, values, rng):
    table, options = case(values, rng)
    return awkward.pairs(od.learn(table, threads=1, **options).edges)


def accuracy(context, name, case):
    streams = map(np.random.default_rng, context.seeds(3))
    false = [len(learn(case, rng.normal(size=(50, 1000)), rng)) for rng in streams]
    found = {} if case in NULL_ONLY else recovery(context, case, 200, 100)
    return {"Values": name, "Most false edges": max(false), **found}


def panel(context, features):
    faults = {
        "Counts": awkward.counts,
        "Loading": awkward.uneven_loading,
        "Percentages": awkward.percentages,
    }
    runs = {name: recovery(context, case, features, 200) for name, case in faults.items()}
    pairs = {name: "{Precision:.2f} / {Recall:.2f}".format(**run) for name, run in runs.items()}
    return {"Features": features, **pairs}


def recovery(context, case, features, samples):
    runs = []
    for seed in context.seeds(3):
        values, truth = awkward.network(features, samples, seed)
        found = learn(case, values, np.random.default_rng([seed, 1]))
        true = len(found & truth)
        runs.append({"Precision": true / max(len(found), 1), "Recall": true / len(truth)})
    return mean(runs)

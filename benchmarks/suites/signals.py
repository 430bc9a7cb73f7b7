"""Whether signals' sets hold their causes, and what real cohorts give, also when shuffled."""

from dataclasses import replace

import numpy as np

import omicdag as od
from benchmarks.harness import Table
from benchmarks.suites.prediction import drawn
from omicdag.core.dataset import Dataset
from omicdag.pipeline.selection import within_rate
from omicdag.search.signals import find_signals

COHORTS = ("breast_nki295", "breast_nki70", "ovarian_tcga")


def run(context):
    cases = [(kind, r) for r in (0.95, 0.8) for kind in ("survival", "binary", "continuous")]
    yield Table("signal_sets", [near_copies(context, *case) for case in cases])
    yield Table("signal_cohorts", [real(context, name) for name in COHORTS])


def near_copies(context, kind, likeness):
    held, sizes, seeds = [], [], context.seeds(40)
    for seed in seeds:
        rng = np.random.default_rng(seed)
        x = np.sqrt(likeness) * rng.normal(size=(50, 300)).repeat(10, axis=0)
        x += np.sqrt(1 - likeness) * rng.normal(size=x.shape)
        causes = 10 * rng.choice(50, 3, replace=False) + rng.integers(10, size=3)
        signals = find_signals(
            replace(Dataset.of(x), outcome=drawn(kind, x[causes].sum(axis=0) / 2, rng))
        )
        signals = signals[: within_rate(np.array([s.support for s in signals]), 0.1).sum()]
        held += [np.isin(signal.members, causes).any() for signal in signals]
        sizes += [len(signal.members) for signal in signals]
    return {
        "Outcome": kind.title(),
        "Copies' correlation": likeness,
        "Signals a run": len(held) / len(seeds),
        "Sets that hold a cause": f"{np.mean(held):.0%}",
        "Median size": f"{np.median(sizes):.0f}",
    }


def real(context, name):
    """No edge between features plays a part, so none is sought."""
    x, sheet = context.expression(f"survival/{name}"), context.sheet(f"survival/{name}")

    def learned(sheet):
        return od.learn(x, samples=sheet, survival="time,event", dag=[], hidden=0)

    def c_index(network):
        return network.run["outcome"]["performance"]["model"]["value"]

    network = learned(sheet)
    shuffled = [
        learned(sheet.sample(frac=1, random_state=seed).set_axis(sheet.index))
        for seed in context.seeds(10)
    ]
    alarms = sum(len(run.signals) > 0 for run in shuffled)
    sets = network.signals.groupby("signal")["node"].agg(["first", "size"])
    return {
        "Cohort": f"`{name}`",
        "Leads (size of set)": ", ".join(f"{lead} ({size})" for lead, size in sets.to_numpy()),
        "C-index": c_index(network),
        "Shuffled: runs with a signal": f"{alarms} of {len(shuffled)}",
        "Shuffled: C-index": float(np.mean([c_index(n) for n in shuffled])),
    }

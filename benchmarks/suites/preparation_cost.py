"""The time and memory of preparation, and how well `check` foresees the time of a run."""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

import omicdag as od
from benchmarks.footprint import footprint
from benchmarks.harness import Table, seconds
from omicdag.analysis.simulate.simulate import simulate
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.prepare.prepare import prepare

SPARSE = "Sparse counts, 7% stored, `--most-variable 500`"


def run(context):
    shapes = [(2_000, 200)] if context.quick else [(20_000, 200), (200, 100_000)]
    rows = [cost(context, *shape, case) for shape in shapes for case in ("Normal", "Counts")]
    cells = (500, 5_000) if context.quick else (5_000, 50_000)
    rows += [cost(context, 20_000, count, SPARSE) for count in cells]
    yield Table("preparation-cost", rows)
    methods = ("consensus", "anneal", "lbn", "tlbsla", "chow-liu", "sparse-candidate")
    table = simulate(500 if context.quick else 4_000, 200, seed=context.seed).data
    yield Table("preparation-forecast", [foreseen(table, method) for method in methods])


def foreseen(table, method):
    od.learn(table.iloc[:, :30], method=method, threads=1)
    expected, start = od.check(table, method=method, threads=1), time.perf_counter()
    od.learn(table, method=method, threads=1)
    taken = time.perf_counter() - start
    return {"Method": f"`{method}`", "Forecast": seconds(expected.seconds), "Taken": seconds(taken)}


def cost(context, features, samples, kind):
    rng = np.random.default_rng(context.seed)
    with tempfile.TemporaryDirectory() as folder:
        path, tiny = Path(folder, "values.pickle"), Path(folder, "tiny.pickle")
        pd.to_pickle(matrix(rng, features, samples, kind), path)
        pd.to_pickle(matrix(rng, 200, 50, kind), tiny)
        taken, memory = footprint(prepare_in_batches, path, tiny)
    return {
        "Features × samples": f"{features:,} × {samples:,}",
        "Values": kind,
        "Time": seconds(taken),
        "Memory": f"{memory / 1e6:,.0f} MB",
    }


def matrix(rng, features, samples, kind):
    if kind == "Normal":
        return rng.normal(size=(samples, features))
    if kind == "Counts":
        return rng.poisson(rng.lognormal(1, 2, features) * rng.lognormal(0, 0.5, (samples, 1)))
    means, depths = (
        rng.lognormal(-3.6, 1.6, features),
        rng.lognormal(0, 0.4, (samples // 50, 50, 1)),
    )
    pieces = [sparse.csr_array(rng.poisson(means * depth).astype(np.float32)) for depth in depths]
    return sparse.vstack(pieces, format="csr")


def prepare_in_batches(path):
    values = pd.read_pickle(path)
    study = od.read(values, samples=pd.DataFrame({"batch": np.arange(values.shape[0]) % 3}))
    del values
    design = Design(adjust=("batch",), most_variable=500 if study.is_sparse else None)
    prepare(study, design, Constraints(), np.random.default_rng(0))

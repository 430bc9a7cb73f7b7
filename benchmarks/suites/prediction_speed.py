"""The time to fit the predictor, against that to tune Coxnet, on 2,000 genes."""

import warnings

from threadpoolctl import threadpool_limits

from benchmarks.harness import Table, seconds, timed
from benchmarks.suites.prediction import SHORT_PATH, cohort, coxnet, ours


def run(context):
    yield Table(
        "prediction_speed", [row(context, name) for name in ("breast_nki295", "breast_gse3143")]
    )


def row(context, name):
    x, outcome = cohort(context, name)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    ours(z, outcome)
    with threadpool_limits(1), warnings.catch_warnings(action="ignore"):
        times = {
            "omicdag": timed(ours, z, outcome)[1],
            "Coxnet, its default path": timed(coxnet, z, outcome)[1],
            "Coxnet, a short lasso path": timed(coxnet, z, outcome, l1_ratio=1.0, **SHORT_PATH)[1],
        }
    return {"Cohort": f"`{name}`", **{model: seconds(taken) for model, taken in times.items()}}

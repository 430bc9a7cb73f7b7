"""`--time` on DREAM4's time series, on IRMA, and on series that share only a trend."""

import numpy as np

import omicdag as od
from benchmarks.courses import time_course
from benchmarks.harness import Table, measure

DREAM4 = [f"dream4_timeseries_{number}" for number in (1, 2, 3)]
TIME = "time", "series"


def run(context):
    yield Table("time-courses", [known(context, name) for name in (*DREAM4, "irma")])
    yield Table("time-trends", list(trends(context)))


def study_of(context, name):
    return od.read(context.expression(f"grn/{name}"), samples=context.sheet(f"grn/{name}"))


def known(context, name):
    study, gold = study_of(context, name), context.gold(f"grn/{name}")
    metrics, size = measure(od.learn(study, time=TIME), gold, study.features), len(study.features)
    return {
        "Data": f"`{name}`",
        "AUPR": f"{metrics['directed_aupr']:.3f}",
        "By chance": f"{len(gold) / size / (size - 1):.3f}",
        "Edges": metrics["edges"],
        "Precision": metrics["directed_ppv"] if metrics["edges"] else "",
        "Recall": metrics["directed_tpr"],
    }


def trends(context):
    """Fifty features, with no edges or with 50 that form five loops."""
    loops = {(at, at + 1 if at % 10 < 9 else at - 9): 0.7 * (-1) ** at for at in range(50)}
    arcs = [(f"G{a}", f"G{b}") for a, b in loops]
    for label, series, points, design in (
        ("One series of 100, a line", 1, 100, {"trend": "line"}),
        ("Ten of 20, a wave", 10, 20, {"trend": "wave"}),
        ("The same, uneven steps", 10, 20, {"trend": "wave", "uneven": True}),
        ("Ten of 20, each with its own drift", 10, 20, {"trend": "drift"}),
    ):
        null, real = [], []
        for seed in context.seeds(5):
            for runs, slopes in ((null, None), (real, loops)):
                data, sheet = time_course(50, series, points, seed, slopes, **design)
                runs.append(measure(od.learn(od.read(data, samples=sheet), time=TIME), arcs, data))
        yield {
            "Series and trend": label,
            "Most edges with none true": max(metrics["edges"] for metrics in null),
            "Loops: precision": np.mean([metrics["directed_ppv"] for metrics in real]),
            "Loops: recall": np.mean([metrics["directed_tpr"] for metrics in real]),
        }

"""`--time` beside dynGENIE3's forests, on one core each."""

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, measure, seconds, timed, warm_up
from benchmarks.suites.time_courses import DREAM4, TIME, study_of

TREES = 100


def run(context):
    warm_up()
    yield Table("dyngenie3", [row for name in DREAM4 for row in beside_forests(context, name)])


def beside_forests(context, name):
    study, gold = study_of(context, name), context.gold(f"grn/{name}")
    ours, taken = timed(od.learn, study, time=TIME, threads=1)
    theirs = timed(dyngenie3, context.expression(f"grn/{name}"), context.sheet(f"grn/{name}"))
    for tool, (ranking, time) in {"omicdag": (ours.ranking, taken), "dynGENIE3": theirs}.items():
        metrics = measure(peers.Answer(ours.edges, time, ranking), gold, study.features)
        aupr = f"{metrics['directed_aupr']:.3f}"
        yield {"Data": f"`{name}`", "Tool": tool, "AUPR": aupr, "Time": seconds(time)}


def dyngenie3(data, sheet):
    """A forest for each gene's rate of change plus its decay, which its range gives."""
    forest = peers.module("sklearn.ensemble").RandomForestRegressor
    sheet = sheet.sort_values(["series", "time"])
    values, times = data.loc[sheet.index].to_numpy(), sheet["time"].to_numpy()
    now = np.flatnonzero(sheet["series"].duplicated())
    span = np.abs(times[values.argmax(axis=0)] - times[values.argmin(axis=0)])
    decay = np.log(values.max(axis=0) / values.min(axis=0).clip(1e-6)) / span.clip(
        np.diff(times)[now - 1].min()
    )
    rates = (values[now] - values[now - 1]) / (times[now] - times[now - 1])[:, None]
    parts = []
    for at, gene in enumerate(data):
        model = forest(TREES, max_features="sqrt", random_state=0)
        model.fit(values[now - 1], rates[:, at] + decay[at] * values[now - 1, at])
        shares = pd.Series(model.feature_importances_, data.columns).drop(gene)
        parts.append(
            pd.DataFrame({"source": shares.index, "target": gene, "score": shares / shares.sum()})
        )
    return pd.concat(parts, ignore_index=True)

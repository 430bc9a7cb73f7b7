"""Simulated time courses: features that relax towards rest, pushed by their parents."""

import numpy as np
import pandas as pd


def time_course(genes, series, points, seed, slopes=None, trend=None, uneven=False, replicates=1):
    """The data and their sheet. `slopes` maps pairs of gene numbers to the effect of one tick.

    A `trend` is a line or a wave that all series share, or each series' own drift.
    """
    rng, step = np.random.default_rng(seed), 0.6 * np.eye(genes)
    for arc, slope in (slopes or {}).items():
        step[arc] = slope / 2
    times = np.cumsum(rng.integers(1, 4, points) if uneven else np.ones(points, int))
    values = rng.normal(size=(series, times[-1] + 20, genes))
    for tick in range(1, values.shape[1]):
        values[:, tick] += values[:, tick - 1] @ step
    courses = {
        None: np.zeros(points),
        "line": np.linspace(0, 6, points),
        "wave": 3 * np.sin(np.linspace(0, 4 * np.pi, points)),
        "drift": rng.normal(size=(series, points)).cumsum(axis=1),
    }
    values = values[:, times + 19] + courses[trend][..., None] * rng.normal(1, 1, genes)
    values = np.repeat(values.reshape(-1, genes), replicates, axis=0)
    values += rng.normal(0, 0.2, values.shape)
    ids = pd.Index([f"s{at}" for at in range(len(values))], name="sample")
    sheet = {
        "time": np.tile(times, series).repeat(replicates),
        "series": np.arange(series).repeat(points * replicates),
    }
    return pd.DataFrame(values, ids).add_prefix("G"), pd.DataFrame(sheet, ids)

"""Repeating any method on subsamples of the study, and averaging its answers."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.arrows import Reason
from omicdag.core.dataset import Dataset
from omicdag.errors import counted
from omicdag.methods.base import Fit, Method, Problem
from omicdag.pipeline.checkpoints import Checkpoints
from omicdag.runtime.executors import Executor, as_finished
from omicdag.runtime.progress import watcher
from omicdag.runtime.threads import serial_blas
from omicdag.version import __version__

FOLDS = 10
NEGLIGIBLE = 1e-4
AMPLE_SAMPLES = 5_000  # Here a partial correlation of 0.1 is seven standard errors.


@dataclass(frozen=True, eq=False)
class Job:
    """All that a worker needs. `problem.start` is the state of the fit to every sample."""

    method: Method
    problem: Problem


def resample(job: Job, count: int, executor: Executor, folder: Path | None) -> list[Fit]:
    """The fits in order, whoever made them and whenever."""
    fits: dict[int, Fit] = {}
    if saved := folder and Checkpoints(folder, job, __version__, np.__version__):
        fits = {number: fit for number in range(count) if (fit := saved.load(number))}
    if fits:
        watcher().say(f"Resuming: {len(fits):,} of {counted(count, 'resample')} are done.")
    waiting = [number for number in range(count) if number not in fits]
    with watcher().task("Resampling", len(waiting)) as advance:
        for number, fits[number] in as_finished(executor, fit_resample, job, waiting):
            if saved:
                saved.save(number, fits[number])
            advance()
    return [fits[number] for number in range(count)]


def fit_resample(job: Job, number: int) -> Fit:
    whole = job.problem
    with serial_blas:
        rows = subsample(whole.data, _stream(whole, 0, number // FOLDS), number)
        if job.method.gives_posterior and len(rows) > (enough := ample(whole.data)):
            rng = np.random.default_rng(_stream(whole, 2, number))
            rows = np.sort(rng.choice(rows, enough, replace=False))
        data = whole.data.take(rows)
        rules, seed = whole.rules.only(data.varying), _stream(whole, 1, number)
        problem = replace(whole, data=data, rules=rules, seed=seed, purpose="trial")
        if data.samples < whole.data.samples:  # A screen's only samples are all kept.
            problem = replace(problem, purpose="subsample")
        fit = job.method.fit(problem)
    worth_keeping = np.maximum(fit.probability, fit.strength) > NEGLIGIBLE
    return Fit(**{name: getattr(fit, name)[worth_keeping] for name in Fit.ARRAYS})


def _stream(problem: Problem, *key: int) -> np.random.SeedSequence:
    """Like `spawn`, but the same whichever resamples have run before."""
    return np.random.SeedSequence(problem.seed.entropy, spawn_key=(*problem.seed.spawn_key, *key))


def subsample(data: Dataset, seed: np.random.SeedSequence, number: int) -> Ints:
    """All but a tenth of the samples. Ten subsamples in a row leave each sample out once."""
    blocks = np.arange(data.samples) if data.blocks is None else data.blocks
    codes, block = np.unique(blocks, return_inverse=True)
    fold = np.random.default_rng(seed).permutation(len(codes))[block] % FOLDS
    repeats = np.bincount(data.perturbed + 1)[data.perturbed + 1]
    marks = data.values[data.features.role == "perturbation"] != 0
    only_one = (data.perturbed >= 0) & (repeats == 1) | marks[marks.sum(axis=1) == 1].any(axis=0)
    return np.flatnonzero((fold != number % FOLDS) | only_one)


def ample(data: Dataset) -> int:
    """How many samples leave no doubt about any edge that is strong enough to report.

    Events, perturbations and levels can be rare, so data that have them need every sample.
    """
    if data.outcome or data.is_perturbed.any() or data.levels is not None:
        return data.samples
    return round(max(AMPLE_SAMPLES, 20 * data.covariates.shape[1]) / data.worth)


def average(fits: Sequence[Fit], nodes: int) -> Fit:
    """Each arc's means over the fits, and the reason most often given for its direction."""
    source, target, probability, compelled, reason, strength = (
        np.concatenate([getattr(fit, name) for fit in fits]) for name in Fit.ARRAYS
    )
    keys, arc = np.unique(source * nodes + target, return_inverse=True)

    def mean(values: Floats) -> Floats:
        return np.bincount(arc, values, len(keys)) / len(fits)

    votes = np.array([mean(compelled * (reason == option)) for option in Reason])
    means = mean(probability), mean(compelled), votes.argmax(axis=0), mean(strength)
    return Fit(keys // nodes, keys % nodes, *means)

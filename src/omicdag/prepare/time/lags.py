"""A time course as a data set whose samples are steps, and whose features have stand-ins."""

from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from omicdag.core.stand_ins import OWN_PAST, PAST, stand_ins
from omicdag.errors import InputError, counted
from omicdag.prepare.extension import extended, with_samples
from omicdag.prepare.prepare import Prepared
from omicdag.prepare.sheet.columns import Column
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.time.courses import Courses
from omicdag.prepare.time.trends import shared_trends
from omicdag.prepare.values.levels import strata
from omicdag.runtime.threads import blocks
from omicdag.wording import in_words

FEWEST_BLOCKS = 10  # A subsample leaves out a tenth.
MOST_TRIED = 1000  # Enough features to choose a scale by.


def with_lags(prepared: Prepared) -> Prepared:
    if not prepared.design.time:
        return prepared
    if prepared.data.outcome:
        raise InputError(
            "--time cannot have an outcome, whose model takes each sample for a different person. "
            "If it was measured at each time, make it a node with --nodes."
        )
    prepared = _complete(prepared)
    courses = Courses.of(prepared.sheet, prepared.design.time)
    _describe(courses, prepared)
    points, now = _averaged(prepared, courses.point), courses.steps
    steps = _with_trends(with_samples(points, now), points, courses)
    steps = replace(steps, data=replace(steps.data, blocks=courses.blocks(FEWEST_BLOCKS)))

    data = points.data
    moving = np.flatnonzero(data.features.role == "feature")
    nodes, values = data.features.take(moving), data.values[moving]
    felt = _as_felt(nodes, values, points.plain[moving], courses, steps)
    steps = extended(steps, stand_ins(nodes, PAST, lag=1), felt)
    # Noise blurs the last value, and the one before helps to see through it. Tables of counts
    # cannot afford a second parent for that.
    numbers = np.flatnonzero(~nodes.is_discrete)
    for lag, which, earlier in (
        (1, np.arange(len(nodes)), now - 1),
        (2, numbers, courses.before(now - 1)),
    ):
        own = stand_ins(nodes.take(which), OWN_PAST[lag - 1], lag=lag)
        steps = extended(steps, own, values[np.ix_(which, earlier)])
    return steps


def _complete(prepared: Prepared) -> Prepared:
    if not prepared.data.measured:
        return prepared
    whole = np.all(list(prepared.data.measured.values()), axis=0)
    if not whole.any():
        raise InputError("--time needs samples that are in every table, and there are none.")
    prepared.decisions.note(f"Dropped {counted(int((~whole).sum()), 'sample')} not in every table")
    return with_samples(prepared, np.flatnonzero(whole))


def _describe(courses: Courses, prepared: Prepared) -> None:
    decisions, columns = prepared.decisions, prepared.design.time
    if len(courses.time) < len(courses.point):
        advice = "" if columns[1:] else ". If they are separate series, name their column in --time"
        decisions.note(
            f"Averaged {counted(len(courses.point), 'sample')} into "
            f"{counted(len(courses.time), 'time point')}, as replicates{advice}"
        )
        decisions.state("Replicates of a time point were averaged")
    size = f"{counted(len(courses.steps), 'step')} of {courses.series.max() + 1:,} series"
    decisions.note(f"Edges lead from one value of {columns[0]} to the next, over {size}")
    decisions.state(
        f"Over {size}, each feature was explained by its own past and by the previous values of "
        "its parents, and subsamples left out whole series or stretches of time"
    )


def _averaged(prepared: Prepared, point: Ints) -> Prepared:
    """One sample for each point, in order. Levels cannot be averaged: the first replicate's do."""
    first = with_samples(prepared, np.unique(point, return_index=True)[1])
    if len(point) == first.data.samples:
        return first
    numbers = ~first.data.features.is_discrete[:, None]
    values = np.where(numbers, _means(prepared.data.values, point), first.data.values)
    plain = np.where(numbers, _means(prepared.plain, point), first.plain)
    columns = tuple(
        one if one.levels else replace(one, values=_means(each.values[None], point)[0])
        for one, each in zip(first.covariates.columns, prepared.covariates.columns, strict=True)
    )
    covariates = Covariates(columns, first.data.samples)
    return replace(
        first, data=replace(first.data, values=values), plain=plain, covariates=covariates
    )


def _means(values: Floats, point: Ints) -> Floats:
    counts = np.bincount(point)
    in_order = values[:, np.argsort(point, kind="stable")]
    return np.asarray(np.add.reduceat(in_order, np.cumsum(counts) - counts, axis=1) / counts)


def _with_trends(steps: Prepared, points: Prepared, courses: Courses) -> Prepared:
    """The covariates gain their previous values, which the features' previous values hold."""
    now, data, columns = courses.steps, points.data, list(steps.covariates.columns)
    for column in points.covariates.columns:
        if (column.values[now] != column.values[now - 1]).any():
            columns.append(Column(column.name + PAST, column.values[now - 1], column.levels))
    covariates = Covariates(tuple(columns), len(now))
    numbers = data.values[~data.features.is_discrete & (data.features.role == "feature")]
    if len(numbers) and (trends := shared_trends(numbers, courses, covariates.matrix())):
        shapes = np.hstack(list(trends.values())).T
        columns += [Column(f"trend {at}", shape) for at, shape in enumerate(shapes, 1)]
        covariates = Covariates(tuple(columns), len(now))
        steps.decisions.note(f"Adjusting for shared trends as well: {in_words(list(trends))}")
        steps.decisions.state(f"The features were adjusted for {in_words(list(trends))}")
    matrix = covariates.matrix() if data.levels is None else strata(covariates, steps.decisions)
    return replace(steps, data=replace(steps.data, covariates=matrix), covariates=covariates)


def _as_felt(
    nodes: Nodes, values: Floats, plain: Floats, courses: Courses, steps: Prepared
) -> Floats:
    """The previous values, as their targets feel them.

    A longer step lets a parent do more, until the target has forgotten where it started. Regulation
    also saturates, so amounts are tried by their square roots, and kept so if they foretell more.
    """
    now, numbers = courses.steps, np.flatnonzero(~nodes.is_discrete)
    felt = values[:, now - 1]
    if not len(numbers):
        return felt
    before, after = standardised(felt[numbers]), standardised(values[np.ix_(numbers, now)])
    memory = (before * after).mean(axis=1, keepdims=True)
    lengths = courses.time[now] - courses.time[now - 1]
    reach = 1 - np.clip(np.median(memory), 0.01, 0.99) ** (lengths / np.median(lengths))
    felt[numbers] = standardised(before * reach)

    amounts = numbers[plain[numbers].min(axis=1) >= 0]
    if len(amounts) and steps.design.transform != "none":
        bent = felt.copy()
        roots = standardised(np.sqrt(plain[np.ix_(amounts, now - 1)])).astype(np.float32)
        bent[amounts] = standardised(roots * reach)
        news = (after - memory * before)[:MOST_TRIED]
        if _foretold(bent[numbers], news, steps) > _foretold(felt[numbers], news, steps):
            steps.decisions.note("Parents foretell more by their square roots, so those are used")
            steps.decisions.state("Parents' previous values entered by their square roots")
            return bent
    return felt


def _foretold(parents: Floats, news: Floats, steps: Prepared) -> float:
    """The sum over features of the share of their change that the best other feature explains."""
    parents, news = (steps.data.residuals(x, np.arange(len(x))) for x in (parents, news))
    total, rows = 0.0, np.arange(len(news))
    for some in blocks(len(news), 128):
        shares = np.square(news[some] @ parents.T)
        shares[np.arange(len(shares)), rows[some]] = 0
        total += shares.max(axis=1).sum()
    return total

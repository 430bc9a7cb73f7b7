"""What many features share over time, which would make each seem to foretell the others."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.polynomial.legendre import legvander

from omicdag.arrays import Floats, Ints
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.prepare.time.courses import Courses

DEGREES = 1, 2, 3, 5, 8, 12, 20
MOST_PATTERNS = 3
FEWEST_FOR_PATTERNS = 5  # Among fewer features, a pattern is mostly one feature's own course.
MOST_SPENT = 0.5  # The share of the steps that a curve or the patterns may use up.


def shared_trends(values: Floats, courses: Courses, known: Floats) -> dict[str, Floats]:
    """Steps by columns, under what they are, for each kind of trend that the features call for.

    A course that is taken from the features themselves must suit most of them, since one that
    only some follow may be a regulator's doing.

    Args:
        values: Continuous features by points.
        known: Steps by the covariates that are there in any case.
    """
    now = courses.steps
    lags = now, now - 1, courses.before(now - 1)
    chosen: dict[str, Floats] = {}
    kinds: tuple[tuple[str, Callable[[Floats], float], Iterator[Floats]], ...] = (
        ("a curve in time", _if_some, _curves(courses)),
        ("each series' own level", _if_some, _levels(courses)),
        ("a course that most features follow", np.median, _patterns(values, courses, lags)),
    )
    for kind, merit_of, options in kinds:
        basis = span(known, *chosen.values())
        best, left = 0.0, _unexplained(values, lags, basis)
        for columns in options:
            wider = span(basis, columns)
            if len(now) - wider.shape[1] < max(MOST_SPENT * len(now) - 2, 8):
                break
            cost = (wider.shape[1] - basis.shape[1]) / 2 * np.log(len(now))
            if merit_of is np.median:  # Each feature's own news is a part of each pattern.
                cost += columns.shape[1] / len(lags) * len(now) / len(values)
            gains = (len(now) - basis.shape[1]) / 2 * (left - _unexplained(values, lags, wider))
            if (merit := float(merit_of(gains - cost))) > best + 1e-6:
                best, chosen[kind] = merit, columns
    return chosen


def _if_some(evidence: Floats) -> float:
    """The log Bayes factor of a trend that each feature is as likely to follow as not."""
    return float(np.sum(np.logaddexp(0, evidence) - np.log(2)))


def _unexplained(values: Floats, lags: tuple[Ints, ...], basis: Floats) -> Floats:
    """The log of what the basis and its own past leave of each feature."""
    rows = [project_out(values[:, points], basis) for points in lags]
    while len(rows) > 1:
        past = rows.pop()
        past *= inverse_spread(past, 1)
        rows = [row - past * (row * past).sum(axis=1, keepdims=True) for row in rows]
    return np.asarray(np.log(sum_of_squares(rows[0]) + 1e-9 * sum_of_squares(values) + 1e-300))


def _curves(courses: Courses) -> Iterator[Floats]:
    """Polynomials in the order of the times, since samples are densest where change is fastest."""
    times, place = np.unique(courses.time[courses.steps], return_inverse=True)
    if len(times) < 2:
        return
    for degree in (degree for degree in DEGREES if degree < len(times) - 1):
        yield np.asarray(legvander(np.linspace(-1, 1, len(times)), degree)[place, 1:], np.float64)
    if 2 * len(times) <= len(place):
        yield np.eye(len(times))[place, 1:]


def _levels(courses: Courses) -> Iterator[Floats]:
    names, series = np.unique(courses.series[courses.steps], return_inverse=True)
    if 1 < len(names) <= MOST_SPENT * len(series):
        yield np.eye(len(names))[series, 1:]


def _patterns(values: Floats, courses: Courses, lags: tuple[Ints, ...]) -> Iterator[Floats]:
    """The leading principal components, at each lag."""
    if len(values) < FEWEST_FOR_PATTERNS:
        return
    centred = values - values.mean(axis=1, keepdims=True)
    vectors = np.linalg.svd(centred * inverse_spread(centred, 1), full_matrices=False)[2]
    for count in range(1, min(MOST_PATTERNS, len(values) // FEWEST_FOR_PATTERNS) + 1):
        yield np.hstack([vectors[:count, points].T for points in lags])

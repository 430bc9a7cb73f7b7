"""Which series each sample belongs to, and when it was taken."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.errors import InputError, examples
from omicdag.io.tables.cells import numbers
from omicdag.prepare.sheet.columns import categories

_MINUTES = {"s": 1 / 60, "sec": 1 / 60, "second": 1 / 60, "m": 1, "min": 1, "minute": 1}
_MINUTES |= {"h": 60, "hr": 60, "hour": 60, "hpi": 60, "hpf": 60}
_MINUTES |= {"d": 1440, "day": 1440, "dpi": 1440, "dpf": 1440}
_MINUTES |= {"w": 10080, "wk": 10080, "week": 10080, "mo": 43830, "month": 43830}
_MINUTES |= {"y": 525960, "yr": 525960, "year": 525960}
_WORDED = r"^([a-z]*)[ _]?(-?\d+(?:\.\d+)?)[ _]?([a-z]*)$"


@dataclass(frozen=True, eq=False)
class Courses:
    """Points are the distinct times of each series, in order. Replicates share a point.

    Attributes:
        point: Each sample's.
        series: Each point's, as a code.
        time: Each point's.
    """

    point: Ints
    series: Ints
    time: Floats

    @classmethod
    def of(cls, sheet: pd.DataFrame, columns: tuple[str, ...]) -> Self:
        if len(columns) > 2 or len(set(columns)) < len(columns):
            raise InputError("--time takes the column of times, and then that of series if any.")
        series = categories(sheet[columns[1]]).codes if columns[1:] else np.zeros(len(sheet))
        times = _times(sheet[columns[0]])
        points, point = np.unique([series, times], axis=1, return_inverse=True)
        courses = cls(point.ravel(), points[0].astype(np.int64), points[1])
        if not len(courses.steps):
            raise InputError(
                f"No series has two values of {columns[0]}, so there is no step to learn from. "
                "--time takes the column of times first, and then one that is the same throughout "
                "a series. If each sample is a different animal or flask, give the times alone."
            )
        return courses

    @property
    def steps(self) -> Ints:
        """The points that have one before them."""
        return np.flatnonzero(np.diff(self.series) == 0) + 1

    def before(self, points: Ints) -> Ints:
        """The point before each. A series is taken to have been at rest before its first."""
        return np.asarray(points - np.isin(points, self.steps))

    def blocks(self, fewest: int) -> Ints:
        """For each step its series or, if those are too few, its stretch of one."""
        _, series, lengths = np.unique(self.series[self.steps], False, True, True)
        pieces = -(-fewest // len(lengths))
        place = np.arange(len(series)) - np.searchsorted(series, series)
        return np.unique(series * pieces + place * pieces // lengths[series], False, True)[1]


def _times(cells: "pd.Series[str]") -> Floats:
    """Numbers, numbers with a word (t3, 30 min, day 2), spans of time, or ISO dates."""
    if (plain := numbers(cells)) is not None and np.isfinite(plain).all():
        return plain
    parts = cells.str.strip().str.lower().str.extract(_WORDED)
    if parts[1].notna().all():
        amounts, words = parts[1].to_numpy(float), parts[2].where(parts[2] != "", parts[0])
        units = words.map(_MINUTES).fillna(words.str.removesuffix("s").map(_MINUTES))
        if words[amounts != 0].nunique() <= 1:
            return np.asarray(amounts)
        if units[amounts != 0].notna().all():
            return np.asarray(amounts * units.fillna(0).to_numpy(float), np.float64)
    dates = pd.to_datetime(cells, format="ISO8601", errors="coerce", utc=True)
    spans = dates - dates.min()
    if dates.isna().any() and cells.str.contains(":").all():
        spans = pd.to_timedelta(cells, errors="coerce")
    if spans.notna().all():
        return np.asarray(spans.dt.total_seconds(), np.float64)
    raise InputError(
        f"--time needs times in {cells.name}, such as 1.5, 30 min or 2024-03-01, but that column "
        f"has {examples(sorted(cells.unique(), reverse=True), 3)}. The column of times comes first."
    )

"""The fitted model of an outcome, which scores one new sample and holds none of the old."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np
from fastnumbers import try_array

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.nodes import Nodes
from omicdag.prepare.sheet.columns import Column, level_key

FARTHEST = 5.0  # In SDs. One wild value should not decide a prediction.
RISK_GROUPS = ("low", "middle", "high")
_THIRDS = np.array([-0.43, 0.43])  # Of a normal distribution, in SDs.


@dataclass(frozen=True, eq=False)
class Terms:
    """One term for each number, and one for each level of a category. Covariates come first.

    Attributes:
        names: Each term's covariate or feature.
        levels: The `digest` of each term's level, or nothing for a number.
    """

    names: Array
    levels: Array
    is_feature: Bools

    def values(self, columns: Sequence[Column], samples: int) -> Floats:
        """Terms by samples. A gap, an absent column and a level with no term are all NaN."""
        rows: dict[str, list[int]] = {}
        for row, name in enumerate(self.names.tolist()):
            rows.setdefault(name, []).append(row)
        values = np.full((len(self.names), samples), np.nan)
        for column in columns:
            own = rows.get(column.name)
            if not own or bool(column.levels) != bool(self.levels[own[0]]):
                continue
            if not column.levels:
                values[own] = column.values
                continue
            digests = np.array([*map(digest, column.levels), ""])
            flags = (
                self.levels[own, None] == digests[np.nan_to_num(column.values, nan=-1).astype(int)]
            )
            values[own] = np.where(flags.any(axis=0), flags, np.nan)
        return values


@dataclass(frozen=True, eq=False)
class Scaling:
    """Each term's mean and SD."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, values: Floats) -> Self:
        known = ~np.isnan(values)
        count = np.maximum(known.sum(axis=1), 1)
        centre = np.sum(values, axis=1, where=known) / count
        squares = np.sum(np.square(values - centre[:, None]), axis=1, where=known)
        spread = np.sqrt(squares / np.maximum(count - 1, 1))
        return cls(centre, np.where(spread > 1e-9 * np.abs(centre), spread, np.inf))

    def scores(self, values: Floats) -> Floats:
        """In SDs about the mean. What is unknown counts as average."""
        scores = (values - self.centre[:, None]) / self.spread[:, None]
        scores[np.isnan(scores)] = 0
        return np.asarray(scores.clip(-FARTHEST, FARTHEST, out=scores))


@dataclass(frozen=True, eq=False)
class Predictor:
    """Linear predictors: a row for each class but the first, or else one row.

    Attributes:
        full: The coefficient of each term's score, and last the intercept.
        baseline: The same in the model of the covariates alone.
        outcome: A continuous outcome's mean and SD, since the coefficients are in those units. For
            survival, the same of the cross-validated predictions.
    """

    terms: Terms
    scaling: Scaling
    full: Floats
    baseline: Floats
    outcome: Floats

    def arrays(self) -> dict[str, Array]:
        own = {"full": self.full, "baseline": self.baseline, "outcome": self.outcome}
        parts = vars(self.terms) | vars(self.scaling) | own
        return {f"predictor_{name}": array for name, array in parts.items()}

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        terms = Terms(*(arrays[f"predictor_{field.name}"] for field in fields(Terms)))
        full, baseline = arrays["predictor_full"], arrays["predictor_baseline"]
        if "predictor_centre" in arrays:
            scaling = Scaling(arrays["predictor_centre"], arrays["predictor_spread"])
            return cls(terms, scaling, full, baseline, arrays["predictor_outcome"])
        # Format 1 named its levels, and kept neither intercepts nor the scale of its numbers.
        levels = np.array([level and digest(level) for level in terms.levels.tolist()], str)
        scaling = Scaling(np.where(levels == "", np.nan, 0), np.ones(len(levels)))
        full, baseline = (np.pad(slopes, ((0, 0), (0, 1))) for slopes in (full, baseline))
        return cls(replace(terms, levels=levels), scaling, full, baseline, np.full(2, np.nan))

    @property
    def knows_its_scale(self) -> bool:
        return bool(np.isfinite(self.outcome).all())

    def rescaled(self, values: Floats, which: Bools) -> Self:
        """The model for a cohort on another scale, whose own means and SDs serve these terms."""
        own, numbers = Scaling.of(values), which & (self.terms.levels == "")
        centre = np.where(numbers, own.centre, self.scaling.centre)
        return replace(
            self, scaling=Scaling(centre, np.where(numbers, own.spread, self.scaling.spread))
        )

    def scores(self, values: Floats) -> Floats:
        return linear(self.full, self.scaling.scores(values))

    def baseline_scores(self, values: Floats) -> Floats:
        return linear(self.baseline, self.scaling.scores(values))

    def weight_of(self, which: Bools) -> float:
        """These terms' share of the features' absolute coefficients."""
        sizes = np.abs(self.full[:, :-1]).sum(axis=0) * self.terms.is_feature
        return float(sizes[which].sum() / max(sizes.sum(), 1e-300))


def linear(coefficients: Floats, scores: Floats) -> Floats:
    return np.asarray(coefficients[:, :-1] @ scores + coefficients[:, -1:])


def risk_groups(scores: Floats, mean: float, spread: float) -> Ints:
    """Codes into `RISK_GROUPS`. The cuts are no sample's value, and give about thirds."""
    return np.digitize(scores, mean + spread * _THIRDS)


def digest(level: str) -> str:
    """What a level is matched by, so that a shared model lists none of the sheet's values."""
    return hashlib.sha256(level_key(level).encode()).hexdigest()[:16]


def feature_columns(
    nodes: Nodes, plain: Floats, level_names: Sequence[Sequence[str]]
) -> list[Column]:
    """Features as a predictor takes them. An ordered one is the number that its level names."""
    columns = []
    for at, (name, kind, row) in enumerate(zip(nodes, nodes.kind.tolist(), plain, strict=True)):
        if kind == "ordered":
            numbers = np.append(try_array(level_names[at], on_fail=np.nan), np.nan)
            columns.append(Column(name, numbers[np.nan_to_num(row, nan=-1).astype(int)]))
        else:
            columns.append(
                Column(name, row, None if kind == "continuous" else tuple(level_names[at]))
            )
    return columns

"""The association between two nodes of a result, with more or less held fixed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.special import ndtri

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.stand_ins import OWN_PAST, is_stand_in, source_node
from omicdag.families.information.dependence import dependence_of
from omicdag.model.result import Result
from omicdag.pipeline.effects.features import feature_effects
from omicdag.pipeline.effects.outcome import outcome_effects
from omicdag.pipeline.recording.stored_data import dataset_of, level_names_of
from omicdag.wording import p_text

_EFFECT_NAMES = {
    "standardised_slope": "standardised slope",
    "hazard_ratio": "hazard ratio",
    "odds_ratio": "odds ratio",
    "cramers_v": "Cramér's V",
    "correlation_ratio": "correlation ratio",
}
_AFTER_SELECTION = "estimated after selection"


@dataclass(frozen=True)
class Association:
    """An effect as in the table of edges, with its 95% interval and two-sided p-value.

    Attributes:
        given: The covariates, hidden factors and features that were held fixed.
        note: Which levels or classes the effect compares, and the like.
    """

    effect: float
    low: float
    high: float
    p_value: float
    effect_type: str
    given: tuple[str, ...] = ()
    note: str = ""

    @classmethod
    def of(cls, row: Any, given: Sequence[str]) -> Self:
        numbers = [float(row[name]) for name in ("effect", "effect_low", "effect_high", "p_value")]
        note = row["note"].removeprefix(_AFTER_SELECTION).removeprefix("; ")
        effect, low, high, p_value = numbers
        return cls(effect, low, high, p_value, row["effect_type"], tuple(given), note)

    @property
    def z(self) -> float:
        """The evidence, on one scale for every type of effect."""
        return float(-ndtri(max(self.p_value, 1e-300) / 2))

    def __str__(self) -> str:
        return (
            f"{_EFFECT_NAMES[self.effect_type]} {self.effect:.2f} ({self.low:.2f} to "
            f"{self.high:.2f}), {p_text(self.p_value)}{self.note and '; '}{self.note}"
        )


def factor_names(result: Result) -> list[str]:
    return [f"hidden {factor['name']}" for factor in result.run["hidden_factors"]]


def adjustments(result: Result, *, hidden: bool) -> list[str]:
    """The names of the covariates, and of the hidden factors if those count."""
    covariates = list(dict.fromkeys(result.arrays["covariates"].tolist()))
    return covariates + factor_names(result) if hidden else covariates


@dataclass(frozen=True, eq=False)
class StoredPairs:
    """Measures associations in the data that a result keeps."""

    result: Result

    @cached_property
    def data(self) -> Dataset:
        return dataset_of(self.result)

    @cached_property
    def index(self) -> dict[str, int]:
        return self.data.nodes.number

    @cached_property
    def _has_stand_ins(self) -> bool:
        return bool(is_stand_in(self.data.features).any())

    def has_outcome(self, *names: str) -> bool:
        return any(self.index[name] == self.data.size for name in names)

    def between(
        self, a: str, b: str, features: Sequence[str] = (), removing: Sequence[str] | None = None
    ) -> Association:
        """The effect of `a` on `b`, or of either on the outcome, given other features.

        `removing` names covariates and factors; by default, all those that the search removed.
        """
        with_outcome = self.has_outcome(a, b)
        if removing is None:
            removing = adjustments(self.result, hidden=not with_outcome)
        rows = np.array([self.index[name] for name in (a, b, *features)])
        if not with_outcome and self._has_stand_ins:
            acting = [source_node(self.data.features.names, name) for name in (a, *features)]
            past = [self.index[b + mark] for mark in OWN_PAST if b + mark in self.index]
            rows = np.array([acting[0], rows[1], *acting[1:], *past])
        rows = rows[rows < self.data.size]
        data, own = self._only(rows, removing), np.arange(len(rows))
        if with_outcome:
            if data.levels is None:
                data = replace(
                    data, values=self.result.arrays["sample_unranked"][rows].astype(float)
                )
            levels = level_names_of(self.result)
            table = outcome_effects(data, own, [levels[row] for row in rows] if levels else ())
        else:
            table = feature_effects(data, own[:1], own[1:2], own[None, 2:])
        return Association.of(table.iloc[0], [*removing, *features])

    def closest(self, name: str, count: int) -> dict[str, float]:
        """The features most like this one after adjustment, with |r| or Cramér's V."""
        if self.has_outcome(name):
            return {}
        shared = dependence_of(self.data).against_all(np.array([self.index[name]]))[0]
        shared[is_stand_in(self.data.features)] = -1
        best = [self.data.features[f] for f in np.argsort(-shared, kind="stable")[:count]]
        return {other: abs(self.between(other, name).effect) for other in best if other != name}

    def _only(self, rows: Ints, removing: Sequence[str]) -> Dataset:
        data = self.data
        return replace(
            data.only(rows).with_factors(np.isin(factor_names(self.result), removing)),
            covariates=data.covariates[:, np.isin(self.result.arrays["covariates"], removing)],
        )

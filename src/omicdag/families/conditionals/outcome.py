"""The outcome given its parents, by the regressions that give its edges their effects."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy.special import logsumexp, softmax

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.graph import Graph
from omicdag.core.parents import NONE
from omicdag.families.conditionals.base import Labels, Parents
from omicdag.families.conditionals.cases import FEWEST, Cases
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.families.conditionals.linear import Linear, Terms, terms_of
from omicdag.families.conditionals.logistic import Logistic
from omicdag.families.outcome.score import OutcomeScore

_SHAPES = np.geomspace(0.2, 10, 400)  # Weibull shapes, 1% apart, beyond any that studies show.


def outcome_slopes(cases: Cases, columns: Ints) -> tuple[Floats, Floats]:
    """Slopes per unit of each column, and their errors: one row, or one for each class."""
    outcome = cases.data.outcome
    assert outcome is not None
    slopes, errors = np.zeros((2, max(len(outcome.classes), 1), len(columns)))
    if outcome.classes:
        common = cases.counts[cases.data.size, : len(outcome.classes)] >= FEWEST
        described = (common & common[0])[1:, None]
    else:
        described = np.array([[outcome.kind != "survival" or outcome.events.sum() >= FEWEST]])
    if len(columns) and described.any():
        rows = cases.net_rows(columns)
        data = replace(Dataset.of(rows), covariates=cases.data.covariates, outcome=outcome)
        fitted = OutcomeScore(data).estimates(np.arange(len(rows)))
        sd = rows.std(axis=1, ddof=1)
        scale = described * np.divide(1, sd, out=np.zeros(len(sd)), where=sd > 0)
        if outcome.kind == "continuous":
            scale *= outcome.values.std(ddof=1)
        slopes[-len(scale) :] = fitted.coefficients[:, fitted.columns != NONE] * scale
        errors[-len(scale) :] = fitted.errors[:, fitted.columns != NONE] * scale
    return slopes, errors


@dataclass(frozen=True, eq=False)
class _Fit:
    """The outcome's slopes on its parents in a graph."""

    cases: Cases
    columns: Ints
    slot: Ints
    slopes: Floats

    @classmethod
    def of(cls, cases: Cases, graph: Graph) -> Self:
        columns, slot = cases.columns.of(graph.parents(cases.data.size))
        return cls(cases, columns, slot, outcome_slopes(cases, columns)[0])

    @property
    def centred(self) -> Floats:
        """The predictors in each sample, about their means."""
        return self.slopes @ self.cases.net_rows(self.columns)

    def terms(self, at_the_mean: Floats) -> Terms:
        intercepts = at_the_mean - self.slopes @ self.cases.parts.mean[self.columns]
        level = self.cases.columns.level[self.columns]
        return terms_of([(intercepts, self.slot, level, self.slopes)])


def _is_outcome(cases: Cases, kind: str) -> Bools:
    return np.asarray((cases.nodes.role == "outcome") & (cases.nodes.kind == kind))


@dataclass(frozen=True, eq=False)
class Measurement(Gaussian):
    """A continuous outcome. Unlike a feature, it has only those factors that carry a signal."""

    name = "measurement"

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        return _is_outcome(cases, "continuous")

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        fitted, own = _Fit.of(cases, graph), cases.columns.first[nodes]
        residuals = cases.net_rows(own) - fitted.centred
        spent = cases.parts.spent[own] - len(cases.factor_names) + len(fitted.columns)
        variance = np.square(residuals).sum() / np.maximum(cases.data.samples - spent, 1)
        return cls(*fitted.terms(cases.parts.mean[own]), np.sqrt(variance))


@dataclass(frozen=True, eq=False)
class Classes(Logistic):
    """An outcome of classes, with log odds against the first."""

    name = "classes"

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        return _is_outcome(cases, "categorical")

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        """Without the covariates, the intercepts are set again to give each class its share."""
        fitted = _Fit.of(cases, graph)
        centred, intercepts = fitted.centred, np.zeros(len(fitted.slopes))
        counts = np.maximum(cases.counts[nodes[0], : len(intercepts)], 1e-9)
        for _ in range(200):
            step = np.log(counts / softmax(centred + intercepts[:, None], axis=0).sum(axis=1))
            intercepts += step - step[0]
            if np.abs(step).max() < 1e-9:
                break
        return cls(*fitted.terms(intercepts))


@dataclass(frozen=True, eq=False)
class Hazards(Linear):
    """Survival: Cox's log relative hazard, with Weibull curves for the baseline and for censoring.

    Each curve is a shape and a scale, so it holds no patient's time. All strata share them.
    """

    name = "hazards"
    baseline: Floats
    censoring: Floats

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        return _is_outcome(cases, "survival")

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        fitted, outcome = _Fit.of(cases, graph), cases.data.outcome
        assert outcome is not None
        baseline = _weibull(outcome.values, outcome.events, fitted.centred[0])
        censoring = _weibull(outcome.values, ~outcome.events, np.zeros(cases.data.samples))
        return cls(*fitted.terms(np.zeros(1)), baseline, censoring)

    def draw(self, at: int, parents: Parents, noise: Array) -> Array:
        """The time of the event, whether or not a study would see it."""
        return _times(self.baseline, noise, self.predictor(at, parents))

    def follow_up(self, samples: int, rng: np.random.Generator) -> Floats:
        """How long each sample is watched."""
        return _times(self.censoring, self.noise(samples, rng), np.zeros(1))

    def log_chance(self, at: int, parents: Parents, value: float) -> Floats:
        shape, scale = self.baseline
        log_cumulative = shape * np.log(value / scale) + self.predictor(at, parents)
        return np.asarray(np.log(shape / value) + log_cumulative - np.exp(log_cumulative))

    def parameters(self, at: int, parents: Labels) -> Iterator[tuple[int | None, str, float]]:
        yield from super().parameters(at, parents)
        for name, curve in (("baseline", self.baseline), ("censoring", self.censoring)):
            yield None, f"({name} shape)", curve[0]
            yield None, f"({name} scale)", curve[1]


def _times(curve: Floats, uniform: Floats, log_hazard: Floats) -> Floats:
    shape, scale = curve
    exponential = np.maximum(-np.log1p(-uniform), 1e-300)
    return np.asarray(scale * np.exp((np.log(exponential) - log_hazard) / shape))


def _weibull(time: Floats, ended: Bools, log_hazard: Floats) -> Floats:
    """The likeliest shape and scale. A few times give only a rate, and none an endless wait."""
    if not ended.any():
        return np.array([1.0, np.inf])
    logs = np.log(np.maximum(time, 1e-3 * time.mean()))
    shapes = _SHAPES if ended.sum() >= FEWEST else np.ones(1)
    exposure = logsumexp(shapes[:, None] * logs + log_hazard, axis=1)
    best = np.argmax(np.log(shapes) + shapes * logs[ended].mean() - exposure)
    return np.array([shapes[best], np.exp((exposure[best] - np.log(ended.sum())) / shapes[best])])

"""A network and hidden factors, fitted in turn, with the evidence for them together."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, sizes
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.families.gaussian.elimination import less_parents
from omicdag.families.gaussian.score import GaussianScore, bic_form
from omicdag.methods.base import Fit, Method, Problem, WarmStart
from omicdag.pipeline.deconfound.batches import as_batches
from omicdag.pipeline.plan import SAMPLES_PER_FACTOR

MOST_PASSES = 5
STEPS_PER_PASS = 5
SETTLED = 0.9995
# Singular values of the residuals, relative to the largest that noise would give.
FAINT, NOTABLE, CLEAR = 0.9, 1.02, 1.1
FEATURES_FOR_INFLATION = 500
CHI_SQUARE_MEDIAN = 0.4549


@dataclass(frozen=True, eq=False)
class FactorModel:
    """A network fitted to `data`, which is the problem's data with some factors.

    With `in_batches` the samples fall into one more group than there are factors, and each factor
    has one value for each group.
    """

    method: Method
    problem: Problem
    data: Dataset
    fit: Fit
    in_batches: bool = False

    @property
    def count(self) -> int:
        return int(self.data.factors.shape[1])

    def above(self, level: float) -> int:
        most = min(
            self.problem.data.dof // SAMPLES_PER_FACTOR, self.data.size // SAMPLES_PER_FACTOR
        )
        return min(int((self._spectrum[0] > level).sum()), most)

    def refitted(self, count: int, steps: int) -> "FactorModel":
        """Update the factors and the slopes in turn, which is cheap, and then search again."""
        model = self
        for _ in range(steps):
            model = replace(model, data=replace(self.problem.data, factors=model._factors(count)))
        # Other factors make other features similar.
        return model._starting(self._state.for_new_values()).searched("trial")

    def searched(self, purpose: Literal["trial", "answer"]) -> "FactorModel":
        problem = replace(self.problem, data=self.data, start=self.fit.state, purpose=purpose)
        return replace(self, fit=self.method.fit(problem))

    def without_edges(self) -> "FactorModel":
        """Its factors will be the principal components. The search keeps its order."""
        return replace(self._starting(self._state.without_edges()), data=self.problem.data)

    def _starting(self, state: WarmStart) -> "FactorModel":
        return replace(self, fit=replace(self.fit, state=state))

    @property
    def _state(self) -> WarmStart:
        assert self.fit.state is not None
        return self.fit.state

    @property
    def mean_parents(self) -> float:
        return float(sizes(self._state.parents).mean())

    def settled(self, count: int | None = None) -> "FactorModel":
        """Refit until this many factors, or those that stand clear of noise, stop changing."""
        model = self
        for _ in range(MOST_PASSES):
            wanted = model.above(CLEAR) if count is None else count
            if wanted == model.count and _overlap(model._factors(wanted), model.data.factors):
                break
            model = model.refitted(wanted, STEPS_PER_PASS)
        return model

    @cached_property
    def inflation(self) -> float:
        """The median squared correlation between residuals, over that which chance would give."""
        some = self._residuals[:: max(self.data.size // FEATURES_FOR_INFLATION, 1)]
        some = project_out(some, self.data.basis)
        some *= inverse_spread(some, 1)
        squares = np.square(some @ some.T)[np.triu_indices(len(some), 1)]
        return float(self.data.dof * np.median(squares) / CHI_SQUARE_MEDIAN)

    @cached_property
    def evidence(self) -> float:
        """Laplace's approximation to the log posterior, up to a constant."""
        dof, state = self.problem.data.dof, self._state
        basis = span(self.data.factors, intercept=False)
        variances = np.maximum(sum_of_squares(project_out(self._residuals, basis)) / dof, 1e-9)
        edges = state.log_prior - sizes(state.parents).sum() * (1 + np.log(dof) / 2)
        loadings = self._residuals @ basis / np.sqrt(variances)[:, None]
        squares = np.square(loadings @ np.linalg.eigh(loadings.T @ loadings)[1]).T
        if self.in_batches:
            values = dof * np.log1p(self.count)
        else:
            values = dof / 2 * (np.log1p(squares.sum(axis=1) / dof) + 1).sum()
        costs = values + sum(map(_loadings_cost, squares))
        return float(-dof / 2 * np.log(variances).sum() + edges - costs)

    @cached_property
    def _residuals(self) -> Floats:
        """Slopes are estimated beside the factors, but the residuals keep the factors' share."""
        data, values, parents = self.data, self.problem.data.adjusted, self._state.parents
        cleaned = project_out(values, data.basis) if self.count else values
        score = GaussianScore(cleaned, data.dof, bic_form(data.dof), data.perturbed)
        nodes, parents = np.arange(data.size), np.ascontiguousarray(parents)
        residuals = less_parents(values, nodes, parents, score.slopes(nodes, parents)[0])
        samples = np.flatnonzero(data.perturbed != NONE)
        residuals[data.perturbed[samples], samples] = 0
        return residuals

    @cached_property
    def _spectrum(self) -> tuple[Floats, Floats]:
        """The scaled residuals' singular values, and their vectors on the shorter side."""
        dof, (features, samples) = self.problem.data.dof, self._residuals.shape
        scaled = self._residuals * inverse_spread(self._residuals, dof)
        side = scaled if features < samples else scaled.T
        squares, vectors = np.linalg.eigh(side @ side.T)
        levels = np.sqrt(np.maximum(squares[::-1], 0)) / (np.sqrt(dof) + np.sqrt(features))
        return levels, vectors.T[::-1]

    def _factors(self, count: int) -> Floats:
        factors, residuals = self._spectrum[1][:count], self._residuals
        if self.data.size < self.data.samples:
            factors = (factors * inverse_spread(residuals, 1).T) @ residuals
        if count and self.in_batches:
            factors = as_batches(factors * inverse_spread(factors, 1), self.problem.data.basis)
        factors = factors * inverse_spread(factors, self.data.samples)
        factors *= np.where(factors[:, :1] < 0, -1, 1)
        # Rounding keeps the traces of a change of units from growing with each pass.
        return np.array(factors.T, np.float32, order="C").astype(np.float64)


def _loadings_cost(squares: Floats) -> float:
    """What a factor's loadings cost, given their squared z-scores.

    The prior on loadings is normal for a share of the features, and zero for the rest.
    """
    share = np.array([1 - 1e-9, 0.5, 0.2, 0.1, 0.03])[:, None]
    spread = np.maximum(squares.mean() - 1, 1e-9) / share
    shifted = np.log(share) + squares / 2 * spread / (1 + spread) - np.log1p(spread) / 2
    return float(squares.sum() / 2 - np.logaddexp(np.log1p(-share), shifted).sum(axis=1).max())


def _overlap(first: Floats, second: Floats) -> bool:
    """Whether two sets of factors span nearly the same space."""
    shared = span(first, intercept=False).T @ span(second, intercept=False)
    return bool(np.square(shared).sum() >= SETTLED * first.shape[1])

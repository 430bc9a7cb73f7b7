"""The scores that users choose among, each a few settings and a way to bind them to data."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from omicdag.arrays import Floats
from omicdag.core.citations import GEIGER, HECKERMAN, KASZA, SCHWARZ
from omicdag.core.dataset import Dataset
from omicdag.core.parents import no_parents
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares
from omicdag.errors import InputError
from omicdag.families.categorical.score import DiscreteScore
from omicdag.families.categorical.swaps import discrete_score
from omicdag.families.gaussian.mixed import regression_score
from omicdag.families.gaussian.score import Form, bge_form, bic_form
from omicdag.families.local import LocalScore
from omicdag.families.parted import PartedScore
from omicdag.families.response.score import ResponseScore

SAMPLES_TO_SPARE = 300


class Score(ABC):
    """A score is a frozen dataclass of its settings.

    Attributes:
        kinds: The data that it suits: "continuous", "discrete" or "mixed".
        description: Its name in a Methods paragraph, which cites the `references`.
        is_regression: Whether it weighs linear dependence, which hidden factors can confound.
    """

    name: ClassVar[str]
    kinds: ClassVar[tuple[str, ...]]
    description: ClassVar[str] = "a score of the user's own"
    references: ClassVar[tuple[str, ...]] = ()
    is_regression: ClassVar[bool] = True

    @abstractmethod
    def bind(self, data: Dataset) -> LocalScore: ...

    def bind_parts(self, data: Dataset) -> LocalScore:
        """The score of each node in the data that `data.parts` gives it."""
        parts = [(nodes, self.bind(part)) for nodes, part in data.parts]
        return parts[0][1] if len(parts) == 1 else PartedScore(parts)

    def settled(self, data: Dataset) -> Self:
        """The same score with any setting that it takes from the data filled in."""
        return self

    def __post_init__(self) -> None:
        for setting, value in vars(self).items():
            if (
                isinstance(value, int | float)
                and not isinstance(value, bool)
                and not 0 < value < np.inf
            ):
                raise InputError(f"The score's {setting} must be above zero, not {value}.")


@dataclass(frozen=True)
class BIC(Score):
    """The Bayesian information criterion, for continuous or discrete features."""

    name = "bic"
    description = "the Bayesian information criterion"
    references = (SCHWARZ,)
    kinds = ("continuous", "discrete", "mixed")

    def bind(self, data: Dataset) -> LocalScore:
        if data.levels is not None:
            return discrete_score(data)
        return _gaussian(data, data.adjusted, data.dof, bic_form(data.dof))


@dataclass(frozen=True)
class BDeu(Score):
    """The marginal likelihood of discrete features under a uniform Dirichlet prior.

    Attributes:
        equivalent_samples: How many samples the prior is worth. By default, the value from 1 to 8
            under which the features' own frequencies are likeliest: rare levels call for less.
    """

    name = "bdeu"
    description = "the Bayesian Dirichlet equivalent uniform (BDeu) score"
    references = (HECKERMAN,)
    kinds = ("discrete",)

    equivalent_samples: float | None = None

    def bind(self, data: Dataset) -> LocalScore:
        return discrete_score(data, self.settled(data).equivalent_samples)

    def settled(self, data: Dataset) -> Self:
        if self.equivalent_samples is not None:
            return self
        pooled = Dataset.of(data.values, data.levels)
        alone = np.arange(data.size), no_parents(data.size)
        grid = (1.0, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0)
        best = max(grid, key=lambda prior: DiscreteScore(pooled, prior).local(*alone).sum())
        return replace(self, equivalent_samples=best)


@dataclass(frozen=True)
class BGe(Score):
    """The marginal likelihood of Gaussian features. With covariates it is the residual score.

    Attributes:
        tau: The precision of the prior on slopes: 1, or less where samples are plentiful and
            features leave little of each other unexplained.
        delta: The degrees of freedom of the prior on residual variances.
        center: Whether each feature has an intercept.
        scale: Whether to divide each feature by its residual SD.
    """

    name = "bge"
    description = "the Bayesian Gaussian equivalent (BGe) score"
    references = (GEIGER,)
    kinds: ClassVar[tuple[str, ...]] = ("continuous", "mixed")

    tau: float | None = None
    delta: float = 2.0
    center: bool = True
    scale: bool = True

    def bind(self, data: Dataset) -> LocalScore:
        form = bge_form(self.tau or 1.0, self.delta)
        if self.center and self.scale:
            return _gaussian(data, data.adjusted, data.dof, form)
        basis = span(data.covariates, data.factors, intercept=self.center)
        values = project_out(data.values, basis) * self.scaling(data)
        return _gaussian(data, values, data.samples - basis.shape[1], form)

    def settled(self, data: Dataset) -> Self:
        """Tau is also a guess at the residual variance. Where that is tiny, a tau of 1 adds edges.

        With samples to spare, it is the median share of a feature that all the others leave.
        """
        if self.tau is not None or not self.scale:
            return replace(self, tau=self.tau or 1.0)
        if data.dof < max(2 * data.size, SAMPLES_TO_SPARE):
            return replace(self, tau=1.0)
        gram = data.adjusted @ data.adjusted.T / data.dof + 1e-6 * np.eye(data.size)
        left = np.median(1 / np.linalg.inv(gram).diagonal())
        return replace(self, tau=float(f"{np.clip(left, 0.01, 1):.1g}"))

    def scaling(self, data: Dataset) -> Floats:
        """A column that multiplies the features."""
        if not self.scale:
            return np.ones((data.size, 1))
        return (
            inverse_spread(project_out(data.values, data.basis), data.dof) * data.varying[:, None]
        )


@dataclass(frozen=True)
class BGeCM(BGe):
    """BGe with the covariates as random effects (Kasza, Glonek and Solomon).

    Attributes:
        upsilon: The precision of the prior on the covariates' effects. By default, the value that
            maximises the marginal likelihood of the empty network.
    """

    name = "bgecm"
    description = "the BGeCM score, which treats covariates as random effects"
    references = (KASZA,)
    kinds = ("continuous",)

    tau: float = 1.0
    upsilon: float | None = None

    def bind(self, data: Dataset) -> LocalScore:
        values, covariates, dof = self.model(data)
        upsilon = self.settled(data).upsilon or 1.0
        vectors, strengths, _ = np.linalg.svd(covariates, full_matrices=False)
        shrinkage = 1 - np.sqrt(upsilon / (upsilon + strengths**2))
        values -= (values @ vectors * shrinkage) @ vectors.T
        offset = -np.log1p(strengths**2 / upsilon).sum() / 2
        return _gaussian(data, values, dof, bge_form(self.tau, self.delta, offset))

    def settled(self, data: Dataset) -> Self:
        if self.upsilon is not None:
            return self
        values, covariates, dof = self.model(data)
        vectors, strengths, _ = np.linalg.svd(covariates, full_matrices=False)
        grid = np.geomspace(1e-4, 1e4, 81)
        ratios = strengths[:, None] ** 2 / grid
        explained = np.square(values @ vectors) @ (ratios / (1 + ratios))
        rho = np.maximum(sum_of_squares(values)[:, None] - explained, 0) + self.tau
        evidence = -np.log1p(ratios).sum(axis=0) - (self.delta + dof) * np.log(rho).mean(axis=0)
        return replace(self, upsilon=float(f"{grid[evidence.argmax()]:.3g}"))

    def model(self, data: Dataset) -> tuple[Floats, Floats, int]:
        """X, Q and N, once the mean and hidden factors are removed as fixed effects."""
        basis = span(data.factors, intercept=self.center)
        values = project_out(data.values, basis) * self.scaling(data)
        return values, project_out(data.covariates.T, basis).T, data.samples - basis.shape[1]


@dataclass(frozen=True)
class Response(Score):
    """For knock-out screens: which features respond to which perturbations, and through what."""

    name = "response"
    description = "a noisy-OR likelihood of which features respond to each perturbation"
    kinds = ("continuous",)
    is_regression = False

    def bind(self, data: Dataset) -> LocalScore:
        return ResponseScore(data)

    def settled(self, data: Dataset) -> Self:
        if not (data.is_perturbed.any() or "perturbation" in data.features.role):
            raise InputError("--score response needs --perturbed.")
        return self


def _gaussian(data: Dataset, values: Floats, dof: int, form: Form) -> LocalScore:
    if data.worth < 1:
        values, dof = values * np.sqrt(data.worth), round(dof * data.worth)
    return regression_score(data, values, dof, form)


SCORES: dict[str, type[Score]] = {score.name: score for score in (BGe, BGeCM, BIC, BDeu, Response)}

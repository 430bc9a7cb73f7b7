"""What every method is given, and what it gives back."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar, Literal, Protocol, Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.arrows import Reason, arrow_reasons
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, to_arcs
from omicdag.families.local import LocalScore
from omicdag.families.outcome.score import OutcomeScore
from omicdag.families.scores import SCORES, Score


class WarmStart(Protocol):
    """Where a search ended, from which it can go on with much the same data."""

    @property
    def parents(self) -> Ints:
        """A likely DAG of the features."""

    def for_new_values(self) -> Self:
        """The same without what it took from the values, for data that are adjusted otherwise."""


@dataclass(frozen=True, eq=False)
class Problem:
    """One data set to learn from: the whole study, or a resample of it.

    Attributes:
        max_parents: The user's limit, if any.
        edge_penalty: The user's cost per edge in log-score units, if any.
        start: The `state` of an earlier fit to much the same data, to continue from.
        purpose: Whether the fit is the answer, a quick trial (of some hidden factors, say), or
            one of many on subsamples.
    """

    data: Dataset
    score: Score
    rules: Rules
    seed: np.random.SeedSequence
    max_parents: int | None = None
    edge_penalty: float | None = None
    start: WarmStart | None = None
    purpose: Literal["answer", "trial", "subsample"] = "answer"

    @cached_property
    def feature_score(self) -> LocalScore:
        return self.score.bind_parts(self.data)

    @cached_property
    def outcome_score(self) -> OutcomeScore:
        return OutcomeScore(self.data)

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass(frozen=True, eq=False)
class Fit:
    """A method's answer, as distinct arcs. The outcome is the node after the last feature.

    Attributes:
        probability: 1 for an arc of the graph, 1/2 each way for an edge that has no direction,
            0 for a pair that is only ranked, or a posterior probability.
        compelled: The chance that the arc is present and that its direction is known.
        reason: The `Reason` why it is known.
        strength: What the ranking sorts by. It is never negative.
        notes: What users should know of this answer, as sentences.
        details: The same for programs, as JSON values.
        state: Whatever lets the method continue on similar data.
    """

    source: Ints
    target: Ints
    probability: Floats
    compelled: Floats
    reason: Ints
    strength: Floats
    notes: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)
    state: WarmStart | None = None

    ARRAYS: ClassVar = ("source", "target", "probability", "compelled", "reason", "strength")

    @classmethod
    def empty(cls) -> Self:
        none, nothing = np.empty(0, np.int64), np.empty(0)
        return cls(none, none, nothing, nothing, none, nothing)

    @classmethod
    def of_dag(cls, parents: Ints, problem: Problem) -> Self:
        """One DAG of the features. An arc's strength is the score lost by deleting it."""
        reasons = arrow_reasons(parents, problem.rules, problem.data.is_perturbed)
        return cls._certain(problem.feature_score, np.arange(len(parents)), parents, reasons)

    @classmethod
    def of_outcome(cls, parents: Ints, problem: Problem) -> Self:
        """The arcs into the outcome from these features."""
        row, node = parents[None, :], np.array([problem.rules.outcome])
        return cls._certain(problem.outcome_score, node, row, np.full(row.shape, Reason.OUTCOME))

    @classmethod
    def _certain(cls, score: LocalScore, nodes: Ints, parents: Ints, reasons: Ints) -> Self:
        source, row = to_arcs(parents)
        loss, reason = score.losses(nodes, parents)[parents != NONE], reasons[parents != NONE]
        compelled = (reason != Reason.NONE).astype(np.float64)
        return cls(source, nodes[row], np.ones(len(row)), compelled, reason, np.maximum(loss, 0))

    def joined(self, other: "Fit") -> Self:
        """This fit with another's arcs, which must be different ones, and its notes."""
        arrays: dict[str, Any] = {
            name: np.concatenate([getattr(self, name), getattr(other, name)])
            for name in self.ARRAYS
        }
        details = {**self.details, **other.details}
        return replace(self, **arrays, notes=self.notes + other.notes, details=details)


class Method(ABC):
    """A method is a frozen dataclass of its settings. The class variables say what it needs.

    Attributes:
        scores: Its default score for each kind of data; empty if it takes no score.
        resamples: How many resamples it gets by default.
        description: What it does, as a sentence of a Methods paragraph, citing the `references`.
        deconfounds: Whether hidden factors are sought by default.
        smallest_effect: The partial correlation that an edge must exceed to be reported.
        gives_posterior: Whether its probabilities are such that 1 - support estimates an error.
        takes_ranks: Whether features that are not normal become normal scores.
        takes_perturbations: Whether it can use `--perturbed`.
        needs_edge_test: Whether it joins unrelated features, so that edges must pass `--fdr`.
        outcome_is_root: Whether an outcome has children and no parents, and not the reverse.
    """

    name: ClassVar[str]
    scores: ClassVar[Mapping[str, str]] = {"continuous": "bic", "discrete": "bic"}
    resamples: ClassVar[int] = 0
    description: ClassVar[str] = "The network was found by a method of the user's own"
    references: ClassVar[tuple[str, ...]] = ()
    deconfounds: ClassVar[bool] = False
    smallest_effect: ClassVar[float] = 0.0
    gives_posterior: ClassVar[bool] = False
    takes_ranks: ClassVar[bool] = True
    takes_perturbations: ClassVar[bool] = False
    needs_edge_test: ClassVar[bool] = False
    outcome_is_root: ClassVar[bool] = False

    def default_score(self, data: Dataset) -> Score:
        """Methods that take no score still get one, to rank the pairs that they pass over."""
        return SCORES[self.scores.get(data.kind, "bic")]()

    def check(self, problem: Problem) -> None:  # noqa: B027
        """Refuse, quickly and before any work, a request that the method cannot honour."""

    @abstractmethod
    def fit(self, problem: Problem) -> Fit: ...

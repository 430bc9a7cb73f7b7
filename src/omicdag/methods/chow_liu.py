"""Chow and Liu (1968): the tree of greatest likelihood, which spans the largest informations."""

from dataclasses import dataclass, replace
from typing import ClassVar

import numpy as np

from omicdag.arrays import Bools, Ints
from omicdag.core.arrows import Reason, arrow_reasons
from omicdag.core.citations import CHOW
from omicdag.core.parents import NONE, no_parents
from omicdag.errors import InputError
from omicdag.families.information.dependence import dependence_of
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.trees import check_tree, forest_fit
from omicdag.search.trees.spanning import spanning_forest


@dataclass(frozen=True)
class ChowLiu(Method):
    """The maximum spanning tree of mutual information. An outcome joins it as a leaf.

    Attributes:
        root: The feature that arrows point away from. Without one, edges have no direction.
    """

    name = "chow-liu"
    description = "The tree of greatest total mutual information was found"
    references = (CHOW,)
    scores: ClassVar = {}
    needs_edge_test = True

    root: str | None = None

    def check(self, problem: Problem) -> None:
        outcome = problem.data.outcome
        if outcome and self.root == outcome.name:
            raise InputError(
                f"In chow-liu the outcome is a leaf. To make {self.root} the root, use tlbsla."
            )
        check_tree(problem, self.name, self.root)

    def fit(self, problem: Problem) -> Fit:
        data, dependence = problem.data, dependence_of(problem.data)
        root = NONE if self.root is None else data.features.number[self.root]
        # An edge adds its information to the log-likelihood once for each sample.
        samples = data.dof if data.levels is None else data.samples
        parent = spanning_forest(dependence, problem.rules, _penalty(problem) / samples, root)

        reasons = arrow_reasons(parent[:, None], problem.rules)[:, 0]
        reasons[(reasons == Reason.NONE) & _below(root, parent)] = Reason.ROOT
        children = np.flatnonzero(parent != NONE)
        fit = forest_fit(parent, reasons, dependence.information(parent[children], children))
        if data.outcome is None:
            return fit
        leaf = Fit.of_outcome(_outcome_parent(problem), problem)
        return fit.joined(replace(leaf, strength=leaf.strength / samples))


def _penalty(problem: Problem) -> float:
    return max(problem.edge_penalty or 0.0, 0.0)


def _below(root: int, parent: Ints) -> Bools:
    """Which nodes are in the root's tree."""
    top = np.where(parent == NONE, np.arange(len(parent)), parent)
    for _ in range(len(parent).bit_length()):
        top = top[top]
    return np.asarray(top == root)


def _outcome_parent(problem: Problem) -> Ints:
    """The required feature, or the allowed one that raises the outcome's likelihood most."""
    rules, score = problem.rules, problem.outcome_score
    features, outcome = np.arange(rules.outcome), np.array(rules.outcome)
    if (required := rules.requires(features, outcome)).any():
        return features[required]
    options = features[rules.allows(features, outcome)]
    gains = score.log_likelihood(options[:, None]) - score.log_likelihood(no_parents(1))
    best = np.argsort(-gains, kind="stable")[:1]
    return np.asarray(options[best][gains[best] >= _penalty(problem)])

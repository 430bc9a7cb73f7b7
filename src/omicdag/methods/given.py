"""The user's own graph, with no search."""

from dataclasses import dataclass

import numpy as np

from omicdag.core.arrows import Reason
from omicdag.errors import InputError, counted
from omicdag.methods.base import Fit, Method, Problem


@dataclass(frozen=True)
class Given(Method):
    """Its answer is the required arcs, which is how `--dag` is passed."""

    name = "dag"
    description = "The graph was given, and only its parameters were estimated"
    takes_ranks = False
    takes_perturbations = True

    def check(self, problem: Problem) -> None:
        data, (source, target) = problem.data, problem.rules.required.T
        columns = np.bincount(target, data.nodes.widths[source], len(data.nodes))
        if columns.any() and columns.max() > data.dof - 2:
            raise InputError(
                f"The parents of {data.nodes[columns.argmax()]} in --dag are too many for "
                f"{counted(data.samples, 'sample')}."
            )

    def fit(self, problem: Problem) -> Fit:
        source, target = problem.rules.required.T
        certain, reason = np.ones(len(source)), np.full(len(source), Reason.CONSTRAINT)
        return Fit(source.copy(), target.copy(), certain, certain, reason, certain)

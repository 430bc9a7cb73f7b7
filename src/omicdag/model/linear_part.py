"""Gaussian nodes given their other parents: exactly normal, by sparse triangular solves."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import spsolve_triangular

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import runs
from omicdag.errors import InputError
from omicdag.families.conditionals.cases import NUMBER
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.model.model import Model

MOST_CELLS = 50_000_000  # 400 MB, for the effect of each node's noise on each node in the query.
_JITTER = 1e-12  # Of each variance, so that evidence on a node and its exact copy can be solved.


@dataclass(frozen=True, eq=False)
class LinearPart:
    """Some of the nodes, whose means are linear in terms of parents outside the part.

    Attributes:
        source: Each term's parent.
        level: The parent's level that it flags, or NUMBER.
        slopes: Nodes by terms: total effects, along every path.
    """

    intercept: Floats
    source: Ints
    level: Ints
    slopes: Floats
    covariance: Floats

    @classmethod
    def of(cls, model: Model, part: Bools, nodes: list[int]) -> Self:
        members = np.array(model.in_order(part), np.int64)
        if len(nodes) * max(len(members), len(nodes)) > MOST_CELLS:
            raise InputError(
                f"A query on {len(nodes):,} nodes, which have {len(members):,} ancestors, is too "
                "large for memory. Give fewer."
            )
        place = np.full(len(part), -1)
        place[members] = np.arange(len(members))
        intercept, sd, child, source, level, slope = _equations(model, members)
        inner, size = part[source], len(members)
        arcs = csr_array((-slope[inner], (place[source[inner]], child[inner])), (size, size))
        effects = np.zeros((size, len(nodes)))
        effects[place[nodes], np.arange(len(nodes))] = 1
        if inner.any():
            effects = spsolve_triangular(arcs, effects, lower=False, unit_diagonal=True)
        terms, term = np.unique([source[~inner], level[~inner]], axis=1, return_inverse=True)
        outer = csr_array((slope[~inner], (term, child[~inner])), (terms.shape[1], size))
        noise = effects * sd[:, None]
        return cls(intercept @ effects, terms[0], terms[1], (outer @ effects).T, noise.T @ noise)

    def given(
        self, values: Mapping[int, Array], rows: int, evidence: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """With the last nodes at `evidence`, and the outside parents at each row of `values`.

        Returns:
            The other nodes' means in each row, their covariance, and each row's log-likelihood.
        """
        if len(self.intercept) * rows > MOST_CELLS:
            raise InputError("The query is too large for memory. Give fewer nodes.")
        design = np.empty((len(self.source), rows))
        for row, parent, level in zip(design, self.source, self.level, strict=True):
            row[:] = values[parent] if level == NUMBER else values[parent] == level
        means, free = self.intercept[:, None] + self.slopes @ design, len(self.intercept)
        free -= len(evidence)
        observed = self.covariance[free:, free:].copy()
        observed[np.diag_indices(len(evidence))] += _JITTER * observed.diagonal() + 1e-200
        factor = np.linalg.cholesky(observed)
        surprise = np.linalg.solve(factor, evidence[:, None] - means[free:])
        gain = np.linalg.solve(factor, self.covariance[free:, :free]).T
        covariance = self.covariance[:free, :free] - gain @ gain.T
        return means[:free] + gain @ surprise, covariance, -np.square(surprise).sum(axis=0) / 2


def _equations(model: Model, members: Ints) -> tuple[Floats, Floats, Ints, Ints, Ints, Floats]:
    """Their intercepts and SDs, and each term's child among them, parent, level and slope."""
    intercept, sd = np.zeros((2, len(members)))
    none = np.empty(0, np.int64)
    terms: list[tuple[Array, ...]] = [(none, none, none, np.empty(0))]
    for family, conditional in enumerate(model.conditionals):
        if isinstance(conditional, Gaussian):
            own = np.flatnonzero(model.family[members] == family)
            at = model.place[members[own]]
            intercept[own], sd[own] = conditional.intercept[at], conditional.sd[at]
            term, run = runs(conditional.first_term, at)
            arc = model.graph.first[members[own[run]]] + conditional.slot[term]
            parent = model.graph.source[arc]
            terms.append((own[run], parent, conditional.level[term], conditional.slope[term]))
    child, source, level, slope = map(np.concatenate, zip(*terms, strict=True))
    return intercept, sd, child, source, level, slope

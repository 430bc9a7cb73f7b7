"""A discrete node whose log odds are linear in its parents."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import log_softmax

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph, runs, starts
from omicdag.families.conditionals.base import Parents
from omicdag.families.conditionals.cases import FEWEST, NUMBER, Cases
from omicdag.families.conditionals.linear import Linear, terms_of
from omicdag.families.outcome.likelihoods import MULTINOMIAL, maximise
from omicdag.families.outcome.score import LOGISTIC_RIDGE

_NO_RISK_SETS = np.empty((2, 0), np.int64)


@dataclass(frozen=True, eq=False)
class Logistic(Linear):
    """One predictor for each level: its log odds against the commonest."""

    name = "logistic"

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        return cases.nodes.is_discrete

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        """Parents enter less the covariates' effects, so the slopes are those within batches."""
        arcs, place = runs(graph.first, nodes)
        column, choice = cases.columns.of(graph.source[arcs])
        slot = arcs[choice] - graph.first[nodes[place[choice]]]
        first = starts(np.bincount(place[choice], minlength=len(nodes)))
        distinct, row_of = np.unique(column, return_inverse=True)
        rows, level = cases.net_rows(distinct), cases.columns.level[distinct]
        scale = np.where(level == NUMBER, rows.std(axis=1).clip(1e-100), 1)
        rows /= scale[:, None]
        usable, fitted = np.isfinite(cases.values[nodes]) & cases.natural(nodes), []
        for at, node in enumerate(nodes.tolist()):
            terms = slice(first[at], first[at + 1])
            own, codes = row_of[terms], cases.values[node, usable[at]].astype(np.int64)
            beta = _log_odds(codes, cases.nodes.levels[node], rows[own].compress(usable[at], 1))
            slopes = beta[:, 1:] / scale[own]
            intercepts = beta[:, 0] - slopes @ cases.parts.mean[column[terms]]
            fitted.append((intercepts, slot[terms], level[own], slopes))
        return cls(*terms_of(fitted))

    def log_chances(self, at: int, parents: Parents) -> Floats:
        rows = range(self.first_row[at], self.first_row[at + 1])
        return np.asarray(log_softmax([self.predictor(row, parents) for row in rows], axis=0))

    def draw(self, at: int, parents: Parents, noise: Array) -> Array:
        codes = np.zeros(len(noise), np.int16)
        for limits in np.exp(self.log_chances(at, parents)).cumsum(axis=0)[:-1]:
            codes += noise > limits
        return codes

    def log_chance(self, at: int, parents: Parents, value: float) -> Floats:
        return np.asarray(self.log_chances(at, parents)[int(value)])

    def chances(self, at: int, parents: Parents, levels: int) -> Floats:
        return np.moveaxis(np.exp(self.log_chances(at, parents)), 0, -1)


def _log_odds(codes: Ints, levels: int, rows: Floats) -> Floats:
    """An intercept and slopes for each level. A rare one keeps pace with the commonest."""
    counts = np.maximum(np.bincount(codes, minlength=levels), 1e-9)
    beta = np.zeros((levels, 1 + len(rows)))
    beta[:, 0] = np.log(counts / counts.max())
    others = np.flatnonzero((counts >= FEWEST) & (np.arange(levels) != counts.argmax()))
    if len(others) and len(rows):
        common = counts[codes] >= FEWEST
        flags = (codes[common] == others[:, None]).astype(np.float64)
        design = np.vstack([np.ones(common.sum()), rows.compress(common, axis=1)])
        model = MULTINOMIAL, flags, _NO_RISK_SETS, design, np.array([1, len(design)])
        start, only_parent = np.ascontiguousarray(beta[others, :1]), np.zeros((1, 1), np.int64)
        fitted = maximise(*model, start, LOGISTIC_RIDGE, 1e-10, only_parent)[1]
        beta[others] = fitted.reshape(len(others), -1)
    return beta

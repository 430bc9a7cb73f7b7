"""Ordered pairs, best first: those that the method weighed, then others by association alone."""

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import no_parents, to_arcs
from omicdag.families.information.dependence import dependence_of
from omicdag.families.response.relay import RESPONSE_SD
from omicdag.families.response.score import ResponseScore
from omicdag.methods.base import Fit, Problem
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.resample import NEGLIGIBLE
from omicdag.search.shortlist import shortlist

ASSOCIATED_PAIRS = 50_000
FEWEST_PER_NODE = 5
TIE_BREAK = 1e-3


def ranking_of(fit: Fit, plan: Plan, edges: pd.DataFrame) -> pd.DataFrame:
    """A weighed pair scores its strength, which is above zero, and another |r| - 1.

    Many posterior probabilities are all but 1, so association breaks those ties. It is taken
    without the hidden factors, which can hold a regulator's own signal. Where a ridge ranks
    the regulators, the reported edges come first, and score their support plus 1.
    """
    problem, tie_break = plan.problem, TIE_BREAK * plan.settings.method.gives_posterior
    nodes, weighed = len(problem.data.nodes), fit.strength > NEGLIGIBLE
    strength = pd.Series(fit.strength[weighed], (fit.source * nodes + fit.target)[weighed])
    if "ridge_weight" in fit.details:
        keys = edges["source"].to_numpy(np.int64) * nodes + edges["target"].to_numpy(np.int64)
        first = pd.Series(1 + edges["support"].to_numpy(float), keys)
        strength = pd.concat([first, strength[~strength.index.isin(keys)]])
    keys = strength.index.to_numpy(np.int64)
    one, other = _associated(problem)
    keys = np.append(keys, np.setdiff1d(one * nodes + other, keys))
    source, target = np.divmod(keys, nodes)
    score = _association(problem, source, target) - 1
    score[: len(strength)] = strength.to_numpy() * (1 + tie_break * score[: len(strength)])
    order = np.lexsort((target, source, -score.astype(np.float32)))
    return pd.DataFrame({"source": source[order], "target": target[order], "score": score[order]})


def _association(problem: Problem, source: Ints, target: Ints) -> Floats:
    """From 0 to 1: |r|, or in a screen how far the target moved when the source was perturbed."""
    association = np.sqrt(-np.expm1(-2 * _information(problem, source, target)))
    if isinstance(score := problem.feature_score, ResponseScore):
        among = target < problem.data.size
        z = np.abs(score.responses(source[among], target[among]))
        association[among] = z / (z + RESPONSE_SD)
    return np.asarray(association)


def _associated(problem: Problem) -> tuple[Ints, Ints]:
    """The arcs from each node's most associated allowed parents."""
    data, rules = problem.data, problem.rules
    count = min(max(ASSOCIATED_PAIRS // data.size, FEWEST_PER_NODE), data.size)
    nodes = np.arange(data.size)
    lists = shortlist(problem.feature_score, rules, nodes, no_parents(data.size), count)
    source, target = to_arcs(lists)
    if data.outcome is None:
        return source, target
    node = np.array([rules.outcome])
    best = to_arcs(shortlist(problem.outcome_score, rules, node, no_parents(1), max(count, 50)))[0]
    return np.append(source, best), np.append(target, node.repeat(len(best)))


def _information(problem: Problem, source: Ints, target: Ints) -> Floats:
    """Mutual information; with the outcome, the gain in log-likelihood per sample."""
    data, information = problem.data, np.zeros(len(source))
    among = np.maximum(source, target) < data.size
    information[among] = dependence_of(data).information(source[among], target[among])
    if not among.all():
        fitted, features = problem.outcome_score.log_likelihood, np.minimum(source, target)[~among]
        gain = fitted(features[:, None]) - fitted(no_parents(1))
        information[~among] = np.maximum(gain, 0) / data.samples
    return information

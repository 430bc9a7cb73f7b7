"""The parents of an outcome. It has no children, so they do not depend on the rest of the graph."""

import math

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.parents import NONE, keep, sizes
from omicdag.families.local import LocalScore
from omicdag.search.shortlist import shortlist

SHORTLIST = 12
UNCERTAIN = 8  # Every subset of this many candidates is scored.
CERTAIN = 10.0  # A parent whose loss would cost more than this is in all of them.
MOST_ROUNDS = 30


def parent_sets(score: LocalScore, rules: Rules, most: int) -> tuple[Ints, Floats]:
    """The likeliest sets of parents, as rows, and their posterior probabilities.

    The prior is beta-binomial(1, 1): every number of parents is equally likely.
    """
    node, features = np.array([rules.outcome]), int(rules.usable.sum())
    required = rules.required_parents[-1]
    required = required[required != NONE]
    prior = np.array([-math.log(math.comb(features, min(k, features))) for k in range(most + 1)])
    prior = np.append(prior, np.full(UNCERTAIN + 1, -np.inf))

    def posterior(sets: Ints) -> Floats:
        return np.asarray(score.local(node.repeat(len(sets)), sets) + prior[sizes(sets)])

    best = required
    for _ in range(MOST_ROUNDS):
        each = np.tile(best, (len(best), 1))
        loss = posterior(best[None, :]) - posterior(keep(each, ~np.eye(len(best), dtype=bool)))
        loss[np.isin(best, required)] = np.inf
        order = np.argsort(loss, kind="stable")
        doubts = min(int((loss < CERTAIN).sum()), UNCERTAIN // 2)
        options = shortlist(score, rules, node, best[None, :], SHORTLIST)
        added, swapped = score.gains(node, best[None, :], options)
        merit = np.maximum(added + prior[len(best) + 1] - prior[len(best)], swapped)[0]
        newcomers = options[0, np.argsort(-merit, kind="stable")][: UNCERTAIN - doubts]
        varied = np.concatenate([best[order[:doubts]], newcomers[newcomers != NONE]])
        held = best[order[doubts:]]

        members = np.arange(1 << len(varied))[:, None] >> np.arange(len(varied)) & 1 == 1
        chosen = np.hstack([np.ones((len(members), len(held)), bool), members])
        chosen = chosen[chosen.sum(axis=1) <= most]
        sets = keep(np.tile(np.concatenate([held, varied]), (len(chosen), 1)), chosen)
        weights = posterior(sets)
        previous, best = best, sets[weights.argmax()]
        best = best[best != NONE]
        if set(best) == set(previous):
            break
    weights = np.exp(weights - weights.max())
    return sets, weights / weights.sum()

"""Every DAG on a few nodes, and scores that need no data."""

from functools import cache
from itertools import combinations, permutations, product

import numpy as np

from omicdag.core.parents import NONE, no_parents
from omicdag.families.local import LocalScore
from omicdag.search.exact.families import unbeaten_families


def subsets(items, most=None):
    sizes = range(len(items) + 1 if most is None else most + 1)
    return [frozenset(chosen) for size in sizes for chosen in combinations(items, size)]


@cache
def all_dags(nodes):
    """Each as a tuple of parent sets."""
    dags = set()
    for order in permutations(range(nodes)):
        dags.update(product(*(subsets(order[: order.index(v)]) for v in range(nodes))))
    return list(dags)


def as_sets(rows):
    return tuple(frozenset(row[row != NONE].tolist()) for row in rows)


def as_rows(sets):
    rows = np.full((len(sets), max(map(len, sets), default=0)), NONE)
    for row, members in zip(rows, sets, strict=True):
        row[: len(members)] = sorted(members)
    return rows


def everyone_else(nodes):
    return as_rows([set(range(nodes)) - {v} for v in range(nodes)])


class FunctionScore(LocalScore):
    """Any function of a node and a set of parents."""

    def __init__(self, function):
        self.function = cache(function)

    def local(self, nodes, parents):
        return np.array(list(map(self.function, nodes.tolist(), as_sets(parents))), float)

    def affinity(self, nodes, parents, among):
        raise AssertionError("Exact search scores every family.")

    def total(self, dag):
        return sum(self.function(v, parents) for v, parents in enumerate(dag))

    def unbeaten(self, lists, most):
        return unbeaten_families(
            self, np.arange(len(lists)), lists, no_parents(len(lists)), most, 0
        )


def random_score(seed):
    rng = np.random.default_rng(seed)
    return FunctionScore(lambda node, parents: rng.normal() + 0.3 * len(parents))


def best_by_subsets(score, lists, most):
    """The optimal score by the plain recursion over best sinks, with no bounds or components."""
    options = [subsets(sorted(listed), most) for listed in as_sets(lists)]

    @cache
    def best(nodes):
        totals = (
            best(nodes - {sink})
            + max(score.function(sink, parents) for parents in options[sink] if parents <= nodes)
            for sink in nodes
        )
        return max(totals, default=0.0)

    return best(frozenset(range(len(lists))))

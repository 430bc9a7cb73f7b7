"""Exact search: the network with the best score, proven so (Silander and Myllymäki)."""

import math
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.citations import SILANDER
from omicdag.core.parents import from_arcs
from omicdag.errors import InputError, counted
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.optimum import (
    MOST_TIES,
    optimum_fit,
    parent_limit,
    score_lists,
    supported_parents,
)
from omicdag.methods.settings import check_whole
from omicdag.search.exact.families import count_families
from omicdag.search.exact.frontier import BYTES_PER_SET, TooWideError
from omicdag.search.exact.optimum import LARGEST_COMPONENT, component_labels, optimal_networks
from omicdag.search.screening import count_allowed

DEFAULT_FAMILIES = 300_000  # Any number of parents for 15 nodes, three for 37.
MOST_FAMILIES = 20_000_000
WIDEST_LAYER = 3_000_000
_ALTERNATIVES = "Choose fewer --features or --regulators, or use --method causnet or anneal."


@dataclass(frozen=True)
class Exact(Method):
    """The best of all DAGs that obey the constraints, for up to 30 or 40 connected features.

    Attributes:
        ties: How many of the DAGs that share the best score to list.
    """

    name = "exact"
    description = "The highest-scoring network was found by dynamic programming"
    references = (SILANDER,)
    takes_perturbations = True

    ties: int = 0

    def __post_init__(self) -> None:
        check_whole(self, "ties", 0, MOST_TIES)

    def check(self, problem: Problem) -> None:
        widths, most = _widths(problem), _most_parents(problem)
        families = count_families(widths, most)
        sources = int((problem.rules.usable & problem.rules.regulators).sum())
        # With more sources the search can succeed only if the scores split them, which is rare.
        if sources > LARGEST_COMPONENT and families > MOST_FAMILIES // 20:
            raise _too_large(sources)
        if families > MOST_FAMILIES:
            raise InputError(
                f"Exact search would score {families:,} parent sets, in up to "
                f"{_gigabytes(math.log10(families * 8 * (most + 2)))}; its limit is "
                f"{MOST_FAMILIES:,}. Lower --max-parents from {most}. {_ALTERNATIVES}"
            )

    def fit(self, problem: Problem) -> Fit:
        self.check(problem)
        most, nodes = _most_parents(problem), np.arange(len(problem.data.nodes))
        families = score_lists(problem, nodes, _allowed_parents(problem), most)
        try:
            networks = optimal_networks(families, self.ties + 1, WIDEST_LAYER)
        except TooWideError:
            raise _too_large(int(np.bincount(component_labels(families)).max())) from None
        limited = most < _widths(problem).max()
        space = f"with at most {counted(most, 'parent')} a node" if limited else "on these nodes"
        if problem.rules.restricts:
            space += " that obey the constraints"
        return optimum_fit(problem, families, networks, self.ties, space, proven=True)


def _widths(problem: Problem) -> Ints:
    return count_allowed(problem.rules)[: len(problem.data.nodes)]


def _most_parents(problem: Problem) -> int:
    """By default, as many as are quick to score and as the samples can support."""
    widths, most = _widths(problem), 2
    highest = min(widths.max(), supported_parents(problem.data))
    while most < highest and count_families(widths, most + 1) <= DEFAULT_FAMILIES:
        most += 1
    return parent_limit(problem, most)


def _allowed_parents(problem: Problem) -> Ints:
    rules, nodes = problem.rules, np.arange(len(problem.data.nodes))
    sources = np.flatnonzero(rules.usable & rules.regulators)
    source, target = np.tile(sources, len(nodes)), np.repeat(nodes, len(sources))
    if problem.data.outcome:
        others = np.flatnonzero(~rules.regulators)
        source = np.append(source, others)
        target = np.append(target, np.full(len(others), rules.outcome))
    allowed = rules.allows(source, target)
    return from_arcs(source[allowed], target[allowed], len(nodes))


def _too_large(nodes: int) -> InputError:
    table = _gigabytes(nodes * math.log10(2) + math.log10(8))
    return InputError(
        f"Exact search cannot prove a best network for {nodes:,} features that may all be linked: "
        f"it could need {table}, and its limit is "
        f"{_gigabytes(math.log10(WIDEST_LAYER * BYTES_PER_SET))}. It manages about 30 such "
        f"features, and {LARGEST_COMPONENT} at most. {_ALTERNATIVES}"
    )


def _gigabytes(digits: float) -> str:
    """A number of bytes, given as its logarithm since it may not fit a float."""
    return f"{10 ** (digits - 9):,.1f} GB" if digits < 14 else f"10^{digits - 9:.0f} GB"

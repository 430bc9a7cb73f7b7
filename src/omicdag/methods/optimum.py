"""What the methods built on exact search share: scoring their lists, and stating their answer."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import keep, sizes, to_arcs
from omicdag.errors import InputError, counted
from omicdag.methods.base import Fit, Problem
from omicdag.search.exact.families import Families, unbeaten_families

MOST_TIES = 1000
SAMPLES_PER_PARAMETER = 5


def supported_parents(data: Dataset) -> int:
    """How many parents the samples can support. More could fit a node perfectly by chance."""
    supported = data.dof / SAMPLES_PER_PARAMETER
    if data.levels is not None:  # Each parent multiplies the rows of a table.
        supported = math.log(max(supported, 1), max(data.levels.mean(), 2))
    return max(int(supported), 2)


def parent_limit(problem: Problem, default: int) -> int:
    """The user's limit, or else the default, raised to make room for required parents."""
    required = sizes(problem.rules.required_parents)
    if problem.max_parents is None:
        return max(default, int(required.max()))
    if required.max() > problem.max_parents:
        raise InputError(
            f"{problem.data.nodes[required.argmax()]} has "
            f"{counted(required.max(), 'required parent')}, "
            f"but --max-parents is {problem.max_parents}."
        )
    return problem.max_parents


def score_lists(problem: Problem, nodes: Ints, lists: Ints, most: int) -> Families:
    """The families from each node's list of possible parents. Rows for the outcome come last."""
    parts, is_outcome = [], nodes == problem.rules.outcome
    for rows in filter(len, (np.flatnonzero(~is_outcome), np.flatnonzero(is_outcome))):
        score = problem.outcome_score if is_outcome[rows[0]] else problem.feature_score
        required, penalty = problem.rules.required_parents[nodes[rows]], problem.edge_penalty or 0
        found = unbeaten_families(score, nodes[rows], lists[rows], required, most, penalty)
        parts.append(replace(found, owner=rows[found.owner]))
    return parts[0] if len(parts) == 1 else Families.of(parts)


def optimum_fit(
    problem: Problem, families: Families, networks: list[Ints], ties: int, space: str, proven: bool
) -> Fit:
    """The first of the best networks, with what is known of it.

    Args:
        networks: One more than `ties`, if there are that many.
        space: The DAGs that were searched, to follow the words "all DAGs".
    """
    parents, names = families.parents[networks[0]], problem.data.nodes
    fit = Fit.of_dag(parents[: problem.data.size], problem)
    if problem.data.outcome:
        fit = fit.joined(Fit.of_outcome(keep(parents[-1:], parents[-1:] >= 0)[0], problem))
    claim = (
        "is proven to have the best score of" if proven else "is the best found, unproven, among"
    )
    notes = [f"The network {claim} all DAGs {space}."]
    details: dict[str, Any] = {
        "optimal": proven,
        "space": f"DAGs {space}",
        "score": float(families.score[networks[0]].sum()),
    }
    if ties:
        arcs = [zip(*to_arcs(families.parents[chosen]), strict=True) for chosen in networks[:ties]]
        details["tied_optima"] = [[[names[u], names[v]] for u, v in dag] for dag in arcs]
        details["more_ties"] = len(networks) > ties
        count = f"more than {ties:,}" if len(networks) > ties else f"{len(networks):,}"
        notes.append(f"DAGs with that score: {count}. The run's record lists {len(arcs):,}.")
    return replace(fit, notes=tuple(notes), details=details)

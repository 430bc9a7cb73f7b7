"""What the methods that give each node one parent have in common."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.arrows import Reason
from omicdag.core.parents import NONE, sizes
from omicdag.errors import InputError, examples, suggestion
from omicdag.methods.base import Fit, Problem


def check_tree(problem: Problem, method: str, root: str | None) -> None:
    """Refuse requirements that no tree, or none with this root, can hold."""
    names, rules = problem.data.nodes, problem.rules
    required = rules.required_parents
    if problem.max_parents == 0:
        raise InputError(f"{method} builds a tree, so --max-parents must be at least 1.")
    for child in np.flatnonzero(sizes(required) > 1):
        parents = examples(names[parent] for parent in required[child] if parent != NONE)
        raise InputError(
            f"{method} gives each node one parent, but --require gives {names[child]} several: "
            f"{parents}. Keep one, or use another method."
        )
    if root is None:
        return
    if root not in names:
        raise InputError(
            f"--root names {root!r}, which is not among the features used.{suggestion(root, names)}"
        )
    node = names.number[root]
    for parent in required[node][required[node] != NONE]:
        raise InputError(
            f"{root} is the root of the {method} tree, so it cannot have the required parent "
            f"{names[parent]}. Drop that edge from --require, or use another method."
        )
    if node != rules.outcome and not rules.regulators[node]:
        raise InputError(f"--root {root} is not among the --regulators, so it can have no child.")


def forest_fit(parent: Ints, reasons: Ints, information: Floats) -> Fit:
    """The arcs into the nodes that have a parent, in order, ranked by their information."""
    target = np.flatnonzero(parent != NONE)
    compelled = (reasons[target] != Reason.NONE).astype(np.float64)
    return Fit(
        parent[target], target, np.ones(len(target)), compelled, reasons[target], information
    )

"""The columns that edges have only in a time course, in a screen or with a prior."""

import numpy as np
import pandas as pd

from omicdag.arrays import Array
from omicdag.core.stand_ins import origins
from omicdag.model.lookup import BEING_PERTURBED
from omicdag.pipeline.planning.plan import Plan


def edge_marks(edges: pd.DataFrame, plan: Plan) -> dict[str, Array]:
    """An edge with no arrow is in the prior if either of its arcs is, and a twin's arc counts."""
    nodes, marks = plan.problem.data.nodes, {}
    source, target = edges[["source", "target"]].to_numpy(np.int64).T
    if plan.settings.design.time:
        marks["lag"] = nodes.lag[source]
    if (is_mark := nodes.role[source] == "perturbation").any():
        notes = ["; ".join(filter(None, [BEING_PERTURBED, note])) for note in edges["note"]]
        marks["note"] = np.where(is_mark, np.array(notes, object), edges["note"])
    if prior := plan.settings.constraints.prior:
        twin = plan.prepared.decisions.aliases
        believed = {(twin.get(a, a), twin.get(b, b)) for a, b, _ in prior}
        arcs = [(nodes[a], nodes[b]) for a, b in zip(origins(nodes)[source], target, strict=True)]
        ahead, back = ([arc[::way] in believed for arc in arcs] for way in (1, -1))
        marks["in_prior"] = np.array(ahead, bool) | (
            np.array(back, bool) & ~edges["directed"].to_numpy(bool)
        )
    return marks

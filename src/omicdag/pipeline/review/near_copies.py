"""Near-copies, such as neighbouring markers, that split the support of one edge between them.

The data can then be sure that one of them has the edge, and not which. The edge is reported once,
from the likeliest, with their support together and with the others as its `alternatives`.
"""

from collections import defaultdict

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, from_arcs
from omicdag.core.regression import inverse_spread
from omicdag.core.stand_ins import plain_name
from omicdag.pipeline.pairs import best_first
from omicdag.pipeline.planning.plan import Plan
from omicdag.runtime.threads import blocks

# From here on, two features share two thirds of their variance, and either is a lead to the other.
NEAR_COPY = 0.8
COVERAGE = 0.9  # The share of an edge's support that its ends and alternatives must hold.
LEAST_SUPPORT = 0.02
MOST_RIVALS = 32  # At one node. More could not each have the least support.
# Rivals exclude each other, so their supports add to 1 at most, give or take sampling error.
MOST_TOGETHER = 1.05


def with_alternatives(pairs: pd.DataFrame, plan: Plan, data: Dataset) -> pd.DataFrame:
    """The pairs, best first, less those that another now stands for."""
    ends, support = pairs[["source", "target"]].to_numpy(np.int64), pairs["support"].to_numpy()
    total, absorbed = support.copy(), np.zeros(len(pairs), bool)
    stand_ins: dict[int, list[str]] = defaultdict(list)
    kept_end: dict[int, int] = {}
    for lead, rival, shared, other in _rivals(ends, support, plan, data).tolist():
        is_free = not (absorbed[lead] or absorbed[rival] or rival in stand_ins)
        is_wanted = total[lead] < COVERAGE and total[lead] + support[rival] <= MOST_TOGETHER
        if is_free and is_wanted and kept_end.setdefault(lead, shared) == shared:
            total[lead] += support[rival]
            absorbed[rival] = True
            stand_ins[lead].append(plain_name(data.features[other]))

    merged = defaultdict(list)
    for twin, kept in sorted(plan.prepared.decisions.aliases.items()):
        merged[kept].append(twin)
    alternatives = np.full(len(pairs), "", object)
    has_twin = np.isin(ends, [data.nodes.number.get(name, NONE) for name in merged]).any(axis=1)
    for row in {*stand_ins, *np.flatnonzero(has_twin).tolist()}:
        names = [*(plain_name(data.nodes[end]) for end in ends[row]), *stand_ins.get(row, ())]
        alternatives[row] = ";".join([*names[2:], *(t for name in names for t in merged[name])])
    pairs = pairs.assign(support=np.minimum(total, 1), alternatives=alternatives)[~absorbed]
    return best_first(pairs)


def _rivals(ends: Ints, support: Floats, plan: Plan, data: Dataset) -> Ints:
    """Rows of a pair, a weaker one, the node that they share and the weaker one's other end."""
    is_open = (support >= LEAST_SUPPORT) & (support < COVERAGE) & (ends < data.size).all(axis=1)
    rows = np.flatnonzero(is_open & plan.problem.score.is_regression)
    rows = rows[np.argsort(-support[rows], kind="stable")]
    at_node = from_arcs(rows.repeat(2), ends[rows].ravel(), data.size)[:, :MOST_RIVALS]
    first, second = np.triu_indices(at_node.shape[1], 1)
    shared, slot = np.nonzero((at_node != NONE)[:, second])
    lead, rival = at_node[shared, first[slot]], at_node[shared, second[slot]]
    one, other = ends[lead].sum(axis=1) - shared, ends[rival].sum(axis=1) - shared
    # Only parents compete. Two children of one node can both be right.
    allows, table = plan.problem.rules.allows, data.features.table
    compete = (table[one] == table[other]) & allows(one, shared) & allows(other, shared)
    likeness = _correlations(data, plan.prepared.plain, one[compete], other[compete])
    # Few samples make many pairs look alike, so the lower end of a 99.9% interval must reach it.
    surely = np.tanh(np.arctanh(NEAR_COPY) + 3.3 / np.sqrt(max(data.dof - 2, 1)))
    found = np.column_stack([lead, rival, shared, other])[compete][np.abs(likeness) >= surely]
    order = np.lexsort((-support[found[:, 1]], found[:, 0], -support[found[:, 0]]))
    return np.asarray(found[order])


def _correlations(data: Dataset, plain: Floats, first: Ints, second: Ints) -> Floats:
    values = data.adjusted if data.levels is None else data.residuals(plain, np.arange(data.size))
    units = (values * inverse_spread(values, 1)).astype(np.float32)
    pieces = blocks(len(first), (1 << 18) // units.shape[1])
    products = [np.einsum("ij,ij->i", units[first[some]], units[second[some]]) for some in pieces]
    return np.concatenate([np.empty(0), *products])

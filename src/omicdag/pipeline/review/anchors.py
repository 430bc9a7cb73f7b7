"""Arrows from anchors: nodes of an earlier tier, such as variants and copy numbers.

If u -> v, whatever moves u moves v too, and what moves only v leaves u alone. A hidden common
cause of the two changes neither fact. This is Mendelian randomisation, done both ways.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import FREE
from omicdag.core.parents import NONE
from omicdag.families.gaussian.columns import Columns
from omicdag.pipeline.review.graph import Graph

# In standard errors. Chance moves a node this far in the predicted direction once in 160 times,
# and leaves it alone 19 times in 20. Without the gap, anchors that both act would direct an edge.
MOVED, LEFT_ALONE, GAP = 2.5, 2.0, 1.0


@dataclass(frozen=True)
class Verdict:
    """What the anchors say of an arc, whose place among the pairs is `row`.

    Attributes:
        arrow: Its ends in the order that they show, if they show one.
        anchor: The strongest anchor of the end that they put first.
        shortfall: By how many standard errors the source's anchors fail to move the target as
            the arc predicts; NaN if it has none.
    """

    row: int
    arrow: tuple[int, ...]
    anchor: int
    shortfall: float


def verdicts(graph: Graph, data: Dataset, is_sound: Bools) -> Iterator[Verdict]:
    """One for each arc within a tier that has an anchor at either end.

    `is_sound` marks the features that show neither noise nor hidden factors.
    """
    tier, is_narrow = data.features.tier, data.features.widths == 1
    is_anchor = (graph.parents != NONE) & (tier[graph.parents] != FREE)
    anchors = np.where(is_anchor & (tier[graph.parents] < tier[:, None]), graph.parents, NONE)
    ends = np.column_stack([graph.source, graph.target])
    wanted = (tier[graph.source] == tier[graph.target]) & is_narrow[ends].all(axis=1)
    wanted &= (anchors != NONE).any(axis=1)[ends].any(axis=1)
    for nodes, part in data.parts if wanted.any() else ():
        columns = Columns.of(part, part.adjusted)
        for arc in np.flatnonzero(wanted & np.isin(graph.target, nodes)).tolist():
            own = np.setdiff1d(anchors[ends[arc]], [NONE])
            members = np.append(ends[arc], np.setdiff1d(columns.of_node[own], [NONE]))
            owners, shared = columns.owner[members], ~np.isin(part.perturbed, ends[arc])
            for table in set(part.features.table[owners]) & set(part.measured):
                shared &= part.measured[table]
            values = columns.values[members][:, shared]
            row, dof = int(graph.rows[arc]), part.dof * part.worth * shared.mean()
            yield _verdict(row, values @ values.T, owners, dof, is_sound[ends[arc]].all())


def _verdict(row: int, gram: Floats, owners: Ints, dof: float, is_sound: bool) -> Verdict:
    """`gram` is that of the two ends and then their anchors' columns, which have `owners`."""
    ends, owners = owners[:2].tolist(), owners[2:]
    lengths = np.sqrt(np.maximum(gram.diagonal(), 1e-300))
    r = gram / np.outer(lengths, lengths)
    # The search may have given an anchor to both ends. It belongs to the one that it moves more.
    places = np.unique(owners, return_inverse=True)[1]
    moves = np.array([np.bincount(places, np.square(r[end, 2:])) for end in (0, 1)])[:, places]
    is_own = moves.argmax(axis=0) == np.arange(2)[:, None]
    # Each end's anchors become one score, so that many weak ones are not lost to their number.
    weights = np.zeros((4, len(r)))
    weights[:2, :2] = np.eye(2)
    weights[2:, 2:] = is_own * np.linalg.lstsq(r[2:, 2:], r[2:, :2], rcond=1e-8)[0].T
    r, is_anchored = weights @ r @ weights.T, is_own.any(axis=1)

    def z(node: int, cause: int, *given: int) -> float:
        left = r
        for other in given:
            left = left - np.outer(left[other], left[other]) / max(left[other, other], 1e-12)
        rest = left[node, node] * left[cause, cause] - left[node, cause] ** 2
        return float(left[node, cause] * np.sqrt(max(dof - len(owners) - 1, 0) / max(rest, 1e-12)))

    sign, way = np.sign(r[0, 1]), 0
    for first, last in ((0, 1), (1, 0)):
        moved, against = sign * z(last, 2 + first, 2 + last), z(first, 2 + last, 2 + first)
        if not is_anchored[last]:
            # Then the first must carry all of its anchors' effect, and the last must not. Of two
            # noisy measures of one thing the better passes for the cause, so noise rules this out.
            moved = min(moved, z(first, 2 + first, last)) * is_sound
            against = z(last, 2 + first, first)
        if moved > MOVED and abs(against) < min(LEFT_ALONE, moved - GAP):
            way = last - first
    strongest = owners[(moves * is_own)[int(way < 0)].argmax()]
    shortfall = -sign * z(1, 2, 0, 3) if is_anchored[0] else np.nan
    return Verdict(row, tuple(ends[::way]) if way else (), int(strongest), shortfall)

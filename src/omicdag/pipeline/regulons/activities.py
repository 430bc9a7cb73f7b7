"""A regulator's activity, read from its targets where its own level says too little."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.constraints import Constraints
from omicdag.core.nodes import FREE, Nodes
from omicdag.core.regression import standardised
from omicdag.core.stand_ins import ACTIVITY, origins
from omicdag.errors import counted, examples
from omicdag.pipeline.regulons.beliefs import UNMEASURED, Beliefs
from omicdag.pipeline.regulons.profiles import KEEPING_SIGNAL, TELLING_APART, Profiles, usual_size
from omicdag.pipeline.regulons.votes import Votes
from omicdag.prepare.extension import extended
from omicdag.prepare.prepare import Prepared

HINTED, CLEAR = 1.5, 3.0  # How far a target follows the others, in SDs of unrelated genes.
FEWEST_MEMBERS = 5  # Fewer genes that agree may be one family, such as the collagens.
MARGIN = 5.0  # In log likelihood, by which an activity must beat the regulator's own level.
MOST_COMPARED = 1000
MOST_NOISE = 0.2  # On a small panel, the genes compared with may all be targets.


@dataclass(frozen=True, eq=False)
class Activity:
    """A weighted sum of features.

    Attributes:
        gain: How much better than the regulator's own level it explains the members, each left
            out in turn, as a log likelihood per sample.
    """

    members: Ints
    weights: Floats
    gain: float

    @classmethod
    def of(cls, whitened: Singles, own: int, targets: Ints, signs: Floats) -> Self:
        """What most of the targets share or, failing that, those that follow the regulator.

        A few that agree only with each other may be any programme that the list happens to touch.
        """
        members = targets if own == UNMEASURED else np.append(targets, own)
        rows, others = whitened[members], whitened[:: len(whitened) // MOST_COMPARED + 1]
        mean = signs / max(float(np.linalg.norm(signs @ rows[: len(signs)])), 1e-6)
        weights = start = np.append(mean, 1.0)[: len(members)]
        for least in (HINTED, HINTED, CLEAR):
            weights, r = _followers(rows, others, weights, least)
        is_target = (members != own) & (weights != 0)
        if 2 * is_target.sum() < len(targets):
            if own == UNMEASURED:
                return cls(members, start, 0.0)
            weights = _followers(rows, others, 1.0 * (members == own), CLEAR)[0]
            return cls(members, np.where(members == own, 1, weights.clip(-1, 1)), 0.0)
        by_level = rows[is_target] @ whitened[own] * (own != UNMEASURED)
        gain = (np.log1p(-0.999 * by_level**2) - np.log1p(-(r[is_target] ** 2))).sum() / 2
        # Without repressed targets to go by, activity is taken to rise with the regulator's level.
        by_own = own != UNMEASURED and weights[-1] and (signs > 0).all()
        weights *= np.sign(weights[-1] if by_own else weights @ np.sign(start)) or 1
        return cls(members, weights, float(gain) * (is_target.sum() >= FEWEST_MEMBERS))

    def of_rows(self, values: Floats) -> Floats:
        return standardised((self.weights @ standardised(values[self.members]))[None]).ravel()


def _followers(
    rows: Singles, others: Singles, weights: Floats, least: float
) -> tuple[Floats, Floats]:
    """New weights, and each row's correlation with the weighted sum of the rest."""
    total = weights @ rows
    products, square = rows @ total, max(float(total @ total), 1e-12)
    rest = np.sqrt(np.maximum(square - 2 * weights * products + weights**2, 1e-6))
    r = np.clip((products - weights) / rest, -0.999, 0.999)
    noise = min(usual_size(others @ total) / np.sqrt(square), MOST_NOISE)
    return r / (1 - r**2) * (np.abs(r) > least * noise), r


def with_activities(prepared: Prepared, constraints: Constraints) -> Prepared:
    """A stand-in for each regulator whose believed targets agree more than they follow its level.

    Other regulators take no part in it, or each would seem to act on the other's targets.
    """
    data, design = prepared.data, prepared.design
    if constraints.regulators is None or data.kind != "continuous" or design.time:
        return prepared
    listed = set(constraints.regulators)
    beliefs = Beliefs.of(constraints.prior, data.features, listed)
    if not len(beliefs.target):
        return prepared
    profiles = Profiles.of(prepared)
    if not Votes.of(profiles.whitened(TELLING_APART), beliefs).trust:
        return prepared
    whitened = profiles.whitened(KEEPING_SIGNAL)
    is_free = np.array([name not in listed for name in data.features])
    found = {}
    for name, own, targets, signs in beliefs.regulons():
        if (free := is_free[targets]).sum() >= FEWEST_MEMBERS:
            activity = Activity.of(whitened, own, targets[free], signs[free])
            if activity.gain * data.dof > MARGIN:
                found[name] = activity
    if not found:
        return prepared
    prepared.decisions.note(
        f"The believed targets of {counted(len(found), 'regulator')} tell more than the "
        f"regulators' own levels, so their edges lead from that activity: {examples(found, 3)}"
    )
    prepared.decisions.state(
        f"For {counted(len(found), 'regulator')}, a weighted mean of the believed targets that "
        "agreed with each other stood in for the regulator as a parent"
    )
    at = np.array([data.features.number.get(name, UNMEASURED) for name in found])
    nodes = Nodes.of(
        [name + ACTIVITY * (name in data.features.number) for name in found],
        role="activity",
        table=np.where(at == UNMEASURED, data.features.table[0], data.features.table[at]),
        tier=np.where(at == UNMEASURED, FREE, data.features.tier[at]),
    )
    return extended(prepared, nodes, np.array([a.of_rows(data.values) for a in found.values()]))


def activity_table(
    prepared: Prepared, constraints: Constraints, edges: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Samples by regulators, in SDs, from the believed targets or else those that were found."""
    data, listed = prepared.data, constraints.regulators
    if (listed is None and not constraints.prior) or data.levels is not None:
        return {}
    names, origin = data.features.names, origins(data.nodes)
    usable = edges["directed"] & (edges["target"] < data.size) & (listed is not None)
    source, target, effect = (edges.loc[usable, c].tolist() for c in ("source", "target", "effect"))
    believed = Beliefs.of(constraints.prior, data.features, listed)
    learned = [
        (names[origin[a]], names[b], slope)
        for a, b, slope in zip(source, target, effect, strict=True)
        if origin[a] != b and names[origin[a]] not in believed.sources
    ]
    regulons = [*believed.regulons(), *Beliefs.of(learned, data.features, None).regulons()]
    regulons = [r for r in regulons if r[1] != UNMEASURED or len(r[2]) >= FEWEST_MEMBERS]
    if not regulons:
        return {}
    profiles = Profiles.of(prepared)
    whitened = profiles.whitened(KEEPING_SIGNAL)
    columns = {
        name: Activity.of(whitened, own, targets, signs).of_rows(profiles.values)
        for name, own, targets, signs in regulons
    }
    table = pd.DataFrame(dict(sorted(columns.items())))
    table.insert(0, "sample", prepared.sheet.index.to_numpy(str), allow_duplicates=True)
    return {"activities": table}

"""Rules that reach a feature's stand-ins, and arcs that come back under the feature's own name."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Ints
from omicdag.core.arrows import Reason
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.core.stand_ins import ACTIVITY, OWN_PAST, PAST, PERTURBED, marked, origins
from omicdag.families.scores import Response, Score
from omicdag.methods.base import Fit


def through_stand_ins(rules: Rules, data: Dataset, score: Score) -> Rules:
    """A feature's past or activity acts in its place, and its being perturbed acts beside it."""
    features = data.features
    origin, own = origins(features), marked(features, *OWN_PAST)
    instead, beside = marked(features, PAST, ACTIVITY), marked(features, PERTURBED)
    regulators = rules.regulators[origin]
    regulators[np.concatenate([own, origin[instead]])] = False
    if isinstance(score, Response):  # Only what was perturbed is known to be a cause.
        regulators &= _was_perturbed(data)

    def through(arcs: Ints, stand_ins: Ints) -> Ints:
        speaker = np.arange(data.size + 1)
        speaker[origin[stand_ins]] = stand_ins
        sources = np.where(arcs[:, 1] == data.size, arcs[:, 0], speaker[arcs[:, 0]])
        return np.column_stack([sources, arcs[:, 1]])

    forbidden = [through(rules.forbidden, some) for some in (instead, beside)]
    return replace(
        rules,
        regulators=regulators,
        required=np.vstack([through(rules.required, instead), np.column_stack([own, origin[own]])]),
        forbidden=np.unique(
            np.vstack([*forbidden, np.column_stack([instead, origin[instead]])]), axis=0
        ),
        believed=through(rules.believed, instead),
    )


def _was_perturbed(data: Dataset) -> Bools:
    origin = origins(data.features)
    return data.is_perturbed | np.isin(origin, origin[data.features.role == "perturbation"])


def folded(fit: Fit, data: Dataset) -> Fit:
    """Where a feature and its stand-in both lead to a target, the likelier speaks for both."""
    nodes, by_rule = data.nodes, fit.reason == Reason.CONSTRAINT
    by_rule &= np.append(_was_perturbed(data), False)[fit.source] & (nodes.lag[fit.source] == 0)
    fit = replace(fit, reason=np.where(by_rule, Reason.PERTURBATION, fit.reason))
    if not len(beside := marked(nodes, PERTURBED)):
        return fit
    origin = np.arange(len(nodes))
    origin[beside] = origins(nodes)[beside]
    keys = origin[fit.source] * len(nodes) + fit.target
    order = np.argsort(-fit.probability, kind="stable")
    _, best, arc = np.unique(keys[order], return_index=True, return_inverse=True)
    probability, compelled = (
        np.minimum(np.bincount(arc, values[order]), 1)
        for values in (fit.probability, fit.compelled)
    )
    kept = order[best]
    return replace(
        fit,
        source=fit.source[kept],
        target=fit.target[kept],
        probability=probability,
        compelled=compelled,
        reason=fit.reason[kept],
        strength=np.maximum(fit.strength[kept], probability),
    )


def plainly(pairs: pd.DataFrame, nodes: Nodes) -> pd.DataFrame:
    """The pairs between the features themselves: each once, and none from a feature to itself."""
    origin = origins(nodes)
    if (origin == np.arange(len(nodes))).all():
        return pairs
    source, target = pairs[["source", "target"]].to_numpy(np.int64).T
    pairs = pairs.assign(source=origin[source], target=origin[target])
    return pairs[pairs["source"] != pairs["target"]].drop_duplicates(["source", "target"])

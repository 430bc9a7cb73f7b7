"""Combining two DAGs. They differ in separate places, and each can take the better version."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.dag import accept_acyclic
from omicdag.core.parents import NONE, keep, to_arcs

MOST_TRIES = 8


def spliced(old: Ints, old_scores: Floats, new: Ints, new_scores: Floats) -> Ints:
    """A DAG that scores at least as well as both, given each one's score by node."""
    width = max(old.shape[1], new.shape[1])
    old, new = (
        np.pad(g, [(0, 0), (0, width - g.shape[1])], constant_values=NONE) for g in (old, new)
    )
    if new_scores.sum() > old_scores.sum():
        old, old_scores, new, new_scores = new, new_scores, old, old_scores
    place = _places(old, new)
    gains = np.bincount(place, new_scores - old_scores)
    better = np.argsort(-gains)[: (gains > 1e-6).sum()]
    for chosen in [better, *better[:MOST_TRIES, None]] if len(better) else []:
        trial = np.where(np.isin(place, chosen)[:, None], new, old)
        source, target = map(np.ascontiguousarray, to_arcs(trial))
        if accept_acyclic(source, target, len(trial)).all():
            old = trial
            if len(chosen) == len(better):
                break
    return keep(old, old != NONE)


def _places(old: Ints, new: Ints) -> Ints:
    """A label for each node. Changed nodes share one if a changed arc joins them."""
    nodes = len(old)
    keys = [source * nodes + target for source, target in map(to_arcs, (old, new))]
    source, target = np.divmod(np.setxor1d(keys[0], keys[1]), nodes)
    changed = np.isin(source, target)
    source, target, label = source[changed], target[changed], np.arange(nodes)
    while (label[source] != label[target]).any():
        lowest = np.minimum(label[source], label[target])
        np.minimum.at(label, source, lowest)
        np.minimum.at(label, target, lowest)
    return label

"""The user's tiers, put on the nodes."""

from dataclasses import replace

import numpy as np

from omicdag.core.constraints import Rules
from omicdag.core.dag import inherited
from omicdag.core.nodes import FREE, Nodes
from omicdag.errors import InputError, examples, suggestion
from omicdag.prepare.prepare import Prepared


def with_tiers(prepared: Prepared, tiers: tuple[tuple[str, ...], ...]) -> Prepared:
    """A node that is named itself takes that tier, and not its table's."""
    if not tiers:
        return prepared
    data, decisions = prepared.data, prepared.decisions
    features, level_of = data.features, _levels(tiers)
    tier = np.full(data.size, FREE)
    for table, nodes in features.tables.items():
        tier[nodes] = level_of.get(table, FREE)
    known = {*features.tables, *data.nodes, *decisions.dropped}
    for name, level in level_of.items():
        if name in features.number:
            tier[features.number[name]] = level
        elif name not in known:
            tables = f" The tables are {examples(features.tables)}." * any(features.tables)
            raise InputError(
                f"--tiers names {name!r}, which is neither a table, a node nor a file."
                f"{suggestion(name, known) or tables}"
            )
    if len(set(tier.tolist()) - {FREE}) < 2:
        raise InputError("--tiers needs nodes in at least two tiers, as in cna,rna.")
    order = ", then ".join(examples(group, 3) for group in tiers)
    decisions.state(f"No arc could lead to an earlier tier (in order: {order})")
    return replace(prepared, data=replace(data, features=replace(features, tier=tier)))


def _levels(tiers: tuple[tuple[str, ...], ...]) -> dict[str, int]:
    level_of: dict[str, int] = {}
    for level, names in enumerate(tiers):
        for name in names:
            if level_of.setdefault(name, level) != level:
                raise InputError(f"--tiers puts {name} in two tiers.")
    return level_of


def refuse_backward_requirements(rules: Rules, nodes: Nodes) -> None:
    source, target = np.ascontiguousarray(rules.required.T)
    latest = inherited(source, target, rules.tier)
    for node in np.flatnonzero((latest > rules.tier) & (rules.tier != FREE)):
        raise InputError(f"--require leads to {nodes[node]} from a later tier than its own.")

"""Nodes ranked by what lowering each would do to a chosen one."""

import numpy as np
import pandas as pd

from omicdag.analysis.use.naming import node_of, value_of
from omicdag.analysis.use.paths import Paths
from omicdag.core import stand_ins
from omicdag.errors import InputError, examples
from omicdag.families.conditionals.cases import NUMBER
from omicdag.model.doubts import Doubts, Evidence
from omicdag.model.lookup import display_names
from omicdag.model.model import Model
from omicdag.model.result import Result, typed_table

COLUMNS = {
    "node": "str",
    "effect": "float64",
    "low": "float64",
    "high": "float64",
    "evidence": "str",
    "chance": "float64",  # the share of the draws in which a path leads to the chosen node
    "change": "str",  # what is done to the node
    "unit": "str",
    "label": "str",
}
TAIL = 0.025


def targets(result: Result, model: Model, doubts: Doubts, name: str) -> pd.DataFrame:
    node, level = _chosen(result, model, name)
    search = Paths(model, doubts, node, level, np.random.default_rng(0))
    columns, effects = search.effects()
    moments, nodes = doubts.moments, model.nodes
    owner, flagged = moments.columns.owner[columns], moments.columns.level[columns]

    # A category has no SD. It is given to every sample, unless it is the higher of two.
    is_done = nodes.role[owner] == "perturbation"
    is_set = (flagged != NUMBER) & (nodes.levels[owner] > 2)
    step = np.where(flagged == 0, 1, -1) * moments.spread[columns]
    step[is_done] = np.where(flagged[is_done] == 0, -1, 1)
    change = np.where(is_done, "perturbed", "-1 SD").astype(object)
    changed = effects * step
    for category in np.unique(owner[is_set]).tolist():
        own = np.flatnonzero(owner == category)
        usual = effects[:, own] @ moments.mean[columns[own]]
        changed[:, own] = effects[:, own] - usual[:, None]
        change[own] = [f"set to {model.level_names[category][code]}" for code in flagged[own]]

    # A perturbation also acts through its gene's own level, so one row speaks for both.
    origin, place = (
        stand_ins.origins(nodes),
        dict(zip(owner.tolist(), range(len(owner)), strict=True)),
    )
    hidden = nodes.role[owner] == "factor"
    for at in np.flatnonzero(is_done & (origin[owner] != owner)).tolist():
        if (gene := origin[owner[at]]) in place:
            moved = np.nan_to_num(doubts.perturbed[gene] - doubts.natural[gene])
            changed[:, at] += effects[:, place[gene]] * moved
            hidden[place[gene]] = True

    names = [stand_ins.plain_name(nodes[each]) for each in owner]
    change[[nodes[each].endswith(stand_ins.ACTIVITY) for each in owner]] = "-1 SD of activity"
    labels, grade = display_names(result), search.evidence()[owner]
    low, high = np.quantile(changed, [TAIL, 1 - TAIL], axis=0) + 0.0
    table = typed_table(
        COLUMNS,
        node=np.array(names, object),
        effect=changed.mean(axis=0),
        low=low,
        high=high,
        evidence=[Evidence(each).name.lower() for each in grade],
        chance=(effects != 0).mean(axis=0),
        change=change,
        unit=[search.unit] * len(names),
        label=np.array([labels.get(each, each) for each in names], object),
    )
    table = table[~hidden & (table["chance"] > TAIL) & (table["node"] != nodes[node])]
    # A rare chance of an effect can leave the mean outside the middle 95% of the draws.
    table = table.assign(
        low=table[["low", "effect"]].min(axis=1), high=table[["high", "effect"]].max(axis=1)
    )
    table = table.iloc[np.argsort(-table["effect"].abs(), kind="stable")]
    return pd.DataFrame(table.drop_duplicates("node", ignore_index=True))


def _chosen(result: Result, model: Model, name: str) -> tuple[int, int]:
    """The node, and the level in question if it has categories."""
    left, sign, right = name.rpartition("=")
    if sign and name not in model.nodes.number and name not in display_names(result).values():
        node = node_of(result, model, left)
        if model.nodes.kind[node] != "categorical":
            raise InputError(f"{left} has no categories, so name it alone.")
        return node, int(value_of(model, node, right))
    node = node_of(result, model, name)
    if model.nodes.kind[node] != "categorical":
        return node, NUMBER
    if len(levels := model.level_names[node]) > 2:
        raise InputError(
            f"{name} has the levels {examples(levels)}. Choose one, as in {name}={levels[-1]}."
        )
    return node, len(levels) - 1

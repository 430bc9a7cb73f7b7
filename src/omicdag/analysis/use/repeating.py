"""A simulated study, and the settings with which to learn from it as the real one was."""

from typing import Any

import numpy as np
import pandas as pd

from omicdag.analysis.use.sample import event_column
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design, Survival
from omicdag.core.nodes import FREE, SHEET
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.families.scores import SCORES
from omicdag.io.read import read
from omicdag.methods.catalogue import METHODS
from omicdag.methods.consensus import Consensus
from omicdag.methods.given import Given
from omicdag.model.model import Model
from omicdag.model.result import Result
from omicdag.pipeline.planning.settings import Settings

# Support averaged over fewer subsamples is noisier, but hardly higher or lower.
MOST_RESAMPLES = 5
_KEPT = ("hidden", "arrows", "fdr", "keep_all", "max_parents", "edge_penalty")


def settings_like(result: Result, model: Model) -> Settings:
    """The model holds the covariates fixed, so there is nothing left to adjust for."""
    recorded, nodes = result.run["settings"], model.nodes
    if recorded["method"]["name"] == Given.name:  # The question is then what a search would find.
        search = {"method": {"name": Consensus.name}, "score": None, "resamples": MOST_RESAMPLES}
        recorded = (
            recorded | search | {"require": (), "keep_all": False, "hidden": None, "arrows": None}
        )
    names = np.array(nodes.names, object)

    def arcs(option: str) -> tuple[tuple[str, str], ...]:
        return tuple((a, b) for a, b in recorded[option] if a in nodes.number and b in nodes.number)

    def rebuilt(option: str, classes: dict[str, Any]) -> Any:
        own = dict(recorded[option])
        if (name := own.pop("name")) not in classes:
            raise InputError(f"Power cannot repeat a {option} of your own, such as {name}.")
        return classes[name](**own)

    tiers = (tuple(names[nodes.tier == tier]) for tier in np.unique(nodes.tier[nodes.tier != FREE]))
    regulators = recorded["regulators"] and tuple(nodes.number.keys() & recorded["regulators"])
    constraints = Constraints(
        regulators=regulators and tuple(sorted(regulators)),
        require=arcs("require"),
        forbid=arcs("forbid"),
        tiers=tuple(tiers),
    )
    outcome: Any = result.run["outcome"] and result.run["outcome"]["name"]
    if (nodes.kind == "survival").any():
        outcome = Survival(outcome, event_column(result))
    on_sheet = (nodes.table == SHEET) | (nodes.role == "outcome")
    design = Design(
        nodes=tuple(names[nodes.table == SHEET]),
        categorical=tuple(names[on_sheet & (nodes.kind == "categorical")]),
        outcome=outcome,
    )
    return Settings(
        rebuilt("method", METHODS),
        recorded["score"] and rebuilt("score", SCORES),
        design,
        constraints,
        resamples=min(recorded["resamples"], MOST_RESAMPLES),
        **{name: recorded[name] for name in _KEPT if name in recorded},
    )


def tables_of(model: Model, table: pd.DataFrame) -> tuple[dict[str, pd.DataFrame], pd.DataFrame]:
    """Drawn samples as the study's own tables, under their ids there, and its sheet."""
    features = model.nodes.take(np.flatnonzero(model.nodes.role == "feature"))
    width = len(str(len(table)))
    table = table.set_axis(
        pd.Index([f"S{n + 1:0{width}}" for n in range(len(table))], name="sample")
    )
    tables, used = {}, list[str]()
    for name, members in features.tables.items():
        own = features.take(members)
        if name != SHEET:
            tables[name] = table[[*own]].set_axis(
                [n.removeprefix(f"{name}:") if name else n for n in own], axis=1
            )
            used += own
    return tables, table.drop(columns=used)


def arcs_of(model: Model) -> pd.DataFrame:
    """The true edges of a simulated study, which hidden factors are not part of."""
    graph = model.graph.only(model.nodes.role[model.graph.source] != "factor")
    names = np.array(model.nodes.names, object)
    arcs = pd.DataFrame({"source": names[graph.source], "target": names[graph.target]})
    return arcs.sort_values(["source", "target"], ignore_index=True)


def study_like(result: Result, model: Model, table: pd.DataFrame) -> Study:
    """Each table covers the same share of the samples as it did."""
    tables, sheet = tables_of(model, table)
    share = result.nodes.groupby("table")["samples"].max() / result.run["data"]["samples"]
    share, values = share.fillna(1), {}
    for name, frame in tables.items():
        tables[name] = frame.head(round(len(frame) * share.get(name, 1)))
        discrete = model.nodes.is_discrete[
            (model.nodes.table == name) & (model.nodes.role == "feature")
        ]
        if discrete.all() or not discrete.any():
            values[name] = "discrete" if discrete.all() else "continuous"
    options: dict[str, Any] = {
        "samples": sheet if len(sheet.columns) else None,
        "samples_in": "rows",
    }
    if "" in tables:
        return read(tables[""], values=values.get(""), **options)
    return read(tables, values=values, **options)

"""Networks with a chosen graph, fitted as `learn` fits its own."""

from dataclasses import replace

import numpy as np
import pandas as pd

import omicdag as od
from omicdag.core.dataset import Dataset
from omicdag.core.nodes import Nodes
from omicdag.families.conditionals.cases import Cases
from omicdag.model.inference import infer
from omicdag.model.packing import packed
from omicdag.pipeline.recording.fitted_model import cases_of, fit_model
from omicdag.pipeline.recording.stored_data import dataset_of


def edge_table(arcs, number, open_=()):
    pairs = [*arcs, *open_]
    return pd.DataFrame(
        {
            "source": np.array([number[a] for a, _ in pairs], np.int64),
            "target": np.array([number[b] for _, b in pairs], np.int64),
            "directed": np.arange(len(pairs)) < len(arcs),
            "in_dag": np.ones(len(pairs), bool),
            "assumed": np.zeros(len(pairs), bool),
            "support": np.ones(len(pairs)),
            "direction_support": np.zeros(len(pairs)),
            "arrow_reason": "collider",
        }
    )


def fitted(frame, arcs, factors=None, **design):
    """The model of a table whose columns of integers are categories."""
    levels = [frame[name].max() + 1 if frame[name].dtype.kind == "i" else 0 for name in frame]
    nodes = Nodes.with_levels(frame.columns, np.array(levels))
    data = replace(Dataset.of(frame.to_numpy(float).T), **{"features": nodes} | design)
    names = ()
    if factors is not None:
        data, names = replace(data, factors=factors), tuple(map(str, range(factors.shape[1])))
    cases = Cases(data, names)
    return fit_model(cases, edge_table(arcs, cases.nodes.number), None)[0]


def marginal(model, name, **known):
    number = model.nodes.number
    known = {number[other]: value for other, value in known.items()}
    return infer(model, [number[name]], known, np.random.default_rng(0))[0]


def with_open_edges(frame, arcs, open_):
    """A network of standardised or discrete data in which some edges have no direction."""
    result = od.learn(frame, dag=[*arcs, *open_], threads=1).result
    data = dataset_of(result)
    plain = data.values if data.levels is not None else frame[[*data.features]].to_numpy().T
    arrays = packed(
        *fit_model(cases_of(data, plain), edge_table(arcs, data.nodes.number, open_), None)
    )
    return od.Network(replace(result, arrays=result.arrays | arrays))

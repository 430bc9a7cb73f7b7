"""Fitting the model to a study's edges, and getting it back from a result."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.dag import depths
from omicdag.core.dataset import Dataset
from omicdag.core.graph import Graph
from omicdag.core.regression import project_out, span, standardised, sum_of_squares
from omicdag.errors import InputError
from omicdag.families.conditionals.cases import FEWEST, Cases
from omicdag.families.conditionals.catalogue import fit_conditionals
from omicdag.model.doubts import Doubts
from omicdag.model.model import Model
from omicdag.model.packing import packed, unpacked
from omicdag.model.result import Result
from omicdag.pipeline.recording.open_edges import carriers_of, doubts_of
from omicdag.pipeline.recording.stored_data import dataset_of, level_names_of
from omicdag.prepare.prepare import Prepared
from omicdag.search.signals import factor_names

_OLDER = "This result was saved by an earlier omicdag, which kept no fitted model"


def model_arrays(
    prepared: Prepared, data: Dataset, edges: pd.DataFrame, signals: pd.DataFrame | None
) -> dict[str, Array]:
    """The `network_*` arrays. `edges` have numbers for ends; `signals` is the result's table."""
    if data.samples < FEWEST:
        return {}
    # A sample's offset is still in the plain values. Like depth, it is held at its average.
    data = replace(data, covariates=np.hstack([data.covariates, prepared.offsets]))
    return packed(*fit_model(cases_of(data, prepared.plain), edges, signals))


def fit_model(
    cases: Cases, edges: pd.DataFrame, signals: pd.DataFrame | None
) -> tuple[Model, Doubts]:
    nodes, features = cases.nodes, cases.data.size
    edges = edges[nodes.kind[edges["source"].to_numpy(np.int64)] != "survival"]
    edges = edges.assign(support=edges["support"].fillna(1.0))
    if (edges["source"] == features).any():  # The outcome is a root, which signals would undo.
        signals = None
    into_outcome = edges["target"] == features
    carriers = carriers_of(cases, edges[into_outcome & edges["in_dag"]], signals)
    doubts = doubts_of(cases, edges[~into_outcome], carriers)

    dag, parents = doubts.graph.only(doubts.in_model), carriers.node[carriers.in_model]
    source = np.append(dag.source, parents)
    target = np.append(dag.target, np.full(len(parents), features))
    rank = np.where(nodes.role == "factor", -1, depths(source, target, len(nodes)))
    factor, loaded = _loaded(cases)
    graph = Graph.of(np.append(source, factor), np.append(target, loaded), len(nodes))
    fitted = fit_conditionals(cases, graph, np.ones(len(nodes), bool))
    return Model(nodes, (), graph, rank, *fitted), doubts


def model_of(result: Result) -> tuple[Model, Doubts]:
    """A result of format 1 has no model, so one is fitted to its stored values."""
    arrays = result.arrays
    if "network_family" not in arrays:
        arrays = arrays | _refitted(result)
    known = [*(level_names_of(result) or [()] * len(arrays["features"]))]
    if result.run["outcome"]:
        known.append(tuple(arrays["outcome_classes"].tolist()))
    return unpacked(arrays, known + [()] * (len(arrays["network_family"]) - len(known)))


def check_units(result: Result) -> None:
    """Refuse a result whose model cannot speak in the input's units."""
    is_refitted = "network_family" not in result.arrays and result.run["data"]["samples"] >= FEWEST
    if is_refitted and result.has_data and "levels" not in result.arrays:
        raise InputError(
            f"{_OLDER} and only standardised values, so the input's units are lost. Learn it "
            "again; targets and power work as it is."
        )


def _refitted(result: Result) -> dict[str, Array]:
    if result.run["data"]["samples"] < FEWEST:
        raise InputError(f"No model is fitted to fewer than {FEWEST} samples.")
    if not result.has_data:
        raise InputError(f"{_OLDER}, and without its data. Learn it again.")
    data = replace(dataset_of(result), worth=result.run["data"].get("sample_worth", 1.0))
    number = data.nodes.number
    edges = result.edges.assign(
        **{end: result.edges[end].map(number).astype(np.int64) for end in ("source", "target")}
    )
    plain = result.arrays.get("sample_unranked", data.values).astype(np.float64)
    return packed(*fit_model(cases_of(data, plain), edges, None))


def cases_of(data: Dataset, plain: Floats) -> Cases:
    """Some factors are held like covariates: those that a few samples make up, which they would
    describe, and those of discrete data, which are populations.
    """
    factors = standardised(project_out(data.factors.T, span(data.covariates)))
    if len(factors):  # The nearest factors that are uncorrelated.
        left, _, right = np.linalg.svd(factors, full_matrices=False)
        factors = left @ right * np.sqrt(data.samples - 1)
    broad = sum_of_squares(factors) ** 2 >= FEWEST * sum_of_squares(factors**2)
    broad &= data.levels is None
    covariates = np.hstack([data.covariates, factors[~broad].T])
    names = np.array(factor_names(len(factors)), str)[broad].tolist()
    data = replace(
        data, values=plain, covariates=covariates, factors=factors[broad].T, dependence={}
    )
    return Cases(data, tuple(names))


def _loaded(cases: Cases) -> tuple[Ints, Ints]:
    """Arcs from factors: to every continuous feature, and to a discrete one where BIC wants it."""
    nodes, factors = cases.nodes, np.flatnonzero(cases.nodes.role == "factor")
    wanted = np.tile((nodes.kind == "continuous")[:, None], len(factors))
    if len(factors) and nodes.is_discrete.any():
        parts, owner = cases.parts, cases.columns.owner
        count = np.isfinite(parts.rest).sum(axis=1, keepdims=True).clip(1)
        gain = count * parts.loadings**2 - parts.variance[:, None] * np.log(count)
        np.logical_or.at(wanted, owner, gain > 0)
    loaded, factor = np.nonzero(wanted & (nodes.role == "feature")[:, None])
    return factors[factor], loaded

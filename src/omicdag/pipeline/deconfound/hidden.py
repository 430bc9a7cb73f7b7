"""How samples depend on each other, estimated in turn with a network.

Whitening by the features themselves would also remove a real hub with all its targets. Whitening by
the residuals of a network fitted to raw values would miss a batch, which false edges soak up. So
every network is fitted to whitened values, and what it explains is then given back.
"""

from dataclasses import replace
from typing import Literal

import numpy as np
from scipy.special import chdtri

from omicdag.arrays import Floats
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.dependence import SampleModel
from omicdag.core.nodes import FREE, Nodes
from omicdag.families.scores import BGe
from omicdag.methods.base import Method, Problem, WarmStart
from omicdag.methods.consensus import Consensus
from omicdag.pipeline.deconfound.groups import groups_along, indicators
from omicdag.pipeline.deconfound.table import TableFit
from omicdag.pipeline.planning.plan import SAMPLES_PER_FACTOR
from omicdag.pipeline.resample import ample
from omicdag.prepare.values.spreads import sample_spreads

Hidden = int | Literal["auto"]
Fits = dict[str, TableFit]

FEWEST_FEATURES = 20  # Among fewer, a factor cannot be told from edges.
FEWEST_DISCRETE = 50  # Fewer levels do not show which population a sample is from.
MOST_SEARCHES = 4  # A network of hubs, one below another, comes back in about so many.


def with_dependence(data: Dataset, hidden: Hidden) -> Dataset:
    """The data under their own model of their samples, with no assumptions about the edges."""
    problem = Problem(data, BGe(), Rules.free(data.size), np.random.SeedSequence(0))
    return modelled(problem, hidden, Consensus())[0]


def modelled(problem: Problem, hidden: Hidden, scout: Method) -> tuple[Dataset, WarmStart | None]:
    """The problem's data under a model of each table's samples, and where the `scout` ended."""
    data = problem.data
    if hidden == 0:
        return _evened(data), None
    if data.levels is not None:
        return _stratified(problem, hidden, scout), None
    # A discrete feature or a perturbation also sorts samples into groups, which must stay.
    in_batches = not (data.features.is_discrete.any() or data.is_perturbed.any())
    fits = {name: fit.started(in_batches) for name, fit in _blank(data, hidden).items()}
    fits, state = _fitted(problem, fits, scout)
    return _given(data, {name: fit.model for name, fit in fits.items()}), state


def _fitted(problem: Problem, fits: Fits, scout: Method) -> tuple[Fits, WarmStart | None]:
    data, state = replace(problem.data, outcome=None), None
    # What is adjusted for should be a fact about the data, so the user's seed plays no part.
    seed, enough = np.random.SeedSequence(0), ample(data)
    rows = np.sort(np.random.default_rng(seed).permutation(data.samples)[:enough])
    trial = replace(problem, score=BGe().settled(data), seed=seed, purpose="trial")
    goes_on = any(fit.spectrum.count or fit.wanted for fit in fits.values())
    for _ in range(MOST_SEARCHES if goes_on else 0):
        whitened = _given(data, {name: fit.model for name, fit in fits.items()})
        whitened = whitened.take(rows) if enough < data.samples else whitened
        state = scout.fit(replace(trial, data=whitened, start=state)).state
        assert state is not None
        last, fits = fits, {n: fit.revised(state.parents, problem.rules) for n, fit in fits.items()}
        if not any(fit.has_moved(last[name]) for name, fit in fits.items()):
            break
    fits = {name: fit.finished() for name, fit in fits.items()}
    if state and problem.rules.has_tiers:
        fits = _beside_causes(data, fits)
    return fits, state and state.for_new_values()


def _beside_causes(data: Dataset, fits: Fits) -> Fits:
    adjusted = _given(data, {name: fit.model for name, fit in fits.items()}).adjusted
    tier, revised = data.features.tier, dict(fits)
    for name, fit in fits.items():
        earlier = np.flatnonzero((tier != FREE) & (tier < tier[fit.nodes].min()))
        if len(earlier) and fit.spectrum.count:
            rows = adjusted[earlier][:, data.measured.get(name, slice(None))]
            revised[name] = fit.beside_causes(earlier, rows)
    return revised


def _blank(data: Dataset, hidden: Hidden) -> Fits:
    fits = {}
    for name, nodes in data.features.tables.items():
        part, own = data.part(name), nodes[data.features.role[nodes] == "feature"]
        if hidden == "auto" and len(own) >= FEWEST_FEATURES and part.dof >= SAMPLES_PER_FACTOR:
            fits[name] = TableFit.blank(part, own, None)
        elif hidden != "auto" and (most := min(part.dof // SAMPLES_PER_FACTOR, len(own) // 2)):
            fits[name] = TableFit.blank(part, own, min(hidden, most))
    return fits


def _evened(data: Dataset) -> Dataset:
    """Only the spreads. Factors are sought all the same, so as not to be taken for noise."""
    models = {}
    for name, fit in _blank(data, "auto").items():
        rows = fit.data.adjusted[fit.nodes[~data.features.is_discrete[fit.nodes]]]
        if (sample_spreads(rows, fit.data.basis, fit.spectrum.spreads) != 1).any():
            spreads = fit.started(in_batches=False).spectrum.spreads
            models[name] = replace(SampleModel.independent(len(spreads)), spreads=spreads)
    return _given(data, models)


def _given(data: Dataset, models: dict[str, SampleModel]) -> Dataset:
    needed = {
        name: model.among(data.measured[name]) if name in data.measured else model
        for name, model in models.items()
        if model.changes_values or model.worth < 1
    }
    return data.given(needed) if needed else data


def _stratified(problem: Problem, hidden: Hidden, scout: Method) -> Dataset:
    """Tables of counts cannot be whitened, but can be kept apart for each population."""
    data = problem.data
    if hidden == "auto" and data.size < FEWEST_DISCRETE:
        return data
    codes = Nodes.of(data.features.names, table=data.features.table)
    numbers = replace(data, features=codes, covariates=indicators(data.groups))
    fits = {n: fit.started(in_batches=False) for n, fit in _blank(numbers, hidden).items()}
    fits = {
        n: f for n, f in fits.items() if n not in data.measured and (f.wanted or _broad(f).size)
    }
    if fits:
        fits = _fitted(replace(problem, data=numbers), fits, scout)[0]
    factors = np.hstack([data.factors, *map(_broad, fits.values())])
    if not (count := factors.shape[1]):
        return data
    members = indicators(groups_along(factors, count + 1)[0])[:, 1:]
    return replace(data, factors=(members - members.mean(axis=0)) / members.std(axis=0))


def _broad(fit: TableFit) -> Floats:
    """The factors that show in the median feature. Others are families that codes do not fit."""
    spectrum = fit.spectrum
    squares = np.square(fit.data.adjusted[fit.nodes] @ spectrum.directions) / fit.data.dof
    usual = len(squares) * np.median(squares, axis=0) / chdtri(1, 0.5)
    return spectrum.factors[:, (usual > spectrum.edge) | bool(fit.wanted)]

"""The chance of finding each edge and signal again, by learning from simulated studies."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtr

from omicdag.analysis.use.repeating import settings_like, study_like
from omicdag.analysis.use.sample import check_whole, drawn_table, refuse_designs
from omicdag.analysis.use.shrinkage import drawn_shares, posterior_sizes, weakening
from omicdag.arrays import Bools, Floats
from omicdag.core.limits import check_shape
from omicdag.errors import InputError
from omicdag.methods.given import Given
from omicdag.model.doubts import Doubts
from omicdag.model.model import Model
from omicdag.model.result import Result, typed_table
from omicdag.pipeline.learn import Resources, learn
from omicdag.runtime.progress import Watcher, watched_by, watcher

COLUMNS = {"source": "str", "target": "str", "kind": "str", "samples": "int64", "power": "float64"}
REPEATS = 10
SMALLEST = 10


def power(
    result: Result,
    model: Model,
    doubts: Doubts,
    sizes: Iterable[int],
    repeats: int = REPEATS,
    seed: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """One row for each finding at each size. A signal is listed under its likeliest carrier."""
    sizes = list(sizes)
    for size in sizes or [None]:  # type: ignore[list-item]
        check_whole("Each of --sizes", size, SMALLEST)
        check_shape("The simulation", size, len(model.nodes))
    check_whole("--repeats", repeats, 1)
    check_whole("--seed", seed, 0)
    refuse_designs(result, model)
    settings, model = settings_like(result, model), replace(model, transforms=None)
    findings, sizes = _findings(result, model, doubts), sorted(set(sizes))
    if not len(findings):
        raise InputError("The network has no edge or signal to find again.")

    found = np.zeros((len(sizes), len(findings)))
    with watcher().task("Simulating studies", repeats * len(sizes)) as advance:
        for repeat, shares in enumerate(_shares(result, findings, repeats, seed)):
            weakened: dict[int, dict[int, float]] = {}
            for child, slot, share in zip(findings["child"], findings["slot"], shares, strict=True):
                weakened.setdefault(child, {})[slot] = share
            for row, size in zip(found, sizes, strict=True):
                rng = np.random.default_rng([seed, repeat, size])
                # Samples that were worth less than independent ones will be so again.
                worth = max(round(size * min(float(doubts.moments.worth), 1)), SMALLEST)
                table = drawn_table(result, model, worth, rng, weakening(weakened, rng))
                with watched_by(Watcher()):
                    again = learn(study_like(result, model, table), settings, Resources(threads))
                row += _among(findings, again)
                advance()
    each = {name: np.tile(findings[name], len(sizes)) for name in ("source", "target", "kind")}
    samples = np.repeat(sizes, len(findings))
    return typed_table(COLUMNS, **each, samples=samples, power=found.ravel() / repeats)


def _findings(result: Result, model: Model, doubts: Doubts) -> pd.DataFrame:
    """The model's edges and signals, each with its child and its slot among that one's parents."""
    nodes, carriers = model.nodes, doubts.carriers
    edges, rows = result.edges[result.edges["in_dag"]], []
    for source, target, p_value, support in edges[
        ["source", "target", "p_value", "support"]
    ].to_numpy():
        child = nodes.number[target]
        slots = np.flatnonzero(model.graph.parents(child) == nodes.number[source])
        if nodes.role[child] != "outcome" and len(slots):
            rows.append((source, target, "edge", child, slots[0], p_value, support))
    z = np.abs(carriers.slopes) / np.maximum(carriers.errors, 1e-300)
    carrier_of = doubts.moments.columns.of(carriers.node)[1]
    for slot, carrier in enumerate(np.flatnonzero(carriers.in_model)):
        outcome = result.run["outcome"]["name"]
        p_value = 2 * ndtr(-z[:, carrier_of == carrier].max(initial=0))
        support = carriers.chance[carriers.signal == carriers.signal[carrier]].sum()
        source = nodes[carriers.node[carrier]]
        rows.append((source, outcome, "signal", nodes.number[outcome], slot, p_value, support))
    return pd.DataFrame(
        rows, columns=["source", "target", "kind", "child", "slot", "p_value", "support"]
    )


def _shares(result: Result, findings: pd.DataFrame, repeats: int, seed: int) -> Floats:
    """Repeats by findings: how much of each effect is real. None is, if the finding is false."""
    rng, features = np.random.default_rng(seed), result.run["data"]["features"]
    settings = result.run["settings"]
    is_given = settings["method"]["name"] == Given.name
    shares = np.empty((repeats, len(findings)))
    for kind, tests in (("edge", features * (features - 1) // 2), ("signal", features)):
        if (own := (findings["kind"] == kind).to_numpy()).any():
            p_values = findings["p_value"].to_numpy(float)[own]
            # The arcs of a given graph passed no threshold.
            sizes = posterior_sizes(p_values, *((1, 1.0) if is_given else (tests, settings["fdr"])))
            shares[:, own] = [drawn_shares(*sizes, rng) for _ in range(repeats)]
    return shares * ~(rng.random(shares.shape) > findings["support"].to_numpy(float))


def _among(findings: pd.DataFrame, again: Result) -> Bools:
    """A signal is found if one names its carrier. Factors are numbered afresh, so any will do."""
    pairs = set(map(frozenset, again.edges[["source", "target"]].to_numpy()))
    signals = again.tables.get("signals")
    carriers = set() if signals is None else set(signals["node"])
    by_factor = signals is not None and (signals["role"] == "factor").any()
    features = set(again.nodes["name"])
    return np.array(
        [
            frozenset((source, target)) in pairs
            or (kind == "signal" and (source in carriers if source in features else by_factor))
            for source, target, kind in findings[["source", "target", "kind"]].to_numpy()
        ]
    )

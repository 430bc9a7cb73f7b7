"""Fitting a given graph, drawing samples and answering a query, beside pyAgrum and bnlearn."""

import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, UnavailableError, seconds, timed
from omicdag.core.graph import Graph
from omicdag.families.conditionals.catalogue import fit_conditionals
from omicdag.pipeline.recording.fitted_model import cases_of
from omicdag.pipeline.recording.stored_data import dataset_of

DRAWS = 100_000


def run(context):
    study = od.simulate(1000, 1000, seed=context.seed)
    cases = {"Gaussian, 1,000 nodes": (study.data, study.truth.to_numpy().tolist())}
    for name in ("alarm", "pigs"):
        data, arcs = context.bif_sample(name, 5000, context.seed)
        cases[name.title()] = data.astype("category"), arcs
    rows = []
    for tool, measure in (("omicdag", ours), ("pyAgrum", agrum), ("bnlearn", bnlearn)):
        try:
            cells = {name: " / ".join(map(cell, measure(*case))) for name, case in cases.items()}
        except UnavailableError:
            continue
        rows.append({"Fit / sample / query": tool, **cells})
    whole = {
        n: seconds(best(partial(od.learn, d, dag=a, threads=1))) for n, (d, a) in cases.items()
    }
    yield Table(
        "model speed", [*rows, {"Fit / sample / query": "`learn(dag=)` as a whole", **whole}]
    )
    yield Table("model scale", [large(2000 if context.quick else 20_000, context.seed)])


def cell(time):
    return "not run" if np.isnan(time) else seconds(time)


def best(function):
    return min(timed(function)[1] for _ in range(3))


def question(data, arcs):
    """The last arc's target, given the first sample's values of five other nodes."""
    node = arcs[-1][1]
    return node, data.drop(columns=node).iloc[0, -5:].to_dict()


def ours(data, arcs):
    network, (node, given) = od.learn(data, dag=arcs, threads=1), question(data, arcs)
    stored, graph = dataset_of(network.result), network.model.graph

    def fit():
        cases = cases_of(stored, stored.values)
        fit_conditionals(cases, Graph(graph.source, graph.first), np.ones(graph.size, bool))

    return (
        best(fit),
        best(partial(network.sample, DRAWS)),
        best(partial(network.query, node, given=given)),
    )


def agrum(data, arcs):
    with warnings.catch_warnings(action="ignore"):
        gum, (node, given) = peers.module("pyagrum"), question(data, arcs)
        if data.dtypes.iloc[0].kind == "f":
            return agrum_gaussian(peers.module("pyagrum.clg"), data, arcs, node, given)
    gum.setNumberOfThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        od.learn(data, dag=arcs, threads=1).save_bif(Path(folder) / "net.bif")
        net = gum.loadBN(str(Path(folder) / "net.bif"))
    learner = gum.BNLearner(data, net)
    learner.useSmoothingPrior(1e-6)

    def query():
        engine = gum.LazyPropagation(net)
        engine.setEvidence(given)
        engine.addTarget(node)
        return engine.posterior(node)

    sample = timed(gum.BNDatabaseGenerator(net).drawSamples, DRAWS)[1]
    return best(partial(learner.learnParameters, net.dag())), sample, best(query)


def agrum_gaussian(clg, data, arcs, node, given):
    """Only its sampling is timed, since its fit and its query are slower than bnlearn's."""
    net = clg.CLG()
    for name in data:
        net.add(clg.GaussianVariable(name, 0, 1))
    for source, target in arcs:
        net.addArc(source, target, 0.5)
    return np.nan, timed(clg.ForwardSampling(net).makeSample, DRAWS)[1], np.nan


def bnlearn(data, arcs):
    node, given = question(data, arcs)
    listed = ",\n".join(f'"{name}"' for arc in arcs for name in arc)
    evidence = ", ".join(f"`{name}` = {value!r}" for name, value in given.items())
    setup = f"""library(bnlearn); g <- empty.graph(names(d))
        arcs(g) <- matrix(c({listed}), ncol = 2, byrow = TRUE)
        clock <- function(f) min(replicate(3, system.time(f())[["elapsed"]]))
        net <- bn.fit(g, d, replace.unidentifiable = TRUE)"""
    call = f"""c(clock(function() bn.fit(g, d)), clock(function() rbn(net, {DRAWS})),
        clock(function() cpdist(net, "{node}", list({evidence}), method = "lw")))"""
    return peers.run_r(data, setup, call, "data.frame(fit)")[0]["fit"].astype(float)


def large(features, seed):
    network = od.learn(od.simulate(features, 300, seed=seed).data, resamples=0)
    edge = network.edges[network.edges["target"] == network.edges["target"].mode()[0]].iloc[0]
    node, values = edge["target"], {edge["source"]: 1.0}
    calls = {
        "`--given`": lambda own: own.query(node, given=values),
        "`--do`": lambda own: own.query(node, do=values),
        "`targets`": lambda own: own.targets(node),
    }
    times = {n: seconds(best(lambda c=c: c(od.Network(network.result)))) for n, c in calls.items()}
    return {"Features": f"{features:,}", **times}

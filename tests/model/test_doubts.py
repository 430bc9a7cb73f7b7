"""Answers that must not rest on the arrows of the representative DAG."""

from dataclasses import replace
from itertools import combinations, product

import networkx as nx
import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.model.packing import packed
from omicdag.pipeline.recording.fitted_model import cases_of, fit_model, model_of
from omicdag.pipeline.recording.stored_data import dataset_of
from tests.model.fitting import edge_table, with_open_edges


def sampled(arcs, samples=400, seed=0):
    rng, graph, values = np.random.default_rng(seed), nx.DiGraph(arcs), {}
    for node in nx.topological_sort(graph):
        values[node] = rng.normal(size=samples) + sum(0.8 * values[p] for p in graph.pred[node])
    return pd.DataFrame(values).apply(lambda column: (column - column.mean()) / column.std())


def colliders(graph):
    pairs = ((a, b, v) for v in graph for a, b in combinations(sorted(graph.pred[v]), 2))
    return {(a, b, v) for a, b, v in pairs if b not in nx.all_neighbors(graph, a)}


def equivalent(arcs):
    """Every DAG with the same edges and colliders."""
    graphs = map(nx.DiGraph, product(*((arc, arc[::-1]) for arc in arcs)))
    wanted = colliders(nx.DiGraph(arcs))
    return [g for g in graphs if nx.is_directed_acyclic_graph(g) and colliders(g) == wanted]


def total_effect(frame, graph, cause, node):
    names, slopes = [*frame], np.zeros((frame.shape[1],) * 2)
    for child in graph:
        if parents := [*graph.pred[child]]:
            fitted = np.linalg.lstsq(frame[parents], frame[child])[0]
            slopes[names.index(child), [*map(names.index, parents)]] = fitted
    return np.linalg.inv(np.eye(len(names)) - slopes)[names.index(node), names.index(cause)]


GRAPHS = {
    "pair": ["ab"],
    "chain": ["ab", "bc"],
    "tree": ["ab", "ac", "cd"],
    "triangle": ["ab", "ac", "bc"],
}


@pytest.mark.parametrize("arcs", GRAPHS.values(), ids=GRAPHS)
def test_effects_are_averaged_over_the_equivalent_dags(arcs):
    arcs = [tuple(arc) for arc in arcs]
    frame = sampled(arcs)
    network, last = with_open_edges(frame, [], arcs), arcs[-1][1]
    targets = network.targets(last).set_index("node")
    for cause in frame.columns.drop(last):
        effects = [total_effect(frame, graph, cause, last) for graph in equivalent(arcs)]
        answer = network.query(last, do={cause: -1})
        assert answer[last]["mean"] == pytest.approx(-np.mean(effects), abs=0.02)
        assert answer.ranges[last]["mean"] == pytest.approx((-max(effects), 0), abs=1e-6)
        assert "leave open" in str(answer)
        row = targets.loc[cause]
        assert row["effect"] == pytest.approx(-np.mean(effects), abs=0.02)
        assert row["low"] < -max(effects) < row["high"] == 0
        assert row["evidence"] == "association"


def test_a_collider_that_is_not_trusted_may_run_either_way():
    arcs = [("a", "c"), ("b", "c")]
    arcs += [("d", "a"), ("d", "e")]
    network = with_open_edges(sampled(arcs), [], arcs)
    for node, cause in [*arcs, *(arc[::-1] for arc in arcs)]:
        assert network.targets(node).set_index("node").loc[cause, "chance"] == 0.5


def test_open_edges_elsewhere_leave_an_answer_exact():
    frame = sampled([("a", "b"), ("b", "c"), ("c", "d")])
    network = with_open_edges(frame, [("b", "c"), ("c", "d")], [("a", "b")])
    answer = network.query("d", do={"c": 2})
    assert answer["d"]["mean"] == pytest.approx(2 * frame["c"].corr(frame["d"]))
    assert not answer.errors
    assert not answer.ranges


def test_a_discrete_intervention_is_the_same_whichever_dag_represents_the_network():
    frame = (sampled([("a", "b")], 1000) > 0.3).map({True: "on", False: "off"}.get)
    moved, unmoved = (rows["b"].eq("on").mean() for rows in (frame[frame["a"] == "on"], frame))
    for arc in (("a", "b"), ("b", "a")):
        answer = with_open_edges(frame, [], [arc]).query("b", do={"a": "on"})
        assert answer["b"]["on"] == pytest.approx((moved + unmoved) / 2, abs=0.006)


@pytest.mark.parametrize("seed", range(3))
def test_every_draw_is_a_dag_with_each_edge_and_the_known_arrows(seed):
    rng = np.random.default_rng(seed)
    arcs = [pair for pair in combinations("abcdefgh", 2) if rng.random() < 0.45]
    network = with_open_edges(sampled(arcs, 60), arcs[::3], [a for a in arcs if a not in arcs[::3]])
    model, doubts = model_of(network.result)
    ends = np.array(model.nodes.names)[[doubts.graph.source, doubts.graph.target]].T
    for present in doubts.orient(rng)[0][:50]:
        graph = nx.DiGraph(ends[present].tolist())
        assert nx.is_directed_acyclic_graph(graph)
        assert sorted(tuple(sorted(arc)) for arc in graph.edges) == arcs
        assert set(arcs[::3]) <= set(graph.edges)


def test_a_signal_is_shared_among_its_carriers():
    frame = sampled([("a", "b"), ("a", "y")])
    result = od.learn(frame[["a", "b"]], outcome=frame["y"], dag=[], threads=1).result
    data = dataset_of(result)
    signals = pd.DataFrame({"signal": 1, "support": 0.8, "node": ["a", "b"], "share": [0.75, 0.25]})
    fitted = fit_model(cases_of(data, frame[["a", "b"]].to_numpy().T), edge_table([], {}), signals)
    network = od.Network(replace(result, arrays=result.arrays | packed(*fitted)))
    slopes, targets = frame.corr()["y"], network.targets("y").set_index("node")
    assert targets["chance"].to_dict() == pytest.approx({"a": 0.6, "b": 0.2})
    for node, share in (("a", 0.75), ("b", 0.25)):
        assert targets.loc[node, "effect"] == pytest.approx(-0.8 * share * slopes[node], abs=0.005)
        assert network.query("y", do={node: 1})["y"]["mean"] == pytest.approx(share * slopes[node])


def test_in_a_time_course_effects_build_up_and_pass_on():
    rng, steps = np.random.default_rng(0), np.zeros((1500, 3))
    slopes = np.array([[0.5, 0, 0], [0.4, 0.5, 0], [0, -0.6, 0.2]])
    for step in range(1, len(steps)):
        steps[step] = slopes @ steps[step - 1] + rng.normal(size=3)
    data = pd.DataFrame(steps, columns=[*"abc"])
    sheet = pd.DataFrame({"hour": np.arange(1500)})
    network = od.learn(data, samples=sheet, time="hour", resamples=1, threads=1)
    table, sd = network.targets("c").set_index("node"), data.std()
    expected = {"b": 0.6 / 0.8 * sd["b"] / sd["c"], "a": 0.6 / 0.8 * 0.4 / 0.5 * sd["a"] / sd["c"]}
    assert table["effect"].to_dict() == pytest.approx(expected, rel=0.15)
    assert set(table["evidence"]) == {"time"}
    assert network.query("b", do={"a": 3})["b"]["mean"] == pytest.approx(1.2, abs=0.25)
    with pytest.raises(od.InputError, match="time course"):
        network.sample(10)


def test_a_perturbation_acts_through_its_gene_and_beside_it():
    rng = np.random.default_rng(0)
    target, noise = rng.choice(["", "a", "tf"], 900, p=[0.6, 0.2, 0.2]), rng.normal(size=(10, 900))
    data = pd.DataFrame(noise.T, columns=[*"abcdefghij"])
    data["a"] -= 3 * (target == "a")
    data["b"] += 0.7 * data["a"] - 2 * (target == "tf")
    data["c"] += 2 * (target == "a")
    sheet = pd.DataFrame({"target": target})
    network = od.learn(data, samples=sheet, perturbed="target", resamples=1, threads=1)
    for name, seen in data[[*"abc"]].groupby(target).mean().iterrows():
        answer = network.query([*"abc"], do={name: "perturbed"} if name else {})
        assert [each["mean"] for each in answer.values()] == pytest.approx(seen.tolist(), abs=0.2)
    table = network.targets("b").set_index("node")
    assert table["effect"].to_dict() == pytest.approx(
        {"tf": -2 / data["b"].std(), "a": -0.7 * data["a"].std() / data["b"].std()}, rel=0.15
    )
    assert set(table["evidence"]) == {"experiment"}

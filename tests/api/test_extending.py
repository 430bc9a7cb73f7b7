"""A method and a score from outside the package."""

from dataclasses import dataclass

import numpy as np

import omicdag as od

STUDY = od.simulate(8, 300, edges=7)


class Residuals(od.LocalScore):
    """BIC by plain least squares."""

    def __init__(self, values):
        self.values = values

    def local(self, nodes, parents):
        scores, samples = [], self.values.shape[1]
        for node, row in zip(nodes, parents, strict=True):
            x, y = self.values[row[row >= 0]].T, self.values[node]
            left = y - x @ np.linalg.lstsq(x, y)[0]
            scores.append(-samples / 2 * np.log(left @ left) - x.shape[1] / 2 * np.log(samples))
        return np.array(scores)

    def affinity(self, nodes, parents, among):
        return np.abs(self.values[nodes] @ self.values[among].T).astype(np.float32)


@dataclass(frozen=True)
class Plain(od.Score):
    name = "plain"
    kinds = ("continuous",)

    def bind(self, data):
        return Residuals(data.adjusted)


@dataclass(frozen=True)
class Chain(od.Method):
    name = "chain"
    description = "Each feature was made the parent of the next"

    def fit(self, problem):
        return od.Fit.of_dag(np.arange(problem.data.size)[:, None] - 1, problem)


def pairs(network):
    return set(map(frozenset, network.edges[["source", "target"]].to_numpy()))


def test_a_users_score_drives_a_search():
    own, built_in = (od.learn(STUDY.data, method="exact", score=s) for s in (Plain(), "bic"))
    assert pairs(own) == pairs(built_in)


def test_a_users_method_gets_effects_outputs_and_a_methods_paragraph(tmp_path):
    od.learn(STUDY.data, method=Chain).save(tmp_path)
    network = od.load(tmp_path)
    assert pairs(network) == {frozenset([f"G{at}", f"G{at + 1}"]) for at in range(1, 8)}
    assert network.edges["effect"].notna().all()
    assert Chain.description in (tmp_path / "report.html").read_text()
    assert network.explain("G1", "G3").cause != "edge"

"""Random networks with a known structure, and samples from them."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.dag import depths
from omicdag.core.graph import Graph
from omicdag.core.nodes import Nodes
from omicdag.families.conditionals.cases import NUMBER
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.model.model import Model

Shape = Literal["random", "hubs"]


@dataclass(frozen=True, eq=False)
class LinearNetwork:
    """Each node is a weighted sum of its parents plus normal noise."""

    source: Ints
    target: Ints
    weights: Floats
    variances: Floats

    @classmethod
    def with_arcs(
        cls, source: Ints, target: Ints, nodes: int, rng: np.random.Generator
    ) -> "LinearNetwork":
        """Weights of either sign in 0.25 to 1, and noise variances in 0.5 to 2."""
        weights = rng.uniform(0.25, 1, len(source)) * rng.choice([-1, 1], len(source))
        return cls(source, target, weights, rng.uniform(0.5, 2, nodes))

    @property
    def model(self) -> Model:
        size = len(self.variances)
        graph, each = Graph.of(self.source, self.target, size), np.arange(size)
        slot = np.arange(len(self.source)) - graph.first[graph.target]
        terms = (
            slot,
            np.full(len(slot), NUMBER),
            self.weights[np.argsort(self.target, kind="stable")],
        )
        rows = np.arange(size + 1), np.zeros(size), graph.first
        gaussian = Gaussian(*rows, *terms, np.sqrt(self.variances))
        rank = depths(self.source, self.target, size)
        return Model(
            Nodes.of(map(str, each)), ((),) * size, graph, rank, (gaussian,), 0 * each, each
        )

    def sample(self, samples: int, rng: np.random.Generator) -> Floats:
        """Nodes by samples."""
        values, drawn = rng.standard_normal((len(self.variances), samples)), dict[int, Array]()
        for node in self.model.run(values.__getitem__, drawn):
            values[node] = drawn[node]
            drawn[node] = values[node]
        return values


def random_network(nodes: int, edges: int, shape: Shape, rng: np.random.Generator) -> LinearNetwork:
    """A DAG whose numbering says nothing of its order."""
    arcs = (_preferential if shape == "hubs" else _uniform)(nodes, edges, rng)
    source, target = rng.permutation(nodes)[arcs]
    return LinearNetwork.with_arcs(source, target, nodes, rng)


def _uniform(nodes: int, edges: int, rng: np.random.Generator) -> Ints:
    pair = rng.choice(nodes * (nodes - 1) // 2, edges, replace=False)
    later = ((1 + np.sqrt(1 + 8 * pair)) / 2).astype(np.int64)
    return np.array([pair - later * (later - 1) // 2, later])


def _preferential(nodes: int, edges: int, rng: np.random.Generator) -> Ints:
    """Each new node takes earlier ones as parents, in proportion to the edges they have."""
    arcs: list[tuple[int, int]] = []
    ends = [0]
    for node in range(1, nodes):
        wanted = min(node, round((edges - len(arcs)) / (nodes - node)))
        parents: set[int] = set()
        while len(parents) < wanted:
            parents.add(ends[rng.integers(len(ends))])
        arcs += [(parent, node) for parent in sorted(parents)]
        ends += [*sorted(parents), *[node] * max(wanted, 1)]
    return np.array(arcs, np.int64).reshape(-1, 2).T

"""The fitted model: a DAG, and each node's distribution given its parents."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph
from omicdag.core.nodes import Nodes
from omicdag.core.stand_ins import plain_name
from omicdag.families.conditionals.base import Conditional
from omicdag.prepare.transform import Transforms

SET = -1  # The family of a node whose value is set from outside.


@dataclass(frozen=True, eq=False)
class Model:
    """It describes a sample with average covariates. Hidden factors are nodes without parents.

    Continuous values are on the scale of the fit, which is the input's or its log.

    Attributes:
        level_names: Each node's levels, in the order of their codes; none if it is continuous.
        rank: A number that is lower for a parent than for its child.
        family: Which of the `conditionals` describes each node.
        place: Each node's place in that one.
        transforms: Between the input's units and the model's scale, if they may differ.
    """

    nodes: Nodes
    level_names: tuple[tuple[str, ...], ...]
    graph: Graph
    rank: Ints
    conditionals: tuple[Conditional, ...]
    family: Ints
    place: Ints
    transforms: Transforms | None = None

    def conditional(self, node: int) -> tuple[Conditional, int]:
        return self.conditionals[self.family[node]], int(self.place[node])

    def described_by(self, family: type[Conditional]) -> Bools:
        """Which nodes have a conditional of this family."""
        flags = [isinstance(conditional, family) for conditional in self.conditionals]
        return np.asarray(np.array([*flags, False])[self.family])

    def in_order(self, among: Bools | None = None) -> list[int]:
        """Nodes, with parents before their children."""
        nodes = np.arange(len(self.nodes)) if among is None else np.flatnonzero(among)
        return [*nodes[np.argsort(self.rank[nodes], kind="stable")].tolist()]

    def parents(self, node: int, values: dict[int, Array]) -> list[Array]:
        return [values[parent] for parent in self.graph.parents(node).tolist()]

    def run(
        self,
        noise: Callable[[int], Array],
        values: dict[int, Array],
        among: Bools | None = None,
        seen: Callable[[int, list[Array]], list[Array]] = lambda node, parents: parents,
    ) -> Iterator[int]:
        """Add to `values` the nodes that it lacks, each from its parents and its noise.

        Each node is yielded once it has its values. `seen` may alter what it sees of its parents.
        """
        for node in self.in_order(among):
            if node not in values:
                conditional, at = self.conditional(node)
                parents = seen(node, self.parents(node, values))
                values[node] = conditional.draw(at, parents, noise(node))
            yield node

    def noise(self, samples: int, rng: np.random.Generator) -> Callable[[int], Array]:
        return lambda node: self.conditional(node)[0].noise(samples, rng)

    def sample(
        self, samples: int, rng: np.random.Generator, among: Bools | None = None
    ) -> dict[int, Array]:
        """Each node's values. `among` must hold the parents of all that it holds."""
        values: dict[int, Array] = {}
        return {node: values[node] for node in self.run(self.noise(samples, rng), values, among)}

    def to_input(self, node: int, values: ArrayLike) -> Floats:
        if self.transforms is None:
            return np.asarray(values)
        return self.transforms.to_input(plain_name(self.nodes[node]), values)

    def to_plain(self, node: int, values: ArrayLike) -> Floats:
        if self.transforms is None:
            return np.asarray(values)
        return self.transforms.to_plain(plain_name(self.nodes[node]), values)

"""What a family of conditional distributions must do."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import ClassVar, Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph
from omicdag.families.conditionals.cases import Cases

Parents = Sequence[Array]  # One array a parent, in the graph's order. They broadcast together.
Labels = Sequence[tuple[str, Sequence[str]]]  # Each parent's name, with those of its levels.


class Conditional(ABC):
    """The distributions of some nodes, each given its parents.

    A family is a frozen dataclass of arrays, which are saved with the result. It is fitted to all
    its nodes at once, and `at` is a node's place among them. Discrete nodes hold codes from zero.
    """

    name: ClassVar[str]

    @classmethod
    @abstractmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        """Which nodes it can describe."""

    @classmethod
    @abstractmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self: ...

    def noise(self, samples: int, rng: np.random.Generator) -> Array:
        """What `draw` turns into values: by default, uniform numbers between 0 and 1."""
        return rng.random(samples)

    @abstractmethod
    def draw(self, at: int, parents: Parents, noise: Array) -> Array: ...

    @abstractmethod
    def log_chance(self, at: int, parents: Parents, value: float) -> Floats:
        """The log of one value's probability or density."""

    def chances(self, at: int, parents: Parents, levels: int) -> Floats:
        """A discrete node's probabilities, with its levels on the last axis."""
        each = [self.log_chance(at, parents, level) for level in range(levels)]
        return np.asarray(np.exp(np.stack(np.broadcast_arrays(*each), axis=-1)))

    def parameters(self, at: int, parents: Labels) -> Iterator[tuple[int | None, str, float]]:
        """Rows for the table of coefficients: the node's level if any, a term and its value."""
        return iter(())

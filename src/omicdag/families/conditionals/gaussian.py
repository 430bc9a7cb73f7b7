"""A continuous node: linear in its parents and the hidden factors, with normal noise."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.graph import Graph, runs, starts
from omicdag.families.conditionals.base import Labels, Parents
from omicdag.families.conditionals.cases import NUMBER, Cases
from omicdag.families.conditionals.linear import Linear
from omicdag.families.conditionals.moments import Moments


@dataclass(frozen=True, eq=False)
class Gaussian(Linear):
    """A feature has all the hidden factors as its last parents. They are standard normal."""

    name = "gaussian"
    sd: Floats

    @classmethod
    def takes(cls, cases: Cases, graph: Graph) -> Bools:
        return np.asarray(cases.nodes.kind == "continuous")

    @classmethod
    def fit(cls, cases: Cases, graph: Graph, nodes: Ints) -> Self:
        is_factor = cases.nodes.role == "factor"
        graph = graph.only(~is_factor[graph.source] & np.isin(graph.target, nodes))
        arcs, place = runs(graph.first, nodes)
        return cls.of(Moments.of(cases, graph), nodes, arcs, place, is_factor[nodes])

    @classmethod
    def of(cls, moments: Moments, nodes: Ints, arcs: Ints, place: Ints, is_factor: Bools) -> Self:
        """With some arcs of the moments' graph, each into the node at its `place`."""
        own = moments.columns.first[nodes]
        fitted, loadings = moments.regress(own, arcs, place), moments.loadings[own]
        for at, total in enumerate(moments.loadings.T):
            passed_on = fitted.slope * total[fitted.column]
            loadings[:, at] -= np.bincount(fitted.regression, passed_on, len(nodes))
        first_arc = starts(np.bincount(place, minlength=len(nodes)))
        loaded, factor = np.nonzero(np.broadcast_to(~is_factor[:, None], loadings.shape))
        row = np.append(fitted.regression, loaded)
        slot = fitted.choice - first_arc[fitted.regression], np.diff(first_arc)[loaded] + factor
        level = moments.columns.level[fitted.column], np.full(len(loaded), NUMBER)
        slope = fitted.slope, loadings[loaded, factor]
        order = np.argsort(row, kind="stable")
        return cls(
            np.arange(len(nodes) + 1),
            np.where(is_factor, 0, fitted.intercept),
            starts(np.bincount(row, minlength=len(nodes))),
            np.concatenate(slot)[order],
            np.concatenate(level)[order],
            np.concatenate(slope)[order],
            np.where(is_factor, 1, np.sqrt(fitted.variance)),
        )

    def noise(self, samples: int, rng: np.random.Generator) -> Array:
        """By Box and Muller's transform, which vectorises and so is thrice NumPy's own speed."""
        pairs = (samples + 1) // 2
        bits = rng.bit_generator.random_raw(pairs).view(np.int32)
        radius, angle = uniform = bits.astype(np.float32).reshape(2, pairs)
        np.abs(radius, out=radius)
        radius += 0.5
        radius *= 2.0**-31
        length = np.sqrt(-2 * np.log(radius))
        angle *= np.pi * 2.0**-31
        np.cos(angle, out=radius)
        np.sin(angle, out=angle)
        uniform *= length
        return np.asarray(uniform.ravel()[:samples])

    def draw(self, at: int, parents: Parents, noise: Array) -> Array:
        return self.predictor(at, parents, np.multiply(noise, self.sd[at], dtype=np.float64))

    def log_chance(self, at: int, parents: Parents, value: float) -> Floats:
        sd = max(self.sd[at], 1e-100)
        z = (value - self.predictor(at, parents)) / sd
        return np.asarray(-(z**2) / 2 - np.log(sd * np.sqrt(2 * np.pi)))

    def parameters(self, at: int, parents: Labels) -> Iterator[tuple[int | None, str, float]]:
        yield from super().parameters(at, parents)
        yield None, "(sd)", self.sd[at]

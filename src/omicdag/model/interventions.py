"""Models in which some nodes are set from outside, one for each way that the open edges may run.

Only the nodes between those that are set and those asked about depend on the directions. Each
model gains copies of them with the parents of one draw, and takes all else from the original.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from omicdag.arrays import Array, Bools, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.graph import Graph, starts
from omicdag.families.conditionals.base import Conditional
from omicdag.families.conditionals.cases import Cases
from omicdag.families.conditionals.catalogue import fit_conditionals
from omicdag.families.conditionals.gaussian import Gaussian
from omicdag.families.conditionals.linear import Linear, terms_of
from omicdag.model.doubts import LOOPING, Doubts
from omicdag.model.model import SET, Model

MOST_VARIANTS = 100  # Each costs a query. Draws are taken until this many differ.
REFITTING_DRAWS = 50_000  # Their noise is then well below that of drawing the directions.


@dataclass(frozen=True, eq=False)
class Variant:
    """A model with copies of some nodes, and how many of the draws it stands for.

    Attributes:
        copy_of: The copy of each node that is set, or that setting them moves.
    """

    model: Model
    copy_of: dict[int, int]
    draws: int


@dataclass(frozen=True, eq=False)
class Intervention:
    """Setting some nodes, and then looking at those `seen`."""

    model: Model
    doubts: Doubts
    nodes: Ints
    seen: Ints
    rng: np.random.Generator
    _refits: dict[tuple[int, ...], Conditional] = field(default_factory=dict)

    def variants(self) -> Iterator[Variant]:
        doubts = self.doubts
        carriers = doubts.carriers
        possible = np.append(doubts.standing != LOOPING, np.ones(len(carriers.node), bool))
        is_open = np.append(doubts.is_open, np.bincount(carriers.signal)[carriers.signal] > 1)
        if is_open[self._arcs][self._moved(possible[None])[1][0]].any():
            arcs, ranks = doubts.orient(self.rng)
            present = np.hstack([arcs, carriers.draw(len(arcs), self.rng, all_real=True)])
        else:
            present, ranks = (
                np.append(doubts.in_model, carriers.in_model)[None],
                self.model.rank[None],
            )
        moved, present = self._moved(present)
        near = np.flatnonzero(present.any(axis=0))
        present = present[:, near]
        alike: dict[bytes, list[int]] = {}
        for draw, flags in enumerate(np.packbits(present, axis=1)):
            if len(alike) >= MOST_VARIANTS and draw % 2 == 0:
                break
            alike.setdefault(flags.tobytes(), []).append(draw)
        for first, *others in alike.values():
            copied, chosen = np.flatnonzero(moved[first]), near[present[first]]
            yield self._variant(copied, chosen, ranks[first], 1 + len(others))

    def _moved(self, present: Bools) -> tuple[Bools, Bools]:
        """In each draw, the nodes from those set to those seen, and the arcs into them."""
        graph = self._graph
        present = present.take(self._arcs, axis=1) & ~np.isin(graph.target, self.nodes)
        moved = graph.downstream(self.nodes, present) & graph.upstream(self.seen, present)
        moved[:, self.nodes] = True
        return moved, present & moved.take(graph.target, axis=1)

    @cached_property
    def _outcome(self) -> Ints:
        return np.flatnonzero(self.model.nodes.role == "outcome")

    @cached_property
    def _factors(self) -> Bools:
        return np.asarray(self.model.nodes.role == "factor")

    @cached_property
    def _targets(self) -> Ints:
        return np.append(
            self.doubts.graph.target, self._outcome.repeat(len(self.doubts.carriers.node))
        )

    @cached_property
    def _arcs(self) -> Ints:
        """For each arc of `_graph`, its number among the features' arcs and then the carriers."""
        return np.argsort(self._targets, kind="stable")

    @cached_property
    def _graph(self) -> Graph:
        sources = np.append(self.doubts.graph.source, self.doubts.carriers.node)
        return Graph.of(sources, self._targets, self.doubts.graph.size)

    def _variant(self, copied: Ints, arcs: Ints, rank: Array, draws: int) -> Variant:
        model, graph, size = self.model, self._graph, len(self.model.nodes)
        number = np.arange(size)
        number[copied] = size + np.arange(len(copied))
        family, place = model.family[copied], model.place[copied]
        conditionals, parents = [*model.conditionals], []
        linear: list[int] = []
        for at, node in enumerate(copied.tolist()):
            own, before = arcs[graph.target[arcs] == node], model.graph.parents(node)
            now = graph.source[own]
            if node not in self._outcome:
                now = np.append(now, before[self._factors[before]])
            if node in self.nodes:
                family[at], now = SET, now[:0]
            elif np.array_equal(np.sort(now), np.sort(before)):
                now = before
            elif type(model.conditional(node)[0]) is Gaussian:
                linear.append(at)
            else:
                carried = self._arcs[own] - len(self.doubts.standing)
                family[at], place[at] = len(conditionals), 0
                is_outcome = node in self._outcome
                conditionals.append(
                    self._carried(carried) if is_outcome else self._refitted(node, now)
                )
            parents.append(number[now])
        if linear:
            own = arcs[np.isin(graph.target[arcs], copied[linear])]
            nodes, which = copied[linear], np.searchsorted(copied[linear], graph.target[own])
            family[linear], place[linear] = len(conditionals), np.arange(len(linear))
            moments = self.doubts.moments
            conditionals.append(Gaussian.of(moments, nodes, self._arcs[own], which, nodes < 0))
        first = model.graph.first[-1] + starts(np.array([len(own) for own in parents]))[1:]
        later = np.where(np.isin(copied, self._outcome), size, rank[copied])
        extended = replace(
            model,
            nodes=model.nodes + model.nodes.take(copied),
            graph=Graph(
                np.concatenate([model.graph.source, *parents]), np.append(model.graph.first, first)
            ),
            rank=np.append(model.rank, model.rank.max() + 1 + later),
            conditionals=tuple(conditionals),
            family=np.append(model.family, family),
            place=np.append(model.place, place),
        )
        copy_of = dict(zip(copied.tolist(), number[copied].tolist(), strict=True))
        return Variant(extended, copy_of, draws)

    def _carried(self, chosen: Ints) -> Conditional:
        """The outcome's conditional with other carriers, and the same predictors on average."""
        carriers, moments = self.doubts.carriers, self.doubts.moments
        conditional = self.model.conditional(self._outcome[0])[0]
        if not isinstance(conditional, Linear):
            return self._refitted(self._outcome[0], carriers.node[chosen])
        column, carrier = moments.columns.of(carriers.node)
        before = moments.mean[moments.columns.of(self.model.graph.parents(self._outcome[0]))[0]]
        on_average = conditional.slope.reshape(len(conditional.intercept), -1) @ before
        own = np.isin(carrier, chosen)
        slopes, slot = carriers.slopes[:, own], np.searchsorted(chosen, carrier[own])
        intercepts = conditional.intercept + on_average - slopes @ moments.mean[column[own]]
        terms = terms_of([(intercepts, slot, moments.columns.level[column[own]], slopes)])
        return conditional.with_terms(terms)

    def _refitted(self, node: int, parents: Ints) -> Conditional:
        """The node given other parents, as draws from the model show it."""
        if (key := (node, *parents.tolist())) not in self._refits:
            family = np.append(parents, node)
            drawn = self.model.sample(REFITTING_DRAWS, self.rng, self.model.graph.ancestors(family))
            data = Dataset.of(np.array([drawn[member] for member in family.tolist()], np.float64))
            features = replace(self.model.nodes.take(family), role=np.full(len(family), "feature"))
            last = len(parents)
            graph = Graph.of(np.arange(last), np.full(last, last), last + 1)
            cases, wanted = Cases(replace(data, features=features)), np.arange(last + 1) == last
            self._refits[key] = fit_conditionals(cases, graph, wanted)[0][0]
        return self._refits[key]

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
from omicdag.core.graph import Graph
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
        """The model with copies of these nodes, which have these arcs of `_graph`."""
        model, size = self.model, len(self.model.nodes)
        number = np.arange(size)
        number[copied] = size + np.arange(len(copied))
        conditionals = [*model.conditionals]
        family, place = model.family[copied], model.place[copied]
        parents = []
        for at, node in enumerate(copied.tolist()):
            own, conditional = self._family(node, arcs[self._graph.target[arcs] == node])
            parents.append(number[own])
            if conditional is not None:
                family[at], place[at] = len(conditionals), 0
                conditionals.append(conditional)
        family[np.isin(copied, self.nodes)] = SET
        first = model.graph.first[-1] + np.cumsum([len(own) for own in parents])
        sources = np.concatenate([model.graph.source, *parents])
        later = np.where(np.isin(copied, self._outcome), size, rank[copied])
        extended = replace(
            model,
            nodes=model.nodes + model.nodes.take(copied),
            graph=Graph(sources, np.append(model.graph.first, first)),
            rank=np.append(model.rank, model.rank.max() + 1 + later),
            conditionals=tuple(conditionals),
            family=np.append(model.family, family),
            place=np.append(model.place, place),
        )
        copy_of = dict(zip(copied.tolist(), number[copied].tolist(), strict=True))
        return Variant(extended, copy_of, draws)

    def _family(self, node: int, arcs: Ints) -> tuple[Ints, Conditional | None]:
        """A copy's parents, and its conditional unless the original's will do."""
        before, parents = self.model.graph.parents(node), self._graph.source[arcs]
        if node in self.nodes:
            return parents, None
        if node not in self._outcome:
            parents = np.append(parents, before[self.model.nodes.role[before] == "factor"])
        if np.array_equal(np.sort(parents), np.sort(before)):
            return before, None
        if (key := (node, *arcs.tolist())) not in self._refits:
            original, arcs = self.model.conditional(node)[0], self._arcs[arcs]
            if node in self._outcome and isinstance(original, Linear):
                self._refits[key] = self._carried(original, arcs - len(self.doubts.standing))
            elif type(original) is Gaussian:
                alone = np.array([node]), arcs, 0 * arcs, np.array([False])
                self._refits[key] = Gaussian.of(self.doubts.moments, *alone)
            else:
                self._refits[key] = self._simulated(node, parents)
        return parents, self._refits[key]

    def _carried(self, conditional: Linear, chosen: Ints) -> Conditional:
        """The outcome's conditional with other carriers, and the same predictors on average."""
        carriers, moments = self.doubts.carriers, self.doubts.moments
        column, carrier = moments.columns.of(carriers.node)
        before = moments.mean[moments.columns.of(self.model.graph.parents(self._outcome[0]))[0]]
        on_average = conditional.slope.reshape(len(conditional.intercept), -1) @ before
        own = np.isin(carrier, chosen)
        slopes, slot = carriers.slopes[:, own], np.searchsorted(chosen, carrier[own])
        intercepts = conditional.intercept + on_average - slopes @ moments.mean[column[own]]
        terms = terms_of([(intercepts, slot, moments.columns.level[column[own]], slopes)])
        return conditional.with_terms(terms)

    def _simulated(self, node: int, parents: Ints) -> Conditional:
        """The node given other parents, as draws from the model show it."""
        family, last = np.append(parents, node), len(parents)
        drawn = self.model.sample(REFITTING_DRAWS, self.rng, self.model.graph.ancestors(family))
        data = Dataset.of(np.array([drawn[member] for member in family.tolist()], np.float64))
        features = replace(self.model.nodes.take(family), role=np.full(last + 1, "feature"))
        graph = Graph.of(np.arange(last), np.full(last, last), last + 1)
        cases = Cases(replace(data, features=features))
        return fit_conditionals(cases, graph, np.arange(last + 1) == last)[0][0]

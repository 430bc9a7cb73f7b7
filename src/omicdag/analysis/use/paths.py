"""Every node's effect on one of them, in networks drawn from what is left open.

Each draw settles the open directions, keeps each edge with the chance of its support, picks a
carrier for each signal and draws the slopes from their posterior. Effects multiply along paths.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core import stand_ins
from omicdag.core.graph import Graph, runs
from omicdag.errors import InputError
from omicdag.families.conditionals.cases import FEWEST, NUMBER
from omicdag.model.doubts import LOOPING, Doubts, Evidence
from omicdag.model.model import Model

# A time course has loops, so paths must end somewhere. Little of an effect survives more edges.
LONGEST_IN_TIME = 6
MOST_PERSISTENCE = 0.9  # A feature that seems to keep more of its past has too few steps to tell.


@dataclass(frozen=True, eq=False)
class Paths:
    """The linear effects on one node. A state is one column in one draw."""

    model: Model
    doubts: Doubts
    node: int
    level: int
    rng: np.random.Generator

    @property
    def is_outcome(self) -> bool:
        return bool(
            self.model.nodes.role[self.node] == "outcome" and len(self.doubts.carriers.node)
        )

    @property
    def unit(self) -> str:
        kind, levels = self.model.nodes.kind[self.node], self.model.level_names[self.node]
        if kind != "categorical":
            return "log hazard ratio" if kind == "survival" else "SD"
        return f"{'log odds' if self.is_outcome else 'probability'} of {levels[self.level]}"

    @cached_property
    def _present_of(self) -> Ints:
        """The node of which each is the past, or itself."""
        nodes = self.model.nodes
        return np.where(nodes.lag > 0, stand_ins.origins(nodes), np.arange(len(nodes)))

    @cached_property
    def _graph(self) -> Graph:
        graph = self.doubts.graph
        return Graph(self._present_of[graph.source], graph.first)

    def effects(self) -> tuple[Ints, Floats]:
        """The columns that ever matter, and the effect of a unit of each in every draw."""
        doubts, graph, columns = self.doubts, self._graph, self.doubts.moments.columns
        direct = self._direct()
        present = doubts.orient(self.rng)[0] | self._loops_in
        present &= self.rng.random(present.shape, np.float32) < doubts.support
        reached = graph.upstream(np.unique(columns.owner[direct.any(axis=0)]), present)
        draw, node = np.nonzero(reached)
        response, state = columns.of(node)
        draw, width = draw[state], len(columns.owner)
        arcs, regression = runs(graph.first, node[state])
        kept = present[draw[regression], arcs]
        fitted = doubts.moments.regress(response, arcs[kept], regression[kept], self.rng)

        owner = columns.owner[fitted.column]
        cause = fitted.column - columns.first[owner] + columns.first[self._present_of[owner]]
        is_own = self._present_of[owner] == columns.owner[response[fitted.regression]]
        lasting = np.bincount(fitted.regression, fitted.slope * is_own, len(response))
        slope = fitted.slope * ~is_own / (1 - lasting.clip(max=MOST_PERSISTENCE))[fitted.regression]
        slope[self._present_of[owner] == self.node] = 0
        states = draw * width + response
        source = np.searchsorted(states, draw[fitted.regression] * width + cause)
        back = csr_array((slope, (source, fitted.regression)), (len(states), len(states)))
        wave = direct[draw, response]
        total = wave.copy()
        for _ in range(LONGEST_IN_TIME if self.model.nodes.lag.any() else len(self.model.nodes)):
            if not (wave := back @ wave).any():
                break
            total += wave
        matter, place = np.unique(response, return_inverse=True)
        effects = np.zeros((doubts.draws, len(matter)))
        effects[draw, place] = total
        return matter, effects

    @property
    def _loops_in(self) -> Bools:
        """A known arrow into the node counts even if it closes a cycle, as paths end there."""
        return np.asarray((self.doubts.standing == LOOPING) & (self._graph.target == self.node))

    def _direct(self) -> Floats:
        """Draws by columns: what each adds to the chosen quantity, other things equal."""
        moments, carriers, draws = self.doubts.moments, self.doubts.carriers, self.doubts.draws
        direct = np.zeros((draws, len(moments.mean)))
        if self.is_outcome:
            column, carrier = moments.columns.of(carriers.node)
            slopes, errors = self._against_the_rest()
            slopes = slopes + errors * self.rng.standard_normal((draws, len(column)))
            np.add.at(direct.T, column, (slopes * carriers.draw(draws, self.rng)[:, carrier]).T)
        own = moments.columns.of(np.array([self.node]))[0]
        if self.level == NUMBER and len(own):
            direct[:, own] = not self.is_outcome
            direct /= moments.spread[own] or 1
        elif not self.is_outcome:
            flags = moments.columns.level[own] == self.level
            if len(own) and not flags.any() and self.level != moments.columns.commonest[self.node]:
                raise InputError(f"Fewer than {FEWEST} samples have that level: too few to model.")
            direct[:, own] = flags if flags.any() else -1
        return direct

    def _against_the_rest(self) -> tuple[Floats, Floats]:
        """The carriers' slopes and errors. A class is set against the others, by their sizes."""
        carriers, moments = self.doubts.carriers, self.doubts.moments
        if self.level == NUMBER:
            return carriers.slopes[0], carriers.errors[0]
        own = moments.columns.of(np.array([self.node]))[0]
        shares = np.zeros(len(carriers.slopes))
        shares[moments.columns.level[own]] = moments.mean[own]
        shares[moments.columns.commonest[self.node]] = 1 - shares.sum()
        shares[self.level] = 0
        contrast = np.eye(len(shares))[self.level] - shares / (shares.sum() or 1)
        return contrast @ carriers.slopes, np.sqrt(contrast**2 @ carriers.errors**2)

    def evidence(self) -> Ints:
        """For each node, the weakest link of its best path. Into the outcome, none is stronger."""
        doubts, nodes = self.doubts, self.model.nodes
        if self.is_outcome:
            return np.where(nodes.role == "perturbation", Evidence.EXPERIMENT, Evidence.ASSOCIATION)
        grades = np.arange(1, len(Evidence))[:, None]
        usable = (doubts.standing != LOOPING) | self._loops_in
        reached = self._graph.upstream(np.array([self.node]), usable & (doubts.evidence >= grades))
        return np.asarray(reached.sum(axis=0))

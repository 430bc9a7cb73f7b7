"""Measurement noise, and the edges that it makes.

If B is measured with noise, A - B - C leaves A and C dependent given B, and more samples only make
that false edge surer. But then every such chain shows it, in the direction that its two edges
predict, while real triangles go either way. So the chains say how much noise there is.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import gammainc

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.parents import NONE
from omicdag.core.stand_ins import plain_name
from omicdag.pipeline.pairs import discounted
from omicdag.pipeline.review.graph import Graph
from omicdag.pipeline.review.mediation import SHARES, Likelihoods, Mediation

# Nodes' shares of noise follow a gamma law. A shape below 1 would let a few nodes be very noisy
# among exact ones, which is also what a clean network with feed-forward loops looks like.
MEANS = (0.01, 0.02, 0.04, 0.07, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.5)
SHAPES = (1, 2, 4, 16)
TRIANGLE_SHARES = np.array([0.01, 0.02, 0.04, 0.08, 0.16, 0.32])
EVIDENT = 5.0  # In log-likelihood, for two more parameters: chance gives less than 1 in 100.
LOW_COUNTS = 0.1  # So much known noise makes edges before the chains can prove it.
MOST_CHAINS = 1_500  # These fix the mean share to within a step of its grid.
NEIGHBOURS = 12  # Of one node at a time, which bounds the work at a hub.


@dataclass(frozen=True, eq=False)
class Noise:
    """The noise of one table's continuous features, beyond what was known.

    Attributes:
        weights: The chance of each interval of `SHARES`.
        triangles: The share of chains whose ends really are joined.
    """

    nodes: Bools
    weights: Floats
    triangles: float

    @property
    def mean(self) -> float:
        return float(self.weights @ (SHARES[1:] + SHARES[:-1]) / 2)

    def is_known(self, mediation: Mediation) -> Bools:
        """The nodes most of whose noise was known beforehand."""
        return self.nodes & (mediation.known > self.mean)


def estimated_noise(graph: Graph, mediation: Mediation, nodes: Bools) -> Noise | None:
    """By maximum likelihood over the chains through these nodes; None unless it is evident."""
    first, second = _chains(graph, nodes, mediation.data.features.widths == 1)
    found = _given_parents(graph, mediation, nodes, first, second)[0]
    laws = np.array([np.diff(gammainc(k, SHARES * k / mean)) for mean in MEANS for k in SHAPES])
    laws /= laws.sum(axis=1, keepdims=True)
    apart, joined = np.vstack([found.exact, laws @ found.noisy.T]), TRIANGLE_SHARES[:, None, None]
    fits = np.log((1 - joined) * apart + joined * found.edge).sum(axis=2)
    triangles, law = np.unravel_index(fits[:, 1:].argmax(), fits[:, 1:].shape)
    is_counted = mediation.known[nodes].mean() > LOW_COUNTS
    if not is_counted and fits[:, 1:].max() - fits[:, 0].max() < EVIDENT:
        return None
    return Noise(nodes, laws[law], float(TRIANGLE_SHARES[triangles]))


def without_noise(pairs: pd.DataFrame, mediation: Mediation, noise: Noise) -> pd.DataFrame:
    """The pairs, with their support times the chance that noise did not make them."""
    features = mediation.data.features
    graph = Graph.believed(pairs, len(features))
    is_open = ~pairs["assumed"].to_numpy()
    is_open[graph.rows] &= (features.widths[[graph.source, graph.target]] == 1).all(axis=0)
    chance, culprit = np.ones(len(pairs)), np.full(len(pairs), NONE)
    while True:
        arcs = graph.only(is_open[graph.rows])
        chance[arcs.rows], culprit[arcs.rows] = _beside_go_betweens(graph, arcs, mediation, noise)
        # Two parents can each explain the other away, so a node loses one at a time.
        doubted = np.flatnonzero(chance[graph.rows] < 0.5)
        doubted = doubted[np.argsort(chance[graph.rows[doubted]], kind="stable")]
        if not len(doubted):
            break
        worst = doubted[np.unique(graph.target[doubted], return_index=True)[1]]
        graph = graph.only(~np.isin(np.arange(len(graph.rows)), worst))

    odds, rival = _for_stand_ins(graph, arcs, mediation, noise)
    culprit[arcs.rows] = np.where(odds > 1 / chance[arcs.rows] - 1, rival, culprit[arcs.rows])
    chance[arcs.rows] = 1 / (1 / chance[arcs.rows] + odds)
    names = map(plain_name, features)
    doubts = [f"noise in the measurement of {name} would explain it" for name in names]
    return discounted(pairs, chance, np.array(doubts, object)[culprit])


def _chains(graph: Graph, nodes: Bools, is_narrow: Bools) -> tuple[Ints, Ints]:
    """Pairs, joined or not, of a node and an earlier neighbour of one of its parents."""
    arcs = graph.only(nodes[graph.source] & is_narrow[graph.target])
    first = graph.neighbours(arcs.source, NEIGHBOURS)
    second = np.broadcast_to(arcs.target[:, None], first.shape)
    wanted = (first != NONE) & is_narrow[first] & (graph.rank[first] < graph.rank[second])
    keys = np.unique(second[wanted] * graph.size + first[wanted])
    keys = keys[:: len(keys) // MOST_CHAINS + 1]
    return keys % graph.size, keys // graph.size


def _given_parents(
    graph: Graph, mediation: Mediation, nodes: Bools, first: Ints, second: Ints
) -> tuple[Likelihoods, Ints]:
    """Given the second's parents, of which the first's neighbours are the go-betweens."""
    given = graph.other_parents(second, first)
    between = graph.joins(first[:, None], given) & nodes[given]
    named = np.where(between, given, NONE).max(axis=1, initial=NONE)
    return mediation.likelihoods(first, second, given, between), named


def _beside_go_betweens(
    graph: Graph, arcs: Graph, mediation: Mediation, noise: Noise
) -> tuple[Floats, Ints]:
    """For arcs that close a triangle: the chance that they are real, and a go-between."""
    chance, culprit = np.ones(len(arcs.rows)), np.full(len(arcs.rows), NONE)
    given = graph.parents[arcs.target]
    arc, slot = np.nonzero(graph.joins(arcs.source[:, None], given) & noise.nodes[given])
    corners = np.array([arcs.source[arc], arcs.target[arc], given[arc, slot]])
    sides = mediation.strengths(corners.ravel(), np.roll(corners, -1, axis=0).ravel())
    # Among three like features, unknown noise could explain any side. It makes only the weakest.
    is_weakest = sides.reshape(3, -1).argmin(axis=0) == 0
    closing = np.unique(arc[is_weakest | noise.is_known(mediation)[corners[2]]])
    ends = arcs.source[closing], arcs.target[closing]
    found, culprit[closing] = _given_parents(graph, mediation, noise.nodes, *ends)
    real = found.edge * noise.triangles / (1 - noise.triangles)
    # The support has already allowed for chance among exact measurements.
    chance[closing] = np.minimum((real + found.exact) / (real + found.noisy @ noise.weights), 1)
    return chance, culprit


def _for_stand_ins(
    graph: Graph, arcs: Graph, mediation: Mediation, noise: Noise
) -> tuple[Floats, Ints]:
    """The odds that an end only stands in for a worse measured neighbour, and that neighbour.

    The two look alike unless their noise is known, as that of low counts is.
    """
    ends, others = np.append(arcs.source, arcs.target), np.append(arcs.target, arcs.source)
    rivals = graph.neighbours(ends, NEIGHBOURS)
    wanted = (rivals != NONE) & noise.is_known(mediation)[rivals] & (rivals != others[:, None])
    row, slot = np.nonzero(wanted & ~graph.joins(rivals, others[:, None]))
    end, rival, other = ends[row], rivals[row, slot], others[row]
    parents = graph.other_parents(other, end)

    def needless(node: Ints, through: Ints) -> tuple[Floats, Floats]:
        given = np.column_stack([through, parents])
        found = mediation.likelihoods(node, other, given, given == through[:, None])
        return found.noisy @ noise.weights / found.edge, found.exact / found.edge

    odds = np.zeros(rivals.shape)
    (noisy, exact), (noisy_rival, exact_rival) = needless(end, rival), needless(rival, end)
    # The support has already allowed for the rival among exact measurements.
    excess = noisy / (1 + np.maximum(noisy_rival, exact_rival)) - exact / (1 + exact_rival)
    # A rival shows only through the noise of all three nodes, so each one seen speaks for others.
    seen = (1 - mediation.known[noise.nodes].mean()) ** 3
    odds[row, slot] = np.maximum(excess, 0) / seen
    at_both_ends, named = np.hstack(np.split(odds, 2)), np.hstack(np.split(rivals, 2))
    return at_both_ends.max(axis=1), named[np.arange(len(named)), at_both_ends.argmax(axis=1)]

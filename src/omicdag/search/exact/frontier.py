"""A dynamic programme over sets of nodes that visits only the sets that could still win.

Layer k holds sets of k nodes. A narrow beam through the layers finds a good network; a second pass
then keeps every set whose upper bound reaches that network's score, which proves the optimum.
"""

from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import islice, pairwise
from typing import NamedTuple, Protocol

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.runtime.threads import map_blocks
from omicdag.search.exact.families import TIE
from omicdag.search.exact.masks import Masks

SETS_PER_CALL = 1 << 13
MERGED = 1 << 19  # About how many sets are sorted at once,
SAMPLED = 1 << 8  # as judged from one in this many.
BYTES_PER_SET = 500  # Of the widest layer, counting its successors and the other layers.

Network = tuple[int, ...]  # The families chosen, as their sorted places in `Families`.


class Layer(NamedTuple):
    sets: Ints
    scores: Floats
    bounds: Floats

    def take(self, places: Ints | slice) -> "Layer":
        return Layer(self.sets[places], self.scores[places], self.bounds[places])


class Moves(Protocol):
    """What it means to add a node to a set."""

    @property
    def lists(self) -> Masks: ...

    @property
    def steps(self) -> int: ...

    def successors(self, sets: Ints, scores: Floats, floor: float) -> Layer:
        """The sets with one more node whose bounds reach the floor."""

    def choices(self, before: int, node: int) -> Ints:
        """The places in `lists` of the best families that the node can take on joining."""


class TooWideError(Exception):
    """The bounds leave more sets than were allowed."""


def beam(moves: Moves, width: int) -> list[Layer]:
    layers = [_root()]
    for _ in range(moves.steps):
        layer = _advance(moves, layers[-1], -np.inf)
        best = np.sort(np.argsort(-layer.bounds, kind="stable")[:width])
        layers.append(layer.take(best))
    return layers


def prove(moves: Moves, known: list[Layer], widest: int) -> list[Layer]:
    """The layers of all that may match or beat the best network in `known`."""
    floor, layers = known[-1].scores.max(initial=-np.inf) - 2 * TIE, [_root()]
    for _ in range(moves.steps):
        if len(layers[-1].sets) > widest:
            raise TooWideError
        layers.append(_advance(moves, layers[-1], floor))
    return layers


def best_networks(moves: Moves, layers: list[Layer], most: int) -> list[Network]:
    """Walk back through the best sinks, for up to `most` distinct networks of the best score."""
    lists = moves.lists

    @cache
    def ending_in(step: int, place: int) -> list[Network]:
        return _distinct(through(step, place), most) if step else [()]

    def through(step: int, place: int) -> Iterator[Network]:
        nodes, score, earlier = int(layers[step].sets[place]), layers[step].scores, layers[step - 1]
        for node in (v for v in range(nodes.bit_length()) if nodes >> v & 1):
            before = nodes ^ 1 << node
            at = int(np.searchsorted(earlier.sets[:-1], before))
            for choice in moves.choices(before, node) if earlier.sets[at] == before else ():
                if earlier.scores[at] + lists.scores[choice] >= score[place] - TIE:
                    for network in ending_in(step - 1, at):
                        yield tuple(sorted((*network, int(lists.family[choice]))))

    scores = layers[-1].scores
    ends = np.flatnonzero(scores >= scores.max(initial=-np.inf) - TIE).tolist()
    return _distinct((found for end in ends for found in ending_in(moves.steps, end)), most)


def _distinct(networks: Iterator[Network], most: int) -> list[Network]:
    seen: dict[Network, Network] = {}
    return list(islice((seen.setdefault(n, n) for n in networks if n not in seen), most))


def _root() -> Layer:
    return Layer(np.zeros(1, np.int64), np.zeros(1), np.zeros(1))


def _advance(moves: Moves, layer: Layer, floor: float) -> Layer:
    work = partial(_successors, moves, layer, floor)
    parts = map_blocks(work, moves.lists.pieces(len(layer.sets), SETS_PER_CALL)) or [layer]
    if len(parts) == 1:
        return parts[0]
    # Merging one range of sets at a time keeps each sort short enough to interrupt.
    sample = np.sort(np.concatenate([part.sets[::SAMPLED] for part in parts]))
    edges = [0, *sample[MERGED // SAMPLED :: MERGED // SAMPLED], np.iinfo(np.int64).max]
    ranges = map_blocks(lambda ends: _merged([_between(p, *ends) for p in parts]), pairwise(edges))
    return Layer(*map(np.concatenate, zip(*ranges, strict=True)))


def _between(layer: Layer, low: int, high: int) -> Layer:
    return layer.take(slice(*np.searchsorted(layer.sets, (low, high))))


def _successors(moves: Moves, layer: Layer, floor: float, part: slice) -> Layer:
    return _merged([moves.successors(layer.sets[part], layer.scores[part], floor)])


def _merged(parts: Sequence[Layer]) -> Layer:
    """Each set once, in order, with its best score."""
    sets, scores, bounds = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(sets)
    first = np.flatnonzero(np.diff(sets[order], prepend=-1))
    best = (np.maximum.reduceat(values[order], first) for values in (scores, bounds))
    return Layer(sets[order[first]], *best)

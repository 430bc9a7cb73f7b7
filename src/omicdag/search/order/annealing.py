"""Cooling an order to the best DAG, with fresh candidates at each temperature."""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import sizes
from omicdag.search.order.candidates import Belief
from omicdag.search.order.rounds import OrderSearch
from omicdag.search.order.splicing import spliced

FIRST_ROUNDS, MOST_ROUNDS = 5, 64
NODE_ROUNDS = 400  # Rounds times nodes for a slow cooling, if nodes have one parent on average.
REHEATS, PATIENCE, WORTHWHILE_GAIN = 10, 3, 2.0
HOT, WARM, MILD = 3.0, 1.5, 0.3  # As multiples of `rounds.hottest`.
SWEEPS = 40
QUENCH = np.array([0.5, 0.2, 0.05])
REGROW_EVERY = 2


def cooled(search: OrderSearch, unit: float) -> Ints:
    """Each node's parents in a good DAG. A search that continues another is near one already."""
    heats = np.array([MILD]) if search.continues else np.geomspace(WARM, MILD, FIRST_ROUNDS)
    return _cool(search, unit * heats)


def slow_rounds(parents: Ints) -> int:
    """The length of a slow cooling, or 0. Dense graphs need it most; small ones afford it."""
    rounds = min(int(NODE_ROUNDS * sizes(parents).mean() ** 2 / len(parents)), MOST_ROUNDS)
    return rounds if rounds >= FIRST_ROUNDS else 0


def improved(search: OrderSearch, best: Ints, unit: float) -> Ints:
    """The best parts of this DAG, of one slow cooling and of some quick ones."""
    if not (rounds := slow_rounds(best)):
        return best
    misses = 0
    for start, length in [(HOT, rounds), *[(HOT, rounds // 6 + 2)] * REHEATS]:
        new = _cool(search, unit * np.geomspace(start, MILD, length))
        before = search.scores(best)
        best = spliced(best, before, new, search.scores(new))
        misses = 0 if (search.scores(best) - before).sum() > WORTHWHILE_GAIN else misses + 1
        if misses == PATIENCE:
            break
    search.hold(best)
    return best


def _cool(search: OrderSearch, temperatures: Floats) -> Ints:
    """One round at each temperature, of which the last goes on down to zero."""
    for left, temperature in zip(range(len(temperatures), 0, -1), temperatures, strict=True):
        chain = search.chain(summed=False)
        if left > 1:
            chain.sweep(np.full(SWEEPS, temperature))
        else:
            chain.sweep(np.append(np.geomspace(temperature, 1, SWEEPS), QUENCH))
        parents = chain.best_parents()
        if left % REGROW_EVERY == 1:
            parents = search.regrown(parents, chain.positions)
        search.conclude(chain.positions, Belief.certain(parents))
    return parents

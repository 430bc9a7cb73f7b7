"""The two hottest pieces of the default method, beside what one core could do at best."""

import timeit

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.harness import Table
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.parents import no_parents
from omicdag.families.scores import BGe
from omicdag.search.order.tables import build_tables
from omicdag.search.shortlist import shortlist

FEATURES, SAMPLES, NODES, CANDIDATES = 20_000, 200, 2048, 10


def run(context):
    rng = np.random.default_rng(context.seed)
    score = BGe().bind(Dataset.of(rng.normal(size=(FEATURES, SAMPLES))))
    with threadpool_limits(1):
        yield Table("kernels", [shortlists(score, rng), tables(score, rng)])


def fastest(work):
    return min(timeit.repeat(work, number=1, repeat=7))


def shortlists(score, rng):
    square = rng.random((2000, 2000), np.float32)
    limit = 2 * len(square) ** 3 / fastest(lambda: square @ square) / 1e9
    nodes, rules = np.arange(NODES), Rules.free(FEATURES)
    taken = fastest(lambda: shortlist(score, rules, nodes, no_parents(NODES), 16))
    rate = 2 * NODES * FEATURES * SAMPLES / taken / 1e9
    return {
        "Kernel": "Shortlists: products with every feature, and the largest 16",
        "Rate": f"{rate:.0f} GFLOP/s",
        "Limit": f"{limit:.0f} GFLOP/s: BLAS on a large square product",
        "Share of the limit": f"{rate / limit:.0%}",
    }


def tables(score, rng):
    """Each entry needs three logarithms and an exponential, whatever else is done."""
    values, out = rng.random(4096) + 1, np.empty(4096)

    def functions():
        for function in [np.log, np.log, np.log, np.exp] * 100:
            function(values, out=out)

    limit = fastest(functions) / (100 * len(values)) * 1e9
    candidates = NODES + np.arange(NODES)[:, None] + np.arange(CANDIDATES)
    prior = np.full(candidates.shape, -6.0), np.zeros(candidates.shape, bool)
    taken = fastest(lambda: build_tables(score, candidates, *prior, CANDIDATES, summed=True))
    each = taken / (NODES << CANDIDATES) * 1e9
    return {
        "Kernel": "Tables: score 1,024 families a node, and sum over subsets",
        "Rate": f"{each:.1f} ns an entry",
        "Limit": f"{limit:.1f} ns: its four vectorised logarithms and exponentials alone",
        "Share of the limit": f"{limit / each:.0%}",
    }

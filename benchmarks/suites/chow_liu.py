"""Chow-Liu against bnlearn, and all three comparable methods on noise and at scale."""

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, seconds, timed
from omicdag.analysis.simulate.networks import random_network
from omicdag.pipeline.planning.plan import make_plan
from omicdag.pipeline.planning.settings import Settings
from omicdag.runtime.threads import thread_pool

METHODS = ("tlbsla", "chow-liu", "sparse-candidate")


def run(context):
    yield on_noise(context)
    yield at_scale(context)
    yield against_bnlearn(context)


def simulated(features, samples, seed, shape="random"):
    rng = np.random.default_rng(seed)
    values = random_network(features, 2 * features, shape, rng).sample(samples, rng)
    return pd.DataFrame(values.T).add_prefix("g")


def as_levels(frame):
    return frame.apply(lambda column: pd.qcut(column, 3, ["low", "middle", "high"]).astype(str))


def on_noise(context):
    def edges(frames, method, **options):
        counts = [len(od.learn(f, method=method, threads=1, **options).edges) for f in frames]
        return f"{np.mean(counts):.1f}"

    draws = (np.random.default_rng(seed).standard_normal((50, 100)) for seed in context.seeds(10))
    normal = [pd.DataFrame(values).add_prefix("g") for values in draws]
    discrete = list(map(as_levels, normal))
    rows = [
        {
            "Method": f"`{method}`",
            "Continuous": edges(normal, method),
            "Three levels": edges(discrete, method),
            "Continuous, `--keep-all`": edges(normal, method, keep_all=True),
        }
        for method in METHODS
    ]
    return Table("trees-noise", rows)


def at_scale(context):
    cases = [
        ("`tlbsla`", od.TLBSLA(), 5_000, 50),
        ("`tlbsla --root`", od.TLBSLA(root="g0"), 5_000, 50),
        ("`sparse-candidate`", od.SparseCandidate(), 5_000, 50),
        ("`tlbsla --screen-z 2.6`", od.TLBSLA(screen_z=2.6), 20_000, 200),
        ("`chow-liu`", od.ChowLiu(), 20_000, 200),
    ]
    rows = []
    for label, method, features, samples in cases[: 3 if context.quick else None]:
        frame = simulated(features, samples, context.seed)
        _, took = timed(od.learn, frame, method=method, threads=1)
        size = f"{features:,} × {samples}"
        rows.append({"Method": label, "Features × samples": size, "Time": seconds(took)})
    return Table("trees-speed", rows)


def against_bnlearn(context):
    cases = {
        "Random graph, 1,000 × 100": simulated(1000, 100, context.seed),
        "Hubs, 1,000 × 100": simulated(1000, 100, context.seed, "hubs"),
        "Three levels, 1,000 × 500": as_levels(simulated(1000, 500, context.seed)),
    }
    rows = []
    for label, frame in cases.items():
        theirs = peers.bnlearn(frame, "chow.liu(d)")
        options = {"method": "chow-liu", "transform": "none", "keep_all": True, "threads": 1}
        ours, whole = timed(od.learn, frame, **options)
        with thread_pool(1):
            problem = make_plan(od.read(frame), Settings(method=od.ChowLiu())).problem
            search = timed(od.ChowLiu().fit, problem)[1]
        rows.append(
            {
                "Data": label,
                "Edges shared": f"{len(pairs(ours) & pairs(theirs))} of {len(theirs.edges)}",
                "bnlearn": seconds(theirs.seconds),
                "Our search": seconds(search),
                "Times faster": f"{theirs.seconds / search:.0f}",
                "All of `od.learn`": seconds(whole),
            }
        )
    return Table("chow-liu-bnlearn", rows)


def pairs(network):
    return set(map(frozenset, network.edges[["source", "target"]].to_numpy()))

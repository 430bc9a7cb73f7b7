"""The speed of exact search and of the Cox screen, beside causal-learn and R's survival."""

from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, seconds, timed
from omicdag.analysis.simulate.networks import random_network
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset, Outcome
from omicdag.families.outcome.score import OutcomeScore
from omicdag.methods.base import Problem


def run(context):
    yield Table("exact-speed", list(_searches(context)))
    yield Table("cox-screen", list(_cox_screen(context)))
    yield Table("exact-peer", list(_beside_causal_learn(context)))


def gaussian(features, samples, seed):
    """Samples from a random network with twice as many edges as features, and its arcs."""
    rng = np.random.default_rng(seed)
    network = random_network(features, 2 * features, "random", rng)
    names = np.array([f"G{v}" for v in range(features)])
    frame = pd.DataFrame(network.sample(samples, rng).T, columns=names)
    return frame, list(zip(names[network.source], names[network.target], strict=True))


def _searches(context):
    cases = [
        ("Gaussian, 15 features", None, lambda seed: gaussian(15, 1000, seed)),
        ("Gaussian, 25 features", 3, lambda seed: gaussian(25, 1000, seed)),
        ("Gaussian, 30 features", 3, lambda seed: gaussian(30, 1000, seed)),
        ("Alarm, 37 features", 2, lambda seed: context.bif_sample("alarm", 1000, seed)),
    ]
    od.learn(gaussian(15, 100, 0)[0], method="exact", threads=1)  # Loads the compiled code.
    for label, most, sample in cases:
        options = {"method": "exact", "max_parents": most, "threads": 1}
        runs = [timed(od.learn, sample(seed)[0], **options) for seed in context.seeds(3)]
        proofs = sum(network.result.run["search"]["optimal"] for network, _ in runs)
        times = [taken for _, taken in runs]
        yield {
            "Data": label,
            "Most parents": most or "any",
            "Proven optimal": f"{proofs} of {len(runs)}",
            "Median time": seconds(np.median(times)),
            "Longest": seconds(max(times)),
        }


def _beside_causal_learn(context):
    """The search alone, from a matrix in memory to a DAG, as the peer has no other stage."""
    features = 10 if context.quick else 15
    values = gaussian(features, 1000, context.seed)[0].to_numpy()
    values = (values - values.mean(axis=0)) / values.std(axis=0)
    search = peers.module("causallearn.search.ScoreBased.ExactSearch").bic_exact_search

    def problem():
        seed = np.random.SeedSequence(context.seed)
        return Problem(Dataset.of(values.T), od.BIC(), Rules.free(features), seed)

    with threadpool_limits(1):
        fits = [timed(lambda: od.Exact().fit(problem())) for _ in range(5)]
        (matrix, _), theirs = timed(search, values, search_method="dp")
    fit, ours = fits[0][0], np.median([taken for _, taken in fits])
    parents = [np.flatnonzero(column)[None, :] for column in matrix.T]
    score = problem().feature_score
    bic = sum(score.local(np.array([v]), row)[0] for v, row in enumerate(parents))
    for tool, total, taken in (
        ("omicdag", fit.details["score"], ours),
        ("causal-learn", bic, theirs),
    ):
        yield {"Tool": tool, "BIC": f"{total:,.3f}", **_relative(taken, ours)}


def _cox_screen(context):
    rng = np.random.default_rng(context.seed)
    genes, samples = 500 if context.quick else 5000, 500
    values = rng.standard_normal((genes, samples))
    time = np.ceil(100 * rng.exponential(np.exp(-0.5 * values[0])))
    events = rng.random(samples) < 0.7
    outcome = Outcome("time", "survival", time, events, np.zeros(samples, np.int64))
    data = replace(Dataset.of(values), outcome=outcome)
    with threadpool_limits(1):
        screens = [timed(lambda: OutcomeScore(data).likelihood_ratios()[0]) for _ in range(5)]
    statistics, ours = screens[0][0], np.median([taken for _, taken in screens])
    table, theirs = peers.run_r(
        pd.DataFrame(values.T).assign(time=time, event=events * 1),
        f"library(survival); x <- as.matrix(d[1:{genes}]); y <- Surv(d$time, d$event);"
        "control <- coxph.control()",
        f"sapply(1:{genes}, function(j) 2 * diff(coxph.fit(x[, j, drop = FALSE], y, NULL, NULL,"
        "NULL, control, NULL, 'efron', NULL, resid = FALSE)$loglik))",
        "data.frame(statistic = fit)",
    )
    gap = np.abs(table["statistic"].astype(float) - statistics).max()
    yield {"Tool": "omicdag", **_relative(ours, ours), "Largest difference": f"{gap:.0e}"}
    yield {"Tool": "R's `coxph.fit`", **_relative(theirs, ours)}


def _relative(taken, ours):
    return {"Time": seconds(taken), "Relative": f"{taken / ours:,.1f}"}

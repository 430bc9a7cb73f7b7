"""The two examples of the BGeCM paper, and its real analysis repeated on a study with batches."""

from functools import partial

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks.harness import Table, mean

DRAWS, DATA_SETS = 5, 10
LITERAL = {"center": False, "scale": False}
# Tables 1 and 2: spurious edges in Example 1, then correct and spurious edges in Example 2.
PAPER = {
    "BGe": (117.2, 1.8, 2.4),
    "Residual": (1.7, 1.1, 0.0),
    0.0001: (1.4, 1.9, 0.9),
    0.001: (1.4, 2.2, 0.8),
    0.01: (1.4, 2.2, 1.0),
    0.1: (1.3, 1.9, 0.9),
    1: (1.0, 2.2, 0.4),
    2: (1.4, 2.1, 0.6),
    5: (3.8, 2.5, 0.4),
    10: (15.8, 2.1, 1.1),
    20: (45.6, 2.2, 1.3),
    50: (84.6, 2.0, 2.1),
    100: (101.7, 1.8, 2.3),
    1000: (119.4, 2.0, 2.2),
}
# Example 2's covariates, as printed.
Q = np.array([
    [-1.32, 0.22, 0.37, -1.53, -0.73, 0.92, 1.02, 0.27, -0.64, -0.15],
    [0.83, -1.37, 0.61, 1.52, -0.01, 0.87, -0.44, -0.59, 0.20, 0.48],
    [-1.74, 0.55, 0.60, 0.82, 0.93, -0.09, -0.04, 0.11, -0.21, -0.12],
]).T  # fmt: skip
HEADINGS = "Example 1, spurious", "Example 2, correct", "Example 2, spurious"


def run(context):
    yield Table("bgecm-examples", list(examples(context)))
    yield Table("bgecm-batches", list(batches(context)))


def example(number, seed, strong=False):
    """Data sets that share one draw of the parameters. The covariates are the last columns."""
    rng = np.random.default_rng(seed)
    if number == 1:
        features, parents, covariates = 100, {}, np.repeat(np.eye(2), 50, axis=0)
    else:
        features, parents, covariates = 20, {18: [0, 1], 19: [18]}, Q
    counts = np.array([len(parents.get(node, ())) for node in range(features)])
    while True:
        sd = np.sqrt(0.5 / rng.gamma((2 + counts) / 2))
        slopes = {node: rng.normal(0, sd[node], counts[node]) for node in parents}
        if not strong or all((abs(slopes[v]) * sd[parents[v]] > sd[v]).all() for v in parents):
            break
    means = covariates @ rng.normal(0, sd, (covariates.shape[1], features))
    truth = {frozenset((f"G{u}", f"G{v}")) for v in parents for u in parents[v]}
    for _ in range(DATA_SETS):
        values = rng.normal(means, sd)
        for node in parents:
            values[:, node] += values[:, parents[node]] @ slopes[node]
        sheet = pd.DataFrame(covariates).add_prefix("q")
        yield pd.DataFrame(values).add_prefix("G").join(sheet), list(sheet), truth


def best_network(data, **options):
    """The highest-scoring DAG of the values as they are, with the paper's implied prior."""
    return od.learn(
        data, method="anneal", transform="none", hidden=0, keep_all=True, threads=1, **options
    )


def counted_edges(model, table, covariates, truth):
    options = {"adjust": covariates, "numeric": covariates}
    if model == "BGe":
        table, covariates, options = table.drop(columns=covariates), [], {}
    score = od.BGe(**LITERAL) if isinstance(model, str) else od.BGeCM(upsilon=model, **LITERAL)
    penalty = np.log(table.shape[1] - len(covariates) - 2)
    edges = best_network(table, score=score, edge_penalty=penalty, **options).edges
    found = set(map(frozenset, zip(edges["source"], edges["target"], strict=True)))
    return {"correct": len(found & truth), "spurious": len(found - truth)}


def examples(context):
    seeds = context.seeds(DRAWS)
    kinds = (1, False), (2, False), (2, True)
    studies = [[s for seed in seeds for s in example(n, seed, strong)] for n, strong in kinds]
    for model, printed in PAPER.items():
        first, second, strong = (mean(counted_edges(model, *s) for s in some) for some in studies)
        ours = first["spurious"], second["correct"], second["spurious"]
        cells = (f"{a:.1f} ({b})" for a, b in zip(ours, printed, strict=True))
        name = model if isinstance(model, str) else f"BGeCM, upsilon {model}"
        last = {"Strong slopes, correct": f"{strong['correct']:.1f}"}
        yield {"Score": name, **dict(zip(HEADINGS, cells, strict=True)), **last}


def batches(context):
    """The 26 most variable genes, as many as the paper has."""
    name = "covariates/batchqc_signature"
    data = context.expression(name)
    study = od.read(data[data.var().nlargest(26).index], samples=context.sheet(name))
    scores = {f"BGeCM, upsilon {u}": od.BGeCM(upsilon=u) for u in (0.5, 1, 10)}
    scores |= {"BGeCM, upsilon from the data": od.BGeCM(), "Residual": od.BGe()}
    for adjust in ([], ["batch"], ["batch", "condition"]):
        learn = partial(best_network, study, adjust=adjust, categorical=adjust)
        edges = {
            label: learn(score=score, edge_penalty=np.log(24)).moral().number_of_edges()
            for label, score in scores.items()
        }
        yield {"Covariates": " and ".join(adjust) or "none", **edges}

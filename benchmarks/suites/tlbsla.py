"""The experiments of Yin et al. (2015), beside the figures that their text states."""

from collections import Counter

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks.harness import Table, mean, measure
from omicdag.analysis.simulate.bif import DiscreteNetwork

SIZES = (50, 100, 500)
DATA_SETS = 10
CHILD_ROOT = "Disease"


def run(context):
    studies = {
        (name, size): [sample(context, name, size, seed) for seed in context.seeds(DATA_SETS)]
        for name in ("tree", "child", "alarm", "asia")
        for size in SIZES
    }
    roots = {
        (name, size): Counter(chosen_root(frame) for frame, _ in drawn)
        for (name, size), drawn in studies.items()
        if name in ("child", "alarm") or size == SIZES[-1]
    }
    yield from accuracy(studies, roots)
    yield ffc_sweep(studies["child", 100], studies["tree", 500], usual_root(roots, "tree"))
    yield root_counts(roots)
    yield screening(studies, roots, context.seed)
    yield recurrence(context)


def sample(context, name, size, seed):
    if name != "tree":
        return context.bif_sample(name, size, seed)
    network = synthetic_tree()
    return network.sample(size, np.random.default_rng(seed)), network.arcs


def synthetic_tree():
    """Sixteen nodes, with up to three children each, and one alone. A child has its parent's
    state four times in five."""
    names = [f"n{number:02}" for number in range(17)]
    parents = {v: [names[(i - 1) // 3]] if 0 < i < 16 else [] for i, v in enumerate(names)}
    tables = {v: 0.1 + 0.7 * np.eye(3) if parents[v] else np.full(3, 1 / 3) for v in names}
    return DiscreteNetwork({v: ["low", "middle", "high"] for v in names}, parents, tables)


def published(frame, method):
    return od.learn(frame, method=method, keep_all=True, threads=1)


def chosen_root(frame):
    return published(frame, "tlbsla").result.run["search"]["roots"][0]


def usual_root(roots, name):
    """As in the paper, every analysis of a network starts from the same root."""
    return roots[name, SIZES[-1]].most_common(1)[0][0]


def rates(drawn, method):
    learn = od.learn if method == "consensus" else published
    return [measure(learn(frame, method=method), truth, frame) for frame, truth in drawn]


def accuracy(studies, roots):
    """Figure 2."""
    rows = {"": [], "directed_": []}
    for (name, size), drawn in studies.items():
        root = usual_root(roots, name)
        methods = {
            "`tlbsla`": od.TLBSLA(root=root),
            "With `--release-rejected`": od.TLBSLA(root=root, release_rejected=True),
            "`sparse-candidate`": od.SparseCandidate(),
            "`chow-liu`": od.ChowLiu(root=root),
            "`consensus`": "consensus",
        }
        means = {label: mean(rates(drawn, method)) for label, method in methods.items()}
        for kind, table in rows.items():
            cells = {label: triple(found, kind) for label, found in means.items()}
            table.append({"Network (root)": f"{name.title()} ({root})", "Samples": size, **cells})
    yield Table("tlbsla-undirected", rows[""])
    yield Table("tlbsla-directed", rows["directed_"])


def triple(found, kind):
    return f"{found[kind + 'tpr']:.2f} / {found[kind + 'fpr']:.3f} / {found[kind + 'ppv']:.2f}"


def ffc_sweep(child, tree, tree_root):
    """Figure 3."""
    rows = []
    for ffc in (0.2, 0.25, 0.3, 0.35, 0.4):
        found = pd.DataFrame(rates(child, od.TLBSLA(root=CHILD_ROOT, ffc=ffc)))
        tpr, fpr = found["tpr"], found["fpr"]
        rows.append(
            {
                "`--ffc`": ffc,
                "TPR (SD)": f"{tpr.mean():.2f} ({tpr.std():.2f})",
                "TPR, least to most": f"{tpr.min():.2f} to {tpr.max():.2f}",
                "FPR (SD)": f"{fpr.mean():.3f} ({fpr.std():.3f})",
                "Tree, 500 samples: TPR": mean(rates(tree, od.TLBSLA(root=tree_root, ffc=ffc)))[
                    "tpr"
                ],
            }
        )
    return Table("tlbsla-ffc", rows)


def root_counts(roots):
    """Figure 4."""

    def listed(counts):
        return ", ".join(f"{root} {count}" for root, count in counts.most_common())

    rows = [
        {
            "Samples": size,
            "Child": listed(roots["child", size]),
            "Alarm": listed(roots["alarm", size]),
        }
        for size in SIZES
    ]
    return Table("tlbsla-roots", rows)


def screening(studies, roots, seed):
    """Table 4."""
    rng, rows = np.random.default_rng(seed), []
    stated = {("child", 50): "over 50%; 2.5%", ("child", 500): "over 80%; about 3%"}
    for name in ("child", "alarm"):
        for size in SIZES:
            root = usual_root(roots, name)
            shares = mean(screened(frame, root, rng) for frame, _ in studies[name, size])
            rows.append(
                {
                    "Network": name.title(),
                    "Samples": size,
                    "Real features kept": f"{shares['real']:.0%}",
                    "Noise kept": f"{shares['noise']:.1%}",
                    "Paper (real; noise)": stated.get((name, size), ""),
                }
            )
    return Table("tlbsla-screening", rows)


def screened(frame, root, rng):
    copies = rng.permuted(np.tile(frame.to_numpy(str), 10), axis=0)
    noise = pd.DataFrame(copies).add_prefix("noise")
    network = published(frame.join(noise), od.TLBSLA(root=root, screen_z=2.6))
    kept = network.result.run["search"]["screened"][root]
    real = frame.columns.drop(root)
    return {"real": real.isin(kept).mean(), "noise": noise.columns.isin(kept).mean()}


def recurrence(context):
    """The edges that recur in subsets of 125 of 500 Child samples."""
    frame, truth = context.bif_sample("child", 500, context.seed)
    subsets = distinct_subsets(10 if context.quick else 100, np.random.default_rng(context.seed))
    methods = {
        "`tlbsla`": od.TLBSLA(root=CHILD_ROOT),
        "`tlbsla --release-rejected`": od.TLBSLA(root=CHILD_ROOT, release_rejected=True),
        "`chow-liu`": od.ChowLiu(root=CHILD_ROOT),
    }
    rows = [recurrence_row("The paper", 19, 18, 13, 11, 4, 25, 22)]
    for label, method in methods.items():
        edges = pd.concat(published(frame[subset], method).edges for subset in subsets)
        arcs = Counter(zip(edges["source"], edges["target"], strict=True))
        shares = {
            frozenset((a, b)): (arcs[a, b] + arcs[b, a]) / len(subsets) for a, b in list(arcs)
        }
        recurring = {pair for pair, share in shares.items() if share >= 0.6}
        rare = {pair for pair, share in shares.items() if share <= 0.1}
        true = [(a, b) for a, b in truth if frozenset((a, b)) in recurring]
        counts = (
            round(len(edges) / len(subsets)),
            len(recurring),
            len(true),
            sum(arcs[a, b] > arcs[b, a] for a, b in true),
            sum(share == 1 for share in shares.values()),
            len(rare),
            len(rare - set(map(frozenset, truth))),
        )
        rows.append(recurrence_row(label, *counts))
    return Table("tlbsla-recurrence", rows)


def recurrence_row(label, per_run, recurring, true, directed, always, rare, rare_false):
    return {
        "Method": label,
        "Edges a run": per_run,
        "In 60% of runs or more": recurring,
        "True among those": true,
        "And rightly directed": directed,
        "In every run": always,
        "In 10% or fewer (false)": f"{rare} ({rare_false})",
    }


def distinct_subsets(count, rng):
    """Masks of 125 among 500, no two of which share over 30%."""
    subsets = np.empty((0, 500))
    while len(subsets) < count:
        subset = rng.permutation(500) < 125
        if (subsets @ subset <= 0.3 * 125).all():
            subsets = np.vstack([subsets, subset])
    return subsets > 0

"""The tables of the LBN paper, beside its printed figures and bnlearn's comparators."""

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, measure
from benchmarks.suites.causnet import extremes
from omicdag.analysis.evaluate import curve_areas

METRICS = {"TPR": "tpr", "FPR": "fpr", "PPV": "ppv", "ACC": "accuracy", "MCC": "mcc", "F": "f"}
SMALLEST = "grn/dream3_size10_yeast1"
SWEEP = 0.5, 0.3, 0.2, 0.15, 0.1, 0.07, 0.05, 0.03, 0.02, 0.01, 0.0
# Each data set's threshold and its printed METRICS and AUC, from Tables 1 and 3.
PAPER = {
    SMALLEST: (0.03, [0.900, 0.050, 0.692, 0.944, 0.759, 0.782, 0.942]),
    "grn/dream3_size50_yeast1": (0.1, [0.403, 0.011, 0.544, 0.971, 0.453, 0.463, 0.863]),
    "grn/dream3_size100_yeast1": (0.1, [0.283, 0.005, 0.490, 0.983, 0.364, 0.359, 0.852]),
    "grn/sos": (0.01, [0.625, 0.208, 0.600, 0.736, 0.412, 0.612, 0.816]),
}
# bnlearn's name for each comparator, and its printed F on the same sets, from Tables 1 to 3.
COMPARATORS = {
    "aracne": ("ARACNE", [0.643, 0.291, 0.217, 0.479]),
    "gs": ("Grow-Shrink", [0.560, np.nan, np.nan, 0.458]),
    "iamb": ("IAMB", [0.667, np.nan, np.nan, 0.571]),
}


def run(context):
    yield Table("lbn-stages", list(_stages(context)))
    yield Table("lbn-sweep", list(_sweep(context)))
    yield Table("lbn-accuracy", list(_accuracy(context)))
    yield Table("lbn-comparators", list(_comparators(context)))
    if not context.quick:
        yield Table("lbn-organism", list(_organism(context)))
    yield Table("lbn-extremes", list(extremes(context, {"`lbn`": od.LBN()})))


def _learned(context, name, method, **options):
    frame = context.expression(name)
    study = od.read(frame, samples=context.sheet(name))
    network = od.learn(study, method=method, transform="none", threads=1, **options)
    return measure(network, context.gold(name), frame.columns)


def _swept_auc(context, name):
    """The area under the rates of the networks at each threshold, as the paper takes it."""
    runs = [_learned(context, name, od.LBN(value, value)) for value in SWEEP]
    points = sorted([(0, 0), (1, 1), *((m["directed_fpr"], m["directed_tpr"]) for m in runs)])
    return float(np.trapezoid(*np.transpose(points)[::-1]))


def _row(metrics):
    directed = {heading: metrics[f"directed_{key}"] for heading, key in METRICS.items()}
    return directed | {"AUC": metrics["directed_auroc"], "Undirected F": metrics["f"]}


def _label(name):
    return name.removeprefix("grn/").removeprefix("dream3_").removesuffix("_yeast1")


def _accuracy(context):
    for name, (threshold, printed) in PAPER.items():
        published = od.LBN(threshold, threshold)
        runs = {
            "Ours": _learned(context, name, published),
            "Ours, `--later-rounds enlarge`": _learned(
                context, name, od.LBN(threshold, threshold, later_rounds="enlarge")
            ),
            "Ours, `--local-search parents`": _learned(
                context, name, od.LBN(threshold, threshold, local_search="parents")
            ),
        }
        if "knocked_out" in context.sheet(name):
            runs["Ours, `--perturbed`"] = _learned(
                context, name, published, perturbed="knocked_out"
            )
        figures = dict(zip([*METRICS, "AUC"], printed, strict=True))
        yield {"Data": _label(name), "LBN": f"Paper, at {threshold}", **figures}
        for label, metrics in runs.items():
            swept = _swept_auc(context, name) if label == "Ours" else np.nan
            yield {"LBN": label, **_row(metrics), "AUC by sweep": swept}


def _comparators(context):
    for at, name in enumerate(PAPER):
        frame, truth = context.expression(name), context.gold(name)
        for call, (label, printed) in COMPARATORS.items():
            answer = peers.bnlearn(frame, f"suppressWarnings({call}(d))")
            metrics = measure(answer, truth, frame.columns)
            yield {
                "Data": _label(name),
                "Method": label,
                "TPR": metrics["directed_tpr"],
                "PPV": metrics["directed_ppv"],
                "F": metrics["directed_f"],
                "Paper's F": printed[at],
                "Undirected F": metrics["f"],
            }


def _stages(context):
    threshold = PAPER[SMALLEST][0]
    for label, method, printed in (
        ("BN: `--method exact`", od.Exact(), 0.727),
        ("MI: `--stop-after mi`", od.LBN(threshold, threshold, "mi"), np.nan),
        ("MI + BN: `--stop-after bn`", od.LBN(threshold, threshold, "bn"), 0.692),
        ("MI + BN + CMI: `--stop-after cmi`", od.LBN(threshold, threshold, "cmi"), 0.750),
        ("All rounds", od.LBN(threshold, threshold), 0.782),
    ):
        metrics = _learned(context, SMALLEST, method)
        yield {
            "Stages": label,
            "True arcs": metrics["directed_tp"],
            "False arcs": metrics["directed_fp"],
            "F": metrics["directed_f"],
            "Paper's F": printed,
            "Undirected F": metrics["f"],
        }


def _sweep(context):
    fixed, values = PAPER[SMALLEST][0], (0, 0.01, 0.02, 0.025, 0.03, 0.045, 0.06, 0.09, 0.15)
    for option, methods in (
        ("--mi-threshold", [od.LBN(value, fixed) for value in values]),
        ("--cmi-threshold", [od.LBN(fixed, value) for value in values]),
    ):
        accuracy = [_learned(context, SMALLEST, method)["directed_accuracy"] for method in methods]
        yield {"Varied": f"`{option}`", **dict(zip(map(str, values), accuracy, strict=True))}


def _organism(context):
    name = "grn/ecoli_m3d"
    frame, truth = context.expression(name), context.gold(name)
    regulators = (context.folder(name) / "regulators.txt").read_text().split()

    def ranked(method):
        network = od.learn(frame, method=method, regulators=regulators, threads=1)
        return network.ranking.pivot(index="source", columns="target", values="score")

    true = pd.crosstab(*map(np.array, zip(*truth, strict=True)))
    true = true.reindex(index=regulators, columns=frame.columns, fill_value=0).to_numpy(bool)
    standard = (frame - frame.mean()) / frame.std()
    itself = np.array(regulators)[:, None] == frame.columns.to_numpy()

    def summary(scores):
        scores = scores.reindex(index=regulators, columns=frame.columns).fillna(-2).to_numpy()
        cells = []
        for rows in ((scores, true, ~itself), (scores.T, true.T, ~itself.T)):
            areas = pd.Series(
                curve_areas(score[other], hit[other], hit[other].sum(), other.sum())["auroc"]
                for score, hit, other in zip(*rows, strict=True)
            ).dropna()
            cells += [areas.mean(), (areas > 0.7).mean(), (areas > 0.8).mean()]
        return cells

    headings = [
        f"{side}: {figure}"
        for side in ("Regulators", "Targets")
        for figure in ("mean AUC", "over 0.7", "over 0.8")
    ]
    for label, cells in (
        ("Paper", [0.761, 0.600, 0.450, 0.747, 0.558, 0.388]),
        ("`lbn`", summary(ranked("lbn"))),
        ("`consensus`", summary(ranked("consensus"))),
        ("Correlation alone", summary((standard[regulators].T @ standard).abs())),
    ):
        yield {"Ranking": label, **dict(zip(headings, cells, strict=True))}

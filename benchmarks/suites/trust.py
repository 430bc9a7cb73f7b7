"""Whether the error rate and the arrows hold where studies break the textbook model."""

from functools import partial

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks import troubles
from benchmarks.harness import Table

NETWORKS = {
    "None": troubles.clean,
    "A quarter of the variance is noise": troubles.noisy,
    "The same in 4,000 samples": partial(troubles.noisy, samples=4000),
    "Noise from 0 to 50%, by feature": partial(troubles.noisy, shares=(0, 0.5)),
    "Saturating effects": troubles.saturating,
    "Single-cell counts": troubles.cells,
    "Undeclared triplicates": troubles.replicated,
    "A detection limit": troubles.undetected,
    "A quarter missing at random": troubles.gapped,
    "Counts of 24 genes": troubles.panel,
    "Percentages of reads": troubles.composition,
    "Feedback loops": troubles.feedback,
    "A fifth of the nodes unmeasured": troubles.unmeasured,
}
NULLS = {
    "25 subjects in triplicate": partial(troubles.replicated, subjects=25, joined=False),
    "Counts of 10 genes": partial(troubles.panel, joined=False),
    "Percentages of 14 parts": partial(troubles.composition, joined=False),
    "Uneven loading of 18 proteins": troubles.unevenly_loaded,
    "Zeros by plex": troubles.plexes,
    "Genotypes of three populations": troubles.populations,
}
DISCRETE = {
    "Random tables": troubles.tabled,
    "With 12 coarser codings": partial(troubles.tabled, recoded=12),
    "With 60 features that have a level of 1%": partial(troubles.tabled, rare=60),
    "Nearly deterministic tables": partial(troubles.tabled, concentration=0.1),
    "150 donors, two samples each": troubles.donors,
    "20 donors, 15 samples each": partial(troubles.donors, each=15),
}


def run(context):
    yield Table("trust-networks", [_row(context, "Fault", *kind) for kind in NETWORKS.items()])
    yield Table("trust-nulls", [null(context, *kind) for kind in NULLS.items()])
    yield Table("trust-anchors", [anchors(context, samples) for samples in (200, 500, 1500)])
    yield Table("trust-clean-arrows", [kept(context, samples) for samples in (30, 100, 1000)])

    def andes(rng):
        data, arcs = context.bif_sample("andes", 200, rng)
        return troubles.Case(data, set(arcs))

    kinds = DISCRETE | ({"`andes`": andes} if context.data else {})
    yield Table("trust-discrete", [_row(context, "Data", *kind) for kind in kinds.items()])
    names = ["ecoli_m3d", "sachs"] + ["bsubtilis"] * (not context.quick)
    yield Table("trust-real-arrows", [real(context, name) for name in names])


def judged(case, **options):
    """The edges, with whether each runs along a true arc and whether against one."""
    network = od.learn(case.data, **case.options, **options)
    ends = list(zip(network.edges["source"], network.edges["target"], strict=True))
    along, against = (np.array([e[::way] in case.truth for e in ends], bool) for way in (1, -1))
    return network.edges.assign(along=along, against=against & ~along)


def _runs(context, make):
    """The edges of three studies, how many studies that is, and how many pairs they truly join."""
    cases = [make(np.random.default_rng(seed)) for seed in context.seeds(3)]
    joined = sum(len(set(map(frozenset, case.truth))) for case in cases)
    return pd.concat(map(judged, cases)), len(cases), joined


def _row(context, heading, name, make):
    edges, studies, joined = _runs(context, make)
    is_true, arrows = edges["along"] | edges["against"], edges[edges["directed"]]
    return {
        heading: name,
        "Edges": round(len(edges) / studies),
        "Expected false": 1 - edges["support"].mean(),
        "False": 1 - is_true.mean(),
        "Recall": is_true.sum() / joined,
        "Arrows": round(len(arrows) / studies),
        "Wrong arrows": 1 - arrows["along"].mean(),
    }


def null(context, name, make):
    edges, studies, _ = _runs(context, make)
    return {"Independent features": name, "Edges": f"{len(edges) / studies:.1f}"}


def anchors(context, samples):
    edges, _, joined = _runs(context, partial(troubles.anchored, samples=samples))
    edges, row = edges[edges["source"].str.startswith("rna:")], {"Samples": f"{samples:,}"}
    for rule, is_arrow in _rules(edges).items():
        right = edges.loc[is_arrow, "along"]
        row |= {f"{rule}: right": right.mean(), f"{rule}: arcs found": right.sum() / joined}
    return row


def kept(context, samples):
    edges, studies, _ = _runs(context, partial(troubles.clean, samples=samples))
    return {"Samples": f"{samples:,}"} | {
        f"{rule}: right, reversed": ", ".join(
            f"{edges.loc[is_arrow, way].sum() / studies:.1f}" for way in ("along", "against")
        )
        for rule, is_arrow in _rules(edges).items()
    }


def real(context, name):
    edges = judged(
        troubles.Case(context.expression(f"grn/{name}"), set(context.gold(f"grn/{name}")))
    )
    return {"Data": f"`{name}`", "Edges": f"{len(edges):,}"} | {
        f"{rule}: right, reversed": "{}, {}".format(*edges.loc[arrows, ["along", "against"]].sum())
        for rule, arrows in _rules(edges).items()
    }


def _rules(edges):
    """Which edges have an arrow, and which most sampled networks compel."""
    return {"Trusted": edges["directed"], "Compelled": edges["direction_support"] > 0.5}

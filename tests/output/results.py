"""Results built by hand, so that most of these tests depend on no learning."""

import zipfile
from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.model import result as schema
from omicdag.output.figure.drawing import draw
from omicdag.output.report.report import report_html

AWKWARD_NAMES = ["</script><b>", "=1+1", "A&B", '"q"', "$x^2$", "IL-1β", "NA", "001", "a b", "c\\"]
SHAREABLE = ["report.html", "network.svg", "network.graphml", "network.xlsx"]
EDGE_DEFAULTS = {
    "directed": True,
    "support": 0.9,
    "direction_support": 0.8,
    "effect": 0.5,
    "effect_type": "standardised_slope",
    "effect_low": 0.25,
    "effect_high": 0.75,
    "p_value": 1e-6,
    "arrow_reason": "collider",
    "assumed": False,
    "in_dag": True,
    "note": "",
    "alternatives": "",
}


def all_text(path):
    if path.suffix not in (".xlsx", ".npz"):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(archive.read(name) for name in archive.namelist()).replace(b"\0", b"")


def html_of(result):
    return report_html(result, draw(result)).encode()


def table(rows, columns):
    return pd.DataFrame(rows, columns=list(columns)).astype(columns)


def edge(source, target, **values):
    return {"source": source, "target": target, **EDGE_DEFAULTS, **values}


def hazard(source, ratio, **values):
    interval = {"effect_low": ratio / 1.25, "effect_high": ratio * 1.25}
    kind = {"effect_type": "hazard_ratio", "arrow_reason": "outcome"}
    return edge(source, "time", effect=ratio, **interval, **kind, **values)


def make_result(edges, *, isolated=(), labels=None, outcome=None, samples=60, **run):
    """A result whose data follow its edges, which must be listed parents first."""
    ends = [name for row in edges for name in (row["source"], row["target"])]
    features = [name for name in dict.fromkeys([*ends, *isolated]) if name != outcome]
    row_of = {name: row for row, name in enumerate(features)}
    adjusted = np.random.default_rng(0).normal(size=(len(features), samples))
    for row in edges:
        if outcome not in (row["source"], row["target"]):
            adjusted[row_of[row["target"]]] += row["effect"] * adjusted[row_of[row["source"]]]
    nodes = [
        (
            n,
            (labels or {}).get(n, n),
            "feature",
            0.75,
            "log",
            "",
            "",
            "",
            "continuous",
            np.nan,
            samples,
        )
        for n in features
    ]
    if outcome:
        nodes.append(
            (outcome, outcome, "outcome", np.nan, "", "", "", "", "survival", np.nan, samples)
        )
    return schema.Result(
        edges=table(edges, schema.EDGE_COLUMNS),
        ranking=table([(e["source"], e["target"], 0.5) for e in edges], schema.RANKING_COLUMNS),
        near_misses=table(
            [(*features[-2:], 0.25, "support below 0.5")] if len(features) > 1 else [],
            schema.NEAR_MISS_COLUMNS,
        ),
        nodes=table(nodes, schema.NODE_COLUMNS),
        covariate_effects=table([], schema.COVARIATE_EFFECT_COLUMNS),
        run={
            "settings": {
                "method": {"name": "consensus"},
                "score": {"name": "bge"},
                "fdr": 0.1,
                "keep_all": False,
                "resamples": 12,
                "seed": 0,
                "adjust": ["batch"],
                "hidden": "auto",
            },
            "data": {"samples": samples, "features": len(features), "kind": "continuous"},
            "outcome": outcome
            and {"name": outcome, "kind": "survival", "summary": "40 events, 20 censored"},
            "notes": ["Dropped 1 sample with no batch: PATIENT-7."],
            "shareable_notes": ["Dropped 1 sample with no batch."],
            "methods": [
                {"text": "The features were adjusted for batch", "references": ["A book."]}
            ],
            "edge_test": False,
            "hidden_factors": [],
            "search": {"notes": []},
            "expected_false_share": 0.08,
            "why_empty": None,
            "versions": {"omicdag": "0.1.0"},
            "inputs": {},
            **run,
        },
        arrays={
            "features": np.array(features, dtype=str),
            "adjusted": adjusted,
            "sample_ids": np.array([f"PATIENT-{number}" for number in range(samples)]),
            **({"sample_events": np.arange(samples) % 3 > 0} if outcome else {}),
        },
    )


def small_study():
    """A collider, an undirected pair, a lone gene and two parents of a survival outcome."""
    return make_result(
        [
            edge("TP53", "MDM2", support=1.0, effect=2.0),
            edge("MYC", "MDM2", support=0.95, effect=-0.75, effect_low=-1.0, effect_high=-0.5),
            hazard("MDM2", 1.5, support=0.875),
            edge("ESR1", "GATA3", support=0.75, directed=False, arrow_reason=""),
            hazard("GATA3", 0.5, support=0.625),
        ],
        isolated=["ACTB"],
        outcome="time",
    )


def with_findings(result):
    """Three signals: an edge's, one that two features may carry, and a hidden factor's."""
    rows = [
        (1, 0.875, "MDM2", 1.0, "feature", 1.5),
        (2, 0.75, "ACTB", 0.5, "feature", 0.5),
        (2, 0.75, "MYC", 0.375, "feature", 0.625),
        (3, 0.5625, "factor 1", 1.0, "factor", 2.0),
    ]
    signals = pd.DataFrame(rows, columns=["signal", "support", "node", "share", "role", "effect"])
    signals = signals.assign(effect_type="hazard_ratio", p_value=0.001, note="")
    signals = signals.assign(effect_low=signals.effect / 1.25, effect_high=signals.effect * 1.25)
    groups = [
        {"name": "low", "samples": 30, "survival": [1.0, None, 0.75, 0.5]},
        {"name": "high", "samples": 30, "survival": [1.0, 0.5, 0.25]},
    ]
    curves = [
        {"of": of, "name": name, "times": [0, 10, 20, 30], "groups": groups}
        for of, name in [("node", "MDM2"), ("node", "ACTB"), ("risk", "cross-validated risk")]
    ]
    performance = {
        "metric": "C-index",
        "chance": 0.5,
        "model": {"value": 0.7, "low": 0.65, "high": 0.75},
        "covariates_alone": {"value": 0.55, "low": 0.5, "high": 0.6},
    }
    factor = {
        "name": "factor 1",
        "label": "Hypoxia",
        "variance_share": 0.25,
        "leading_features": ["TP53", "MYC"],
        "goes_with": [{"name": "grade", "r2": 0.5}],
        "gene_sets": [{"name": "Hypoxia"}],
    }
    outcome = result.run["outcome"] | {"curves": curves, "performance": performance}
    run = result.run | {"outcome": outcome, "hidden_factors": [factor]}
    return replace(result, run=run, tables={"signals": signals})


def in_tiers(edges, tables=("cna", "rna", "protein")):
    """Each name starts with its table's."""
    result = make_result(edges)
    table = result.nodes["name"].str.partition(":")[0]
    tier = table.map({name: number for number, name in enumerate(tables, 1)}).astype(float)
    return replace(result, nodes=result.nodes.assign(table=table, tier=tier))


def awkward_study():
    first, *others = AWKWARD_NAMES
    return make_result([edge(first, other) for other in others])


def awkward_frame():
    """Measurements in which the first awkward name drives all the others."""
    values = np.random.default_rng(2).normal(size=(120, len(AWKWARD_NAMES)))
    values[:, 1:] += values[:, :1]
    return pd.DataFrame(values, [f"PATIENT-{number}" for number in range(120)], AWKWARD_NAMES)


def large_study(features, edges, **options):
    rng = np.random.default_rng(1)
    pairs = {tuple(sorted(pair)) for pair in rng.integers(features, size=(edges, 2)).tolist()}
    rows = [
        edge(
            f"GENE{a}",
            f"GENE{b}",
            support=rng.uniform(0.5, 1),
            effect=rng.normal(0, 0.5),
            p_value=rng.uniform() ** 40,
        )
        for a, b in sorted(pairs)
        if a != b
    ]
    return make_result(rows, isolated=[f"GENE{n}" for n in range(features)], **options)

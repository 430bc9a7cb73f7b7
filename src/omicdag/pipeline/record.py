"""The record of a run: what was asked, what was done to the data and what was found in them."""

import json
import platform
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import standardised
from omicdag.core.study import Study
from omicdag.io.tables.cells import numbers
from omicdag.methods.base import Fit
from omicdag.pipeline.plan import Plan
from omicdag.prepare.sheet.columns import categories
from omicdag.prepare.sheet.outcomes import summary
from omicdag.version import __version__

LEADING_FEATURES = 8
_LIBRARIES = ("numpy", "scipy", "pandas", "numba")


@dataclass(frozen=True, eq=False)
class Findings:
    """What one step adds to a result's record, tables and arrays."""

    record: Any
    tables: dict[str, pd.DataFrame] = field(default_factory=dict)
    arrays: dict[str, Array] = field(default_factory=dict)


def record_of(
    study: Study, plan: Plan, data: Dataset, fit: Fit, edges: pd.DataFrame, **parts: Any
) -> Any:
    """As JSON values, so that a saved record equals the one in memory."""
    prepared, settings, outcome = plan.prepared, plan.settings, data.outcome
    support = edges.loc[~edges["assumed"], "support"]
    estimable = settings.resamples and settings.method.gives_posterior
    record = {
        "settings": settings.as_record(),
        "data": {
            "samples": data.samples,
            "features": data.size,
            "kind": prepared.kind,
            "sample_worth": data.worth,
        },
        "outcome": outcome
        and {"name": outcome.name, "kind": outcome.kind, "summary": summary(outcome)},
        "notes": prepared.decisions.notes,
        "shareable_notes": prepared.decisions.shareable_notes,
        "methods": [] if plan.too_few_samples else list(map(asdict, prepared.decisions.statements)),
        "edge_test": settings.method.needs_edge_test and not settings.keep_all,
        "hidden_factors": _described_factors(plan, data.factors),
        "search": {**fit.details, "notes": fit.notes},
        "expected_false_share": (
            float((1 - support).sum() / max(len(support), 1)) if estimable else None
        ),
        "why_empty": None if len(edges) else plan.too_few_samples or _why_empty(plan),
        "versions": {
            "omicdag": __version__,
            "python": platform.python_version(),
            **{library: version(library) for library in _LIBRARIES},
        },
        "inputs": dict(study.sources),
        **parts,
    }
    return json.loads(json.dumps(record, default=lambda value: value.item()))


def _why_empty(plan: Plan) -> str:
    return (
        f"No pair has enough evidence for an edge in {plan.problem.data.samples:,} samples. "
        "More samples, or fewer features, would help; the nearest misses are listed."
    )


def _described_factors(plan: Plan, factors: Floats) -> list[dict[str, Any]]:
    declared, described = plan.problem.data, []
    for number, factor in enumerate(factors.T, 1):
        correlations = declared.adjusted @ factor / np.sqrt(declared.dof * (factor @ factor))
        leading = np.argsort(-np.abs(correlations), kind="stable")[:LEADING_FEATURES]
        shares = {name: _explained(factor, cells) for name, cells in plan.prepared.sheet.items()}
        described.append(
            {
                "name": f"factor {number}",
                "variance_share": float(np.square(correlations).mean()),
                "leading_features": [declared.features[f] for f in leading],
                "sheet_r2": {name: share for name, share in shares.items() if share is not None},
            }
        )
    return described


def _explained(factor: Floats, cells: "pd.Series[str]") -> float | None:
    """The adjusted R² of a factor on a column, so that many categories earn nothing by chance."""
    known = cells.notna().to_numpy()
    cells, samples = cells[known], int(known.sum())
    if samples < 5 or (levels := cells.nunique()) < 2:
        return None
    y, quantity = standardised(factor[None, known])[0], numbers(cells)
    if quantity is not None and levels > min(20, samples / 3) and np.isfinite(quantity).all():
        used, share = 1, (standardised(quantity[None, :])[0] @ y / (samples - 1)) ** 2
    else:
        codes = categories(cells).codes
        used = int(codes.max())
        share = (np.bincount(codes, y) ** 2 / np.bincount(codes)).sum() / (samples - 1)
    if used > samples / 2:
        return None
    return float(max(1 - (1 - share) * (samples - 1) / (samples - 1 - used), 0))

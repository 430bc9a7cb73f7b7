"""The record of a run: what was asked, what was done to the data and what was found in them."""

import json
import platform
from dataclasses import asdict, dataclass, field
from importlib.metadata import version
from typing import Any

import pandas as pd

from omicdag.arrays import Array
from omicdag.core.dataset import Dataset
from omicdag.core.study import Study
from omicdag.methods.base import Fit
from omicdag.pipeline.planning.plan import Plan
from omicdag.search.signals import is_measured
from omicdag.version import __version__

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
    """As JSON values, so that a saved record equals the one in memory. `parts` join it."""
    prepared, settings = plan.prepared, plan.settings
    support = edges.loc[~edges["assumed"], "support"]
    estimable = settings.resamples and settings.method.gives_posterior
    record = {
        "settings": settings.as_record(),
        "data": {
            "samples": data.samples,
            "features": is_measured(data.features).sum(),
            "kind": prepared.kind,
            "sample_worth": data.worth,
        },
        **parts,
        "notes": prepared.decisions.notes,
        "shareable_notes": prepared.decisions.shareable_notes,
        "methods": [] if plan.too_few_samples else list(map(asdict, prepared.decisions.statements)),
        "edge_test": settings.method.needs_edge_test and not settings.keep_all,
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
    }
    return json.loads(json.dumps(record, default=lambda value: value.item()))


def _why_empty(plan: Plan) -> str:
    return (
        f"No pair has enough evidence for an edge in {plan.problem.data.samples:,} samples. "
        "More samples, or fewer features, would help; the nearest misses are listed."
    )

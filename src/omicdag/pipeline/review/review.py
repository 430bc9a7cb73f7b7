"""From the search's pairs to those that are put up for selection."""

from typing import Any

import numpy as np
import pandas as pd

from omicdag.core.dataset import Dataset
from omicdag.pipeline.near_copies import pooled
from omicdag.pipeline.plan import Plan
from omicdag.pipeline.review.arrows import ALIKE, with_named_colliders, with_trusted_arrows
from omicdag.pipeline.review.graph import Graph
from omicdag.pipeline.review.mediation import Mediation
from omicdag.pipeline.review.noise import discounted, estimated_noise


def reviewed(pairs: pd.DataFrame, plan: Plan, data: Dataset) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The pairs with their final support and arrows, and what the run's record says of that."""
    prepared, settings = plan.prepared, plan.settings
    shares: dict[str, float] = {}
    if settings.method.gives_posterior and plan.problem.score.is_regression:
        pairs, shares = _without_noise(pairs, plan, data)
    pairs = pooled(pairs, data, prepared.plain, prepared.decisions.aliases)
    if settings.arrows == "trusted":
        is_suspect = np.isin(data.features.table, list(shares)) | (data.worth < 1)
        pairs, why = with_trusted_arrows(pairs, data, is_suspect)
    else:
        pairs, why = with_named_colliders(pairs, data.features), ALIKE
    return pairs, {
        "measurement_noise": max(shares.values(), default=None),
        "arrows": {"rule": settings.arrows, "why_undirected": why},
    }


def _without_noise(
    pairs: pd.DataFrame, plan: Plan, data: Dataset
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Also the mean share of noise in each table that evidently has some."""
    decisions, features, shares = plan.prepared.decisions, data.features, {}
    mediation = Mediation(data, np.zeros(data.size))
    for table in features.tables:
        nodes = (features.table == table) & ~features.is_discrete
        graph = Graph.believed(pairs, data.size)
        if nodes.any() and (noise := estimated_noise(graph, mediation, nodes)):
            pairs, known = discounted(pairs, mediation, noise), mediation.known[nodes].mean()
            shares[table] = round(float(known + noise.mean * (1 - known)), 2)
            decisions.note(
                f"About {shares[table]:.0%} of a feature's variance{table and f' in {table}'} "
                "behaves as measurement noise, so edges that it would explain have less support"
            )
    if shares:
        decisions.state(
            "Measurement noise was estimated from the dependence between features two steps "
            "apart, and each edge's support was multiplied by the probability that noise in a "
            "neighbouring feature did not explain it"
        )
    return pairs, shares

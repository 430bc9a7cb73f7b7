"""From the search's pairs to those that are put up for selection."""

from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.review.arrows import ALIKE, with_named_colliders, with_trusted_arrows
from omicdag.pipeline.review.coincidences import without_coincidences
from omicdag.pipeline.review.colliders import Standing
from omicdag.pipeline.review.graph import Graph
from omicdag.pipeline.review.mediation import Mediation
from omicdag.pipeline.review.near_copies import with_alternatives
from omicdag.pipeline.review.noise import estimated_noise, without_noise
from omicdag.pipeline.review.recodings import with_finest_codings

TOO_NOISY = 0.4  # With half their variance noise, simulated counts get a fifth of arrows wrong.
CHANCE_FACTORS, CHANCE_WORTH = 1, 0.8  # What 30 samples of a clean network can show by chance.


def reviewed(pairs: pd.DataFrame, plan: Plan, data: Dataset) -> tuple[pd.DataFrame, dict[str, Any]]:
    """The pairs with their final support and arrows, and what the run's record says of that."""
    settings = plan.settings
    shares: dict[str, float] = {}
    rules, is_posterior = plan.problem.rules, settings.method.gives_posterior
    if is_posterior and data.levels is not None:
        pairs = without_coincidences(pairs, data, rules.possible_pairs())
    elif is_posterior and plan.problem.score.is_regression:
        pairs, shares = _allowing_for_noise(pairs, plan, data)
    pairs = with_alternatives(pairs, plan, data)
    if is_posterior and data.kind != "continuous":
        pairs = with_finest_codings(pairs, data, rules)
    if settings.arrows == "trusted":
        pairs, why = with_trusted_arrows(pairs, data, _standing(data, shares))
    else:
        pairs, why = with_named_colliders(pairs, data.features), ALIKE
    return pairs, {
        "measurement_noise": max(shares.values(), default=None),
        "arrows": {"rule": settings.arrows, "why_undirected": why},
    }


def _allowing_for_noise(
    pairs: pd.DataFrame, plan: Plan, data: Dataset
) -> tuple[pd.DataFrame, dict[str, float]]:
    """Also the mean share of noise in each table that evidently has some."""
    decisions, features, shares = plan.prepared.decisions, data.features, {}
    mediation = Mediation(data, plan.prepared.counting_noise)
    for table in features.tables:
        nodes = (features.table == table) & ~features.is_discrete
        graph = Graph.believed(pairs, data.size)
        if nodes.any() and (noise := estimated_noise(graph, mediation, nodes)):
            pairs, known = without_noise(pairs, mediation, noise), mediation.known[nodes].mean()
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


def _standing(data: Dataset, noise: dict[str, float]) -> Ints:
    confounded = [
        name
        for name, model in data.dependence.items()
        if model.count > CHANCE_FACTORS or model.worth < CHANCE_WORTH
    ]
    swamped = [name for name, share in noise.items() if share >= TOO_NOISY]
    among = [np.isin(data.features.table, tables) for tables in (swamped, [*noise, *confounded])]
    return np.select(among, [Standing.UNFIT, Standing.SUSPECT], Standing.SOUND)

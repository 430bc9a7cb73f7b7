"""Hazard ratios, odds ratios and slopes for the edges of an outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import keep
from omicdag.core.significance import chi_square_p
from omicdag.families.outcome.score import OutcomeScore

COLUMNS = ["effect", "effect_low", "effect_high", "p_value", "size", "effect_type", "note"]
_TYPES = {"continuous": "standardised_slope", "survival": "hazard_ratio"}


def outcome_effects(
    data: Dataset, parents: Ints, level_names: Sequence[Sequence[str]] = ()
) -> pd.DataFrame:
    """One row for each parent, from one model of them all and the covariates.

    Where a parent has several coefficients, the clearest stands for them and the note says which.
    The p-value is the likelihood-ratio test's, of all of them.
    """
    assert data.outcome is not None
    if not len(parents):
        return pd.DataFrame(columns=COLUMNS)
    score, own = OutcomeScore(data.only(parents)), np.arange(len(parents))
    fitted = score.estimates(own)
    without = keep(np.tile(own, (len(own), 1)), ~np.eye(len(own), dtype=bool))
    loss = score.log_likelihood(own[None, :]) - score.log_likelihood(without)
    p_values = chi_square_p(2 * loss, score.free(own[:, None]))
    linear = data.outcome.kind == "continuous"
    width = stdtrit(max(data.samples - len(fitted.columns), 1), 0.975) if linear else ndtri(0.975)

    rows = []
    for at, parent in enumerate(parents.tolist()):
        slopes = fitted.coefficients[:, fitted.columns == at]
        errors = fitted.errors[:, fitted.columns == at]
        clearest = np.unravel_index(np.abs(slopes / errors).argmax(), slopes.shape)
        interval = slopes[clearest] + np.array([0, -width, width]) * errors[clearest]
        notes = ["estimated after selection"]
        if data.features.kind[parent] == "ordered":
            notes.append("per level")
        elif level_names and level_names[parent]:
            levels = level_names[parent]
            notes.append(f"level {levels[int(clearest[1]) + 1]} against {levels[0]}")
        if len(slopes) > 1:  # Names of classes come from the sheet, which is not for sharing.
            notes.append(f"class {clearest[0] + 2} against class 1")
        effect = interval if linear else np.exp(interval.clip(-300, 300))
        kind = _TYPES.get(data.outcome.kind, "odds_ratio")
        rows.append([*effect, p_values[at], 1.0, kind, "; ".join(notes)])
    return pd.DataFrame(rows, columns=COLUMNS)


def checked_against_factors(effects: pd.DataFrame, data: Dataset, parents: Ints) -> pd.DataFrame:
    """Say of each edge whether it holds with the hidden factors in the outcome's model too."""
    if not data.factors.shape[1] or not len(parents):
        return effects
    beside = replace(data, covariates=np.hstack([data.covariates, data.factors]))
    again = outcome_effects(beside, parents)
    null = np.where(effects["effect_type"] == "standardised_slope", 0, 1)
    holds = (again["p_value"] < 0.05) & ((again["effect"] > null) == (effects["effect"] > null))
    verdict = np.where(holds, "; survives", "; does not survive")
    return effects.assign(note=effects["note"] + verdict + " adjustment for hidden factors")

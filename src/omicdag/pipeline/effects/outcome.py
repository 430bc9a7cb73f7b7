"""Hazard ratios, odds ratios and slopes for the edges of an outcome."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import ndtri, stdtrit

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.decisions import SMALLEST_GROUP
from omicdag.core.significance import chi_square_p
from omicdag.families.outcome.score import Estimates, OutcomeScore

COLUMNS = ["effect", "effect_low", "effect_high", "p_value", "size", "effect_type", "note"]
_TYPES = {"continuous": "standardised_slope", "survival": "hazard_ratio"}


def outcome_effects(
    data: Dataset, parents: Ints, level_names: Sequence[Sequence[str]] = ()
) -> pd.DataFrame:
    """One row for each parent, from one model of them all and the covariates.

    Where a parent has several coefficients, the clearest stands for them and the note says which.
    The p-value is the likelihood-ratio test's, of all of them.
    """
    return effects_in_place_of_leads(data, list(parents[:, None]), level_names)


def effects_in_place_of_leads(
    data: Dataset, sets: Sequence[Ints], level_names: Sequence[Sequence[str]] = ()
) -> pd.DataFrame:
    """The same for each member of each set, beside the first members of the other sets."""
    assert data.outcome is not None
    if not sets:
        return pd.DataFrame(columns=COLUMNS)
    members = np.concatenate(sets)
    leads = np.cumsum([0, *map(len, sets[:-1])])
    score, rows = OutcomeScore(data.only(members)), []
    common = np.ones((1, 1), bool)
    if classes := data.outcome.classes:
        sizes = np.bincount(data.outcome.values.astype(np.int64), minlength=len(classes))
        common = sizes[1:, None] >= SMALLEST_GROUP
    for at, node in enumerate(members.tolist()):
        others = np.delete(leads, np.searchsorted(leads, at, side="right") - 1)
        family = np.append(others, at)
        fitted = score.estimates(family)
        gain = score.log_likelihood(family[None, :]) - score.log_likelihood(others[None, :])
        p_value = chi_square_p(2 * gain, score.free(np.array([[at]])))[0]
        slopes = fitted.coefficients[:, fitted.columns == at]
        errors = fitted.errors[:, fitted.columns == at]
        clearest = np.unravel_index((np.abs(slopes / errors) * common).argmax(), slopes.shape)
        notes = ["estimated after selection"]
        if data.features.kind[node] == "ordered":
            notes.append("per level")
        elif data.features.kind[node] == "categorical" and level_names:
            levels = level_names[node]
            notes.append(f"level {levels[int(clearest[1]) + 1]} against {levels[0]}")
        if len(slopes) > 1:  # Names of classes come from the sheet, which is not for sharing.
            notes.append(f"class {clearest[0] + 2} against class 1")
        effect = interval(data, fitted, slopes[clearest], errors[clearest])
        rows.append([*effect, p_value, 1.0, effect_type(data.outcome), "; ".join(notes)])
    return pd.DataFrame(rows, columns=COLUMNS)


def effect_type(outcome: Outcome) -> str:
    return _TYPES.get(outcome.kind, "odds_ratio")


def interval(data: Dataset, fitted: Estimates, slope: float, error: float) -> Floats:
    """A coefficient as a slope or a ratio, and the ends of its 95% interval."""
    assert data.outcome is not None
    linear = data.outcome.kind == "continuous"
    width = stdtrit(max(data.samples - len(fitted.columns), 1), 0.975) if linear else ndtri(0.975)
    ends = slope + np.array([0, -width, width]) * error
    return np.asarray(ends if linear else np.exp(ends.clip(-300, 300)))


def checked_against_factors(effects: pd.DataFrame, data: Dataset, parents: Ints) -> pd.DataFrame:
    """Say of each edge whether it holds with the hidden factors in the outcome's model too."""
    if not data.factors.shape[1] or not len(parents):
        return effects
    beside = replace(data.given({}), covariates=np.hstack([data.covariates, data.factors]))
    again = outcome_effects(beside, parents)
    null = np.where(effects["effect_type"] == "standardised_slope", 0, 1)
    holds = (again["p_value"] < 0.05) & ((again["effect"] > null) == (effects["effect"] > null))
    verdict = np.where(holds, "; survives", "; does not survive")
    return effects.assign(note=effects["note"] + verdict + " adjustment for hidden factors")

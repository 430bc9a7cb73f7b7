"""Dropping the features that cannot help, and filling the gaps of the rest."""

from dataclasses import replace

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.dataset import Dataset
from omicdag.core.regression import project_out, span, standardised, sum_of_squares
from omicdag.errors import counted
from omicdag.prepare.values import gaps
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.twins import correlated_twins, identical_twins

_FEWEST_DETECTIONS = 3
_FEWEST_SAMPLES_TO_JUDGE = 8


def drop_uninformative(features: Features, *, counts: bool) -> None:
    features.drop(np.isnan(features.values).mean(axis=1) > 0.5, "mostly missing")
    highest, lowest = (extreme.reduce(features.values, axis=1) for extreme in (np.fmax, np.fmin))
    # Averaging and logging leave rounding errors in what was one value.
    features.drop(highest - lowest <= 1e-13 * np.abs(highest), "constant")
    if counts and features.values.shape[1] >= _FEWEST_SAMPLES_TO_JUDGE:
        # Such features would pass for twins whenever their few reads fell in the same samples.
        rare = np.count_nonzero(features.values > 0, axis=1) < _FEWEST_DETECTIONS
        features.drop(rare, f"detected in fewer than {_FEWEST_DETECTIONS} samples")


def clean_discrete(
    features: Features, most_variable: int | None, merge_twins: bool, rng: np.random.Generator
) -> None:
    if most_variable:  # By the chance that two samples differ.
        counts = (np.unique(row[~np.isnan(row)], return_counts=True)[1] for row in features.values)
        differing = np.array([1 - (n @ n) / n.sum() ** 2 for n in counts])
        features.keep_most_variable(differing, most_variable)
    if merge_twins:
        features.merge_twins(identical_twins(np.nan_to_num(features.values, nan=np.inf)))
    missing = np.isnan(features.values)
    features.values[missing] = 0
    _draw(features, missing, np.empty((missing.shape[1], 0)), 0, rng)


def clean_continuous(
    features: Features,
    covariates: Floats,
    most_variable: int | None,
    merge_twins: bool,
    rng: np.random.Generator,
) -> None:
    basis, missing, names = span(covariates), np.isnan(features.values), features.names
    gaps.fill_with_expected(features.values, missing, basis)
    centred = replace(Dataset.of(standardised(features.values)), covariates=covariates)
    features.drop(~centred.varying, "constant once adjusted")
    if most_variable:
        variances = sum_of_squares(project_out(features.values, basis))
        features.keep_most_variable(variances, most_variable)
    if merge_twins and centred.dof >= _FEWEST_SAMPLES_TO_JUDGE - 1:
        adjusted = features.remaining(names, centred.adjusted)
        features.merge_twins(correlated_twins(adjusted, centred.dof))
    missing = features.remaining(names, missing)
    _draw(features, missing, basis, gaps.FEW, rng)


def _draw(
    features: Features, missing: Bools, basis: Floats, few: float, rng: np.random.Generator
) -> None:
    """Fill gaps at random where their share is above `few`, and record all that were filled."""
    share = missing.mean(axis=1)
    filled, drawn = share > 0, share > few
    if not filled.any():
        return
    gaps.fill_with_draws(features.values, missing, basis, drawn, rng)
    ways = {"the median": filled & ~drawn, "random observed values": drawn}
    how = [f"{way} in {counted(int(n), 'feature')}" for way, f in ways.items() if (n := f.sum())]
    features.decisions.transformed(features.named(filled), "gaps filled")
    features.decisions.note(
        f"Filled {counted(int(missing.sum()), 'missing value')}, with {' and with '.join(how)}"
    )

"""Dropping the features that cannot help, and filling the gaps of the rest."""

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.regression import TOLERANCE, project_out, sum_of_squares
from omicdag.errors import counted
from omicdag.prepare.values import gaps
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.sums import exact_sums
from omicdag.prepare.values.twins import FEWEST_DOF, correlated_twins, identical_twins
from omicdag.runtime.threads import blocks, map_blocks
from omicdag.wording import in_words

FEWEST_DETECTIONS = 3
_MOST_MISSING = 0.5
# A gap below a detection limit says that the value is low, so such a feature can lack more.
_MOST_UNDETECTED, _FEWEST_DETECTED, _LOW = 0.8, 10, 0.5
_FEWEST_FOR_LEVEL = 20
_SAMPLES_FOR_SUMS, _FEATURES_FOR_SUMS = 1000, 500


def clean_discrete(
    features: Features, most_variable: int | None, merge_twins: bool, rng: np.random.Generator
) -> None:
    features.drop(np.isnan(features.values).mean(axis=1) > _MOST_MISSING, "mostly missing")
    _drop_constant(features)
    if most_variable:  # By the chance that two samples differ.
        counts = (np.unique(row[~np.isnan(row)], return_counts=True)[1] for row in features.values)
        differing = np.array([1 - (n @ n) / n.sum() ** 2 for n in counts])
        features.keep_most_variable(differing, most_variable)
    if merge_twins:
        features.merge_twins(identical_twins(np.nan_to_num(features.values, nan=np.inf)))
    if (missing := np.isnan(features.values)).any():
        gaps.fill_with_levels(features.values, rng)
        _record_filling(features, missing, "with levels drawn at random")


def clean_continuous(
    features: Features,
    basis: Floats,
    most_variable: int | None,
    merge_twins: bool,
    rng: np.random.Generator,
) -> None:
    samples, dof = len(basis), len(basis) - basis.shape[1]
    lacks = np.count_nonzero(np.isnan(features.values), axis=1)
    most = 0 if most_variable else min(_MOST_UNDETECTED * samples, samples - _FEWEST_DETECTED)
    features.drop(lacks > max(most, _MOST_MISSING * samples), "mostly missing")
    _drop_constant(features)
    if features.kind == "counts" and features.scale.shifts and samples > FEWEST_DOF:
        # Such features would pass for twins whenever their few reads fell in the same samples.
        lowest = np.fmin.reduce(features.values, axis=1, keepdims=True)
        rare = np.count_nonzero(features.values > lowest, axis=1) < FEWEST_DETECTIONS
        features.drop(rare, f"detected in fewer than {FEWEST_DETECTIONS} samples")

    names, missing = features.names, np.isnan(features.values)
    gaps.fill_with_expected(features.values, missing, basis)
    adjusted, squares = _adjusted(features.values, basis)
    features.drop(squares == 0, "constant once adjusted")
    if most_variable:
        variances = squares / np.maximum(dof - missing.sum(axis=1), 1)
        features.keep_most_variable(features.remaining(names, variances), most_variable)
    if merge_twins and dof >= FEWEST_DOF:
        own, adjusted = features.remaining(names, missing), features.remaining(names, adjusted)
        if features.scale.shifts and not features.scale.depth and len(own) >= _FEWEST_FOR_LEVEL:
            adjusted = _adjusted(_levelled(features.values, own, basis), basis)[0]
        features.merge_twins(correlated_twins(adjusted, own, dof))
        _drop_sums(features)
    del adjusted
    if (missing := features.remaining(names, missing)).any():
        _fill(features, missing, basis, rng)


def _drop_constant(features: Features) -> None:
    highest, lowest = (extreme.reduce(features.values, axis=1) for extreme in (np.fmax, np.fmin))
    # Averaging and logging leave rounding errors in what was one value.
    features.drop(highest - lowest <= 1e-13 * np.abs(highest), "constant")


def _adjusted(values: Floats, basis: Floats) -> tuple[np.ndarray, Floats]:
    """The residuals at unit length in single precision, and their sums of squares."""
    adjusted, squares = np.empty(values.shape, np.float32), np.empty(len(values))

    def adjust(rows: slice) -> None:
        centred = values[rows] - values[rows].mean(axis=1, keepdims=True)
        residuals = project_out(centred, basis) if basis.shape[1] > 1 else centred
        left = sum_of_squares(residuals)
        squares[rows] = np.where(left > TOLERANCE**2 * sum_of_squares(centred), left, 0)
        adjusted[rows] = residuals / np.sqrt(np.maximum(left, 1e-300))[:, None]

    map_blocks(adjust, blocks(len(values), 2**18 // values.shape[1]))
    return adjusted, squares


def _levelled(values: Floats, missing: Bools, basis: Floats) -> Floats:
    """Less each sample's mean. Nearly empty channels would make twins of unrelated proteins."""
    centred = (values - values.mean(axis=1, keepdims=True)) * ~missing
    level = centred.sum(axis=0) / np.maximum((~missing).sum(axis=0), 1)
    levelled = np.where(missing, np.nan, values - level)
    gaps.fill_with_expected(levelled, missing, basis)
    return levelled


def _drop_sums(features: Features) -> None:
    """Their edges would be arithmetic. Amounts are added before a logarithm, and ratios after."""
    if len(features.names) > _FEATURES_FOR_SUMS:
        return
    for as_given in (False, True)[: 1 + bool(features.scale.shifts)]:
        names, values = features.names, features.values[:, :_SAMPLES_FOR_SUMS]
        if as_given:
            values = np.array(list(map(features.scale.invert, values, names)))
        for total, parts in exact_sums(values).items():
            chosen = features.among({names[total]}) & ~features.required
            features.drop(chosen, f"a sum of {in_words([names[part] for part in parts])}")


def _fill(features: Features, missing: Bools, basis: Floats, rng: np.random.Generator) -> None:
    names, lowness = features.names, gaps.fill_with_draws(features.values, missing, basis, rng)
    if lowness < _LOW:
        features.drop(missing.mean(axis=1) > _MOST_MISSING, "mostly missing")
        missing = features.remaining(names, missing)
    if lowness:
        low = gaps.expected_in_gaps(features.values, missing, lowness)
        features.fills = dict(zip(features.names, low.tolist(), strict=True))
    how = "as values below a detection limit" if lowness >= _LOW else "as missing at random"
    _record_filling(features, missing, f"{how}, from the features that predict them")


def _record_filling(features: Features, missing: Bools, how: str) -> None:
    if filled := features.named(np.asarray(missing.any(axis=1))):
        features.decisions.transformed(filled, "gaps filled")
        features.decisions.note(
            f"Filled {counted(int(missing.sum()), 'missing value')} in "
            f"{counted(len(filled), 'feature')} {how}"
        )

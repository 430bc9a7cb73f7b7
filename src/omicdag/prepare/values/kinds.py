"""Whether a table holds counts, continuous values or categories."""

from itertools import compress

import numpy as np
from scipy.special import pdtr

from omicdag.arrays import Bools, Floats
from omicdag.core.study import Kind
from omicdag.errors import InputError, examples
from omicdag.prepare.source import Extent, Source
from omicdag.prepare.values.scales import stay_far_from_zero

MOST_CODES = 10
_FEWEST_TO_SEE_CODES = 20  # Among fewer samples, rounded measurements take few values too.


def recognise(
    source: Source, extent: Extent, is_text: Bools, given: Kind | None
) -> tuple[Kind, Bools]:
    """Which features of a table are discrete, and the kind of the others if there are any."""
    glimpse, features, lowest, highest = (
        source.glimpse(),
        source.names,
        extent.lowest,
        extent.highest,
    )
    whole = ~(glimpse > np.floor(glimpse)).any(axis=1)
    coded = is_text | (whole & ~(highest - lowest >= MOST_CODES))
    if given == "counts" and (lowest < 0).any():
        negative = examples(compress(features, lowest < 0), 3)
        raise InputError(f"Counts cannot be negative, as in {negative}. Try --values continuous.")
    if given is not None:
        return given, is_text | (given == "discrete")
    if coded.all() and (is_text.any() or not _are_low_counts(glimpse)):
        return "discrete", coded
    varying = coded & ~is_text & (highest > lowest)
    if not (lowest < 0).any() and (whole.all() or _are_estimated_counts(glimpse[~is_text])):
        # A sheet-like table of ages and flags is whole too, but its flags are no rare counts.
        has_codes = varying.any() and not coded.all() and _stop_short(glimpse[varying])
        if not has_codes and (~coded).sum() >= is_text.sum() and not stay_far_from_zero(glimpse):
            return "counts", is_text
        return "continuous", is_text | varying
    # Logged counts of 0 and 1 stay whole, but then other features are mostly zero too.
    sparse = (~whole & ((glimpse == 0).mean(axis=1) > 0.5)).sum()
    balanced = sum(map(_has_balanced_levels, glimpse[varying]))
    has_codes = glimpse.shape[1] >= _FEWEST_TO_SEE_CODES and (balanced > sparse or not sparse)
    return "continuous", is_text | (varying & (has_codes or is_text.any()))


def _are_low_counts(values: Floats) -> bool:
    """Counts thin out gradually, whereas codes stop short at their last level."""
    observed = values[~np.isnan(values)]
    if observed.min(initial=1) != 0 or observed.max() <= 2:
        return False
    frequency = np.bincount(observed.astype(np.int64).clip(max=1000))
    return bool(not _stop_short(values) and frequency[-1] <= frequency[-2] / 2 + 2)


def _stop_short(values: Floats) -> bool:
    """Whether Poisson counts with these means would have gone beyond the highest values seen."""
    seen = ~np.isnan(values)
    filled, samples = np.where(seen, values, 0), np.maximum(seen.sum(axis=1), 1)
    log_chance = samples * np.log(pdtr(filled.max(axis=1), filled.sum(axis=1) / samples))
    return bool(log_chance.mean() <= -2)


def _are_estimated_counts(values: Floats) -> bool:
    """Quantifiers give fractions, but small values stay whole, or only rare features reach zero."""
    small = values[(values > 0) & (values < 10)]
    if len(small) <= 20 or not (values > 50).any():
        return False
    means, has_zero = np.nan_to_num(values).mean(axis=1), (values == 0).any(axis=1)
    rare, abundant = has_zero[(means > 0) & (means < 5)], has_zero[means > 100]
    sampled = min(len(rare), len(abundant)) >= 5 and rare.mean() > 0.7 and abundant.mean() < 0.3
    return bool(sampled or (small % 1 == 0).mean() > 0.3)


def _has_balanced_levels(row: Floats) -> bool:
    """A barely expressed gene can look coded, but then one value dominates."""
    counts = np.unique(row[~np.isnan(row)], return_counts=True)[1]
    return bool(counts.max() < 0.8 * counts.sum() and len(counts) < 6)

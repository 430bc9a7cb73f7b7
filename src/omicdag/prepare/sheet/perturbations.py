"""Which feature was perturbed in each sample, and screens in which nobody said so."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.errors import InputError, examples, suggestion

_CONTROLS = {"control", "ctrl", "none", "wt", "wildtype", "wild type", "wild-type", "-", "mock"}
_CONTROLS |= {"nt", "ntc", "non-targeting", "scramble", "scrambled", "untreated", "vehicle"}


def perturbed_features(cells: "pd.Series[str]", kept: Sequence[str], known: Sequence[str]) -> Ints:
    """Each sample's perturbed feature among those kept, or -1."""
    names, ids = cells.fillna(""), set(known)
    unknown = [n for n in names.unique() if n and n not in ids and n.casefold() not in _CONTROLS]
    if unknown:
        raise InputError(
            f"Column {cells.name!r} should name the feature perturbed in each sample, or be empty, "
            f"but has {examples(map(repr, unknown), 3)}.{suggestion(unknown[0], known)}"
        )
    return np.asarray(pd.Index(kept).get_indexer(pd.Index(names)), np.int64)


def screen_hint(values: Floats, features: Sequence[str], sheet: pd.DataFrame) -> str | None:
    """A message if the sheet names features, or each sample has lost a feature of its own."""
    for name, cells in sheet.items():
        named = cells.dropna().drop_duplicates()
        if len(named) >= 3 and named.isin(features).mean() > 0.8 and not named.str.isdigit().all():
            return f"Column {name} names features: if they were perturbed, say --perturbed {name}"
    if not 8 <= values.shape[1] <= 5 * len(values) or values.min() < 0:
        return None
    quartiles = np.quantile(values, [0.25, 0.5], axis=1)
    steady = quartiles[0] > 0.75 * quartiles[1]
    second = np.quantile(values, 0.05, axis=1, method="higher")
    lost = steady & (values.min(axis=1) < 0.2 * quartiles[1]) & (second > 0.5 * quartiles[1])
    if len(np.unique(values[lost].argmin(axis=1))) >= max(0.4 * values.shape[1], 0.7 * lost.sum()):
        return (
            "This looks like a knock-out screen: most samples lack one feature of their own. "
            "If so, name that feature in a column of the sheet and give it to --perturbed"
        )
    return None

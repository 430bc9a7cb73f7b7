"""Choosing the samples to use, and averaging those that belong together."""

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design, Survival
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import absent, categories, typed
from omicdag.prepare.sheet.outcomes import negative_times
from omicdag.prepare.values.twins import first_identical


def usable_samples(sheet: pd.DataFrame, empty: Bools, design: Design, decisions: Decisions) -> Ints:
    """The rows of the sheet that have values and all that the design needs, in order of id."""
    rows = np.argsort(sheet.index.to_numpy(str), kind="stable")

    def without(unusable: Bools, reason: str) -> Ints:
        if unusable.all():
            raise InputError(f"No sample is left: all are {reason}.")
        if unusable.any():
            dropped = counted(int(unusable.sum()), "sample")
            decisions.note(f"Dropped {dropped} {reason}", examples(sheet.index[rows[unusable]]))
        return rows[~unusable]

    rows = without(empty[rows], "without values")
    for column in dict.fromkeys(design.needed):
        rows = without(absent(sheet[column], design)[rows], f"without a value for {column}")
    return without(negative_times(sheet.iloc[rows], design), "with a time below zero")


def name_identical(values: Floats, ids: "pd.Index[str]", decisions: Decisions) -> None:
    if not 20 <= len(values) >= len(ids) / 50:  # Few features can coincide by chance.
        return
    first = first_identical(values.T)
    if len(repeats := np.flatnonzero(first != np.arange(len(first)))):
        decisions.note(
            f"Kept {counted(len(repeats), 'sample')} identical to another",
            examples(map("{} = {}".format, ids[repeats], ids[first[repeats]])),
        )


def group_means(values: Floats, group: Ints) -> Floats:
    """Each row's mean over the observed samples of each group."""
    return np.array(pd.DataFrame(values.T).groupby(group).mean().to_numpy().T, order="C")


def averaged_sheet(sheet: pd.DataFrame, design: Design) -> tuple[pd.DataFrame, Ints]:
    """One row for each value of `design.average`, and the row that each sample joins."""
    assert design.average is not None
    group = categories(sheet[design.average]).codes
    first = np.unique(group, return_index=True)[1]
    merged = sheet.iloc[first].copy()
    fixed = design.outcome_columns if isinstance(design.outcome, Survival) else ()
    for name in sheet.columns:
        codes = categories(sheet[name].fillna("")).codes
        if (codes == codes[first][group]).all():
            continue
        if name not in design.columns:
            del merged[name]
        elif name in (*fixed, design.perturbed) or (column := typed(sheet[name], design)).levels:
            raise InputError(
                f"{name} differs between samples with the same {design.average}, so they cannot "
                f"be averaged. Use --adjust {design.average} for the network within each."
            )
        else:
            merged[name] = [repr(float(v)) for v in group_means(column.values[None, :], group)[0]]
    return merged, group

"""Choosing the samples to use, and averaging those that belong together."""

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design, Survival
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import absent, categories, level_key, typed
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

    for column in dict.fromkeys(column for column, _ in design.where):
        rows = rows[_matches(sheet[column], design)[rows]]
        if not len(rows):
            raise InputError("No sample meets all the conditions of --where.")
    if design.where:
        decisions.note(
            f"Kept the {len(rows):,} of {counted(len(sheet), 'sample')} that meet --where",
            examples(map("=".join, design.where)),
        )
    rows = without(empty[rows], "without values")
    for column in dict.fromkeys(design.needed):
        rows = without(absent(sheet[column], design)[rows], f"without a value for {column}")
    return without(negative_times(sheet.iloc[rows], design), "with a time below zero")


def _matches(cells: "pd.Series[str]", design: Design) -> Bools:
    """Which samples have any of the values that --where gives for this column."""
    keys = {cell: level_key(cell) for cell in cells.dropna().unique()}
    wanted = [value for column, value in design.where if column == cells.name]
    for value in (value for value in wanted if level_key(value) not in keys.values()):
        raise InputError(
            f"--where {cells.name}={value} matches no sample: "
            f"that column holds {examples(sorted(keys), 8)}."
        )
    return cells.map(keys).isin(list(map(level_key, wanted))).to_numpy()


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
        if name in design.nodes:
            merged[name] = _agreed(sheet[name], group, design)
        elif name not in design.set_aside:
            del merged[name]
        elif name in (*fixed, design.perturbed) or (column := typed(sheet[name], design)).levels:
            raise InputError(
                f"{name} differs between samples with the same {design.average}, so they cannot "
                f"be averaged. Use --adjust {design.average} for the network within each."
            )
        else:
            merged[name] = list(map(repr, group_means(column.values[None, :], group)[0].tolist()))
    return merged, group


def _agreed(cells: "pd.Series[str]", group: Ints, design: Design) -> list[str | None]:
    """A node's value in each group: the mean of numbers, or the category if there is only one."""
    known = ~absent(cells, design)
    column = typed(cells[known], design)
    values = pd.Series(column.values).groupby(group[known])
    if column.levels is None:
        texts = values.mean().map(repr)
    else:
        texts = values.first()[values.nunique() == 1].astype(int).map(column.levels.__getitem__)
    return [texts.get(at) for at in range(group.max() + 1)]

"""Columns of the sheet as nodes of the network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.design import Design
from omicdag.core.nodes import NodeKind
from omicdag.core.study import Study
from omicdag.io.tables.cells import numbers
from omicdag.prepare.sheet.columns import ALL, absent, categories, names_groups, typed
from omicdag.prepare.values.kinds import MOST_CODES

_SAMPLES_PER_CATEGORY = 5  # With fewer on average, a column holds ids or remarks.


@dataclass(frozen=True, eq=False)
class SheetNode:
    """Numbers, or codes into `texts`, with NaN for gaps."""

    values: Floats
    kind: NodeKind
    texts: tuple[str, ...] = ()


def node_columns(study: Study, sheet: pd.DataFrame, design: Design) -> tuple[str, ...]:
    """The columns that --nodes names. One that is already a feature needs no second node."""
    if design.nodes != (ALL,) or ALL in sheet.columns:
        return tuple(name for name in design.nodes if name in study.sheet.columns)
    taken = {*design.set_aside, *study.features}
    return tuple(sorted(name for name in sheet.columns if name not in taken))


def read_node(
    cells: "pd.Series[str]", design: Design, declared: tuple[str, ...] | None
) -> SheetNode | None:
    """`declared` is as in `Study.categorical`. None if the column has too many categories."""
    name, known, values = str(cells.name), ~absent(cells, design), np.full(len(cells), np.nan)
    cells, is_forced = cells[known], name in design.categorical
    declared = None if name in design.numeric else declared
    if cells.empty:
        return SheetNode(values, "continuous")
    if declared and not is_forced:
        values[known] = cells.map({level: code for code, level in enumerate(declared)})
        return SheetNode(values, "ordered", declared)
    amounts = numbers(cells)
    is_text = amounts is None and name not in design.numeric
    most = max(MOST_CODES, len(cells) / _SAMPLES_PER_CATEGORY)
    if is_text and not is_forced and cells.nunique() > most:
        return None
    column = categories(cells) if declared is not None else typed(cells, design, MOST_CODES)
    if column.levels is None:
        values[known] = column.values
        return SheetNode(values, "continuous")
    is_label = is_forced or declared is not None or names_groups(name)
    if amounts is not None and not np.isnan(amounts).any() and not is_label:
        values[known] = amounts
        return SheetNode(values, "ordered")
    levels, codes = np.unique(column.levels, return_inverse=True)
    values[known] = codes[column.codes]
    is_usable = is_forced or len(levels) <= most
    return SheetNode(values, "categorical", tuple(levels.tolist())) if is_usable else None

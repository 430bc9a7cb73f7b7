"""Columns of the sheet as nodes of the network."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.decisions import Decisions
from omicdag.core.design import ALL, AUTO, NONE, Design
from omicdag.core.nodes import SHEET, NodeKind
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.io.tables.cells import numbers
from omicdag.prepare.sheet.columns import absent, categories, names_groups, typed
from omicdag.prepare.sheet.individuals import names_individuals
from omicdag.prepare.values.kinds import MOST_CODES

_SAMPLES_PER_CATEGORY = 5  # With fewer on average, a column holds ids or remarks.
_FEWEST_TEXTS, _TEXT_SHARE = 3, 0.25  # Fewer text columns in a table are notes on its samples.


@dataclass(frozen=True, eq=False)
class SheetNode:
    """Numbers, or codes into `texts`, with NaN for gaps."""

    values: Floats
    kind: NodeKind
    texts: tuple[str, ...] = ()


def node_columns(
    study: Study, sheet: pd.DataFrame, design: Design, decisions: Decisions
) -> tuple[str, ...]:
    """The columns that --nodes stands for. One that is already a feature needs no second node."""
    free = sorted(set(sheet.columns) - {*design.set_aside, *study.features})
    if design.nodes == (ALL,):
        if study.sheet.columns.empty:
            raise InputError("--nodes all needs a sample sheet. Use --samples.")
        decisions.about(SHEET).drop(filter(names_individuals, free), "it names individuals")
        return tuple(name for name in free if not names_individuals(name))
    if design.nodes != (AUTO,):
        named = () if design.nodes == (NONE,) else design.nodes
        return tuple(name for name in named if name in study.sheet.columns)
    moved = [
        name
        for name in free
        if name in study.moved
        and not names_individuals(name)
        and 1 < sheet[name].nunique() <= _most_categories(sheet[name])
    ]
    if len(moved) < max(_FEWEST_TEXTS, _TEXT_SHARE * (len(study.features) + len(study.moved))):
        return ()
    decisions.note(
        f"The table is of mixed types, so its text columns are nodes too: {examples(moved)}. "
        f"--nodes {NONE} leaves them out"
    )
    return tuple(moved)


def _most_categories(cells: "pd.Series[str]") -> float:
    return float(max(MOST_CODES, cells.count() / _SAMPLES_PER_CATEGORY))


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
    most = _most_categories(cells)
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

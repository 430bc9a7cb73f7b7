"""A study's tables and the sheet's nodes as blocks, each of one table and one kind."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats
from omicdag.core.constraints import Constraints
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.core.nodes import SHEET
from omicdag.core.study import Kind, Study, Table
from omicdag.errors import InputError, counted, examples
from omicdag.io.tables.cells import numbers
from omicdag.prepare.sheet.columns import ALL, absent, names_groups, typed
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.kinds import MOST_CODES, recognise

_FEWEST_TO_EXPECT_READS = 100  # On a smaller panel, a sound sample may have no count at all.
_SAMPLES_PER_CATEGORY = 5  # With fewer on average, a text column holds ids or remarks.


def tables_of(study: Study) -> dict[str, Table]:
    return dict(sorted(study.tables.items())) or {"": Table(slice(None), study.kind)}


def table_blocks(
    study: Study, design: Design, constraints: Constraints, decisions: Decisions
) -> list[Features]:
    """Each table's features in order of name, the discrete ones apart from the others."""
    moved = {*design.set_aside, *(name for name in design.nodes if name in study.sheet.columns)}
    wanted = set(study.features if constraints.features is None else constraints.features)
    blocks: list[Features] = []
    for name, table in tables_of(study).items():
        record, ids = decisions.about(name), study.features[table.columns]
        index = {id_: at for at, id_ in enumerate(ids) if id_ not in moved}
        # Unwanted numbers stay for now: counts are told from a whole table, as is their depth.
        is_used = not wanted.isdisjoint(index)
        unused = [
            id_ for id_ in index if id_ not in wanted and (id_ in study.levels or not is_used)
        ]
        record.drop(unused, "not in --features")
        if names := sorted(index.keys() - set(unused)):
            values = study.values[:, table.columns].T[[index[id_] for id_ in names]]
            values[np.isinf(values)] = np.nan
            everyone, texts = np.ones(len(study.samples), bool), study.levels
            whole = Features(
                name, "continuous", names, values, everyone, record, constraints, texts
            )
            blocks += _by_kind(whole, table.kind, design)
    if not blocks:
        raise InputError("No feature is left once the covariates and the outcome are set aside.")
    return blocks


def _by_kind(table: Features, given: Kind | None, design: Design) -> Iterator[Features]:
    is_text, forced = table.among(set(table.texts)), table.among(set(design.categorical))
    kind, discrete = recognise(table.values, table.names, is_text, given)
    discrete = (discrete | forced) & (is_text | ~table.among(set(design.numeric)))
    kind = "discrete" if discrete.all() else "continuous" if kind == "discrete" else kind
    how = "as declared" if given else "going by their values (--values overrides this)"
    table.decisions.note(f"The features are {kind}, {how}")
    if discrete.any() and not discrete.all():
        table.decisions.note(
            f"Took {counted(int(discrete.sum()), 'feature')} as discrete: "
            f"{examples(table.named(discrete), 3)}"
        )
    if kind == "counts" and len(table.names) >= _FEWEST_TO_EXPECT_READS:
        measured = (table.values > 0).any(axis=0)
    else:
        measured = ~np.isnan(table.values).all(axis=0)
    values = table.values if measured.all() else table.values[:, measured]
    texts = {**dict.fromkeys(table.named(forced), ()), **table.texts}
    table = replace(table, values=values, measured=measured, texts=texts)
    return _split(table, kind, discrete)


def _split(table: Features, kind: Kind, discrete: Bools) -> Iterator[Features]:
    kinds: tuple[tuple[Kind, Bools], ...] = (("discrete", discrete), (kind, ~discrete))
    for own_kind, rows in kinds:
        if rows.any():
            values = table.values if rows.all() else table.values[rows]
            yield replace(table, kind=own_kind, names=table.named(rows), values=values)


def sheet_nodes(study: Study, sheet: pd.DataFrame, design: Design) -> tuple[str, ...]:
    """The columns that --nodes names. One that is already a feature needs no second node."""
    if design.nodes != (ALL,) or ALL in sheet.columns:
        return tuple(name for name in design.nodes if name in study.sheet.columns)
    taken = {*design.set_aside, *study.features}
    return tuple(sorted(name for name in sheet.columns if name not in taken))


def sheet_blocks(
    sheet: pd.DataFrame, design: Design, constraints: Constraints, decisions: Decisions
) -> list[Features]:
    """The columns of `design.nodes`, with NaN for their gaps."""
    record, texts = decisions.about(SHEET), {}
    values = np.full((len(design.nodes), len(sheet)), np.nan)
    discrete, usable = np.zeros(len(values), bool), np.ones(len(values), bool)
    for at, name in enumerate(design.nodes):
        known = ~absent(sheet[name], design)
        values[at, known], discrete[at], levels = _node(sheet[name][known], design)
        if levels is not None:
            texts[name] = levels
            most = max(MOST_CODES, known.sum() / _SAMPLES_PER_CATEGORY)
            usable[at] = name in design.categorical or len(levels) <= most
    record.drop(compress(design.nodes, ~usable), "too many categories")
    names, everyone = list(compress(design.nodes, usable)), np.ones(len(sheet), bool)
    table = Features(
        SHEET, "continuous", names, values[usable], everyone, record, constraints, texts
    )
    return list(_split(table, "continuous", discrete[usable]))


def _node(cells: "pd.Series[str]", design: Design) -> tuple[Floats, bool, tuple[str, ...] | None]:
    """A column's values, whether they are discrete, and their sorted levels if not ordered."""
    if cells.empty:
        return np.empty(0), False, None
    name, column = str(cells.name), typed(cells, design, MOST_CODES)
    if column.levels is None:
        return column.values, False, None
    amounts = numbers(cells)
    is_label = name in design.categorical or names_groups(name)
    if amounts is not None and not np.isnan(amounts).any() and not is_label:
        return amounts, True, None
    levels, codes = np.unique(column.levels, return_inverse=True)
    return codes[column.codes].astype(np.float64), True, tuple(levels.tolist())

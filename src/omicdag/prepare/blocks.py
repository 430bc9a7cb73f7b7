"""A study's tables and the sheet's nodes as blocks, each of one table and one kind."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import compress

import numpy as np
import pandas as pd

from omicdag.arrays import Bools
from omicdag.core.constraints import Constraints
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.core.nodes import SHEET
from omicdag.core.study import Kind, Study, Table
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.nodes import read_node
from omicdag.prepare.source import Source
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.kinds import recognise

_FEWEST_TO_EXPECT_READS = 100  # On a smaller panel, a sound sample may have no count at all.


def tables_of(study: Study) -> dict[str, Table]:
    return dict(sorted(study.tables.items())) or {"": Table(slice(None), study.kind)}


def table_blocks(
    study: Study, design: Design, constraints: Constraints, decisions: Decisions
) -> list[Features]:
    """Each table's features in order of name, the discrete ones apart from the others."""
    moved = {*design.set_aside, *(name for name in design.nodes if name in study.sheet.columns)}
    wanted = set(study.features if constraints.features is None else constraints.features)
    by_id = np.argsort(np.array(study.samples), kind="stable")
    blocks: list[Features] = []
    for name, table in tables_of(study).items():
        record, places = decisions.about(name), range(len(study.features))[table.columns]
        index = {study.features[at]: at for at in places if study.features[at] not in moved}
        # Unwanted numbers stay for now: counts are told from a whole table, as is their depth.
        is_used = not wanted.isdisjoint(index)
        unused = [n for n in index if n not in wanted and (n in study.levels or not is_used)]
        record.drop(unused, "not in --features")
        if names := sorted(index.keys() - set(unused)):
            source = Source(study.values, by_id, np.array([index[n] for n in names]), names)
            whole = _block(name, source, record, constraints)
            whole.texts, whole.orders = study.levels, study.categorical
            blocks += _by_kind(whole, table.kind, design)
    if not blocks:
        raise InputError("No feature is left once the covariates and the outcome are set aside.")
    return blocks


def _block(table: str, source: Source, record: Decisions, constraints: Constraints) -> Features:
    unread, everyone = np.empty((len(source.names), 0)), np.ones(len(source.samples), bool)
    return Features(
        table, "continuous", source, source.names, unread, everyone, record, constraints
    )


def _by_kind(table: Features, given: Kind | None, design: Design) -> Iterator[Features]:
    source, extent = table.source, table.source.extent()
    is_text, forced = table.among(table.texts), table.among(design.categorical)
    seen = replace(source, samples=source.samples[extent.seen]) if extent.seen.any() else source
    kind, discrete = recognise(seen, extent, is_text, given)
    discrete = (discrete | forced) & (is_text | ~table.among(design.numeric))
    kind = "discrete" if discrete.all() else "continuous" if kind == "discrete" else kind
    how = "as declared" if given else "going by their values (--values overrides this)"
    table.decisions.note(f"The features are {kind}, {how}")
    if discrete.any() and not discrete.all():
        table.decisions.note(
            f"Took {counted(int(discrete.sum()), 'feature')} as discrete: "
            f"{examples(table.named(discrete), 3)}"
        )
    expects_reads = kind == "counts" and len(table.names) >= _FEWEST_TO_EXPECT_READS
    table.measured[source.samples] = extent.positive if expects_reads else extent.seen
    table.unordered = {name for name in table.named(is_text) if not table.orders.get(name)}
    table.unordered |= set(table.named(forced))
    table.lowest = dict(zip(table.names, extent.lowest.tolist(), strict=True))
    return _split(table, kind, discrete)


def _split(table: Features, kind: Kind, discrete: Bools) -> Iterator[Features]:
    kinds: tuple[tuple[Kind, Bools], ...] = (("discrete", discrete), (kind, ~discrete))
    for own_kind, rows in kinds:
        if names := table.named(rows):
            own = replace(table, kind=own_kind, names=names, values=table.values[rows])
            yield replace(own, source=table.source.only(names))


def sheet_blocks(
    study: Study, sheet: pd.DataFrame, design: Design, constraints: Constraints, record: Decisions
) -> list[Features]:
    """The columns of `design.nodes`, loaded, with NaN for their gaps."""
    nodes = [read_node(sheet[name], design, study.categorical.get(name)) for name in design.nodes]
    record.drop(compress(design.nodes, (node is None for node in nodes)), "too many categories")
    usable = {name: node for name, node in zip(design.nodes, nodes, strict=True) if node}
    if not usable:
        return []
    values = np.array([node.values for node in usable.values()])
    source = Source(values.T, np.arange(len(sheet)), np.arange(len(usable)), list(usable))
    table = replace(
        _block(SHEET, source, record, constraints),
        values=values,
        texts={name: node.texts for name, node in usable.items()},
        unordered={name for name, node in usable.items() if node.kind == "categorical"},
    )
    discrete = np.array([node.kind != "continuous" for node in usable.values()])
    return list(_split(table, "continuous", discrete))

"""From a study as read to a data set that methods can trust."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Constraints
from omicdag.core.dataset import Dataset
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.core.nodes import SHEET
from omicdag.core.regression import span
from omicdag.core.study import Kind, Study, per_table
from omicdag.errors import InputError, counted
from omicdag.io.matching import Ids
from omicdag.prepare.blocks import sheet_blocks, table_blocks, tables_of
from omicdag.prepare.finishing import Finished, coded, for_search, joined, measured
from omicdag.prepare.loading import fit_scale, load, shortlist
from omicdag.prepare.sheet.columns import Column, locate, typed
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.sheet.follow_up import with_follow_up
from omicdag.prepare.sheet.individuals import individuals
from omicdag.prepare.sheet.nodes import node_columns
from omicdag.prepare.sheet.outcomes import read_outcome
from omicdag.prepare.sheet.perturbations import perturbed_in, screen_hint
from omicdag.prepare.sheet.samples import averaged_sheet, name_identical, usable_samples
from omicdag.prepare.steps import state_steps
from omicdag.prepare.transform import Transforms
from omicdag.prepare.values.cleaning import clean_continuous, clean_discrete
from omicdag.prepare.values.features import Features, NothingLeftError
from omicdag.prepare.values.levels import strata

DEPTH = "log depth"


@dataclass(frozen=True, eq=False)
class Prepared:
    """A data set, with what is needed to explain it.

    Attributes:
        plain: The data set's values before ranking and scaling, in the input's units or their log.
            Discrete features hold codes into `level_names`.
        level_names: Each feature's levels, sorted, and none for a continuous one. It is empty
            if all are continuous.
        design: The design, under the true names of its columns.
        sheet: The sheet's rows for the data set's samples.
        transforms: The way from the input to `plain`, for new samples, and back.
        counting_noise: The share of each feature's variance that comes from counting reads.
    """

    data: Dataset
    plain: Floats
    level_names: tuple[tuple[str, ...], ...]
    kind: Kind | Literal["mixed"]
    design: Design
    covariates: Covariates
    sheet: pd.DataFrame
    decisions: Decisions
    transforms: Transforms
    counting_noise: Floats
    offsets_by_sample: pd.DataFrame

    @property
    def offsets(self) -> Floats:
        """Samples by tables: what was removed from the data set's values, but not from `plain`."""
        return self.offsets_by_sample.loc[self.sheet.index].to_numpy(np.float64)


def prepare(
    study: Study,
    design: Design,
    constraints: Constraints,
    rng: np.random.Generator,
    *,
    ranks: bool = True,
    merge_twins: bool = True,
) -> Prepared:
    """Samples and features come out sorted by id, so their order in the files plays no part."""
    decisions = Decisions()
    for note in study.notes:
        decisions.note_privately(note)
    design, sheet = locate(study, design)
    sheet = with_follow_up(sheet, design, decisions)
    transform = per_table("--transform", design.transform, tables_of(study))
    automatic = {name for name, how in transform.items() if how in (None, "auto")}
    automatic |= {SHEET} if automatic else set()
    most = per_table("--most-variable", design.most_variable, tables_of(study))

    blocks = table_blocks(study, design, constraints, decisions)
    empty = ~np.any([block.measured for block in blocks], axis=0)
    rows = usable_samples(sheet, empty, design, decisions)
    sheet, group = sheet.iloc[rows], None
    blocks = _each(blocks, lambda block: _scale(block, rows, block.table in automatic, design))
    if design.average:
        sheet, group = _averaged(blocks, sheet, design, decisions)
    if len(sheet) == 1:
        only = "The data hold only 1 sample" if len(study.samples) == 1 else "Only 1 sample is left"
        raise InputError(f"{only}, but a network is learned from the differences between samples.")
    declared = Covariates(tuple(typed(sheet[name], design) for name in design.adjust), len(sheet))
    declared.describe(decisions)
    if outcome := read_outcome(sheet, design, decisions):
        declared.compare_with(outcome, decisions)

    targets = perturbed_in(sheet[design.perturbed], Ids.of(study))[0] if design.perturbed else {}

    def read(block: Features) -> None:
        block.favoured = {*(constraints.regulators or ()), *targets}
        count = most[block.table]
        if count and block.source.is_sparse and block.kind != "discrete" and group is None:
            shortlist(block, _basis(_with_depths(declared, blocks), block), count)
        load(block, group)
        # Elsewhere, copies are named as they are averaged.
        keeps_copies = design.perturbed or design.time or not automatic
        if keeps_copies and block.kind != "discrete" and group is None:
            name_identical(block.values, sheet.index[block.measured], block.decisions)

    blocks = _each(blocks, read)
    covariates = _with_depths(declared, blocks)
    design = replace(design, nodes=node_columns(study, sheet, design, decisions))
    blocks += sheet_blocks(study, sheet, design, constraints, decisions.about(SHEET))

    def clean(block: Features) -> None:
        count = most.get(block.table)
        if block.kind != "discrete":
            clean_continuous(block, _basis(covariates, block), count, merge_twins, rng)
        else:  # Beside measurements in one table, the few discrete columns all stay.
            is_alone = sum(other.table == block.table for other in blocks) == 1
            clean_discrete(block, count if is_alone else None, merge_twins, rng)

    blocks = _each(blocks, clean)
    kind = _kind(blocks)

    def finish(block: Features) -> Finished:
        if block.kind == "discrete":
            return coded(block, kind == "mixed", individuals(sheet))
        values = block.values
        if block.table in automatic and not design.perturbed:  # Screens pool their noise.
            # In a time course, the extreme samples carry the signal.
            own = covariates.take(block.measured)
            values = for_search(block, own, ranks and not design.time, rng)
        return measured(block, values, len(rows) / len(sheet))

    whole = joined(list(map(finish, blocks)))
    data = Dataset(
        whole.nodes,
        whole.values,
        strata(covariates, decisions) if kind == "discrete" else covariates.matrix(bool(automatic)),
        np.empty((len(sheet), 0)),
        np.full(len(sheet), -1),
        outcome,
        measured={block.table: block.measured for block in blocks if not block.measured.all()},
    )
    may_be_screen = not design.perturbed and not whole.nodes.is_discrete.any()
    if may_be_screen and (hint := screen_hint(whole.plain, whole.nodes.names, sheet)):
        decisions.note(hint)
    state_steps(data, design, decisions)
    transforms = Transforms.by_table([block.table for block in blocks], whole.transforms)
    level_names = transforms.level_names if data.features.is_discrete.any() else ()
    offsets = {
        b.table: pd.Series(b.offsets, sheet.index[b.measured])
        for b in blocks
        if b.offsets is not None
    }
    return Prepared(
        data, whole.plain, level_names, kind, design, covariates, sheet, decisions, transforms,
        whole.counting_noise, pd.DataFrame(offsets, sheet.index).fillna(0),
    )  # fmt: skip


def _each(blocks: list[Features], step: Callable[[Features], None]) -> list[Features]:
    """The blocks that have features left after the step."""
    left = []
    for block in blocks:
        try:
            step(block)
            left.append(block)
        except NothingLeftError:
            if not left and block is blocks[-1]:
                raise
    return left


def _kind(blocks: list[Features]) -> Kind | Literal["mixed"]:
    kinds = {block.kind for block in blocks}
    return kinds.pop() if len(kinds) == 1 else "mixed" if "discrete" in kinds else "continuous"


def _scale(block: Features, rows: Ints, is_automatic: bool, design: Design) -> None:
    block.keep_samples(rows)
    if is_automatic and block.kind != "discrete":
        fit_scale(block, is_screen=bool(design.perturbed))
    if (wanted := block.constraints.features) is not None:
        block.drop(~block.among(set(wanted)), "not in --features")


def _averaged(
    blocks: list[Features], sheet: pd.DataFrame, design: Design, decisions: Decisions
) -> tuple[pd.DataFrame, Ints]:
    if _kind(blocks) == "discrete":
        raise InputError("Discrete features cannot be averaged. Use --adjust, or one row for each.")
    merged, group = averaged_sheet(sheet, design)
    decisions.note(
        f"Averaged {counted(len(sheet), 'sample')} into {len(merged):,} by {design.average}"
    )
    return merged, group


def _with_depths(declared: Covariates, blocks: list[Features]) -> Covariates:
    """Dividing by depth leaves some of it in low counts."""

    def depths() -> Iterator[Column]:
        for block in blocks:
            if block.scale.depth and not block.has_offsets and len(block.sizes) > 3:
                depth = np.full(declared.samples, np.log(block.sizes).mean())
                depth[block.measured] = np.log(block.sizes)
                yield Column(f"{block.table} {DEPTH}".strip(), depth)

    return Covariates((*declared.columns, *depths()), declared.samples)


def _basis(covariates: Covariates, block: Features) -> Floats:
    return span(covariates.take(block.measured).matrix())

"""From a study as read to a data set that methods can trust."""

from collections import Counter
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
from omicdag.core.nodes import SHEET, Nodes
from omicdag.core.regression import span, standardised
from omicdag.core.study import Kind, Study, per_table
from omicdag.errors import InputError, counted
from omicdag.prepare.blocks import sheet_blocks, sheet_nodes, table_blocks, tables_of
from omicdag.prepare.joining import Finished, joined
from omicdag.prepare.sheet.columns import Column, locate, typed
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.prepare.sheet.outcomes import read_outcome
from omicdag.prepare.sheet.perturbations import perturbed_features, screen_hint
from omicdag.prepare.sheet.samples import (
    averaged_sheet,
    group_means,
    name_identical,
    usable_samples,
)
from omicdag.prepare.values import scales
from omicdag.prepare.values.cleaning import clean_continuous, clean_discrete, drop_uninformative
from omicdag.prepare.values.features import Features, NothingLeftError
from omicdag.prepare.values.levels import encoded, name_levels, strata
from omicdag.prepare.values.normality import normalise
from omicdag.wording import in_words

DEPTH = "log depth"
_STEPS = {
    "log2(count / depth + 1)": "Counts were divided by size factors and log-transformed",
    "log2": "The values of {} were log-transformed",
    "gaps filled": "Missing values were imputed in {}",
    "samples rescaled": "Samples were rescaled to even out their noise",
    "normal scores": "Rank-based normal scores were taken of {} that failed a normality check",
}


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
    """

    data: Dataset
    plain: Floats
    level_names: tuple[tuple[str, ...], ...]
    kind: Kind | Literal["mixed"]
    design: Design
    covariates: Covariates
    sheet: pd.DataFrame
    decisions: Decisions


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
    ranks = ranks and not design.time  # In a time course, the extreme samples carry the signal.
    for note in study.notes:
        decisions.note_privately(note)
    design, sheet = locate(study, design)
    tables = tables_of(study)
    transform = per_table("--transform", design.transform, tables)
    most = per_table("--most-variable", design.most_variable, tables)
    automatic = {name for name in tables if transform[name] in (None, "auto")}

    blocks = table_blocks(study, design, constraints, decisions)
    empty = ~np.any([block.measured for block in blocks], axis=0)
    rows = usable_samples(sheet, empty, design, decisions)
    sheet = sheet.iloc[rows]
    blocks = _each(blocks, lambda block: _scaled(block, rows, sheet, block.table in automatic))
    if design.average:
        sheet = _average(blocks, sheet, design, decisions)
    design = replace(design, nodes=sheet_nodes(study, sheet, design))
    blocks += sheet_blocks(sheet, design, constraints, decisions)
    automatic |= {SHEET} if automatic else set()

    covariates = Covariates(tuple(typed(sheet[name], design) for name in design.adjust), len(sheet))
    covariates.describe(decisions)
    outcome = read_outcome(sheet, design, decisions)
    if outcome:
        covariates.refuse_if_they_fix(Column(outcome.name, outcome.values, outcome.classes or None))
    covariates = Covariates((*covariates.columns, *_depths(blocks)), len(sheet))

    def clean(block: Features) -> Features:
        drop_uninformative(block, counts=block.kind == "counts" and block.table in automatic)
        count = most.get(block.table)
        if block.kind != "discrete":
            matrix = covariates.take(block.measured).matrix()
            clean_continuous(block, matrix, count, merge_twins, rng)
        else:
            is_alone = sum(other.table == block.table for other in blocks) == 1
            clean_discrete(block, count if is_alone else None, merge_twins, rng)
        return block

    blocks = _each(blocks, clean)
    kind = _kind(blocks)

    def finish(block: Features) -> Finished:
        if block.kind == "discrete":
            return _coded(block, is_mixed=kind == "mixed")
        values = block.values
        if block.table in automatic and not design.perturbed:  # Screens pool their noise.
            values = _normalised(block, covariates.take(block.measured), ranks, rng)
        nodes = Nodes.of(block.names, table=block.table)
        return Finished(nodes, values, block.values, ((),) * len(nodes), block.measured)

    whole = joined(list(map(finish, blocks)))
    matrix = covariates.matrix(standardise=bool(automatic))
    data = Dataset(
        whole.nodes,
        whole.values,
        strata(covariates, decisions) if kind == "discrete" else matrix,
        np.empty((len(sheet), 0)),
        _perturbed(whole, study, sheet, design, decisions),
        outcome,
        measured={block.table: block.measured for block in blocks if not block.measured.all()},
    )
    _state_steps(data, design, decisions)
    level_names = whole.level_names if any(whole.level_names) else ()
    return Prepared(data, whole.plain, level_names, kind, design, covariates, sheet, decisions)


def _each(blocks: list[Features], step: Callable[[Features], Features]) -> list[Features]:
    """The blocks that have features left after the step."""
    left = []
    for block in blocks:
        try:
            left.append(step(block))
        except NothingLeftError:
            if not left and block is blocks[-1]:
                raise
    return left


def _kind(blocks: list[Features]) -> Kind | Literal["mixed"]:
    kinds = {block.kind for block in blocks}
    return kinds.pop() if len(kinds) == 1 else "mixed" if "discrete" in kinds else "continuous"


def _scaled(block: Features, rows: Ints, sheet: pd.DataFrame, automatic: bool) -> Features:
    block.keep_samples(rows)
    if automatic:
        block.depth = _to_log_scale(block, block.kind)
    if (wanted := block.constraints.features) is not None:
        block.drop(~block.among(set(wanted)), "not in --features")
    if block.kind != "discrete":
        name_identical(block.values, sheet.index[block.measured], block.decisions)
    return block


def _depths(blocks: list[Features]) -> Iterator[Column]:
    for block in blocks:
        if block.depth is not None:
            depth = np.full(len(block.measured), block.depth.mean())
            depth[block.measured] = block.depth
            yield Column(f"{block.table} {DEPTH}".strip(), depth)


def _coded(block: Features, is_mixed: bool) -> Finished:
    level_names = name_levels(block)
    ordered = ~block.among(set(block.texts)) & is_mixed
    values, levels = encoded(block, ordered)
    kinds = np.where(ordered, "ordered", "categorical")
    nodes = Nodes.of(block.names, table=block.table, kind=kinds, levels=levels)
    return Finished(nodes, values, block.values, level_names, block.measured)


def _perturbed(
    whole: Finished, study: Study, sheet: pd.DataFrame, design: Design, decisions: Decisions
) -> Ints:
    names = whole.nodes.names
    if not design.perturbed:
        if not whole.nodes.is_discrete.any() and (hint := screen_hint(whole.plain, names, sheet)):
            decisions.note(hint)
        return np.full(len(sheet), -1)
    perturbed = perturbed_features(sheet[design.perturbed], names, study.features)
    decisions.note(
        f"{counted(len(set(perturbed) - {-1}), 'feature')} perturbed in "
        f"{counted(int((perturbed >= 0).sum()), 'sample')}, according to {design.perturbed}"
    )
    return perturbed


def _state_steps(data: Dataset, design: Design, decisions: Decisions) -> None:
    if len(tables := data.features.tables) > 1:
        sizes = [
            f"{name or 'the table'} ({counted(len(nodes), 'feature')} in "
            f"{counted(int(np.sum(data.measured.get(name, data.samples))), 'sample')})"
            for name, nodes in tables.items()
        ]
        decisions.note(f"The nodes come from {in_words(sizes)}")
        decisions.state(f"The nodes came from {in_words(sizes)}, each prepared separately")
    steps = Counter(step for name in data.features for step in decisions.transforms.get(name, ()))
    for step, sentence in _STEPS.items():
        if steps[step]:
            decisions.state(sentence.format(counted(steps[step], "feature")))
    if design.where:
        decisions.state(f"Samples were chosen by {in_words(sorted(dict(design.where)))}")
    if design.average:
        decisions.state(f"Rows with the same {design.average} were averaged first")
    if design.adjust:
        decisions.state(f"The features were adjusted for {in_words(design.adjust)}")
    if design.perturbed:
        decisions.state("Perturbations were modelled as interventions on their target features")


def _to_log_scale(features: Features, kind: Kind) -> Floats | None:
    """Log counts and skewed intensities. Returns each sample's log depth, for counts."""
    values, decisions = features.values, features.decisions
    if kind == "counts" and len(values) >= scales.FEWEST_FOR_DEPTH:
        depth = scales.size_factors(values)
        features.values = scales.log_counts(values, depth)
        if np.ptp(depth) < 1e-6:
            decisions.transformed(features.names, "log2")
            decisions.note("Counts were logged; their depth does not vary")
            return None
        decisions.transformed(features.names, "log2(count / depth + 1)")
        decisions.note(
            f"Counts were divided by size factors (from {depth.min():.2g} to {depth.max():.2g}) "
            "and logged; log depth is also a covariate"
        )
        if len(values) < scales.SMALL_PANEL:
            decisions.note(
                f"Depth is judged from only {len(values)} features, which adds false edges. "
                "If more were counted, give them all and choose these with --features"
            )
        return np.log(depth) if len(depth) > 3 else None
    if kind != "discrete" and (logged := scales.intensities(values)).any():
        values[logged] = scales.log_intensities(values[logged])
        decisions.transformed(features.named(logged), "log2")
        decisions.note(f"Took log2 of {counted(int(logged.sum()), 'feature')}: the table is skewed")
    return None


def _average(
    blocks: list[Features], sheet: pd.DataFrame, design: Design, decisions: Decisions
) -> pd.DataFrame:
    if _kind(blocks) == "discrete":
        raise InputError("Discrete features cannot be averaged. Use --adjust, or one row for each.")
    merged, group = averaged_sheet(sheet, design)
    for block in blocks:
        own = group[block.measured]
        means = group_means(block.values, own)
        if block.kind == "discrete":  # Where replicates disagree, the level is unknown.
            means[~np.isclose(group_means(block.values**2, own), means**2)] = np.nan
        block.values, block.measured = means, np.isin(np.arange(len(merged)), own)
        if block.depth is not None:
            block.depth = group_means(block.depth[None, :], own)[0]
    decisions.note(
        f"Averaged {counted(len(sheet), 'sample')} into {len(merged):,} by {design.average}"
    )
    return merged


def _normalised(
    features: Features, covariates: Covariates, ranks: bool, rng: np.random.Generator
) -> Floats:
    # Rounding to single precision erases the traces that a change of units leaves.
    values = standardised(features.values).astype(np.float32).astype(np.float64)
    if ranks and covariates.samples > 3:
        batches = [column.codes for column in covariates.columns if column.levels]
        ranked, scaled = normalise(values, span(covariates.matrix()), batches, rng)
        if scaled:
            features.decisions.transformed(features.names, "samples rescaled")
            features.decisions.note("Some samples are noisier than others, so each was rescaled")
        if ranked.any():
            features.decisions.transformed(features.named(ranked), "normal scores")
            count = counted(int(ranked.sum()), "feature")
            features.decisions.note(f"Took normal scores of {count} that failed a normality check")
    return values

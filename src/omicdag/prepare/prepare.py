"""From a study as read to a data set that methods can trust."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.constraints import Constraints
from omicdag.core.dataset import Dataset
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.core.nodes import Nodes
from omicdag.core.regression import span, standardised
from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted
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
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.kinds import recognise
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
        level_names: Each discrete feature's levels, sorted. Empty for other data.
        design: The design, under the true names of its columns.
        sheet: The sheet's rows for the data set's samples.
    """

    data: Dataset
    plain: Floats
    level_names: tuple[tuple[str, ...], ...]
    kind: Kind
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
    for note in study.notes:
        decisions.note_privately(note)
    design, sheet, moved = locate(study, design)
    features, sheet, kind = _cut(study, sheet, set(moved), design, constraints, decisions)
    depth = _to_log_scale(features, kind) if design.transform == "auto" else None
    if constraints.features is not None:
        features.drop(~features.among(set(constraints.features)), "not in --features")
    if kind != "discrete":
        name_identical(features.values, sheet.index, decisions)
    if design.average:
        sheet, depth = _average(features, sheet, depth, design, kind)

    columns = [typed(sheet[name], design) for name in design.adjust]
    covariates = Covariates(tuple(columns), len(sheet))
    covariates.describe(decisions)
    outcome = read_outcome(sheet, design, decisions)
    if outcome:
        covariates.refuse_if_they_fix(Column(outcome.name, outcome.values, outcome.classes or None))
    if depth is not None:
        covariates = Covariates((*columns, Column(DEPTH, depth)), len(sheet))
    matrix = strata(covariates, decisions) if kind == "discrete" else covariates.matrix()

    drop_uninformative(features, counts=kind == "counts" and design.transform == "auto")
    if kind != "discrete":
        clean_continuous(features, matrix, design.most_variable, merge_twins, rng)
    elif design.most_variable:
        raise InputError("--most-variable needs continuous features or counts.")
    else:
        clean_discrete(features, merge_twins, rng)
    perturbed = np.full(len(sheet), -1)
    if design.perturbed:
        perturbed = perturbed_features(sheet[design.perturbed], features.names, study.features)
        decisions.note(
            f"{counted(len(set(perturbed) - {-1}), 'feature')} perturbed in "
            f"{counted(int((perturbed >= 0).sum()), 'sample')}, according to {design.perturbed}"
        )
    elif kind != "discrete" and (hint := screen_hint(features.values, features.names, sheet)):
        decisions.note(hint)

    values, levels = features.values, None
    level_names: tuple[tuple[str, ...], ...] = ()
    if kind == "discrete":
        level_names = name_levels(features, study)
        values, levels = encoded(features)
    elif design.transform == "auto" and not design.perturbed:  # Screens pool their noise.
        values = _normalised(features, covariates, ranks, rng)
    elif design.transform == "none":
        matrix = covariates.matrix(standardise=False)
    factors = np.empty((len(sheet), 0))
    nodes = Nodes.with_levels(features.names, levels)
    data = Dataset(nodes, values, matrix, factors, perturbed, outcome)
    _state_steps(features, design)
    return Prepared(data, features.values, level_names, kind, design, covariates, sheet, decisions)


def _state_steps(features: Features, design: Design) -> None:
    decisions = features.decisions
    steps = Counter(step for name in features.names for step in decisions.transforms.get(name, ()))
    for step, sentence in _STEPS.items():
        if steps[step]:
            decisions.state(sentence.format(counted(steps[step], "feature")))
    if design.average:
        decisions.state(f"Rows with the same {design.average} were averaged first")
    if design.adjust:
        decisions.state(f"The features were adjusted for {in_words(design.adjust)}")
    if design.perturbed:
        decisions.state("Perturbations were modelled as interventions on their target features")


def _cut(
    study: Study,
    sheet: pd.DataFrame,
    moved: set[str],
    design: Design,
    constraints: Constraints,
    decisions: Decisions,
) -> tuple[Features, pd.DataFrame, Kind]:
    """The usable samples of every feature, and the kind of their values."""
    wanted = set(study.features if constraints.features is None else constraints.features)
    unused = [name for name in study.levels if name not in wanted and name not in moved]
    decisions.drop(unused, "not in --features")
    index = {name: at for at, name in enumerate(study.features)}
    names = sorted(index.keys() - moved - set(unused))
    if not wanted.intersection(names):
        raise InputError("No feature is left once the covariates and the outcome are set aside.")
    values = study.values.T[[index[name] for name in names]]
    values[np.isinf(values)] = np.nan
    features = Features(names, values, decisions, constraints)

    # Counts are told from the whole table, which also gives their depth.
    is_text, is_wanted = features.among(set(study.levels)), features.among(wanted)
    try:
        kind = recognise(values, names, is_text, study.kind)
    except InputError:
        if is_wanted.all():
            raise
        features.drop(~is_wanted, "not in --features")
        kind = recognise(features.values, features.names, is_text[is_wanted], study.kind)
    how = "as declared" if study.kind else "going by their values (--values overrides this)"
    decisions.note(f"The features are {kind}, {how}")

    deep = kind == "counts" and len(features.names) >= 100
    empty = ~(features.values > 0).any(axis=0) if deep else np.isnan(features.values).all(axis=0)
    rows = usable_samples(sheet, np.asarray(empty), design, decisions)
    features.values = features.values.take(rows, axis=1)
    return features, sheet.iloc[rows], kind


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
    features: Features, sheet: pd.DataFrame, depth: Floats | None, design: Design, kind: Kind
) -> tuple[pd.DataFrame, Floats | None]:
    if kind == "discrete":
        raise InputError("Discrete features cannot be averaged. Use --adjust, or one row for each.")
    merged, group = averaged_sheet(sheet, design)
    features.values = group_means(features.values, group)
    features.decisions.note(
        f"Averaged {counted(len(sheet), 'sample')} into {len(merged):,} by {design.average}"
    )
    return merged, None if depth is None else group_means(depth[None, :], group)[0]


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

"""The outcome of new samples, each from its own values alone."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy.special import softmax

from omicdag.analysis.replicate.cohort import second_cohort
from omicdag.analysis.replicate.matching import matched, measured_features
from omicdag.arrays import Array, Bools, Floats, Ints
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.tables.cells import find_column, numbers
from omicdag.model.predictor import RISK_GROUPS, Predictor, feature_columns, risk_groups
from omicdag.model.result import Result
from omicdag.prepare.sheet.columns import Column, categories, locate
from omicdag.prepare.transform import Transforms
from omicdag.runtime.progress import Watcher, watched_by

COLUMNS = ("sample", "prediction")
FEWEST_TO_RESCALE = 20  # With fewer samples, a mean is off by more than a fifth of an SD.
STRAY = 3.0  # SDs from the study's means. A real sample has far fewer than half its values there.
FEWEST_TO_JUDGE = 20  # Features, for that half to mean something.
IMPLAUSIBLE = (
    8.0  # SDs from the study's mean. A covariate that is typically so far has other units.
)


def predict(result: Result, study: Study, rescale: bool = False) -> pd.DataFrame:
    """A row for each sample, in the study's order. `attrs["notes"]` says what was filled in."""
    if not result.run["outcome"]:
        raise InputError("The network has no outcome. Learn it with --outcome or --survival.")
    if "predictor_full" not in result.arrays:
        raise InputError(
            "This result was saved with --no-data, and its predictor would have described a class "
            "or a set of events of fewer than five samples. Merge rare classes, or keep the data."
        )
    predictor, transforms = Predictor.of(result.arrays), Transforms.of(result.arrays)
    if transforms is None or not predictor.knows_its_scale:
        raise InputError(
            "This result is from an earlier version, which did not keep the scale of the study's "
            "values, so a new sample cannot be placed on it. Learn the network again."
        )
    decisions, terms = Decisions(), predictor.terms
    for note in study.notes:
        decisions.note_privately(note)
    if rescale:
        columns, gaps = _on_their_own_scale(result, study, decisions)
    else:
        columns, gaps = _on_the_studys_scale(result, study, transforms, decisions)
    values = terms.values([*_covariates(predictor, study), *columns], len(study.samples))
    if rescale:
        predictor = predictor.rescaled(values, terms.is_feature)
    number = measured_features(result).number
    unknown = np.isnan(values)
    unknown[terms.is_feature] |= gaps[[number[name] for name in terms.names[terms.is_feature]]]
    missing = _counted_gaps(predictor, unknown, decisions)
    scored = _scorable(predictor, values, unknown, study, decisions)
    outcomes = pd.DataFrame(_outcomes(result, predictor, values)).where(pd.Series(scored), axis=0)
    table = pd.DataFrame({"sample": study.samples, **outcomes, "missing": missing})
    table.attrs["notes"] = tuple(decisions.notes)
    return table


def _on_the_studys_scale(
    result: Result, study: Study, transforms: Transforms, decisions: Decisions
) -> tuple[list[Column], Bools]:
    """The features, and which of their values stand in for gaps."""
    ids, twins = matched(result, study, decisions)
    ids = {name: here for name, here in ids.items() if name not in twins}
    applied, nodes = transforms.apply(study, ids), measured_features(result)
    for doubt in applied.off_scale.values():
        raise InputError(
            f"{doubt.rstrip('.')}. Give the values as the study had them or, for a whole cohort "
            "like the study's, use --rescale to score each sample against the others."
        )
    # A gap among numbers may tell of a low value. An absent feature or table tells nothing.
    silent = applied.filled & (nodes.is_discrete | ~np.isin(nodes.names, list(ids)))[:, None]
    for own in nodes.tables.values():
        silent[own] |= applied.filled[own].all(axis=0)
    values = np.where(silent, np.nan, applied.values)
    return feature_columns(nodes, values, transforms.level_names), applied.filled


def _on_their_own_scale(
    result: Result, study: Study, decisions: Decisions
) -> tuple[list[Column], Bools]:
    if len(study.samples) < FEWEST_TO_RESCALE:
        raise InputError(
            f"--rescale takes each feature's mean and SD from the new samples, which needs at "
            f"least {FEWEST_TO_RESCALE}, and there are {len(study.samples)}."
        )
    plain = {"adjust": (), "where": (), "average": None, "perturbed": None, "event": None}
    with watched_by(Watcher()):
        cohort = second_cohort(
            result, study, plain | {"outcome": None}, hidden=0, merge_replicates=False
        )
    decisions.note(
        "Each feature was put in SDs about its mean in these samples, so a prediction depends on "
        "the others, and holds only if they are patients like the study's"
    )
    rows = cohort.prepared.sheet.index.get_indexer(pd.Index(study.samples))
    columns = [replace(c, values=np.append(c.values, np.nan)[rows]) for c in cohort.columns()]
    ids, place = matched(result, study, Decisions())[0], pd.Index(study.features)
    at = place.get_indexer(pd.Index([ids.get(name, "") for name in measured_features(result)]))
    gaps = np.zeros((len(at), len(rows)), bool)
    if isinstance(study.values, np.ndarray):  # A sparse table has no gaps.
        gaps[at >= 0] = np.isnan(study.values[:, at[at >= 0]]).T
    return columns, gaps


def _covariates(predictor: Predictor, study: Study) -> Iterator[Column]:
    terms = predictor.terms
    kinds = zip(terms.names[~terms.is_feature].tolist(), terms.levels.tolist(), strict=False)
    for name, level in dict(kinds).items():
        if not find_column(name, [*study.sheet.columns, *study.features]):
            continue
        design, sheet = locate(study, Design(adjust=(name,)))
        cells = sheet[design.adjust[0]]
        if level:
            known = cells.notna().to_numpy()
            column, values = categories(cells[known]), np.full(len(cells), np.nan)
            values[known] = column.values
            yield Column(name, values, column.levels)
        elif (given := numbers(cells)) is None:
            raise InputError(f"{name} holds text here, but held numbers in the study.")
        else:
            yield Column(name, np.where(np.isfinite(given), given, np.nan))


def _counted_gaps(predictor: Predictor, unknown: Bools, decisions: Decisions) -> Ints:
    """Say what is unknown, and return how many of the model's inputs each sample lacks."""
    terms = predictor.terms
    first = np.sort(np.unique(terms.names, return_index=True)[1])
    names, lacks, is_feature = terms.names[first], unknown[first], terms.is_feature[first]
    absent = lacks.all(axis=1)
    if (lost := absent & is_feature).any():
        weight = predictor.weight_of(np.asarray(unknown.all(axis=1)))
        decisions.note(
            f"{lost.sum():,} of the model's {counted(int(is_feature.sum()), 'feature')}, with "
            f"{weight:.0%} of its weight, had no usable value: {examples(names[lost], 3)}"
        )
    if gaps := int(lacks[is_feature & ~absent].sum()):
        decisions.note(f"Filled {counted(gaps, 'gap')} in the other features")
    for name, own in zip(names[~is_feature], lacks[~is_feature], strict=True):
        if own.any():
            decisions.note(
                f"{name} counts as average in {counted(int(own.sum()), 'sample')}, where it is not "
                "given or has a level that the model does not know"
            )
    return np.asarray(lacks.sum(axis=0))


def _scorable(
    predictor: Predictor, values: Floats, unknown: Bools, study: Study, decisions: Decisions
) -> Bools:
    """Refuse a covariate in other units. A sample that is empty or off the scale gets no score."""
    terms, scaling = predictor.terms, predictor.scaling
    is_number = (terms.levels == "")[:, None] & ~unknown
    distances = np.abs(values - scaling.centre[:, None]) / scaling.spread[:, None]

    def mostly_beyond(limit: float, rows: Bools, axis: int) -> Bools:
        far = (distances[rows] > limit) & is_number[rows]
        return np.asarray(2 * far.sum(axis=axis) > is_number[rows].sum(axis=axis))

    for row in np.flatnonzero(mostly_beyond(IMPLAUSIBLE, ~terms.is_feature, axis=1)):
        raise InputError(
            f"{terms.names[row]} is far from its mean in the study, {scaling.centre[row]:.3g}. "
            "Give it in the same units."
        )
    empty = unknown[terms.is_feature].all(axis=0) & terms.is_feature.any()
    stray = mostly_beyond(STRAY, terms.is_feature, axis=0)
    stray &= is_number[terms.is_feature].sum(axis=0) >= FEWEST_TO_JUDGE
    for which, why in ((empty, "none of the model's features"), (stray, "values on another scale")):
        if which.any():
            count, ids = counted(int(which.sum()), "sample"), np.array(study.samples)[which]
            decisions.note(f"There is no prediction for {count} with {why}", examples(ids, 3))
    return np.asarray(~empty & ~stray)


def _outcomes(result: Result, predictor: Predictor, values: Floats) -> dict[str, Array]:
    scores, (mean, spread) = predictor.scores(values), predictor.outcome
    if result.run["outcome"]["kind"] == "continuous":
        return {"prediction": mean + spread * scores[0]}
    if result.run["outcome"]["kind"] == "survival":
        groups = np.array(RISK_GROUPS)[risk_groups(scores[0], mean, spread)]
        return {"prediction": scores[0], "hazard_ratio": np.exp(scores[0]), "risk_group": groups}
    classes = result.arrays["outcome_classes"]
    chances = softmax(np.vstack([np.zeros(scores.shape[1]), scores]), axis=0)
    each = {f"probability_{name}": row for name, row in zip(classes, chances, strict=True)}
    return {"prediction": classes[chances.argmax(axis=0)], **each}

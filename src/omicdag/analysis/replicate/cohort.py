"""A second cohort, prepared as the first was and under the first's names."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np

from omicdag.analysis.replicate.design import design_like
from omicdag.analysis.replicate.matching import matched
from omicdag.core.constraints import Constraints
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.decisions import Decisions
from omicdag.core.stand_ins import plain_name
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.methods.catalogue import METHODS
from omicdag.model.result import Result
from omicdag.pipeline.deconfound.hidden import with_dependence
from omicdag.pipeline.outcome.inputs import measured_columns
from omicdag.pipeline.planning.plan import FEWEST_DOF
from omicdag.pipeline.recording.stored_data import features_of, level_names_of
from omicdag.prepare.prepare import Prepared, prepare
from omicdag.prepare.replicates import with_replicates_averaged
from omicdag.prepare.screens import with_perturbations
from omicdag.prepare.sheet.columns import Column
from omicdag.prepare.time.lags import with_lags
from omicdag.runtime.progress import Watcher, watched_by, watcher
from omicdag.wording import in_words

Hidden = int | Literal["auto"]


@dataclass(frozen=True, eq=False)
class Cohort:
    """Prepared data, and where the network's features are in them.

    Attributes:
        data: The prepared data with their own hidden factors, and the first cohort's classes.
        rows: The row of each feature that can be tested, by its id in the network.
        stand_ins: For a feature that is here only as its twin, that twin.
        unsigned: The features whose effects have no one sign that means the same in both.
        absent: Why each other feature of the network has no row.
    """

    prepared: Prepared
    data: Dataset
    rows: dict[str, int]
    stand_ins: dict[str, str]
    unsigned: set[str]
    absent: dict[str, str]
    sought_factors: bool
    notes: tuple[str, ...]

    def columns(self) -> list[Column]:
        """The features as a predictor takes them. Twins may be negative multiples, so none."""
        here = measured_columns(self.prepared)
        return [
            replace(here[row], name=name)
            for name, row in self.rows.items()
            if name not in self.stand_ins
        ]


def second_cohort(
    result: Result,
    study: Study,
    given: Mapping[str, Any],
    hidden: Hidden | None,
    *,
    merge_replicates: bool = True,
) -> Cohort:
    """`given` holds the fields of `Design` that the user chose; the rest follow the first."""
    settings, decisions = result.run["settings"], Decisions()
    ids, stand_ins = matched(result, study, decisions)
    design = design_like(settings, study, given, decisions)
    wanted = Constraints(features=tuple(sorted(set(ids.values()))))
    ranks = METHODS[settings["method"]["name"]].takes_ranks
    rng = np.random.default_rng(np.random.SeedSequence(settings["seed"]).spawn(1)[0])
    # Its notes are reworded first. Twins stay apart, since each may have edges of its own.
    with watched_by(Watcher()):
        prepared = prepare(study, design, wanted, rng, ranks=ranks, merge_twins=False)
        prepared = with_replicates_averaged(prepared) if merge_replicates else prepared
        prepared = with_lags(with_perturbations(prepared, study))
    for note in prepared.decisions.notes:
        decisions.note_privately(note.replace("not in --features", "not in the network"))
    _check_comparable(result, prepared, decisions)

    data = replace(prepared.data, outcome=_same_classes(result, prepared.data.outcome, decisions))
    hidden = settings["hidden"] if hidden is None else hidden
    with watcher().task("Looking for hidden factors"):
        data = with_dependence(data, hidden) if hidden else data
    if hidden:
        count = counted(data.factors.shape[1], "hidden factor")
        decisions.note(f"Found {count} in this cohort, without reference to the first's edges")

    row_of = data.features.number
    first = features_of(result)
    for name, role in zip(first, first.role.tolist(), strict=True):
        if (plain := plain_name(name)) != name and plain in ids:
            ids.setdefault(name, ids[plain] + name.removeprefix(plain))
        elif role == "perturbation":
            ids.setdefault(name, name)
    rows = {name: row_of[here] for name, here in ids.items() if here in row_of}
    absent = {
        name: prepared.decisions.dropped.get(ids.get(name, ""), "not measured")
        for name in first
        if name not in rows
    }
    unsigned = {*stand_ins, *_recoded(result, prepared, rows)}
    return Cohort(
        prepared, data, rows, stand_ins, unsigned, absent, bool(hidden), tuple(decisions.notes)
    )


def _recoded(result: Result, prepared: Prepared, rows: Mapping[str, int]) -> Iterator[str]:
    """The features that are categories in either cohort, unless of the same two levels in both."""
    first, second, levels = features_of(result), prepared.data.features, level_names_of(result)
    for name, row in rows.items():
        at = first.number[name]
        if "categorical" in (first.kind[at], second.kind[row]) and not (
            first.levels[at] == second.levels[row] == 2 and levels[at] == prepared.level_names[row]
        ):
            yield name


def _check_comparable(result: Result, prepared: Prepared, decisions: Decisions) -> None:
    data, kind, outcome = prepared.data, result.run["data"]["kind"], result.run["outcome"]
    if "mixed" not in (kind, prepared.kind) and (kind == "discrete") != (
        prepared.kind == "discrete"
    ):
        raise InputError(
            f"The network was learned from {kind} features, and the second cohort's are "
            f"{prepared.kind}. If they were misjudged, say --values {kind}."
        )
    if data.dof < FEWEST_DOF:
        raise InputError(
            f"The second cohort has {counted(data.dof, 'degree')} of freedom, and a test takes at "
            f"least {FEWEST_DOF}. Use more samples, or adjust for less."
        )
    kinds = {outcome["kind"], data.outcome.kind} if data.outcome else set()
    if data.outcome and len(kinds) > 1 and kinds != {"binary", "multinomial"}:
        raise InputError(
            f"The network's outcome is {outcome['kind']}, but {data.outcome.name} is "
            f"{data.outcome.kind}. Check --outcome, --survival, --categorical and --numeric."
        )
    if shared := sorted(set(prepared.sheet.index) & set(result.arrays.get("sample_ids", ()))):
        decisions.note(
            f"The first cohort also has {counted(len(shared), 'sample id')} of this one. "
            "If those are the same samples, this is no independent test",
            examples(shared, 3),
        )


def _same_classes(result: Result, outcome: Outcome | None, decisions: Decisions) -> Outcome | None:
    """Number the classes as the first cohort did, so that odds are of the same thing."""
    if outcome is None or not outcome.classes:
        return outcome
    first = tuple(result.arrays["outcome_classes"].tolist())
    code_of = {name.casefold(): code for code, name in enumerate(first)}
    codes = [code_of.get(name.casefold()) for name in outcome.classes]
    if len(first) == len(codes) == 2 and None in codes:
        codes = [1, 0] if codes[0] == 1 or codes[1] == 0 else [0, 1]
        pairs = [f"{name} for {first[codes[at] or 0]}" for at, name in enumerate(outcome.classes)]
        decisions.note(f"Took {in_words(pairs)} in the first cohort; --event chooses otherwise")
    if None in codes:
        raise InputError(
            f"{outcome.name} has the classes {examples(outcome.classes)}, but the first cohort had "
            f"{examples(first)}. Rename them to match, or merge them with --event."
        )
    values = np.array(codes, np.float64)[outcome.values.astype(np.int64)]
    return replace(outcome, values=values, classes=first)

"""All that is decided, and all that can be refused, before the search starts."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from omicdag.core.constraints import Constraints, Rules
from omicdag.core.dataset import Dataset
from omicdag.core.decisions import Decisions
from omicdag.core.nodes import Nodes
from omicdag.core.parents import sizes
from omicdag.core.stand_ins import is_stand_in
from omicdag.core.study import Study, per_table
from omicdag.errors import InputError, counted, examples, suggestion
from omicdag.families.scores import SCORES, Score
from omicdag.methods.base import Problem
from omicdag.pipeline.planning.settings import Settings
from omicdag.pipeline.planning.tiers import refuse_backward_requirements, with_tiers
from omicdag.pipeline.regulons.activities import with_activities
from omicdag.pipeline.stand_ins import through_stand_ins
from omicdag.prepare.prepare import Prepared, prepare
from omicdag.prepare.replicates import with_replicates_averaged
from omicdag.prepare.screens import with_perturbations
from omicdag.prepare.time.lags import with_lags

FEWEST_DOF, FEWEST_DOF_TO_SEARCH = 7, 4
MOST_FEATURES = 100_000
SAMPLES_PER_FACTOR = 5


@dataclass(frozen=True, eq=False)
class Plan:
    """The study made ready, and the settings with every default filled in."""

    prepared: Prepared
    settings: Settings
    problem: Problem

    @property
    def too_few_samples(self) -> str | None:
        data, settings = self.problem.data, self.settings
        is_users_risk = settings.keep_all or settings.edge_penalty is not None
        if data.dof >= (FEWEST_DOF_TO_SEARCH if is_users_risk else FEWEST_DOF):
            return None
        needed, beside = data.samples + FEWEST_DOF - data.dof, data.dof < data.samples - 1
        return (
            f"With {counted(data.samples, 'sample')}, no edge can be told from chance. A search"
            f"{' with these covariates' * beside} takes at least {needed}, "
            "and finds little below 30."
        )


def make_plan(study: Study, settings: Settings) -> Plan:
    method, constraints = settings.method, settings.constraints
    lists = {"--features": constraints.features, "--regulators": constraints.regulators}
    unmatched = {option: _unmatched(option, names, study) for option, names in lists.items()}
    _refuse_too_many(study, settings)
    preparation_seed, search_seed = np.random.SeedSequence(settings.seed).spawn(2)
    rng = np.random.default_rng(preparation_seed)
    prepared = prepare(study, settings.design, constraints, rng, ranks=method.takes_ranks)
    prepared = with_tiers(with_replicates_averaged(prepared), constraints.tiers)
    prepared = with_lags(with_activities(with_perturbations(prepared, study), constraints))
    data, decisions = prepared.data, prepared.decisions
    for option, unknown in unmatched.items():
        if names := [name for name in unknown if name not in data.features.number]:
            listed = counted(len(lists[option] or ()), "name")
            decisions.note(
                f"{len(names):,} of {listed} in {option} match nothing: {examples(names)}"
            )

    constraints.check({*study.features, *data.nodes})
    score = _score(settings, prepared)
    settings = replace(
        settings,
        score=score if method.scores else None,
        design=prepared.design,
        hidden=_hidden(settings, prepared, score),
        arrows=settings.arrows or ("trusted" if method.gives_posterior else "compelled"),
        resamples=method.resamples if settings.resamples is None else settings.resamples,
    )
    rules = _rules(constraints, data, decisions)
    _check_required(rules, settings, data.nodes)
    refuse_backward_requirements(rules, data.nodes)
    rules = through_stand_ins(rules, data, score)
    most = settings.max_parents and settings.max_parents + int(data.features.lag.max())  # Own past.
    problem = Problem(data, score, rules, search_seed, most, settings.edge_penalty)
    method.check(problem)
    size = counted(int((~is_stand_in(data.features)).sum()), "feature")
    decisions.note(
        f"Using {size} and {counted(data.samples, 'step' if settings.design.time else 'sample')}"
    )
    return Plan(prepared, settings, problem)


def _refuse_too_many(study: Study, settings: Settings) -> None:
    widths = {name: len(study.features[table.columns]) for name, table in study.tables.items()}
    widths = widths or {"": len(study.features)}
    most = per_table("--most-variable", settings.design.most_variable, widths)
    wanted = sum(min(width, most[name] or width) for name, width in widths.items())
    if min(wanted, len(settings.constraints.features or study.features)) > MOST_FEATURES:
        raise InputError(
            f"A network can have at most {MOST_FEATURES:,} features, and the data have "
            f"{len(study.features):,}. Choose some with --most-variable or --features."
        )


def _unmatched(option: str, names: tuple[str, ...] | None, study: Study) -> list[str]:
    known = {*study.features, *study.sheet.columns}
    unknown = [name for name in names or () if name not in known]
    if names is not None and len(unknown) == len(names):
        raise InputError(
            f"No name in {option} ({examples(names, 3)}) is a feature "
            f"({examples(study.features, 3)}).{suggestion(names[0], known) if names else ''}"
        )
    return unknown


def _score(settings: Settings, prepared: Prepared) -> Score:
    kind = prepared.data.kind
    score = settings.score or settings.method.default_score(prepared.data)
    if settings.score is None and not score.is_regression:
        prepared.decisions.note(
            f"Only perturbations move the features, so the score is {score.name}"
        )
    if kind not in score.kinds:
        fitting = " or ".join(name for name, other in SCORES.items() if kind in other.kinds)
        raise InputError(
            f"--score {score.name} is not for {kind} features. Use {fitting}, or --values if the "
            "features were misjudged."
        )
    return score.settled(prepared.data)


def _hidden(settings: Settings, prepared: Prepared, score: Score) -> int | Literal["auto"]:
    data, hidden = prepared.data, settings.hidden
    if hidden is None:
        # In a time course, what the features share is their signal. Trends are covariates.
        is_wanted = settings.method.deconfounds and not settings.design.time
        return "auto" if is_wanted and score.is_regression else 0
    most = min(data.dof // SAMPLES_PER_FACTOR, data.size // 2)
    if hidden != "auto" and hidden > most:
        raise InputError(f"--hidden is {hidden}, but these data can support at most {most}.")
    return hidden


def _rules(constraints: Constraints, data: Dataset, decisions: Decisions) -> Rules:
    index = dict(data.nodes.number)
    index |= {alias: index[twin] for alias, twin in decisions.aliases.items() if twin in index}
    rules = constraints.rules(data.features, index)
    if not rules.regulators.any():
        raise InputError("Every feature in --regulators was dropped, so no edge is possible.")
    for name in (name for arc in constraints.require for name in arc if name not in index):
        raise InputError(f"--require names {name}, which is not a node of the network.")
    return rules


def _check_required(rules: Rules, settings: Settings, nodes: Nodes) -> None:
    if (rules.required[:, 0] == rules.outcome).any() and not settings.method.outcome_is_root:
        raise InputError(f"--require gives the outcome {nodes[-1]} a child, but it can have none.")
    counts = sizes(rules.required_parents)
    if settings.max_parents is not None and counts.max() > settings.max_parents:
        raise InputError(
            f"{nodes[counts.argmax()]} has {counted(counts.max(), 'required parent')}, "
            f"but --max-parents is {settings.max_parents}."
        )

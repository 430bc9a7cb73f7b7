"""The first fit, to every sample, which also settles what the features are adjusted for."""

from dataclasses import replace

from omicdag.core.dataset import Dataset
from omicdag.core.decisions import Decisions
from omicdag.errors import counted
from omicdag.methods.base import Fit, Problem
from omicdag.methods.consensus import Consensus
from omicdag.pipeline.deconfound.hidden import modelled
from omicdag.pipeline.planning.plan import Plan


def deconfounded_fit(plan: Plan) -> tuple[Problem, Fit]:
    """The problem under its model of the samples, and the method's answer to it."""
    method, problem, hidden = plan.settings.method, plan.problem, plan.settings.hidden
    if not hidden and not _may_rescale(plan):
        return problem, method.fit(problem)
    if method.deconfounds:
        data, start = modelled(problem, hidden or 0, method)
    else:
        # The method may honour required edges that the scout cannot, such as an outcome's child.
        rules = replace(problem.rules, required=problem.rules.required[:0])
        data, start = modelled(replace(problem, rules=rules), hidden or 0, Consensus())[0], None
    if not method.scores and data.worth < 1:  # Only scores can count a sample as less than one.
        data = data.given({name: replace(m, worth=1.0) for name, m in data.dependence.items()})
    _record(data, plan.prepared.decisions)
    problem = replace(problem, data=data)
    return problem, method.fit(replace(problem, start=start))


def _may_rescale(plan: Plan) -> bool:
    """In screens and time courses, the samples that stray furthest carry the signal."""
    design = plan.settings.design
    is_plain = design.transform == "none" or not plan.settings.method.takes_ranks
    return not (is_plain or design.perturbed or design.time)


def _record(data: Dataset, decisions: Decisions) -> None:
    if data.levels is not None and (count := data.factors.shape[1]):
        decisions.note(f"The samples come from {count + 1} populations, so edges are within those")
        decisions.state(f"The samples were stratified into {count + 1} estimated populations")
    for table, model in data.dependence.items():
        record, of = decisions.about(table), f" of {table}" if table else ""
        if (model.spreads != 1).any():
            record.note("Some samples are noisier than others, so they count for less")
            decisions.state(f"The samples{of} were weighted to even out their noise")
        if model.count:
            factors = counted(model.count, "hidden factor")
            record.note(f"Adjusting for {factors} as well")
            decisions.state(
                f"The features{of} were adjusted for {factors} estimated from the residuals"
            )
        if model.worth < 1:
            share = f"{model.worth:.2g} of an independent one"
            record.note(
                f"Faint dependence remains among all the features, so each sample counts as {share}"
            )
            decisions.state(
                f"To allow for faint dependence among all features{of}, each sample counted as "
                f"{share}"
            )

"""The first fit, to every sample, which also settles what the features are adjusted for."""

from dataclasses import replace

from omicdag.errors import counted
from omicdag.methods.base import Fit, Problem
from omicdag.methods.consensus import Consensus
from omicdag.pipeline.deconfound.hidden import fit_with_factors
from omicdag.pipeline.plan import Plan


def deconfounded_fit(plan: Plan) -> tuple[Problem, Fit]:
    """The problem with its hidden factors, and the method's answer to it."""
    method, problem, hidden = plan.settings.method, plan.problem, plan.settings.hidden
    if not hidden and not method.deconfounds:
        return problem, method.fit(problem)
    scout, scouted, decisions = method, problem, plan.prepared.decisions
    if not method.deconfounds:
        # The method may honour required edges that the scout cannot, such as an outcome's child.
        rules = replace(problem.rules, required=problem.rules.required[:0])
        scout, scouted = Consensus(), replace(problem, rules=rules)
    data, fit = fit_with_factors(scout, scouted, hidden or 0)
    if not method.scores:  # Only scores can count a sample as less than one.
        data = replace(data, worth=1.0)
    if count := data.factors.shape[1]:
        factors = counted(count, "hidden factor")
        decisions.note(f"Adjusting for {factors} as well")
        decisions.state(f"The features were adjusted for {factors} estimated from the residuals")
    if data.worth < 1:
        share = f"{data.worth:.2g} of an independent one"
        decisions.note(
            f"Faint dependence remains among all the features, so each sample counts as {share}"
        )
        decisions.state(
            f"To allow for faint dependence among all features, each sample counted as {share}"
        )
    problem = replace(problem, data=data)
    return problem, fit if scout is method else method.fit(problem)

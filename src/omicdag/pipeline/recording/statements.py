"""What the Methods paragraph says of the search, once it has run, and of the arrows."""

from typing import Any

import pandas as pd

from omicdag.core.arrows import Reason
from omicdag.core.citations import COX
from omicdag.errors import counted
from omicdag.pipeline.planning.plan import Plan
from omicdag.wording import in_words

_GROUNDS = {
    Reason.COLLIDER: "colliders and the directions that they compel",
    Reason.PERTURBATION: "perturbations",
    Reason.CONSTRAINT: "the constraints given",
    Reason.OUTCOME: "the outcome's having no children",
    Reason.ROOT: "the choice of the root",
    Reason.METHOD: "the method's own rule",
    Reason.ANCHOR: "nodes of an earlier tier that moved both ends as only one direction predicts",
    Reason.TIME: "the order in time",
}


def state_search(plan: Plan) -> None:
    settings, state = plan.settings, plan.prepared.decisions.state
    method, score, outcome = settings.method, settings.score, plan.problem.data.outcome
    state(method.description + _own_settings(method), *method.references)
    if score:
        compared = f"Networks were compared by {score.description}{_own_settings(score)}"
        state(compared, *score.references)
    if limits := _limits(plan):
        state(f"The search {in_words(limits)}")
    if outcome:
        subject = f"The {outcome.kind} outcome, {outcome.name},"
        model = {"survival": "Cox", "continuous": "linear"}.get(outcome.kind, "logistic")
        if method.outcome_is_root:
            state(f"{subject} was the root")
        else:
            role = f"had no children and was modelled by {model} regression"
            state(f"{subject} {role}", *[COX] * (model == "Cox"))


def state_arrows(plan: Plan, edges: pd.DataFrame) -> None:
    counts = edges.loc[edges["directed"], "reason"].value_counts().sort_index()
    grounds = [f"{_GROUNDS[Reason(reason)]} ({count:,})" for reason, count in counts.items()]
    if grounds:
        sentence = f"Arrows were assigned from {in_words(grounds)}; any other edge has no direction"
        plan.prepared.decisions.state(sentence)
    if plan.settings.arrows == "trusted" and len(edges):
        plan.prepared.decisions.state(
            "Colliders directed edges only where tests of their parents' independence showed that "
            "the model fitted"
        )


def _limits(plan: Plan) -> list[str]:
    settings, constraints = plan.settings, plan.settings.constraints
    limits = [
        phrase.format(counted(len(listed), noun))
        for listed, noun, phrase in (
            (constraints.regulators, "regulator", "allowed only {} as parents of features"),
            (constraints.require, "edge", "required {}"),
            (constraints.forbid, "edge", "forbade {}"),
        )
        if listed
    ]
    if settings.max_parents is not None:
        limits.append(f"gave each node at most {counted(settings.max_parents, 'parent')}")
    if settings.edge_penalty is not None:
        limits.append(f"charged {settings.edge_penalty:g} log-score units for each edge")
    return limits


def _own_settings(owner: Any) -> str:
    stated = [
        f"{name.replace('_', ' ')} = {format(value, '.3g') if isinstance(value, float) else value}"
        for name, value in vars(owner).items()
        if isinstance(value, int | float | str)
        and not (isinstance(value, bool) and value == getattr(type(owner), name, None))
    ]
    return f" ({', '.join(stated)})" if stated else ""

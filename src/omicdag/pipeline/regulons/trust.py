"""How far the data bear a prior out."""

from dataclasses import replace

import numpy as np

from omicdag.errors import counted
from omicdag.methods.base import Fit
from omicdag.methods.order_based import OrderBased
from omicdag.pipeline.planning.plan import Plan
from omicdag.search.arc_sets import arc_keys

TELLING = 2.0  # Odds that are raised by less than this change hardly any edge.


def with_prior_reported(fit: Fit, plan: Plan, coherence: float | None) -> Fit:
    """The search learns the rate of edges among believed pairs, and that among the others.

    Args:
        coherence: The votes' trust, if any were taken.
    """
    given, rules = len(plan.settings.constraints.prior), plan.problem.rules
    if not given:
        return fit
    decisions = plan.prepared.decisions
    if not isinstance(plan.settings.method, OrderBased):
        decisions.note(f"{plan.settings.method.name} does not use --prior, but marks its edges")
        return fit
    believed = np.sort(rules.believed[rules.allows(*rules.believed.T)], axis=1)
    pairs = np.unique(arc_keys(*believed.T))
    chosen = (fit.target < rules.outcome) & ~rules.requires(fit.source, fit.target)
    ends, support = np.sort([fit.source, fit.target], axis=0)[:, chosen], fit.probability[chosen]
    inside = float(support[np.isin(arc_keys(*ends), pairs)].sum())
    outside = (support.sum() - inside + 1) / (rules.possible_pairs() - len(pairs) + 2)
    # One edge is added to both what was found and what chance would give, so that few say little.
    ratio = (inside + 1) / (outside * len(pairs) + 1)
    verdict = "so believed edges need less evidence"
    if ratio < TELLING:
        verdict = "so the prior changes little"
    decisions.note(
        f"Of the {counted(given, 'edge')} in --prior, {len(pairs):,} could be in this network. "
        f"The data support about {inside:,.0f} of those, which is {ratio:,.1f} times what other "
        f"pairs would give, {verdict}"
    )
    if coherence:
        decisions.note(
            f"Genes that move together share their believed regulators, so the prior's regulons "
            f"are trusted at {coherence:.0%}"
        )
    elif coherence is not None:
        decisions.note(
            "The prior's regulons are no more alike than chance, so they are not trusted"
        )
    decisions.state(
        f"{counted(len(pairs), 'believed edge')} had prior odds of their own, which were estimated "
        "from the data"
    )
    record = {"edges": given, "usable": len(pairs), "supported": round(inside, 1)}
    record |= {"enrichment": round(float(ratio), 2)}
    return replace(fit, details={**fit.details, "prior": record | {"regulon_trust": coherence}})

"""A second opinion on each arc from a regulator, which the edges and the ranking both follow."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from omicdag.arrays import Ints, Singles
from omicdag.core.parents import from_arcs
from omicdag.core.stand_ins import origins
from omicdag.families.gaussian.score import MOST_PARENTS
from omicdag.methods.base import Fit
from omicdag.pipeline.planning.plan import Plan
from omicdag.pipeline.regulons.beliefs import Beliefs
from omicdag.pipeline.regulons.dense import density, standing
from omicdag.pipeline.regulons.profiles import KEEPING_SIGNAL, TELLING_APART, Profiles
from omicdag.pipeline.regulons.trust import with_prior_reported
from omicdag.pipeline.regulons.votes import Votes

MOST_PAIRS = 100_000_000  # The opinion is a matrix of regulators by features.
MOST_RANKED = 200_000
# These were chosen on E. coli and B. subtilis, where the figures change little around them.
HEAD = 0.75  # The ridge backs this many of its best pairs for each arc of the network.
BACKING_VOTE = 0.25
UNBACKED = 0.25  # What is left of the support of an arc that neither backs.
PER_SD, PER_SD_BESIDE_VOTES = 1 / 4, 1 / 16  # The log odds that an SD of standing is worth.


def second_opinion(fit: Fit, plan: Plan) -> tuple[Fit, Fit]:
    """The fit from which to select the edges, and the one by which to rank."""
    data, rules, constraints = plan.problem.data, plan.problem.rules, plan.settings.constraints
    beliefs = Beliefs.of(constraints.prior, data.features, constraints.regulators)
    sources = np.flatnonzero(rules.regulators & rules.usable & data.varying)
    if constraints.regulators is None:
        sources = np.intersect1d(sources, beliefs.own)
    if not _applies(plan) or not 1 < len(sources) <= MOST_PAIRS / data.size:
        fit = with_prior_reported(fit, plan, None)
        return fit, fit
    profiles = Profiles.of(plan.prepared)
    votes = Votes.of(profiles.whitened(TELLING_APART), beliefs) if len(beliefs.row) else None
    fit = with_prior_reported(fit, plan, votes.trust if votes else None)
    likely = (fit.probability > 0.5) & (fit.target < data.size)
    parents = from_arcs(fit.source[likely], fit.target[likely], data.size)[:, : MOST_PARENTS - 1]
    judged = np.flatnonzero(rules.targets & data.varying)
    weight = density(profiles.values, parents, judged, data.dof)
    trust = votes.trust if votes else 0.0
    if not weight or (constraints.regulators is None and not trust):
        return fit, fit

    own = origins(data.features)[sources]
    stands = np.abs(standing(profiles.whitened(KEEPING_SIGNAL), own))
    # Of two pairs that stand alike, the one that simply rises and falls together is the likelier.
    stands += profiles.values[own].astype(np.float32) @ profiles.values.T.astype(np.float32)
    shares = np.ones((1, 1), np.float32)
    if votes and trust:
        shares = votes.of_sources([data.features[node] for node in own], beliefs)
    _state(plan, trust)
    fit = replace(fit, details={**fit.details, "ridge_weight": round(weight, 2)})
    return _weighed(
        fit, plan, sources, stands, np.broadcast_to(shares, stands.shape), trust, weight
    )


def _applies(plan: Plan) -> bool:
    settings = plan.settings
    is_plain = not (settings.design.time or settings.design.perturbed or plan.too_few_samples)
    is_linear = plan.problem.data.kind == "continuous" and plan.problem.score.is_regression
    return is_plain and is_linear and settings.method.gives_posterior


def _weighed(
    fit: Fit,
    plan: Plan,
    sources: Ints,
    stands: Singles,
    votes: Singles,
    trust: float,
    weight: float,
) -> tuple[Fit, Fit]:
    """An edge needs the backing of the ridge or of the votes, as far as their `weight` goes."""
    size = stands.shape[1]
    allowed = plan.problem.rules.allows(sources[:, None], np.arange(size))
    allowed &= plan.problem.data.varying
    judged = np.isin(fit.source, sources) & (fit.target < size)
    at = np.searchsorted(sources, fit.source[judged]), fit.target[judged]
    support, is_voted = fit.probability[judged], trust * votes[at] > BACKING_VOTE
    count = np.clip(HEAD * support[(support > 0.25) & ~is_voted].sum(), 1, allowed.sum())
    bar = np.partition(stands[allowed], -int(count))[-int(count)]
    kept = np.ones(len(judged))
    if plan.settings.constraints.regulators is not None:
        kept[judged] -= weight * (1 - UNBACKED) * ((stands[at] < bar) & ~is_voted)
    backed = replace(fit, probability=fit.probability * kept, compelled=fit.compelled * kept)

    stands[at] += support
    odds = (stands - bar) * ((1 - trust) * PER_SD + trust * PER_SD_BESIDE_VOTES)
    strength = weight * expit(odds + trust * np.log(votes), dtype=np.float64)
    strength[at] += (1 - weight) * support
    strength *= allowed
    least = np.quantile(strength, max(1 - MOST_RANKED / strength.size, 0))
    row, target = np.nonzero(strength > least)
    nothing = np.zeros(len(row))
    ranked = Fit(sources[row], target, nothing, nothing, 0 * row, strength[row, target])
    others = replace(fit, **{name: getattr(fit, name)[~judged] for name in Fit.ARRAYS})
    return backed, ranked.joined(others)


def _state(plan: Plan, trust: float) -> None:
    decisions = plan.prepared.decisions
    how = "a ridge regression on all regulators"
    how += " and by the believed regulators of each gene's closest genes" * bool(trust)
    if plan.settings.constraints.regulators is None:
        decisions.note("Any feature may be a parent. To ask only of regulators, give --regulators")
    decisions.note(f"A few parents do not account for these data, so pairs are ranked by {how}")
    decisions.state(
        f"Pairs of a regulator and a gene were ranked by {how}, on partly whitened data"
    )
    if plan.settings.constraints.regulators is not None:
        decisions.state(
            "An edge's support was lowered unless it stood near the top of that ranking"
        )

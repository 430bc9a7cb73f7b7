"""A second opinion on each arc from a regulator, which the edges and the ranking both follow."""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import from_arcs
from omicdag.core.stand_ins import origins
from omicdag.families.gaussian.score import MOST_PARENTS
from omicdag.methods.base import Fit
from omicdag.pipeline.plan import Plan
from omicdag.pipeline.regulons.dense import density, standing
from omicdag.pipeline.regulons.profiles import KEEPING_SIGNAL, Profiles

MOST_PAIRS = 100_000_000  # The opinion is a matrix of regulators by features.
MOST_RANKED = 200_000
EVEN_STANDING = 4.0


def second_opinion(fit: Fit, plan: Plan) -> tuple[Fit, Fit]:
    """The fit from which to select the edges, and the one by which to rank."""
    data, rules, settings = plan.problem.data, plan.problem.rules, plan.settings
    sources = np.flatnonzero(rules.regulators & rules.usable & data.varying)
    is_wanted = settings.constraints.regulators is not None and settings.method.gives_posterior
    is_possible = data.kind == "continuous" and plan.problem.score.is_regression
    is_possible &= not (settings.design.time or settings.design.perturbed or plan.too_few_samples)
    if not (is_wanted and is_possible and 1 < len(sources) <= MOST_PAIRS / data.size):
        return fit, fit
    profiles = Profiles.of(plan.prepared)
    likely = (fit.probability > 0.5) & (fit.target < data.size)
    parents = from_arcs(fit.source[likely], fit.target[likely], data.size)[:, : MOST_PARENTS - 1]
    judged = np.flatnonzero(rules.targets & data.varying)
    weight = density(profiles.values, parents, judged, data.dof)
    if not weight:
        return fit, fit
    chance = _chances(profiles, sources, plan)
    chance *= rules.allows(sources[:, None], np.arange(data.size))
    return _weighed(fit, sources, chance, weight)


def _chances(profiles: Profiles, sources: Ints, plan: Plan) -> Floats:
    features = plan.problem.data.features
    z = np.abs(standing(profiles.whitened(KEEPING_SIGNAL), origins(features)[sources]))
    return np.asarray(expit(z.astype(np.float64) - EVEN_STANDING))


def _weighed(fit: Fit, sources: Ints, chance: Floats, weight: float) -> tuple[Fit, Fit]:
    """An edge needs both opinions. The ranking gives the second its `weight`."""
    size = chance.shape[1]
    judged = np.isin(fit.source, sources) & (fit.target < size)
    at = np.searchsorted(sources, fit.source[judged]), fit.target[judged]
    kept = np.ones(len(judged))
    kept[judged] -= weight * np.maximum(1 - chance[at] / fit.probability[judged].clip(1e-9), 0)
    backed = replace(fit, probability=fit.probability * kept, compelled=fit.compelled * kept)

    strength = weight * chance
    strength[at] += (1 - weight) * fit.probability[judged]
    least = np.quantile(strength, max(1 - MOST_RANKED / strength.size, 0))
    row, target = np.nonzero(strength > least)
    nothing = np.zeros(len(row))
    ranked = Fit(sources[row], target, nothing, nothing, 0 * row, strength[row, target])
    return backed, ranked.joined(Fit(**{name: getattr(fit, name)[~judged] for name in Fit.ARRAYS}))

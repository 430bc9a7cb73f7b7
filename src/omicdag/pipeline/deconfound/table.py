"""One table's model of its samples, as it is revised beside a network."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.core.dependence import SampleModel
from omicdag.core.parents import NONE, keep, no_parents
from omicdag.core.regression import TOLERANCE, inverse_spread, span
from omicdag.families.gaussian.columns import Columns
from omicdag.families.gaussian.elimination import less_parents
from omicdag.families.gaussian.score import GaussianScore, bic_form
from omicdag.pipeline.deconfound.causes import causes_of
from omicdag.pipeline.deconfound.groups import groups_along, indicators
from omicdag.pipeline.deconfound.spectrum import Spectrum, sample_worth
from omicdag.prepare.values.spreads import ENOUGH_FEATURES, sample_spreads, some_features

# Slopes and spectrum are updated in turn, which costs far less than a search, until the factors'
# variance changes by less than this share.
SETTLED, MOST_STEPS = 0.05, 12
# With many samples, noise hardly passes 1. But a few features whose edges were missed reach this.
LEAST_VARIANCE = 4


@dataclass(frozen=True, eq=False)
class TableFit:
    """The estimate so far.

    Attributes:
        data: Every feature, in the table's samples, with no model of them.
        nodes: The table's features.
        wanted: The number of factors, if the user has chosen it.
        parents: The network whose residuals these are.
        batches: Samples by contrasts between groups of them, which are removed in full.
        causes: Samples by features of earlier tiers, whose effects are no part of any factor.
        found_hubs: Whether a factor has just turned out to be a feature.
    """

    data: Dataset
    nodes: Ints
    wanted: int | None
    parents: Ints
    batches: Floats
    causes: Floats
    spectrum: Spectrum
    worth: float = 1.0
    found_hubs: bool = False

    @classmethod
    def blank(cls, data: Dataset, nodes: Ints, wanted: int | None) -> Self:
        none, flat = np.empty((data.samples, 0)), Spectrum.flat(data.samples)
        return cls(data, nodes, wanted, no_parents(data.size), none, none, flat)

    @property
    def model(self) -> SampleModel:
        """Leaves of each factor only as much variance as any other direction has."""
        return self._model(max(len(self.nodes) / self.data.dof, 1))

    def started(self, in_batches: bool) -> Self:
        """The estimate before any search."""
        fit = self._settled(least=0)  # A weak direction may still part two batches.
        batched = fit._in_batches() if in_batches else None
        return batched._settled() if batched else fit

    def revised(self, parents: Ints, rules: Rules) -> Self:
        """Only the factors that this network leaves, with any hubs that whitening hid from it."""
        fit = replace(self, parents=parents, found_hubs=False)._settled()
        while (hub := fit._likely_hub(rules)) is not None:
            star = _with_parent(fit.parents, hub, rules)
            trial = replace(fit, parents=star, found_hubs=True)._settled()
            if not trial.spectrum.is_part_of(fit.spectrum):
                break
            fit = trial
        return fit._with_worth()

    def has_moved(self, last: Self) -> bool:
        """Whether another search would see other data, and may claim more of the factors."""
        now, before = self.spectrum.variances, last.spectrum.variances
        has_shrunk = len(now) < len(before) or now.sum() < (1 - SETTLED) * before.sum()
        return self.found_hubs or bool(len(now) and has_shrunk)

    def finished(self) -> Self:
        """The same number of factors, or the user's, now that edges may take no share of them."""
        if self.wanted is not None:
            return replace(self._settled(self.wanted - self.batches.shape[1]), worth=1.0)
        return self._settled(self.spectrum.count)._with_worth() if self.spectrum.count else self

    def beside_causes(self, earlier: Ints, adjusted: Floats) -> Self:
        """With the factors cleared of those `earlier` features that drive them.

        A factor that lies between a cause and its targets confounds nothing, and removing it whole
        would leave the cause with no edges. `adjusted` has those features less their own table's
        factors, so that ancestry, say, is not taken for the effect of a marker.
        """
        chosen = earlier[causes_of(self.spectrum.factors, adjusted, self.data.dof)]
        if not len(chosen):
            return self
        return replace(self, causes=self.data.adjusted[chosen].T)._step(self.spectrum.count, 0)

    def _settled(self, count: int | None = None, least: float = LEAST_VARIANCE) -> Self:
        fit = self
        for _ in range(MOST_STEPS):
            last, fit = fit, fit._step(count, least)
            if np.isclose(fit.spectrum.variances.sum(), last.spectrum.variances.sum(), SETTLED):
                break
        return fit

    def _step(self, count: int | None, least: float) -> Self:
        """Slopes on whitened values, and then the spectrum of what they leave of the raw ones.

        While the `count` is open, each factor keeps as much variance as noise could give it. The
        slopes can then claim one that is only the network's own doing.
        """
        model, nodes = self._model(self.spectrum.edge) if count is None else self.model, self.nodes
        residuals = model.coloured(_residuals(self.data, model, nodes, self.parents[nodes]))
        ones = np.ones((self.data.samples, 1))
        fixed = np.hstack([ones, self.data.covariates, self.batches, self.causes])
        shared = np.hstack([fixed, self.spectrum.factors])
        continuous = some_features(np.flatnonzero(~self.data.features.is_discrete[nodes]))
        spreads = sample_spreads(residuals[continuous], shared, model.spreads)
        if (spreads != model.spreads).any():
            residuals *= inverse_spread(replace(model, spreads=spreads).whitened(residuals), 1)
        return replace(self, spectrum=Spectrum.of(residuals, fixed, spreads, count, least))

    def _model(self, level: float) -> SampleModel:
        model = self.spectrum.shrunk_to(level)
        # Loadings this long leave less of a batch than rounding does.
        loadings = np.hstack([self.batches / TOLERANCE**1.5, model.loadings])
        return replace(model, loadings=loadings, worth=self.worth)

    def _with_worth(self) -> Self:
        """Faint factors are the tail of strong ones. With none, it is noise in the parents."""
        if not self.model.count:
            return replace(self, worth=1.0)
        model, nodes = self.model, some_features(self.nodes)
        residuals = _residuals(self.data, model, nodes, self.parents[nodes])
        return replace(self, worth=sample_worth(residuals, self.data.dof - model.count))

    def _likely_hub(self, rules: Rules) -> int | None:
        """A feature, of any table, that may itself be one of the factors.

        It must explain as much as the factor, less what it costs to estimate the factor's values.
        """
        if not (spectrum := self.spectrum).count:
            return None
        rows = self.data.adjusted / spectrum.spreads
        shares = np.square(rows @ spectrum.directions * inverse_spread(rows, 1))
        explained = shares.sum(axis=1)
        variance = explained / np.maximum(shares @ (1 / spectrum.variances), 1e-300)
        able = rules.allows(np.arange(len(rows))[:, None], self.nodes[[0, -1]]).any(axis=1)
        gain = np.log1p(variance) + 1 - (1 - explained) * variance
        gain[~able | (explained < 0.5)] = 0
        return int(gain.argmax()) if gain.max() > 0 else None

    def _in_batches(self) -> Self | None:
        """From few features, a factor is known too roughly to be removed cleanly.

        Which batch a sample is in can still be known for sure.
        """
        data, count = self.data, self.spectrum.count
        if not count or len(self.nodes) > max(data.samples, ENOUGH_FEATURES):
            return None
        groups, log_odds = groups_along(self.spectrum.factors, min(self.wanted or count, count) + 1)
        if log_odds <= 0:
            return None
        members = indicators(groups)
        batches = span(members - members.mean(axis=0), intercept=False)
        return replace(self, batches=batches, spectrum=Spectrum.flat(data.samples))


def _with_parent(parents: Ints, hub: int, rules: Rules) -> Ints:
    """The hub joins every family that may have it, but for its own parents'."""
    nodes = np.arange(len(parents))
    is_child = rules.allows(np.full(len(nodes), hub), nodes) & ~(parents == hub).any(axis=1)
    joined = np.column_stack(
        [parents, np.where(is_child & ~np.isin(nodes, parents[hub]), hub, NONE)]
    )
    return keep(joined, joined != NONE)


def _residuals(data: Dataset, model: SampleModel, nodes: Ints, parents: Ints) -> Floats:
    """What its parents leave of each node once all are whitened, scaled to unit length."""
    needed = np.union1d(nodes, parents[parents != NONE])
    place = np.append(np.searchsorted(needed, np.arange(data.size)), NONE)
    data = data.only(needed) if len(needed) < data.size else data
    data = replace(data, dependence=dict.fromkeys(data.features.tables, model))
    columns = Columns.of(data, data.adjusted)
    nodes, parents = place[nodes], np.ascontiguousarray(columns.spread(place[parents]))
    score = GaussianScore(columns.values, data.dof, bic_form(data.dof), data.perturbed)
    residuals = less_parents(columns.values, nodes, parents, score.slopes(nodes, parents)[0])
    if data.is_perturbed.any():
        residuals[data.perturbed == nodes[:, None]] = 0
    residuals *= inverse_spread(residuals, 1)
    return residuals

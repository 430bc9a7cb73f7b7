"""The second seam: marginal and conditional dependence between features, in nats.

Every figure is conditional on the covariates, and uses every sample.
"""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, no_parents, sizes
from omicdag.core.significance import chi_square_p, correlation_p
from omicdag.families.categorical.score import DiscreteScore
from omicdag.families.categorical.strata import mantel_haenszel
from omicdag.families.categorical.swaps import has_small_groups
from omicdag.families.gaussian.mixed import regression_score
from omicdag.families.gaussian.score import Form, GaussianScore
from omicdag.runtime.threads import blocks, map_blocks

PAIRS_PER_BLOCK = 1 << 20
PAIR_SAMPLES_PER_CALL = 1 << 24
_LEAST_UNEXPLAINED = 1e-11  # Keeps the information between twins finite.


class Dependence(ABC):
    """Mutual information, bound to its data.

    `given` holds one row of conditioning features for each pair, as in `core.parents`.
    """

    def __init__(self, data: Dataset) -> None:
        self.size, self.samples = data.size, data.samples

    @abstractmethod
    def against_all(self, nodes: Ints) -> Floats:
        """Nodes by features: each node's information with every feature, and 0 with itself."""

    def blocks(self, nodes: Ints) -> list[Ints]:
        """The nodes, in pieces small enough for `against_all`."""
        pairs = min(PAIRS_PER_BLOCK, 16 * PAIR_SAMPLES_PER_CALL // self.samples)
        return [nodes[rows] for rows in blocks(len(nodes), pairs // max(self.size, 1))]

    def information(self, first: Ints, second: Ints, given: Ints | None = None) -> Floats:
        """The (conditional) mutual information of each pair."""
        rows = no_parents(len(first)) if given is None else given
        pieces = map_blocks(
            lambda part: self._information(first[part], second[part], rows[part]),
            blocks(len(first), PAIR_SAMPLES_PER_CALL // (self.samples * (rows.shape[1] + 1))),
        )
        return np.concatenate([np.empty(0), *pieces]).clip(min=0)

    def test(self, first: Ints, second: Ints, given: Ints | None = None) -> Floats:
        """The p-value of each pair's (conditional) independence."""
        return self.p_values(self.information(first, second, given), first, second, given)

    @abstractmethod
    def p_values(
        self, information: Floats, first: Ints, second: Ints, given: Ints | None = None
    ) -> Floats:
        """The same from information already found. Without `given`, the arguments broadcast."""

    @abstractmethod
    def _information(self, first: Ints, second: Ints, given: Ints) -> Floats: ...


class GaussianDependence(Dependence):
    """-1/2 ln(1 - r^2) for the (partial) correlation r, with its t test."""

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._values, self._dof = data.adjusted, data.dof

    def against_all(self, nodes: Ints) -> Floats:
        shared = np.asarray((self._values[nodes] / self._dof) @ self._values.T)
        shared[np.arange(len(nodes)), nodes] = 0
        np.square(shared, out=shared)
        np.maximum(np.subtract(1, shared, out=shared), _LEAST_UNEXPLAINED, out=shared)
        np.log(shared, out=shared)
        shared *= -0.5
        return shared

    def p_values(
        self, information: Floats, first: Ints, second: Ints, given: Ints | None = None
    ) -> Floats:
        freedom = self._dof - 1 - (0 if given is None else sizes(given))
        p = correlation_p(np.sqrt(-np.expm1(-2 * information)), np.maximum(freedom, 1))
        return np.where(freedom > 0, p, 1.0)

    def _information(self, first: Ints, second: Ints, given: Ints) -> Floats:
        return self._negative_entropy.gains(second, given, first[:, None])[0][:, 0]

    @cached_property
    def _negative_entropy(self) -> GaussianScore:
        return GaussianScore(self._values, self._dof, _entropy(self._dof))


class DiscreteDependence(Dependence):
    """Information from counts within each group of covariate values, with the G-test."""

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        assert data.levels is not None
        self._data, self._levels = data, data.levels
        self._counts = DiscreteScore(replace(data, perturbed=np.full(data.samples, NONE)))
        self._alone = self._counts.log_likelihood(np.arange(data.size), no_parents(data.size))

    def against_all(self, nodes: Ints) -> Floats:
        features = np.arange(self.size)
        shared = np.empty((len(nodes), self.size))
        for row, node in zip(shared, nodes, strict=True):
            row[:] = self._counts.log_likelihood(features, np.full((self.size, 1), node))
            row -= self._alone
            row[node] = 0
        shared /= self.samples
        return np.maximum(shared, 0, out=shared)

    def p_values(
        self, information: Floats, first: Ints, second: Ints, given: Ints | None = None
    ) -> Floats:
        return chi_square_p(2 * self.samples * information, self.freedom(first, second, given))

    def test(self, first: Ints, second: Ints, given: Ints | None = None) -> Floats:
        """In small groups the G-test's degrees of freedom would drown any dependence."""
        if not has_small_groups(self._data):
            return super().test(first, second, given)
        pairs = zip(first, second, no_parents(len(first)) if given is None else given, strict=True)
        return chi_square_p(
            *np.reshape([mantel_haenszel(self._data, *p) for p in pairs], (-1, 2)).T
        )

    def freedom(self, first: Ints, second: Ints, given: Ints | None = None) -> Array:
        """The G-test's degrees of freedom."""
        tables = self._counts.rows(no_parents(1) if given is None else given)
        return np.asarray((self._levels[first] - 1) * (self._levels[second] - 1) * tables)

    def _information(self, first: Ints, second: Ints, given: Ints) -> Floats:
        fit = self._counts.log_likelihood
        without = fit(second, given) if given.shape[1] else self._alone[second]
        return (fit(second, np.column_stack([first, given])) - without) / self.samples


class MixedDependence(Dependence):
    """-1/2 ln of Wilks' lambda between two nodes' columns, with Bartlett's test."""

    def __init__(self, data: Dataset) -> None:
        super().__init__(data)
        self._dof, self._widths = data.dof, np.append(data.features.widths, 0)
        self._negative_entropy = regression_score(data, data.adjusted, data.dof, _entropy(data.dof))

    def against_all(self, nodes: Ints) -> Floats:
        others = np.tile(np.arange(self.size), (len(nodes), 1))
        others[np.arange(len(nodes)), nodes] = NONE
        return np.maximum(self._negative_entropy.gains(nodes, no_parents(len(nodes)), others)[0], 0)

    def p_values(
        self, information: Floats, first: Ints, second: Ints, given: Ints | None = None
    ) -> Floats:
        scale, freedom = self.chi_square_law(first, second, given)
        return chi_square_p(2 * scale * information, freedom)

    def chi_square_law(self, first: Ints, second: Ints, given: Ints | None) -> tuple[Floats, Ints]:
        """What twice the information is multiplied by, and the degrees of freedom."""
        one, other = self._widths[first], self._widths[second]
        held = 0 if given is None else self._widths[given].sum(axis=1)
        return np.maximum(self._dof - held - (one + other + 1) / 2, 1), one * other

    def _information(self, first: Ints, second: Ints, given: Ints) -> Floats:
        return self._negative_entropy.gains(second, given, first[:, None])[0][:, 0]


def _entropy(dof: int) -> Form:
    return Form(_LEAST_UNEXPLAINED * dof, lambda n, k: 0.0, 0.0, lambda n, k: 0.5)


def dependence_of(data: Dataset) -> Dependence:
    kinds = {"continuous": GaussianDependence, "discrete": DiscreteDependence}
    return kinds.get(data.kind, MixedDependence)(data)

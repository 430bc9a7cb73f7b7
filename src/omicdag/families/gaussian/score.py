"""Gaussian BIC, BGe, BGeCM and the residual score: one closed form with different constants."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from omicdag.arrays import Array, Floats, Ints, Singles
from omicdag.core.parents import NONE, no_parents, sizes
from omicdag.families.gaussian.elimination import all_subsets, less_parents, regress
from omicdag.families.local import LocalScore

MOST_PARENTS = 64
MOST_COLUMNS = 2 * MOST_PARENTS  # Of a categorical child and its parents.


@dataclass(frozen=True)
class Form:
    """A score of the form constant(N, k) - a ln det M_PP - exponent(N, k) ln rho."""

    ridge: float
    constant: Callable[[int, int], float]
    determinant_weight: float
    exponent: Callable[[int, int], float]


def bge_form(tau: float, delta: float, offset: float = 0.0) -> Form:
    def constant(n: int, k: int) -> float:
        shape = math.lgamma((delta + k + n) / 2) - math.lgamma((delta + k) / 2)
        return offset - n / 2 * math.log(math.pi) + shape + (delta + 2 * k) / 2 * math.log(tau)

    return Form(tau, constant, 0.5, lambda n, k: (delta + k + n) / 2)


def bic_form(dof: int) -> Form:
    def constant(n: int, k: int) -> float:
        return -n / 2 * (math.log(2 * math.pi / n) + 1) - (k + 2) / 2 * math.log(n)

    # The ridge keeps the score finite when one feature is a sum of others.
    return Form(1e-11 * dof, constant, 0.0, lambda n, k: n / 2)


class GaussianScore(LocalScore):
    """Scores linear regressions among adjusted features.

    Args:
        values: Features by samples.
        dof: The number of independent samples that `values` is worth.
        perturbed: The feature perturbed in each sample, or -1. A node ignores its own samples.
        rarity: See `columns.rarity`; none by default.
        owner: The node of each row, where a node has several.
    """

    tabulates = True

    def __init__(
        self,
        values: Floats,
        dof: int,
        form: Form,
        perturbed: Ints | None = None,
        rarity: Floats | None = None,
        owner: Ints | None = None,
    ) -> None:
        self._rarity = np.zeros(len(values)) if rarity is None else rarity
        self._owner = np.arange(len(values)) if owner is None else owner
        lost = np.zeros(len(values), np.int64)
        if perturbed is None or (perturbed < 0).all():
            perturbed = np.empty(0, np.int64)
            values = _condensed(values)
        else:
            lost = np.bincount(perturbed[perturbed >= 0], minlength=len(values))
        self._values = np.require(values, np.float64, ["C", "W"])
        self._perturbed, self._form = np.array(perturbed, np.int64), form
        counts, self._count_of = np.unique(np.maximum(dof - lost, 1), return_inverse=True)
        self._constant, self._exponent = (
            np.array([[term(int(n), k) for k in range(MOST_COLUMNS + 2)] for n in counts])
            for term in (form.constant, form.exponent)
        )

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        base = self._regress(nodes, parents, no_parents(len(nodes)))[0]
        return self._closed_form(nodes, sizes(parents), base)

    def gains(self, nodes: Ints, parents: Ints, options: Ints) -> tuple[Floats, Floats]:
        base, _, _, (with_option, with_swap) = self._regress(nodes, parents, options)
        node, k = nodes[:, None], sizes(parents)[:, None]
        current = self._closed_form(node, k, base[:, :, None])
        added = self._closed_form(node, k + 1, with_option) - current
        swapped = self._closed_form(node, k, with_swap) - current
        added[options == NONE] = swapped[(options == NONE) | (k == 0)] = -np.inf
        return added, swapped

    def losses(self, nodes: Ints, parents: Ints) -> Floats:
        if self._rarity.any():
            return super().losses(nodes, parents)
        base, slopes, inverses, _ = self._regress(nodes, parents, no_parents(len(nodes)))
        node, k, (determinant, rho) = nodes[:, None], sizes(parents)[:, None], base[:, :, None]
        inverses[parents == NONE] = 1
        without = np.array([determinant * inverses, rho + slopes**2 / inverses])
        loss = self._closed_form(node, k, base[:, :, None]) - self._closed_form(
            node, k - 1, without
        )
        return np.where(parents == NONE, np.inf, loss)

    def families(self, nodes: Ints, candidates: Ints, most: int, slack: float = np.inf) -> Floats:
        width = candidates.shape[1]
        k = np.bitwise_count(np.arange(1 << width))
        scores = self.subsets(
            nodes, candidates, np.tile(np.arange(width), (len(nodes), 1)), k[None]
        )
        if most < width:
            scores[:, k > most] = -np.inf
        return scores

    def subsets(self, nodes: Ints, columns: Ints, slots: Ints, k: Array) -> Floats:
        """The scores of `all_subsets`, where `k` counts the columns in each."""
        nodes, columns, slots = map(np.ascontiguousarray, (nodes, columns, slots))
        minors = all_subsets(*self._data, nodes, columns, slots, k.shape[1].bit_length() - 1)
        return self._closed_form(nodes[:, None], k, minors)

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        products = self.residuals(nodes, parents).astype(np.float32) @ self._singles[among].T
        return np.asarray(np.abs(products, out=products))

    def residuals(self, nodes: Ints, parents: Ints) -> Floats:
        slopes = self._regress(nodes, parents, no_parents(len(nodes)))[1]
        nodes, parents = np.ascontiguousarray(nodes), np.ascontiguousarray(parents)
        residuals = less_parents(self._values, nodes, parents, slopes)
        if len(self._perturbed):
            residuals[self._perturbed == nodes[:, None]] = 0
        return residuals

    def slopes(self, nodes: Ints, parents: Ints) -> tuple[Floats, Floats, Floats]:
        """The slopes on the parents, the diagonal of M_PP^-1, and each node's rho."""
        base, slopes, inverses, _ = self._regress(nodes, parents, no_parents(len(nodes)))
        return slopes, inverses, base[1]

    @cached_property
    def _singles(self) -> Singles:
        return self._values.astype(np.float32)

    @property
    def _data(self) -> tuple[Floats, Floats, Ints, Ints, float]:
        return self._values, self._rarity, self._owner, self._perturbed, float(self._form.ridge)

    def _regress(self, *queries: Ints) -> tuple[Floats, Floats, Floats, Floats]:
        return regress(*self._data, *map(np.ascontiguousarray, queries))

    def _closed_form(self, nodes: Ints, k: Array, minors: Floats) -> Floats:
        """Turn (det, rho) into scores, overwriting them."""
        count = self._count_of[nodes] if len(self._constant) > 1 else 0
        determinant, rho = minors
        np.log(rho, out=rho)
        rho *= self._exponent[count, k]
        if weight := self._form.determinant_weight:
            rho += np.multiply(np.log(determinant, out=determinant), weight, out=determinant)
        return np.asarray(np.subtract(self._constant[count, k], rho, out=rho))


def _condensed(values: Floats) -> Floats:
    """For tall data, a square matrix with the same Gram matrix."""
    if values.shape[1] < 2 * len(values):
        return values
    strengths, vectors = np.linalg.eigh(values @ values.T)
    return np.asarray(vectors * np.sqrt(np.maximum(strengths, 0)))

"""Gaussian elimination on small Gram matrices.

With M the Gram matrix plus a ridge, every Gaussian score of a node v with parents P is a function
of two numbers: det M_PP, and rho = M_vv - M_vP M_PP^-1 M_Pv. These kernels find both.
"""

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.parents import NONE
from omicdag.runtime.compiled import helper, kernel


@helper
def dot(left: Floats, i: int, right: Floats, j: int) -> float:
    total = 0.0
    for sample in range(left.shape[1]):
        total += left[i, sample] * right[j, sample]
    return total


@helper
def _load(x: Floats, perturbed: Ints, node: int, members: Ints, rows: Floats) -> int:
    """Copy the members and then the node into `rows`, and return the number of members."""
    count = 0
    while count < len(members) and members[count] != NONE:
        count += 1
    for row in range(count + 1):
        source = x[members[row] if row < count else node]
        for sample in range(len(source)):
            rows[row, sample] = source[sample]
        if len(perturbed):
            _restrict(rows[row], perturbed, node)
    return count


@helper
def _restrict(row: Floats, perturbed: Ints, node: int) -> None:
    """Centre a row on the samples in which the node is unperturbed, and zero it elsewhere."""
    total, used = 0.0, 0
    for sample in range(len(row)):
        total += row[sample] * (perturbed[sample] != node)
        used += perturbed[sample] != node
    for sample in range(len(row)):
        row[sample] = (row[sample] - total / max(used, 1)) * (perturbed[sample] != node)


@helper
def _sweep(rows: Floats, count: int, ridge: float, m: Floats) -> float:
    """Leave -M_PP^-1, the slopes and rho in `m`, and return det M_PP."""
    for a in range(count + 1):
        for b in range(a + 1):
            m[a, b] = m[b, a] = dot(rows, a, rows, b)
        m[a, a] += ridge
    determinant = 1.0
    for j in range(count):
        pivot = max(m[j, j], ridge)
        determinant *= pivot
        for a in range(count + 1):
            for b in range(count + 1):
                if a != j and b != j:
                    m[a, b] -= m[a, j] * m[j, b] / pivot
        for a in range(count + 1):
            m[a, j] = m[j, a] = m[a, j] / pivot
        m[j, j] = -1 / pivot
    return determinant


@kernel
def regress(
    x: Floats, perturbed: Ints, ridge: float, nodes: Ints, parents: Ints, options: Ints
) -> tuple[Floats, Floats, Floats, Floats]:
    """Regress each node on its parents, all rows of x, and try each option.

    Returns (det, rho) for the parents alone, the slopes, the diagonal of M_PP^-1, and (det, rho)
    with each option added and with it swapped for the parent whose loss costs least.
    """
    width = parents.shape[1]
    base, tried = np.empty((2, len(nodes))), np.ones((2, 2, len(nodes), options.shape[1]))
    slopes, inverses = np.zeros(parents.shape), np.zeros(parents.shape)
    rows, m = np.empty((width + 3, x.shape[1])), np.empty((width + 1, width + 1))
    cross, weights = np.empty(width + 1), np.empty(width)
    for i in range(len(nodes)):
        k = _load(x, perturbed, nodes[i], parents[i], rows)
        determinant = _sweep(rows, k, ridge, m)
        rho = max(m[k, k], ridge)
        base[0, i], base[1, i] = determinant, rho
        for a in range(k):
            slopes[i, a], inverses[i, a] = m[a, k], -m[a, a]
        for o in range(options.shape[1]):
            source, u = x, options[i, o]
            if u == NONE:
                continue
            if len(perturbed):
                _load(x, perturbed, nodes[i], options[i, o : o + 1], rows[k + 1 :])
                source, u = rows, k + 1
            for a in range(k + 1):
                cross[a] = dot(rows, a, source, u)
            left, shared = dot(source, u, source, u) + ridge, cross[k]
            for a in range(k):
                weights[a] = 0.0
                for b in range(k):
                    weights[a] -= m[a, b] * cross[b]
                left -= weights[a] * cross[a]
                shared -= m[a, k] * cross[a]
            left = max(left, ridge)
            tried[0, 0, i, o] = determinant * left
            tried[0, 1, i, o] = max(rho - shared**2 / left, ridge)
            for a in range(k):
                inverse, slope = -m[a, a], m[a, k]
                freed = left + weights[a] ** 2 / inverse
                regained = (shared + weights[a] * slope / inverse) ** 2 / freed
                swapped = max(rho + slope**2 / inverse - regained, ridge)
                if a == 0 or swapped < tried[1, 1, i, o]:
                    tried[1, 0, i, o], tried[1, 1, i, o] = determinant * inverse * freed, swapped
    return base, slopes, inverses, tried


@kernel
def less_parents(x: Floats, nodes: Ints, parents: Ints, slopes: Floats) -> Floats:
    """Each node's row of x, less its parents' rows times their slopes."""
    residuals = np.empty((len(nodes), x.shape[1]))
    for i in range(len(nodes)):
        for sample in range(x.shape[1]):
            residuals[i, sample] = x[nodes[i], sample]
        for slot in range(parents.shape[1]):
            parent, slope = parents[i, slot], slopes[i, slot]
            for sample in range(0 if parent == NONE else x.shape[1]):
                residuals[i, sample] -= slope * x[parent, sample]
    return residuals


@kernel
def all_subsets(x: Floats, perturbed: Ints, ridge: float, nodes: Ints, candidates: Ints) -> Floats:
    """(det, rho) for every subset of each node's candidates, indexed by bit mask.

    Entry (a, b) of M is held once for each subset of the candidates before a, with that subset
    eliminated. Each further candidate doubles those lists, in loops long enough to vectorise.
    """
    k = candidates.shape[1]
    result, rows = np.empty((2, len(nodes), 1 << k)), np.empty((k + 1, x.shape[1]))
    start, used = np.empty((k + 1, k + 1), np.uint64), 0
    for a in range(k + 1):
        for b in range(a, k + 1):
            start[a, b], used = used, used + (1 << a)
    m, reciprocal = np.empty(used), np.empty(1 << k)
    for i in range(len(nodes)):
        _load(x, perturbed, nodes[i], candidates[i], rows)
        for a in range(k + 1):
            for b in range(a, k + 1):
                m[start[a, b]] = dot(rows, a, rows, b) + ridge * (a == b)
        determinant, rho = result[0, i], result[1, i]
        determinant[0] = 1.0
        for j in range(k):
            half, diagonal = np.uint64(1 << j), start[j, j]  # Unsigned, so that loops vectorise.
            for s in range(half):
                pivot = max(m[diagonal + s], ridge)
                determinant[half + s], reciprocal[s] = determinant[s] * pivot, 1 / pivot
            for a in range(j + 1, k + 1):
                for b in range(a, k + 1):
                    entry, first, second = start[a, b], start[j, a], start[j, b]
                    for s in range(half):
                        m[entry + half + s] = (
                            m[entry + s] - m[first + s] * m[second + s] * reciprocal[s]
                        )
        last = start[k, k]
        for s in range(np.uint64(1 << k)):
            rho[s] = max(m[last + s], ridge)
    return result

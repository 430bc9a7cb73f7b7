"""Gaussian elimination on small Gram matrices.

With M the Gram matrix plus a ridge, every Gaussian score of a node v with parents P is a function
of two numbers: det M_PP, and rho = M_vv - M_vP M_PP^-1 M_Pv. These kernels find both.

A parent's ridge rises to its `rarity` times the node's, where that is more: a narrower prior on its
slope, by which the determinant is divided. See `columns.rarity`. Columns with one `owner` are of
one node, and exempt.
"""

import numpy as np

from omicdag.arrays import Array, Floats, Ints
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
def _ridge(ridge: float, rarity: Floats, owner: Ints, node: int, parent: int) -> float:
    return ridge if owner[node] == owner[parent] else max(ridge, rarity[node] * rarity[parent])


@helper
def _sweep(rows: Floats, count: int, ridge: float, own: Floats, m: Floats) -> float:
    """Leave -M_PP^-1, the slopes and rho in `m`, and return det M_PP."""
    for a in range(count + 1):
        for b in range(a + 1):
            m[a, b] = m[b, a] = dot(rows, a, rows, b)
        m[a, a] += own[a] if a < count else ridge
    determinant = 1.0
    for j in range(count):
        pivot = max(m[j, j], ridge)
        determinant *= pivot * ridge / own[j]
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
    x: Floats,
    rarity: Floats,
    owner: Ints,
    perturbed: Ints,
    ridge: float,
    nodes: Ints,
    parents: Ints,
    options: Ints,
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
        for a in range(k):
            weights[a] = _ridge(ridge, rarity, owner, nodes[i], parents[i, a])
        determinant = _sweep(rows, k, ridge, weights, m)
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
            own = _ridge(ridge, rarity, owner, nodes[i], options[i, o])
            left, shared = dot(source, u, source, u) + own, cross[k]
            for a in range(k):
                weights[a] = 0.0
                for b in range(k):
                    weights[a] -= m[a, b] * cross[b]
                left -= weights[a] * cross[a]
                shared -= m[a, k] * cross[a]
            left = max(left, ridge)
            tried[0, 0, i, o] = determinant * left * ridge / own
            tried[0, 1, i, o] = max(rho - shared**2 / left, ridge)
            for a in range(k):
                inverse, slope = -m[a, a], m[a, k]
                freed = left + weights[a] ** 2 / inverse
                regained = (shared + weights[a] * slope / inverse) ** 2 / freed
                swapped = max(rho + slope**2 / inverse - regained, ridge)
                if a == 0 or swapped < tried[1, 1, i, o]:
                    tried[1, 0, i, o] = determinant * inverse * freed * ridge / own
                    tried[1, 1, i, o] = swapped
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


@helper
def _lay_out(slots: Ints, count: int, k: int, start: Array) -> int:
    """Say where the list of each entry of M starts, and return their total length."""
    used = 0
    for a in range(count + 1):
        for b in range(a, count + 1):
            start[a, b], used = used, used + (1 << (max(slots[a], 0) if a < count else k))
    return used


@kernel
def all_subsets(
    x: Floats,
    rarity: Floats,
    owner: Ints,
    perturbed: Ints,
    ridge: float,
    nodes: Ints,
    columns: Ints,
    slots: Ints,
    k: int,
) -> Floats:
    """(det, rho) for every subset of each node's k candidates, indexed by bit mask.

    A candidate is the run of `columns` that has its number in `slots`. Any columns before the
    first, with NONE for a slot, are in every subset.

    Entry (a, b) of M is held once for each subset of the candidates before a's, with that subset
    eliminated. Each further candidate doubles those lists, in loops long enough to vectorise.
    """
    width = columns.shape[1]
    result, rows = np.empty((2, len(nodes), 1 << k)), np.empty((width + 1, x.shape[1]))
    start, m, reciprocal = (
        np.empty((width + 1, width + 1), np.uint64),
        np.empty(0),
        np.empty(1 << k),
    )
    own, none = np.empty(width + 1), np.uint64(0)
    for i in range(len(nodes)):
        count, slot = _load(x, perturbed, nodes[i], columns[i], rows), slots[i]
        used = _lay_out(slot, count, k, start)
        if used > len(m):
            m = np.empty(used)
        for a in range(count + 1):
            for b in range(a, count + 1):
                m[start[a, b]] = dot(rows, a, rows, b)
            own[a] = _ridge(
                ridge, rarity, owner, nodes[i], columns[i, a] if a < count else nodes[i]
            )
            m[start[a, a]] += own[a]
        determinant, rho = result[0, i], result[1, i]
        determinant[0] = 1.0
        for j in range(count):
            half, diagonal = np.uint64(1 << max(slot[j], 0)), start[j, j]  # Unsigned, to vectorise.
            new = none if slot[j] == NONE else half
            old = new if j > 0 and slot[j - 1] == slot[j] else none
            for s in range(half):
                pivot = max(m[diagonal + s], ridge)
                determinant[new + s] = determinant[old + s] * pivot * (ridge / own[j])
                reciprocal[s] = 1 / pivot
            for a in range(j + 1, count + 1):
                is_own = a < count and slot[a] == slot[j]  # Its lists do not double.
                for b in range(a, count + 1):
                    first, second = start[j, a], start[j, b]
                    into = start[a, b] + (none if is_own else new)
                    before = start[a, b] + (none if is_own else old)
                    for s in range(half):
                        m[into + s] = m[before + s] - m[first + s] * m[second + s] * reciprocal[s]
        last = start[count, count]
        for s in range(np.uint64(1 << k)):
            rho[s] = max(m[last + s], ridge)
    return result

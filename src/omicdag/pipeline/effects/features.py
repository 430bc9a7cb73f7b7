"""The size of the effect of one feature on another, given others, with its 95% interval."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.special import chdtr, chndtrinc, stdtrit

from omicdag.arrays import Array, Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, from_arcs, keep, sizes
from omicdag.core.significance import correlation_p
from omicdag.families.categorical.strata import mantel_haenszel
from omicdag.families.categorical.swaps import has_small_groups
from omicdag.families.gaussian.columns import Columns
from omicdag.families.gaussian.score import MOST_COLUMNS, MOST_PARENTS, GaussianScore, bic_form
from omicdag.families.information.dependence import DiscreteDependence, MixedDependence

FEWEST_SHARED = 10  # Samples. In fewer, a pair is better judged with the gaps at their mean.


def dag_parents(edges: pd.DataFrame, features: int) -> Ints:
    """Each feature's parents among the features, from the edges that are `in_dag`."""
    source, target = edges.loc[edges["in_dag"], ["source", "target"]].to_numpy(np.int64).T
    among = (source < features) & (target < features)
    return from_arcs(source[among], target[among], features)[:, : MOST_PARENTS - 1]


def other_parents(parents: Ints, source: Ints, target: Ints) -> Ints:
    return keep(parents[target], parents[target] != source[:, None])


def feature_effects(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    """One row for each pair. `size` is the effect on a scale from 0 to 1."""
    tables = [_table("", *np.empty((5, 0)))] * (not len(source))
    is_wide = np.maximum(data.features.widths[source], data.features.widths[target]) > 1
    measures = (_slopes, _ratios) if data.levels is None else (_associations,) * 2
    for nodes, part in _shared_samples(data, source, target):
        for measure, rows in zip(
            measures, (nodes[~is_wide[nodes]], nodes[is_wide[nodes]]), strict=True
        ):
            if len(rows):
                tables.append(measure(part, source[rows], target[rows], given[rows]).set_axis(rows))
    return pd.concat(tables).sort_index()


def _shared_samples(data: Dataset, source: Ints, target: Ints) -> Iterator[tuple[Ints, Dataset]]:
    """The pairs in groups, each with its target's data in the samples that both ends have."""
    for nodes, part in data.parts:
        rows = np.flatnonzero(np.isin(target, nodes))
        table = data.features.table[source[rows]]
        yield rows[~np.isin(table, list(part.measured))], part
        for name, has in part.measured.items():
            if (table == name).any():
                yield (
                    rows[table == name],
                    part.take(np.flatnonzero(has)) if has.sum() > FEWEST_SHARED else part,
                )


def residual_sds(data: Dataset, parents: Ints) -> Floats:
    """The share of each adjusted feature's SD that its parents leave unexplained."""
    shares = np.empty(data.size)
    for nodes, part in data.parts:
        _, _, rho, freedom = _least_squares(part, nodes, parents[nodes])
        shares[nodes] = np.sqrt(rho / freedom)
    return shares


def _least_squares(
    data: Dataset, nodes: Ints, parents: Ints
) -> tuple[Floats, Floats, Floats, Ints]:
    """What `GaussianScore.slopes` gives for the parents' columns, and the freedom that is left."""
    columns = Columns.of(data, data.adjusted)
    spread = columns.spread(parents)[:, :MOST_COLUMNS]
    score = GaussianScore(columns.values, data.dof, bic_form(data.dof), data.perturbed)
    lost = np.bincount(data.perturbed + 1, minlength=data.size + 1)[nodes + 1]
    return *score.slopes(nodes, spread), np.maximum(data.dof - lost - sizes(spread), 1)


def _slopes(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    slopes, inverses, rho, freedom = _least_squares(data, target, np.column_stack([source, given]))
    slope = slopes[:, 0]
    error = np.sqrt(rho / freedom * inverses[:, 0])
    partial = slope / np.sqrt(slope**2 + freedom * error**2)
    counts, count_of = np.unique(freedom, return_inverse=True)
    margin = stdtrit(counts, 0.975)[count_of] * error
    p = correlation_p(partial, freedom)
    return _table("standardised_slope", slope, slope - margin, slope + margin, p, np.abs(partial))


def _ratios(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    """For an end with many levels, the partial correlation ratio: the root of 1 - Wilks' Λ."""
    dependence = MixedDependence(data)
    information = dependence.information(source, target, given)
    scale, freedom = dependence.chi_square_law(source, target, given)
    low, high = (
        np.sqrt(shift / (shift + scale))
        for shift in _noncentrality(scale * np.expm1(2 * information), freedom)
    )
    ratio = np.sqrt(-np.expm1(-2 * information))
    p = dependence.p_values(information, source, target, given)
    return _table("correlation_ratio", ratio, np.fmin(low, ratio), np.fmax(high, ratio), p, ratio)


def _noncentrality(statistic: Floats, freedom: Array) -> list[Floats]:
    """The 95% interval of a chi-square statistic's mean, or 0 where chance reaches as far."""
    return [
        np.where(
            chdtr(freedom, statistic) > chance, chndtrinc(statistic, freedom, chance) + freedom, 0
        )
        for chance in (0.975, 0.025)
    ]


def _associations(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    """Cramér's V within the combinations of the given features and the covariates."""
    assert data.levels is not None
    test = mantel_haenszel if has_small_groups(data) else _chi_square
    tests = [test(data, *pair) for pair in zip(source, target, given, strict=True)]
    statistic, freedom = np.reshape(tests, (-1, 2)).T
    contrasts = data.samples - has_small_groups(data) * (data.groups.max() + 1)
    largest = contrasts * np.maximum(np.minimum(data.levels[source], data.levels[target]) - 1, 1)
    freedom = np.maximum(freedom, 1)
    low, high = (np.sqrt(np.minimum(x / largest, 1)) for x in _noncentrality(statistic, freedom))
    v = np.sqrt(statistic / largest)
    p = DiscreteDependence(data).test(source, target, given)
    return _table("cramers_v", v, np.fmin(low, v), np.fmax(high, v), p, v)


def _chi_square(data: Dataset, source: int, target: int, given: Ints) -> tuple[float, float]:
    assert data.levels is not None
    stratum = data.groups
    for parent in given[given != NONE]:
        stratum = pd.factorize(stratum * data.levels[parent] + data.values[parent].astype(int))[0]
    counts = np.zeros((stratum.max() + 1, data.levels[source], data.levels[target]))
    np.add.at(counts, (stratum, *data.values[[source, target]].astype(int)), 1)
    rows, columns = counts.sum(axis=2, keepdims=True), counts.sum(axis=1, keepdims=True)
    expected = rows * columns / rows.sum(axis=1, keepdims=True).clip(min=1)
    statistic = (np.square(counts - expected) / np.where(expected > 0, expected, 1)).sum()
    freedom = ((rows > 0).sum(axis=(1, 2)) - 1) @ ((columns > 0).sum(axis=(1, 2)) - 1)
    return float(statistic), float(max(freedom, 1))


def _table(kind: str, *columns: Floats) -> pd.DataFrame:
    names = "effect", "effect_low", "effect_high", "p_value", "size"
    return pd.DataFrame(dict(zip(names, columns, strict=True))).assign(effect_type=kind, note="")

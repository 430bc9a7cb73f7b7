"""The size of the effect of one feature on another, given others, with its 95% interval."""

import numpy as np
import pandas as pd
from scipy.special import chdtr, chndtrinc, stdtrit

from omicdag.arrays import Floats, Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE, from_arcs, keep, sizes
from omicdag.core.significance import correlation_p
from omicdag.families.gaussian.score import MOST_PARENTS, GaussianScore, bic_form
from omicdag.families.information.dependence import DiscreteDependence


def dag_parents(edges: pd.DataFrame, features: int) -> Ints:
    """Each feature's parents among the features, from the edges that are `in_dag`."""
    source, target = edges.loc[edges["in_dag"], ["source", "target"]].to_numpy(np.int64).T
    among = (source < features) & (target < features)
    return from_arcs(source[among], target[among], features)[:, : MOST_PARENTS - 1]


def other_parents(parents: Ints, source: Ints, target: Ints) -> Ints:
    return keep(parents[target], parents[target] != source[:, None])


def feature_effects(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    """One row for each pair. `size` is the effect on a scale from 0 to 1."""
    return (_slopes if data.levels is None else _associations)(data, source, target, given)


def residual_sds(data: Dataset, parents: Ints) -> Floats:
    """The share of each adjusted feature's SD that its parents leave unexplained."""
    nodes = np.arange(data.size)
    rho = _least_squares(data).slopes(nodes, parents)[2]
    return np.asarray(np.sqrt(rho / _freedom(data, nodes, parents)))


def _least_squares(data: Dataset) -> GaussianScore:
    return GaussianScore(data.adjusted, data.dof, bic_form(data.dof), data.perturbed)


def _freedom(data: Dataset, nodes: Ints, parents: Ints) -> Ints:
    lost = np.bincount(data.perturbed + 1, minlength=data.size + 1)[nodes + 1]
    return np.asarray(np.maximum(data.dof - lost - sizes(parents), 1))


def _slopes(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    parents = np.column_stack([source, given])
    slopes, inverses, rho = _least_squares(data).slopes(target, parents)
    slope, freedom = slopes[:, 0], _freedom(data, target, parents)
    error = np.sqrt(rho / freedom * inverses[:, 0])
    partial = slope / np.sqrt(slope**2 + freedom * error**2)
    counts, count_of = np.unique(freedom, return_inverse=True)
    margin = stdtrit(counts, 0.975)[count_of] * error
    p = correlation_p(partial, freedom)
    return _table("standardised_slope", slope, slope - margin, slope + margin, p, np.abs(partial))


def _associations(data: Dataset, source: Ints, target: Ints, given: Ints) -> pd.DataFrame:
    """Cramér's V within the combinations of the given features and the covariates."""
    assert data.levels is not None
    tests = [_chi_square(data, *pair) for pair in zip(source, target, given, strict=True)]
    statistic, freedom = np.reshape(tests, (-1, 2)).T
    largest = data.samples * np.maximum(np.minimum(data.levels[source], data.levels[target]) - 1, 1)

    def limit(chance: float) -> Floats:
        beyond = chdtr(freedom, statistic) > chance
        shift = np.where(beyond, chndtrinc(statistic, freedom, chance) + freedom, 0)
        return np.asarray(np.sqrt(np.minimum(shift / largest, 1)))

    v = np.sqrt(statistic / largest)
    p = DiscreteDependence(data).test(source, target, given)
    return _table("cramers_v", v, np.fmin(limit(0.975), v), np.fmax(limit(0.025), v), p, v)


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

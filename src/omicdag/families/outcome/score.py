"""The score of an outcome: a regression on its parents and the covariates, with BIC's penalty."""

from dataclasses import dataclass

import numpy as np

from omicdag.arrays import Floats, Ints, Singles
from omicdag.core.dataset import Dataset, Outcome
from omicdag.core.parents import NONE, no_parents
from omicdag.core.regression import inverse_spread, project_out, span, standardised
from omicdag.families.local import LocalScore
from omicdag.families.outcome.likelihoods import COX, LINEAR, MULTINOMIAL, maximise
from omicdag.runtime.threads import blocks, map_blocks

# A normal prior with SD 2.5 on each log odds ratio keeps it finite under perfect separation.
LOGISTIC_RIDGE = 1 / 2.5**2
_MODELS = {"continuous": LINEAR, "binary": MULTINOMIAL, "multinomial": MULTINOMIAL, "survival": COX}


@dataclass(frozen=True, eq=False)
class Estimates:
    """Coefficients, one row per class but the first, for the covariates and then the parents."""

    coefficients: Floats
    errors: Floats
    columns: Ints  # The parent that each column belongs to; NONE for a covariate.


class OutcomeScore(LocalScore):
    """Scores one node, the outcome, so `nodes` only gives the number of questions.

    Continuous parents enter per SD, ordered ones per level, and categorical ones as indicators of
    each level but the first.
    """

    def __init__(self, data: Dataset) -> None:
        assert data.outcome is not None
        outcome = data.outcome
        self._model = _MODELS[outcome.kind]
        self._ridge = LOGISTIC_RIDGE if self._model == MULTINOMIAL else 1e-6
        self._order, self._y, self._risk = _response(outcome)
        self._samples = data.samples

        basis = span(data.covariates)
        dof = data.samples - basis.shape[1]
        self.information = max(self._risk.shape[1] if self._model == COX else dof, 2)
        fixed = basis.T * np.sqrt(data.samples)
        if self._model == COX:  # The baseline hazard takes the intercept's place.
            fixed = span(standardised(data.covariates.T).T, intercept=False).T
            fixed = fixed * np.sqrt(data.samples)
        features, self.widths = design_rows(data), data.features.widths
        self._first = len(fixed) + np.cumsum([0, *self.widths])
        self._columns = np.vstack([fixed, features]).take(self._order, axis=1)
        self._basis = basis[self._order]
        self._start = np.zeros((len(self._y) if self._model == MULTINOMIAL else 1, len(fixed)))
        self._start = self.estimates(np.empty(0, np.int64)).coefficients

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        penalty = self.free(parents) / 2 * np.log(self.information)
        return np.asarray(self.log_likelihood(parents) - penalty)

    def free(self, parents: Ints) -> Ints:
        """The number of coefficients that each row of parents brings."""
        return np.asarray(np.append(self.widths, 0)[parents].sum(axis=1) * len(self._start))

    def log_likelihood(self, parents: Ints) -> Floats:
        work = self._samples * (parents.shape[1] + len(self._start[0]) + 1)
        pieces = map_blocks(
            lambda rows: self._maximise(parents[rows], 1e-4)[0],
            blocks(len(parents), 400_000 // work),
        )
        values = np.concatenate([np.empty(0), *pieces])
        if self._model != LINEAR:
            return values
        dof = self._samples - len(self._start[0])
        return np.asarray(-dof / 2 * (np.log(2 * np.pi * np.maximum(-2 * values / dof, 1e-9)) + 1))

    def likelihood_ratios(self) -> tuple[Floats, Ints]:
        """The test statistic for each feature alone beside the covariates, and its freedom."""
        each = np.arange(len(self.widths))[:, None]
        gain = self.log_likelihood(each) - self.log_likelihood(no_parents(1))
        return np.maximum(2 * gain, 0), self.free(each)

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        """A score test, which needs one fit and not one for every feature."""
        rows = []
        for chosen in parents:
            residuals = self._maximise(chosen[None, :], 1e-4)[3]
            held = np.repeat(np.isin(np.arange(len(self.widths)), chosen), self.widths)
            features = self._columns[self._first[0] :]
            unexplained = standardised(project_out(features, span(self._basis, features[held].T)))
            squares = np.square(unexplained @ residuals.T).sum(axis=1)
            rows.append(np.add.reduceat(squares, self._first[:-1] - self._first[0]) / self.widths)
        return np.array(rows, np.float32)[:, among]

    def residuals(self) -> Floats:
        """What the covariates leave of the outcome: the likelihood's slope in each predictor."""
        return self._maximise(no_parents(1), 1e-4)[3][:, np.argsort(self._order)]

    def estimates(self, parents: Ints) -> Estimates:
        """One fit, to full precision."""
        value, beta, factor, _ = self._maximise(parents[None, :], 1e-14)
        size = len(beta)
        variances = np.square(np.linalg.inv(np.tril(factor[:size, :size]))).sum(axis=0)
        if self._model == LINEAR:
            variances *= max(-2 * value[0], 0) / max(self._samples - size, 1)
        fixed = np.full(self._start.shape[1], NONE)
        columns = np.concatenate([fixed, np.repeat(parents, self.widths[parents])])
        shape = len(self._start), len(columns)
        return Estimates(beta.reshape(shape).copy(), np.sqrt(variances).reshape(shape), columns)

    def _maximise(self, parents: Ints, tolerance: float) -> tuple[Floats, Floats, Floats, Floats]:
        design = self._y, self._risk, self._columns, self._first, self._start
        return maximise(self._model, *design, self._ridge, tolerance, np.ascontiguousarray(parents))


def design_rows(data: Dataset) -> Floats:
    """The features as centred rows of a design matrix, each taking its `widths` of them.

    A sample that a table lacks counts as average there, so it says nothing of those features.
    """
    nodes = data.features
    owners = np.repeat(np.arange(data.size), nodes.widths)
    level = np.arange(len(owners)) - np.searchsorted(owners, owners) + 1
    rows, kinds = data.values[owners], nodes.kind[owners]
    flags, numbers = kinds == "categorical", kinds == "continuous"
    rows[flags] = rows[flags] == level[flags, None]
    for table, own in nodes.take(owners).tables.items():
        has = data.measured.get(table, np.ones(data.samples, bool))
        known = rows[np.ix_(own, has)]
        known -= known.sum(axis=1, keepdims=True) / max(has.sum(), 1)
        known[numbers[own]] *= inverse_spread(known[numbers[own]], max(has.sum() - 1, 0))
        rows[own] = 0
        rows[np.ix_(own, has)] = known
    return rows


def _response(outcome: Outcome) -> tuple[Ints, Floats, Ints]:
    """The order in which to take the samples, and the outcome as the likelihoods want it."""
    if outcome.kind == "survival":
        return risk_sets(outcome)
    y = standardised(outcome.values[None, :])
    if outcome.kind != "continuous":
        y = (outcome.values == np.arange(1, len(outcome.classes))[:, None]).astype(np.float64)
    return np.arange(y.shape[1]), y, np.empty((2, 0), np.int64)


def risk_sets(outcome: Outcome) -> tuple[Ints, Floats, Ints]:
    """Sort each stratum by falling time, so that a risk set's total is a running sum.

    An event's total is (1 - f) times the sum through its tied events plus f times the sum before
    them, where f is Efron's fraction. The rows of y are the event flags, whether each sample
    continues a stratum, and each event's f. The rows of risk say where those two sums end.
    """
    order = np.lexsort((outcome.events, -outcome.values, outcome.strata))
    time, event, stratum = outcome.values[order], outcome.events[order], outcome.strata[order]
    continues = np.append(False, stratum[1:] == stratum[:-1])
    same_run = continues & np.append(False, (time[1:] == time[:-1]) & (event[1:] == event[:-1]))
    run, starts = np.cumsum(~same_run) - 1, np.flatnonzero(~same_run)
    at = np.flatnonzero(event)
    first, tied = starts[run[at]], np.bincount(run)[run[at]]
    y = np.array([event, continues, np.zeros(len(order))], np.float64)
    y[2, : len(at)] = (at - first) / tied
    before = np.where(continues[first], first - 1, len(order))  # The last slot holds zero.
    return order, y, np.array([first + tied - 1, before])

"""Declared covariates as a design matrix, checked for what they duplicate."""

from dataclasses import dataclass, replace

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.dataset import Outcome
from omicdag.core.decisions import Decisions
from omicdag.core.regression import project_out, span, standardised, sum_of_squares
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import Column

FEWEST_DOF = 5
_NEARLY = 0.5  # Explaining this share of the outcome is like losing half of the samples.


@dataclass(frozen=True, eq=False)
class Covariates:
    columns: tuple[Column, ...]
    samples: int

    def matrix(self, standardise: bool = True) -> Floats:
        """Samples by columns. Single precision makes a change of units change nothing."""
        blocks = [
            standardised(column.design.T).T.astype(np.float32)
            if standardise and column.levels is None
            else column.design
            for column in self.columns
        ]
        return np.hstack([np.empty((self.samples, 0)), *blocks])

    def take(self, rows: Bools) -> "Covariates":
        columns = tuple(replace(column, values=column.values[rows]) for column in self.columns)
        return Covariates(columns, int(rows.sum()))

    def describe(self, decisions: Decisions) -> None:
        """Say how each is understood and which repeat others. Refuse if too little is left."""
        for at, column in enumerate(self.columns):
            if column.levels is None:
                decisions.note(f"Adjusting for {column.name} as a number")
            else:
                levels = (
                    f"{len(column.levels):,} categor{'y' if len(column.levels) == 1 else 'ies'}"
                )
                decisions.note(f"Adjusting for {column.name} as {levels}", examples(column.levels))
            earlier = self.columns[:at]
            if _rank(column) == 1:
                decisions.note(f"{column.name} is the same in every sample, so it changes nothing")
            elif _overlap(column, *earlier):
                partners = [other for other in earlier if _overlap(column, other)] or earlier
                decisions.note(
                    f"{column.name} is aliased with {examples(c.name for c in partners)}: "
                    "both are removed, but their effects cannot be told apart"
                )
        if self.columns and (left := self.samples - _rank(*self.columns)) < min(
            FEWEST_DOF, self.samples - 2
        ):
            raise InputError(
                f"Adjusting for {examples(c.name for c in self.columns)} leaves "
                f"{counted(left, 'degree')} of freedom from {counted(self.samples, 'sample')}; "
                f"{FEWEST_DOF} are needed. Adjust for less, or say --numeric for a number."
            )

    def compare_with(self, outcome: Outcome, decisions: Decisions) -> None:
        """Refuse covariates that fix the outcome, and name any that nearly does."""
        own = Column(outcome.name, outcome.values, outcome.classes or None)
        self._refuse_if_they_fix(own)
        if outcome.kind == "survival":
            return
        for column in self.columns:
            if (share := _explained(own, column)) < _NEARLY:
                continue
            how = f"{column.name} explains {share:.0%} of the variance of {own.name}"
            if own.levels and column.levels:
                agreement = (column.design.T @ own.design).max(axis=1).sum() / self.samples
                how = f"{column.name} and {own.name} agree in {agreement:.0%} of the samples"
            decisions.note(f"{how}, so adjusting leaves little of {own.name} to explain")

    def _refuse_if_they_fix(self, outcome: Column) -> None:
        if not self.columns or not _overlap(outcome, *self.columns):
            return
        if _rank(outcome, *self.columns) > _rank(*self.columns):
            return
        alone = [column for column in self.columns if _rank(outcome, column) == _rank(column)]
        culprits = [column.name for column in alone or self.columns]
        raise InputError(
            f"The outcome {outcome.name} is fixed by {examples(culprits)}, so adjusting leaves "
            f"nothing to explain. Leave {culprits[0]} out of --adjust or, if it names donors with "
            f"several samples each, use --average {culprits[0]}."
        )


def _explained(outcome: Column, column: Column) -> float:
    """R², less what so many levels would explain by chance."""
    rows, basis = standardised(outcome.design.T), span(standardised(column.design.T).T)
    left = sum_of_squares(project_out(rows, basis)).mean()
    return float(1 - left / max(len(basis) - basis.shape[1], 1))


def _rank(*columns: Column) -> int:
    return int(span(*(standardised(column.design.T).T for column in columns)).shape[1])


def _overlap(column: Column, *others: Column) -> bool:
    return bool(others) and _rank(column, *others) < _rank(column) + _rank(*others) - 1

"""Declared covariates as a design matrix, checked for what they duplicate."""

from dataclasses import dataclass, replace

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.decisions import Decisions
from omicdag.core.regression import span, standardised
from omicdag.errors import InputError, counted, examples
from omicdag.prepare.sheet.columns import Column

FEWEST_DOF = 5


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

    def refuse_if_they_fix(self, outcome: Column) -> None:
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


def _rank(*columns: Column) -> int:
    return int(span(*(standardised(column.design.T).T for column in columns)).shape[1])


def _overlap(column: Column, *others: Column) -> bool:
    return bool(others) and _rank(column, *others) < _rank(column) + _rank(*others) - 1

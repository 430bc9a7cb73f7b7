"""What the sample sheet's columns mean, and how the values are to be prepared."""

from dataclasses import dataclass
from typing import Any

# In place of the names of --nodes. Preparation turns each into the columns that it stands for.
ALL, AUTO, NONE = "all", "auto", "none"


@dataclass(frozen=True)
class Survival:
    """A survival outcome, by its columns. Its node is named after `time`."""

    time: str
    event: str
    strata: str | None = None


@dataclass(frozen=True)
class Design:
    """The options of `learn` that concern the data; see there."""

    adjust: tuple[str, ...] = ()
    categorical: tuple[str, ...] = ()
    numeric: tuple[str, ...] = ()
    average: str | None = None
    where: tuple[tuple[str, str], ...] = ()
    nodes: tuple[str, ...] = (AUTO,)
    outcome: str | Survival | None = None
    event: str | None = None
    perturbed: str | None = None
    time: tuple[str, ...] = ()
    # With named tables, each of these is a mapping from some of their names.
    transform: Any = "auto"
    most_variable: Any = None

    @property
    def outcome_columns(self) -> tuple[str, ...]:
        if isinstance(self.outcome, Survival):
            return tuple(filter(None, (self.outcome.time, self.outcome.event, self.outcome.strata)))
        return (self.outcome,) if self.outcome else ()

    @property
    def needed(self) -> tuple[str, ...]:
        """The columns without which a sample cannot be used."""
        return (*self.adjust, *self.outcome_columns, *self.time, *filter(None, [self.average]))

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The columns that have a part to play other than as features."""
        return (*self.needed, *filter(None, [self.perturbed]))

    @property
    def columns(self) -> tuple[str, ...]:
        nodes = () if self.nodes in ((ALL,), (AUTO,), (NONE,)) else self.nodes
        chosen = (column for column, _ in self.where)
        named = (*self.set_aside, *self.categorical, *self.numeric, *nodes, *chosen)
        return tuple(dict.fromkeys(named))

"""What a network's fitted model can do. Sparse algebra is imported only once it is needed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from omicdag.analysis.use.power import REPEATS, power
from omicdag.analysis.use.sample import sample
from omicdag.api.spelling import public
from omicdag.errors import InputError
from omicdag.model.doubts import Doubts
from omicdag.model.model import Model
from omicdag.model.result import Result
from omicdag.pipeline.recording.fitted_model import check_units, model_of

if TYPE_CHECKING:
    from omicdag.analysis.use.query import Answer


@dataclass(frozen=True, eq=False, repr=False)
class Fitted:
    """The part of `Network` that rests on the model."""

    result: Result

    @cached_property
    def _fitted(self) -> tuple[Model, Doubts]:
        return model_of(self.result)

    @property
    def model(self) -> Model:
        """The DAG with each node's distribution given its parents."""
        check_units(self.result)
        return self._fitted[0]

    @public
    def query(
        self,
        nodes: str | Iterable[str],
        *more: str,
        given: Mapping[str, Any] | None = None,
        do: Mapping[str, Any] | None = None,
    ) -> "Answer":
        """Each node's mean and SD, or each level's probability, in the input's units.

        Args:
            nodes: The node or nodes to ask about.
            given: Values that other nodes were seen to have.
            do: Values to which other nodes are set. The answer averages over open directions.
        """
        from omicdag.analysis.use.query import query

        names = [
            *(nodes if isinstance(nodes, Iterable) and not isinstance(nodes, str) else [nodes]),
            *more,
        ]
        values = ({} if each is None else each for each in (given, do))
        return query(self.result, self.model, self._fitted[1], names, *values)

    @public
    def targets(self, node: str) -> pd.DataFrame:
        """Nodes ranked by what lowering each by one SD would do to this one, with 95% intervals."""
        from omicdag.analysis.use.targets import targets

        return targets(self.result, *self._fitted, str(node))

    @public
    def sample(self, samples: int, *, seed: int = 0) -> pd.DataFrame:
        """New samples by nodes, in the input's units, as if all had average covariates."""
        return sample(self.result, self.model, samples, seed)

    @public
    def power(
        self,
        sizes: int | Iterable[int],
        *,
        repeats: int = REPEATS,
        seed: int = 0,
        threads: int | None = None,
    ) -> pd.DataFrame:
        """The chance of finding each edge and signal again, with each number of samples.

        It learns from `repeats` simulated studies of each size. `plot_power` draws the table.
        """
        listed = sizes if isinstance(sizes, Iterable) else [sizes]
        return power(self.result, *self._fitted, listed, repeats, seed, threads)

    @property
    def coefficients(self) -> pd.DataFrame:
        """Every parameter of the model, on the scale of the fit."""
        from omicdag.output.exports.parameters import coefficients

        return coefficients(self.model)

    @public
    def save_bif(self, path: str | PathLike[str]) -> None:
        """Write a discrete network for bnlearn, pgmpy or pyAgrum."""
        from omicdag.output.exports.parameters import bif_text

        text = bif_text(self.model)
        try:
            Path(path).expanduser().write_bytes(text.encode())
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}.") from error

"""Everything on which a result depends, apart from the data."""

import math
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from numbers import Real
from typing import Any, Literal

from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.errors import InputError
from omicdag.families.gaussian.score import MOST_PARENTS
from omicdag.families.scores import Score
from omicdag.methods.base import Method
from omicdag.methods.settings import check_whole

MOST_RESAMPLES = 10_000


@dataclass(frozen=True)
class Settings:
    """The options of `learn`; see there. None stands for the method's own default."""

    method: Method
    score: Score | None = None
    design: Design = field(default_factory=Design)
    constraints: Constraints = field(default_factory=Constraints)
    hidden: int | Literal["auto"] | None = None
    arrows: Literal["trusted", "compelled"] | None = None
    fdr: float = 0.1
    keep_all: bool = False
    resamples: int | None = None
    max_parents: int | None = None
    edge_penalty: float | None = None
    seed: int = 0
    gene_sets: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        check_whole(self, "seed", 0)
        for setting, most in (("resamples", MOST_RESAMPLES), ("max_parents", MOST_PARENTS)):
            if getattr(self, setting) is not None:
                check_whole(self, setting, 0, most)
        if self.hidden not in (None, "auto"):
            check_whole(self, "hidden", 0)
        most = self.design.most_variable
        for count in most.values() if isinstance(most, dict) else [most] * (most is not None):
            check_whole(replace(self.design, most_variable=count), "most_variable", 1)
        if not isinstance(self.fdr, Real) or not 0 < self.fdr <= 1:
            raise InputError(f"--fdr must be a share above 0 and at most 1, not {self.fdr!r}.")
        penalty = self.edge_penalty or 0
        if not isinstance(penalty, Real) or not math.isfinite(penalty):
            raise InputError(f"--edge-penalty must be a finite number, not {penalty!r}.")
        if self.design.event is not None and self.design.outcome is None:
            raise InputError("--event needs --outcome or --survival.")
        for flag, given in ("--perturbed", self.design.perturbed), ("--time", self.design.time):
            if given and not self.method.takes_perturbations:
                raise InputError(f"{self.method.name} cannot use {flag}. Use consensus or anneal.")
        if self.score and not self.method.scores:
            raise InputError(f"{self.method.name} uses mutual information, so it takes no --score.")

    def as_record(self) -> dict[str, Any]:
        """One flat mapping, with the method and the score under their names."""
        listed = replace(self.constraints, prior=())  # These two can be larger than the result.
        record = asdict(replace(self, gene_sets={}, constraints=listed))
        record["method"] = {"name": self.method.name, **record["method"]}
        record["score"] = self.score and {"name": self.score.name, **record["score"]}
        design, constraints = record.pop("design"), record.pop("constraints")
        counts = {"prior": len(self.constraints.prior), "gene_sets": len(self.gene_sets)}
        return {**record, **design, **constraints, **counts}

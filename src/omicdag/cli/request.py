"""The options that `learn` and `check` share."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Any

from cyclopts import Group, Parameter

from omicdag.api.options import column_names
from omicdag.cli.own_settings import MethodSettings, ScoreSettings, configured
from omicdag.core.design import Survival
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.families.scores import SCORES
from omicdag.methods.catalogue import METHODS

_DESIGN = Parameter(group=Group("The study's design", sort_key=2))
_VALUES = Parameter(group=Group("Features and prior knowledge", sort_key=3))
_SEARCH = Parameter(group=Group("Search and selection", sort_key=4))


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class Request:
    """What to learn.

    Attributes:
        adjust: Covariates to remove, such as batch,age. A donor gives the network within donors.
        categorical: Columns to take as categories, whatever they look like.
        numeric: Columns to take as numbers, whatever they look like.
        average: Average the rows of each value of this column first: the network between donors.
        hidden: auto, or how many hidden factors, such as unrecorded batches, to remove; 0 for none.
        outcome: A column to model as an outcome.
        survival: The columns TIME,EVENT of a survival outcome.
        event: The value that means the event happened, or the class to set against the rest.
        strata: A column whose groups each have their own baseline hazard.
        perturbed: The column that names the feature knocked out or down in each sample.
        transform: auto, or none to take the values exactly as given.
        most_variable: Keep only this many features, by variance after adjustment.
        features: A file of the features to use.
        regulators: A file of the features that may be parents of others.
        require: A file of edges that must be present.
        forbid: A file of edges that must be absent.
        method: consensus, anneal, exact, causnet, lbn, tlbsla, chow-liu or sparse-candidate.
        score: bge, bgecm, bic, bdeu or response; the default follows the method and the data.
        fdr: The share of false edges to accept.
        keep_all: Report all that the method returns.
        resamples: How many subsamples to repeat the method on: 20 for consensus, otherwise 0.
        max_parents: The most parents that a node may have.
        edge_penalty: The cost of an edge in log-score units.
        seed: The seed of every random choice.
        threads: How many threads to use; by default, every CPU that the job is allowed.
    """

    adjust: Annotated[list[str] | None, _DESIGN] = None
    categorical: Annotated[list[str] | None, _DESIGN] = None
    numeric: Annotated[list[str] | None, _DESIGN] = None
    average: Annotated[str | None, _DESIGN] = None
    hidden: Annotated[str | None, _DESIGN] = None
    outcome: Annotated[str | None, _DESIGN] = None
    survival: Annotated[str | None, _DESIGN] = None
    event: Annotated[str | None, _DESIGN] = None
    strata: Annotated[str | None, _DESIGN] = None
    perturbed: Annotated[str | None, _DESIGN] = None
    transform: Annotated[str, _VALUES] = "auto"
    most_variable: Annotated[int | None, _VALUES] = None
    features: Annotated[Path | None, _VALUES] = None
    regulators: Annotated[Path | None, _VALUES] = None
    require: Annotated[Path | None, _VALUES] = None
    forbid: Annotated[Path | None, _VALUES] = None
    method: Annotated[str, _SEARCH] = "consensus"
    score: Annotated[str | None, _SEARCH] = None
    fdr: Annotated[float, _SEARCH] = 0.1
    keep_all: Annotated[bool, _SEARCH] = False
    resamples: Annotated[int | None, _SEARCH] = None
    max_parents: Annotated[int | None, _SEARCH] = None
    edge_penalty: Annotated[float | None, _SEARCH] = None
    seed: Annotated[int, _SEARCH] = 0
    threads: Annotated[int | None, _SEARCH] = None
    method_settings: MethodSettings = field(default_factory=MethodSettings)
    score_settings: ScoreSettings = field(default_factory=ScoreSettings)

    def options(self, study: Study) -> dict[str, Any]:
        """The same request as keywords of `omicdag.learn`."""
        options = vars(self).copy()
        for name, classes in (("method", METHODS), ("score", SCORES)):
            settings = options.pop(f"{name}_settings")
            options[name] = configured(f"--{name}", options[name], settings, classes, study)
        design = options["outcome"], options.pop("survival"), options.pop("strata")
        return options | {"outcome": outcome_of(study, *design)}


def outcome_of(
    study: Study, outcome: str | None, survival: str | None, strata: str | None
) -> str | Survival | None:
    if survival is None:
        if strata is not None:
            raise InputError("--strata needs --survival. For another outcome, use --adjust.")
        return outcome
    if outcome is not None:
        raise InputError("Give --outcome or --survival, not both.")
    columns = column_names(survival, study)
    if len(columns) != 2:
        raise InputError(f"--survival takes two columns, as in time,event, not {survival!r}.")
    return Survival(columns[0], columns[1], strata)

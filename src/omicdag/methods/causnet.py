"""CausNet and CausNet-partial (Sharma and Millstein): screen, then search exactly."""

import math
from dataclasses import dataclass, replace

import numpy as np

from omicdag.arrays import Ints
from omicdag.core.citations import SHARMA
from omicdag.core.constraints import Pair
from omicdag.core.parents import NONE, from_arcs, sizes, to_arcs
from omicdag.errors import InputError, counted, suggestion
from omicdag.families.information.dependence import Dependence, dependence_of
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.optimum import (
    MOST_TIES,
    optimum_fit,
    parent_limit,
    score_lists,
)
from omicdag.methods.settings import check_number, check_whole
from omicdag.search.exact.families import Families, count_families
from omicdag.search.exact.frontier import TooWideError
from omicdag.search.exact.narrowing import narrowed_networks
from omicdag.search.exact.optimum import optimal_networks
from omicdag.search.exact.partial import MOST_SINKS, partial_networks
from omicdag.search.screening import Associations

DEFAULT_PARENTS = 2
DEFAULT_LEVELS = 2
MOST_FAMILIES = 4_000_000
WIDEST_LAYER = 200_000


@dataclass(frozen=True)
class CausNet(Method):
    """The best DAG whose arcs all pass a screen for marginal association.

    Attributes:
        partial: The most nodes that may have parents, the outcome among them.
        screen_fdr: The false discovery rate of the screen.
        screen_correlation: The least |r| between features, in place of that rate.
        possible_parents: The only (source, target) arcs to consider, in place of any screen.
        phenotype_levels: How many generations to screen back from the outcome: two by default,
            and 0 to screen all pairs of features.
        associates: How many of each node's associates enter the next of those generations.
        max_candidates: The most possible parents that a screen gives one node.
        generational: Whether a node must follow one of its possible parents in the ordering.
        ties: How many of the DAGs that share the best score to list.
    """

    name = "causnet"
    description = (
        "The network was found by CausNet, which screens for possible parents and then applies "
        "dynamic programming"
    )
    references = (SHARMA,)

    partial: int | None = None
    screen_fdr: float = 0.3
    screen_correlation: float | None = None
    possible_parents: tuple[Pair, ...] | None = None
    phenotype_levels: int | None = None
    associates: int = 5
    max_candidates: int = 40
    generational: bool = False
    ties: int = 0

    def __post_init__(self) -> None:
        if self.partial is not None:
            check_whole(self, "partial", 1)
        if self.phenotype_levels is not None:
            check_whole(self, "phenotype_levels", 0, 10)
        if self.screen_correlation is not None:
            check_number(self, "screen_correlation")
        check_whole(self, "associates", 1, 1000)
        check_whole(self, "max_candidates", 1, 1000)
        check_whole(self, "ties", 0, MOST_TIES)
        check_number(self, "screen_fdr")
        if not 0 < self.screen_fdr <= 1:
            raise InputError(f"--screen-fdr must be above 0 and at most 1, not {self.screen_fdr}.")
        if not 0 <= (self.screen_correlation or 0) < 1:
            raise InputError(
                f"--screen-correlation must be from 0 to below 1, not {self.screen_correlation}."
            )
        if self.possible_parents is None:
            return
        if self.screen_correlation is not None or self.phenotype_levels:
            raise InputError(
                "--possible-parents replaces the screen, so it cannot go with "
                "--screen-correlation or --phenotype-levels."
            )
        given = list(self.possible_parents)
        if any(isinstance(arc, str) or len(arc) != 2 for arc in given):
            raise InputError("--possible-parents must be pairs of names: source, then target.")
        arcs = tuple((str(source), str(target)) for source, target in given)
        object.__setattr__(self, "possible_parents", arcs)

    def check(self, problem: Problem) -> None:
        parent_limit(problem, DEFAULT_PARENTS)
        self._listed_arcs(problem)
        if self.phenotype_levels and not problem.data.outcome:
            raise InputError("--phenotype-levels needs --outcome or --survival.")
        if self.generational and len(problem.rules.required):
            raise InputError("--generational can rule out a required edge. Leave one of them out.")
        if self.partial is not None and self.partial < len(_sinks(problem)):
            raise InputError(
                f"--partial is {self.partial}, but {len(_sinks(problem))} nodes count towards it "
                "in any case: the outcome, if there is one, and the targets of required edges."
            )
        if MOST_SINKS < (self.partial or 0) < len(problem.data.nodes) - 1:
            raise InputError(f"--partial can be at most {MOST_SINKS}. Leave it out for no limit.")

    def fit(self, problem: Problem) -> Fit:
        self.check(problem)
        most, nodes = parent_limit(problem, DEFAULT_PARENTS), len(problem.data.nodes)
        screened = self._screen(problem)
        lists = _with_required(problem, _affordable(screened, most))
        families = score_lists(problem, np.arange(nodes), lists, most)
        space = f"with at most {counted(most, 'parent')} a node, taken from its possible parents"
        if self.partial is not None and self.partial < nodes - 1:
            order = self.partial, _sinks(problem), self.ties + 1, WIDEST_LAYER
            networks, proven = partial_networks(families, *order)
            space += f", in which at most {counted(self.partial, 'node')} may have parents"
        else:
            networks, proven = self._full_orderings(problem, families, lists)
            space += ", that have a generational ordering" if self.generational else ""
        fit = optimum_fit(self._informed(problem), families, networks, self.ties, space, proven)
        return self._with_screen(fit, problem, _with_required(problem, screened), lists)

    def _screen(self, problem: Problem) -> Ints:
        """Each node's possible parents, strongest first."""
        data, rules, dependence = problem.data, problem.rules, dependence_of(problem.data)
        into_outcome = np.empty(0, np.int64)
        if data.outcome:
            tested = Associations.of_outcome(problem.outcome_score, rules, data.samples)
            into_outcome = tested.source[tested.q_values() <= self.screen_fdr]
        if self.possible_parents is not None:
            source, target = self._listed_arcs(problem)
            inner = target != rules.outcome
            arcs = Associations.of_arcs(dependence, source[inner], target[inner], len(source))
            if data.outcome:
                into_outcome = tested.source[np.isin(tested.source, source[~inner])]
        elif data.outcome and self.phenotype_levels != 0:
            into_outcome = into_outcome[: self.associates]
            arcs = self._phenotype_driven(problem, dependence, into_outcome)
        else:
            into_outcome = into_outcome[: self.max_candidates]
            arcs = self._passing(problem, dependence, np.flatnonzero(rules.usable))
        target = np.append(arcs.target, np.full(len(into_outcome), rules.outcome))
        return from_arcs(np.append(arcs.source, into_outcome), target, len(problem.data.nodes))

    def _phenotype_driven(
        self, problem: Problem, dependence: Dependence, first: Ints
    ) -> Associations:
        """The outcome's associates, theirs and so on; then the arcs that pass among them all."""
        required = problem.rules.required
        kept = np.union1d(first, required[required != problem.rules.outcome])
        for _ in range((self.phenotype_levels or DEFAULT_LEVELS) - 1):
            rows = self._passing(problem, dependence, kept).rows(problem.data.size)
            kept = np.union1d(kept, to_arcs(rows[:, : self.associates])[0])
        arcs = self._passing(problem, dependence, kept)
        return arcs.where(np.isin(arcs.source, kept))

    def _passing(self, problem: Problem, dependence: Dependence, nodes: Ints) -> Associations:
        arcs = Associations.of_features(
            problem.feature_score, dependence, problem.rules, nodes, self.max_candidates
        )
        if self.screen_correlation is None:
            return arcs.where(arcs.q_values() <= self.screen_fdr)
        return arcs.where(arcs.information >= -math.log1p(-(self.screen_correlation**2)) / 2)

    def _full_orderings(
        self, problem: Problem, families: Families, lists: Ints
    ) -> tuple[list[Ints], bool]:
        most, rule = self.ties + 1, lists if self.generational else None
        try:
            return optimal_networks(families, most, WIDEST_LAYER, rule), True
        except TooWideError:
            return narrowed_networks(families, lists, most, self.generational, problem.rng), False

    def _listed_arcs(self, problem: Problem) -> Ints:
        """The user's arcs that the constraints allow, as a row of sources and one of targets."""
        index = problem.data.nodes.number
        for name in (name for arc in self.possible_parents or () for name in arc):
            if name not in index:
                raise InputError(
                    f"--possible-parents names {name!r}, which is not among the features being "
                    f"learned.{suggestion(name, index)}"
                )
        listed = sorted({(index[a], index[b]) for a, b in self.possible_parents or ()})
        arcs = np.array(listed, np.int64).reshape(-1, 2).T
        return arcs[:, problem.rules.allows(arcs[0], arcs[1])]

    def _informed(self, problem: Problem) -> Problem:
        """An arc that the user lists one way only has that direction by assumption."""
        listed = set(map(tuple, self._listed_arcs(problem).T.tolist()))
        barred = [(b, a) for a, b in sorted(listed) if (b, a) not in listed]
        if not barred:
            return problem
        forbidden = np.vstack([problem.rules.forbidden, barred])
        return replace(problem, rules=replace(problem.rules, forbidden=forbidden))

    def _with_screen(self, fit: Fit, problem: Problem, screened: Ints, searched: Ints) -> Fit:
        source, target = to_arcs(screened)
        kept = np.setdiff1d(np.append(source, target), problem.rules.outcome)
        cut = len(source) - int(sizes(searched).sum())
        notes = [
            f"Screening left {counted(len(source), 'possible arc')} among "
            f"{len(kept):,} of {counted(problem.data.size, 'feature')}."
        ]
        full = int((sizes(screened) >= self.max_candidates).sum())
        if full and self.possible_parents is None:
            notes.append(
                f"{counted(full, 'node')} reached --max-candidates ({self.max_candidates})."
            )
        if cut:
            notes.append(
                f"That was too many to score, so each node kept its strongest and {cut:,} were "
                "left out. A stricter screen or a lower --max-parents avoids this."
            )
        if not fit.details["optimal"] and self.partial is None:
            notes.append(
                "The possible arcs were too interlinked for one exact search, so it ran on each "
                "node's strongest, and then on others around the arcs that it had found. "
                "A stricter screen or --partial avoids this."
            )
        if problem.data.outcome and (screened[-1] == NONE).all():
            notes.append("No feature passed the screen as a possible parent of the outcome.")
        screen = {"features": len(kept), "arcs": len(source), "arcs_left_out": cut}
        return replace(fit, notes=(*notes, *fit.notes), details={**fit.details, "screen": screen})


def _sinks(problem: Problem) -> Ints:
    outcome = np.array([problem.rules.outcome] if problem.data.outcome else [], np.int64)
    return np.union1d(problem.rules.required[:, 1], outcome)


def _affordable(lists: Ints, most: int) -> Ints:
    """The lists, cut to a length at which all their parent sets can be scored."""
    widths, width = sizes(lists), lists.shape[1]
    while count_families(np.minimum(widths, width), most) > MOST_FAMILIES and width > 1:
        width -= 1
    return lists[:, :width]


def _with_required(problem: Problem, lists: Ints) -> Ints:
    source, target = to_arcs(lists)
    free = ~problem.rules.requires(source, target)
    arcs = np.hstack([problem.rules.required.T, [source[free], target[free]]])
    return from_arcs(arcs[0], arcs[1], len(lists))

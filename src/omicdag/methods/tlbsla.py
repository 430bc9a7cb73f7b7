"""The tree-like Bayesian structure learning algorithm of Yin et al. (2015)."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.arrows import Reason
from omicdag.core.citations import YIN
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE
from omicdag.errors import InputError, counted, examples
from omicdag.families.information.binning import binned
from omicdag.families.information.dependence import DiscreteDependence
from omicdag.families.information.permutation import PermutationNull
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.settings import check_number, check_whole
from omicdag.methods.trees import check_tree, forest_fit
from omicdag.search.trees.branches import Growth, Thresholds
from omicdag.search.trees.roots import root_merits


@dataclass(frozen=True)
class TLBSLA(Method):
    """A tree grown from a root by mutual information, which is in bits here.

    Attributes:
        root: The feature to grow from. An outcome takes its place; with neither, one is chosen.
        ffc: The information that a feature needs with the end of a branch to continue it.
        ffc_independent: The most that two children may share, given their parent.
        ffc_filter: The information that a feature needs with the root to start a branch.
        screen_z: Use only features with at least this z-score against the root (2.6 in the paper).
        permutations: The least number of permutations behind each z-score.
        trees: The most trees to grow, each from a new root among the features left over.
        bins: How many levels of equal size continuous values are cut into.
        release_rejected: Whether features that a layer passes over may join another branch.
        correct_bias: Whether to subtract the information that chance alone gives.
    """

    name = "tlbsla"
    description = "A tree-like network was grown from a root by mutual information with TL-BSLA"
    references = (YIN,)
    scores: ClassVar = {}
    needs_edge_test = True
    outcome_is_root = True

    root: str | None = None
    ffc: float = 0.3
    ffc_independent: float = 0.1
    ffc_filter: float = 0.01
    screen_z: float | None = None
    permutations: int = 300
    trees: int = 1
    bins: int = 3
    release_rejected: bool = False
    correct_bias: bool = False

    def __post_init__(self) -> None:
        check_number(self, "ffc", "ffc_independent", "ffc_filter")
        if self.screen_z is not None:
            check_number(self, "screen_z")
        check_whole(self, "permutations", 10, 100_000)
        check_whole(self, "trees", 1)
        check_whole(self, "bins", 2, 20)

    def check(self, problem: Problem) -> None:
        outcome = problem.data.outcome
        if problem.data.kind == "mixed":
            raise InputError("tlbsla cannot mix discrete with continuous nodes. Use consensus.")
        if outcome and outcome.kind == "survival":
            raise InputError("tlbsla cannot have survival as its root. Use causnet or consensus.")
        if outcome and self.root not in (None, outcome.name):
            raise InputError(f"The outcome {outcome.name} is the root in tlbsla; drop --root.")
        if problem.edge_penalty:
            raise InputError("tlbsla has no score for --edge-penalty. Raise --ffc-filter instead.")
        check_tree(problem, self.name, outcome.name if outcome else self.root)

    def fit(self, problem: Problem) -> Fit:
        table = _Table(self, problem)
        thresholds = Thresholds(self.ffc, self.ffc_filter, self.ffc_independent)
        growth = Growth(table.bits, table.rules, thresholds, self.release_rejected)
        given = problem.data.outcome.name if problem.data.outcome else self.root
        root = table.select_root(growth.free) if given is None else table.names.number[given]
        trees: dict[int, Bools] = {}
        while root != NONE:
            trees[root] = table.screen(root) & growth.free
            growth.grow(root, trees[root])
            root = table.select_root(growth.free) if len(trees) < self.trees else NONE

        parent, children = growth.parent, np.flatnonzero(growth.parent != NONE)
        required = table.rules.requires(parent, np.arange(len(parent)))
        information = table.dependence.information(parent[children], children)
        fit = forest_fit(parent, np.where(required, Reason.CONSTRAINT, Reason.ROOT), information)
        return self._described(fit, table.names, trees, chosen=given is None)

    def _described(self, fit: Fit, names: Nodes, trees: dict[int, Bools], chosen: bool) -> Fit:
        roots, notes = [names[root] for root in trees], []
        details: dict[str, Any] = {"roots": roots}
        if roots:
            how = ", chosen from the data" if chosen else ""
            notes.append(f"The root is {roots[0]}{how}. Arrows point away from it by assumption.")
        if len(roots) > 1:
            notes.append(f"Further trees grow from {examples(roots[1:])}.")
        if self.screen_z is not None:
            details["screened"] = {
                names[root]: [names[feature] for feature in np.flatnonzero(passed)]
                for root, passed in trees.items()
            }
            kept = counted(sum(map(len, details["screened"].values())), "feature")
            notes.append(f"Screening at z >= {self.screen_z:g} against the root kept {kept}.")
        return replace(fit, notes=tuple(notes), details=details)


class _Table:
    """The study as the paper sees it: all discrete, with an outcome as one more feature."""

    def __init__(self, settings: TLBSLA, problem: Problem) -> None:
        self._settings, self._rng = settings, problem.rng
        self._data = binned(problem.data, settings.bins)
        self.names, self.dependence = self._data.features, DiscreteDependence(self._data)
        self.rules = rules = problem.rules
        if problem.data.outcome:
            regulators, usable = np.append(rules.regulators, True), np.append(rules.usable, True)
            self.rules = replace(rules, regulators=regulators, usable=usable)

    def bits(self, features: Ints, node: int, given: int) -> Floats:
        nodes = np.full(len(features), node)
        condition = None if given == NONE else np.full((len(features), 1), given)
        nats = self.dependence.information(nodes, features, condition)
        if self._settings.correct_bias:
            nats -= self.dependence.freedom(nodes, features, condition) / (2 * self._data.samples)
        return nats / math.log(2)

    def select_root(self, free: Bools) -> int:
        trials = np.flatnonzero(free & self.rules.regulators)
        if not len(trials) or free.sum() < 2:
            return NONE
        return int(trials[root_merits(self.dependence, self._null, trials, free).argmax()])

    def screen(self, root: int) -> Bools:
        passed: Bools = np.arange(len(self.names)) != root
        if self._settings.screen_z is not None:
            roots = np.array([root])
            z = self._null_of(roots).z_scores(roots, self.dependence.against_all(roots))[0]
            passed &= z >= self._settings.screen_z
        return passed

    @cached_property
    def _null(self) -> PermutationNull:
        return self._null_of(np.flatnonzero(self.rules.regulators))

    def _null_of(self, roots: Ints) -> PermutationNull:
        return PermutationNull(self._data, roots, self._settings.permutations, self._rng)

"""Local Bayesian networks (Liu, Zhang, Guo, Wei and Chen 2016)."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, get_args, get_type_hints

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.arrows import Reason
from omicdag.core.citations import LIU
from omicdag.core.parents import NONE, from_arcs, sizes, to_arcs
from omicdag.errors import InputError, counted
from omicdag.families.information.dependence import Dependence, dependence_of
from omicdag.methods.base import Fit, Method, Problem
from omicdag.methods.optimum import parent_limit, score_lists, supported_parents
from omicdag.methods.settings import check_number, check_whole
from omicdag.search.arc_sets import arc_keys
from omicdag.search.exact.local_networks import local_parents, neighbourhoods
from omicdag.search.greedy.pruning import conditioning_sets, within_two_steps
from omicdag.search.screening import Associations

MOST_LINKS = 40  # Into one gene. A regulator may still have any number of targets.
SIGNIFICANCE = 0.05
MOST_ROUNDS = 20  # The paper's networks settle in 10 to 20.


@dataclass(frozen=True)
class LBN(Method):
    """Link genes by mutual information, orient the links in small exact networks, and prune them.

    Attributes:
        mi_threshold: The least mutual information of a link, in nats. By default a link must be
            significant among all pairs.
        cmi_threshold: The least conditional mutual information of an edge. By default it must be
            significant among all edges.
        stop_after: The last stage to run: the links (mi), the first local networks (bn), the first
            pruning (cmi), or all rounds.
        local_size: The most genes in one local network.
        local_search: Whether to find the best DAG on those genes, or only one gene's parents.
        prune_when: Whether all conditioning sets must explain an edge away, or any one.
        later_rounds: Whether they only remove arcs, or offer each gene those two steps away.
    """

    name = "lbn"
    description = (
        "The network was assembled from local Bayesian networks and pruned by conditional "
        "mutual information"
    )
    references = (LIU,)
    takes_ranks = False
    takes_perturbations = True

    mi_threshold: float | None = None
    cmi_threshold: float | None = None
    stop_after: Literal["mi", "bn", "cmi", "all"] = "all"
    local_size: int = 12
    local_search: Literal["dag", "parents"] = "dag"
    prune_when: Literal["all", "any"] = "all"
    later_rounds: Literal["remove", "enlarge"] = "remove"

    def __post_init__(self) -> None:
        given = (name for name in ("mi_threshold", "cmi_threshold") if vars(self)[name] is not None)
        check_number(self, *given)
        check_whole(self, "local_size", 2, 16)
        for setting in ("stop_after", "local_search", "prune_when", "later_rounds"):
            choices, value = get_args(get_type_hints(LBN)[setting]), getattr(self, setting)
            if value not in choices:
                option = setting.replace("_", "-")
                raise InputError(f"--{option} must be one of {', '.join(choices)}, not {value!r}.")

    def check(self, problem: Problem) -> None:
        parent_limit(problem, 0)

    def fit(self, problem: Problem) -> Fit:
        self.check(problem)
        rules, dependence = problem.rules, dependence_of(problem.data)
        genes, score = np.flatnonzero(rules.usable), problem.feature_score
        pairs = Associations.of_features(score, dependence, rules, genes, MOST_LINKS)
        links = self._links(problem, pairs, rules.possible_pairs())
        arcs, pruned, rounds = links, links.where(np.empty(0, np.int64)), 0
        seen: set[bytes] = set()
        while self.stop_after != "mi" and rounds < MOST_ROUNDS:
            rounds += 1
            if rounds > 1 and self.later_rounds == "enlarge":
                arcs = self._enlarged(problem, arcs, links)
            arcs = self._local_networks(problem, arcs, radius=min(rounds, 2))
            if self.stop_after == "bn":
                break
            for order in (1, 2):
                arcs, stays = self._conditioned(problem, dependence, arcs, order)
                arcs, pruned = arcs.where(stays), pruned.joined(arcs.where(~stays))
            graph = np.sort(arc_keys(arcs.source, arcs.target)).tobytes()
            if self.stop_after == "cmi" or (rounds > 1 and graph in seen):
                break
            seen.add(graph)
        fit = _merged(problem, arcs)
        if problem.data.outcome:
            fit = fit.joined(self._outcome(problem))
        fit = _with_runners_up(fit, pruned.joined(pairs))
        notes = _notes(problem, links)
        return replace(fit, notes=notes, details={"links": len(links.source), "rounds": rounds})

    def _links(self, problem: Problem, pairs: Associations, tests: int) -> Associations:
        """Step 1: the allowed arcs, either way, whose ends share enough information."""
        strong = _dependent(pairs.information, pairs.p_value, self.mi_threshold, tests)
        return pairs.where(strong | problem.rules.requires(pairs.source, pairs.target))

    def _enlarged(self, problem: Problem, arcs: Associations, links: Associations) -> Associations:
        """Step 5: the links between genes that are now at most two steps apart."""
        graph = arcs.source, arcs.target, problem.data.size
        return links.where(within_two_steps(*graph, links.source, links.target))

    def _local_networks(self, problem: Problem, arcs: Associations, radius: int) -> Associations:
        """Steps 2 and 3: each gene keeps the parents that it has in its own local network."""
        lists = arcs.rows(problem.data.size)
        members = neighbourhoods(lists, radius, self.local_size)[sizes(lists) > 0]
        scorer = partial(score_lists, problem, most=_most_parents(problem))
        source, row = to_arcs(local_parents(scorer, lists, members, self.local_search == "dag"))
        chosen = arcs.listed(source, members[row, 0])
        return arcs.where(chosen | problem.rules.requires(arcs.source, arcs.target))

    def _conditioned(
        self, problem: Problem, dependence: Dependence, arcs: Associations, order: int
    ) -> tuple[Associations, Bools]:
        """Step 4: the arcs with their information given common neighbours, and which remain."""
        first, second, edge_of = arcs.edges()
        edge, given = conditioning_sets(first, second, problem.data.size, order)
        information = dependence.information(first[edge], second[edge], given)
        p_value = dependence.p_values(information, first[edge], second[edge], given)
        dependent = _dependent(information, p_value, self.cmi_threshold, len(first))
        # Each edge's tests, the one that decides first: the most dependent, or else the least.
        sign = -1 if self.prune_when == "all" else 1
        by_edge = np.lexsort((sign * information, sign * dependent, edge))
        tested, start = np.unique(edge[by_edge], return_index=True)
        test_of = np.full(len(first), NONE)
        test_of[tested] = by_edge[start]
        test = test_of[edge_of]
        latest = np.where(test == NONE, arcs.information, np.append(information, 0)[test])
        stays = np.append(dependent, True)[test] | problem.rules.requires(arcs.source, arcs.target)
        return replace(arcs, information=latest), stays

    def _outcome(self, problem: Problem) -> Fit:
        """An outcome has no children, so its local network is its best set of parents."""
        pairs = Associations.of_outcome(problem.outcome_score, problem.rules, problem.data.samples)
        lists = self._links(problem, pairs, pairs.tests).source[None, : self.local_size - 1]
        node = np.array([problem.rules.outcome])
        parents = score_lists(problem, node, lists, _most_parents(problem)).parents[0]
        fit = Fit.of_outcome(parents[parents != NONE], problem)
        return replace(fit, strength=fit.strength / problem.data.samples)


def _dependent(information: Floats, p_value: Floats, threshold: float | None, tests: int) -> Bools:
    if threshold is None:
        return p_value <= SIGNIFICANCE / max(tests, 1)
    return information >= threshold


def _most_parents(problem: Problem) -> int:
    return parent_limit(problem, supported_parents(problem.data))


def _merged(problem: Problem, arcs: Associations) -> Fit:
    """The local networks as one graph, in which a pair of opposite arcs is an undirected edge."""
    rules, perturbed = problem.rules, problem.data.is_perturbed
    arcs = arcs.where(~rules.requires(arcs.target, arcs.source))
    assumed = rules.requires(arcs.source, arcs.target) | ~rules.allows(arcs.target, arcs.source)
    reason = np.select(
        [arcs.listed(arcs.target, arcs.source), assumed, perturbed[arcs.source]],
        [Reason.NONE, Reason.CONSTRAINT, Reason.PERTURBATION],
        Reason.METHOD,
    )
    if problem.max_parents is not None:  # Tied local networks can pool more parents than that.
        order = np.lexsort((reason == Reason.NONE, ~rules.requires(arcs.source, arcs.target)))
        rows = from_arcs(order, arcs.target[order], problem.data.size)
        within = np.sort(to_arcs(rows[:, : problem.max_parents])[0])
        arcs, reason = arcs.where(within), reason[within]
    probability = np.where(arcs.listed(arcs.target, arcs.source), 0.5, 1.0)
    compelled = (reason != Reason.NONE).astype(np.float64)
    return Fit(arcs.source, arcs.target, probability, compelled, reason, arcs.information)


def _with_runners_up(fit: Fit, arcs: Associations) -> Fit:
    """Rank the arcs that were passed over below all of the network's, by their information."""
    arcs = arcs.where(~arcs.listed(fit.source, fit.target))
    zeros, below_one = np.zeros(len(arcs.source)), -np.expm1(-2 * arcs.information)
    ranked = Fit(arcs.source, arcs.target, zeros, zeros, zeros.astype(np.int64), below_one)
    return replace(fit, strength=fit.strength + 1).joined(ranked)


def _notes(problem: Problem, links: Associations) -> tuple[str, ...]:
    crowded = int((sizes(links.rows(problem.data.size)) >= MOST_LINKS).sum())
    note = f"{counted(crowded, 'gene')} kept only the {MOST_LINKS} strongest possible regulators."
    return (note,) if crowded else ()

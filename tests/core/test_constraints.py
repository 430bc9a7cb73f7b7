from itertools import combinations

import numpy as np
import pytest

from omicdag.core.constraints import Constraints, Rules
from omicdag.core.nodes import Nodes
from omicdag.core.parents import NONE
from omicdag.errors import InputError

INDEX = {"a": 0, "b": 1, "c": 2, "d": 3, "outcome": 4}


def allowed_arcs(rules):
    nodes, names = np.arange(NONE, 5), ["none", *INDEX]
    return {(names[a], names[b]) for a, b in np.argwhere(rules.allows(nodes[:, None], nodes))}


@pytest.mark.parametrize(
    ("constraints", "message"),
    [
        (Constraints(require=(("a", "outcom"),)), "--require names 'outcom'.*mean 'outcome'"),
        (Constraints(forbid=(("x", "a"),)), "--forbid names 'x'"),
        (Constraints(require=(("a", "b"),), forbid=(("a", "b"),)), "a -> b is both"),
        (Constraints(require=(("a", "a"),)), "cycle: a -> a"),
        (Constraints(require=(("a", "b"), ("b", "c"), ("c", "a"))), "cycle: .*b -> c"),
    ],
)
def test_impossible_knowledge_is_refused(constraints, message):
    with pytest.raises(InputError, match=message):
        constraints.check(set(INDEX))


def test_free_rules_allow_every_arc_but_loops_and_those_from_the_outcome():
    rules = Constraints().rules(Nodes.of("abcd"), INDEX)
    assert allowed_arcs(rules) == {(a, b) for a in "abcd" for b in INDEX if a != b}
    assert not rules.restricts


def test_each_kind_of_knowledge_changes_the_allowed_arcs():
    constraints = Constraints(
        regulators=("a", "dropped"),
        require=(("b", "c"), ("dropped", "a")),
        forbid=(("a", "b"), ("c", "outcome")),
    )
    rules = constraints.rules(Nodes.of("abcd"), INDEX).only(np.arange(4) != 3)
    assert allowed_arcs(rules) == {("a", "c"), ("b", "c"), ("a", "outcome"), ("b", "outcome")}
    assert rules.required_parents.tolist() == [[NONE], [NONE], [1], [NONE], [NONE]]
    assert rules.restricts


def test_none_is_never_taken_for_the_end_of_a_required_arc():
    rules = Constraints(require=(("a", "outcome"),)).rules(Nodes.of("abcd"), INDEX)
    nodes = np.arange(NONE, 5)
    assert nodes[np.argwhere(rules.requires(nodes[:, None], nodes))].tolist() == [[0, 4]]


@pytest.mark.parametrize("seed", range(5))
def test_possible_pairs_are_those_with_a_regulator_and_two_usable_ends(seed):
    regulators, usable = np.random.default_rng(seed).random((2, 12)) < 0.6
    nothing = np.empty((0, 2), np.int64)
    expected = sum(
        usable[a] and usable[b] and (regulators[a] or regulators[b])
        for a, b in combinations(range(12), 2)
    )
    assert Rules(regulators, usable, nothing, nothing).possible_pairs() == expected

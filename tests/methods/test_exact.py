import numpy as np
import pytest

from omicdag.core.dataset import Dataset
from omicdag.errors import InputError
from omicdag.methods import exact
from omicdag.methods.exact import Exact
from tests.methods.small_problems import arcs_of, linear, posed, random_study, with_outcome


def test_a_collider_is_found_and_directed():
    assert arcs_of(Exact().fit(posed(linear([(0, 2), (1, 2)], 3))), True) == {(0, 2), (1, 2)}


def test_a_chain_has_three_tied_dags_and_no_arrow():
    problem = posed(linear([(0, 1), (1, 2)], 3))
    fit = Exact(ties=5).fit(problem)
    listed = {frozenset(map("".join, dag)) for dag in fit.details["tied_optima"]}
    assert listed == {frozenset(dag) for dag in (("01", "12"), ("10", "12"), ("10", "21"))}
    assert not fit.details["more_ties"]
    assert not fit.compelled.any()
    capped = Exact(ties=2).fit(problem).details
    assert (len(capped["tied_optima"]), capped["more_ties"]) == (2, True)


def test_the_answer_names_the_space_that_was_searched():
    fit = Exact().fit(posed(random_study(6, 100, 0), max_parents=1, forbid=(("0", "1"),)))
    assert fit.details["space"] == "DAGs with at most 1 parent a node that obey the constraints"
    assert "proven" in fit.notes[0]


def test_a_few_regulators_allow_any_number_of_targets():
    truth = [(0, 1), *((target % 3, target) for target in range(3, 300))]
    fit = Exact().fit(posed(linear(truth, 300), edge_penalty=8, regulators=("0", "1", "2")))
    assert arcs_of(fit) - {(0, 1), (1, 0)} == set(truth[1:])


def test_any_feature_may_be_a_parent_of_the_outcome():
    data = with_outcome(linear([], 4), "survival", (1, 3))
    assert arcs_of(Exact().fit(posed(data, regulators=("0",)))) == {(1, 4), (3, 4)}


@pytest.mark.parametrize(("features", "most"), [(1, None), (3, 0)])
def test_no_possible_arc_gives_an_empty_network(features, most):
    assert not arcs_of(Exact().fit(posed(linear([], features), max_parents=most)))


@pytest.mark.parametrize(
    ("features", "most", "message"), [(20_000, None, "GB.*causnet"), (30, 12, "--max-parents")]
)
def test_too_much_work_is_refused_before_it_starts(features, most, message):
    with pytest.raises(InputError, match=message):
        Exact().check(posed(Dataset.of(np.zeros((features, 10))), max_parents=most))


def test_bounds_that_leave_too_much_are_refused(monkeypatch):
    monkeypatch.setattr(exact, "WIDEST_LAYER", 1)
    with pytest.raises(InputError, match="cannot prove"):
        Exact().fit(posed(linear([(0, 1), (1, 2)], 3)))

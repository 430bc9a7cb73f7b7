import numpy as np

from omicdag.core.parents import (
    NONE,
    best_first,
    follow,
    from_arcs,
    keep,
    no_parents,
    sizes,
    to_arcs,
)

ROWS = np.array([[NONE, NONE], [3, 0], [1, NONE], [NONE, NONE]])


def test_arcs_are_grouped_by_target_in_their_order():
    assert from_arcs(np.array([3, 1, 0]), np.array([1, 2, 1]), 4).tolist() == ROWS.tolist()
    assert np.array(to_arcs(ROWS)).tolist() == [[3, 0, 1], [1, 1, 2]]
    assert sizes(ROWS).tolist() == [0, 2, 1, 0]


def test_keep_closes_gaps_and_narrows_the_rows():
    assert keep(ROWS, ROWS != 3).tolist() == [[NONE], [0], [1], [NONE]]


def test_best_first_breaks_ties_by_position_and_drops_the_hopeless():
    rows = np.array([[5, 6, 7, 8], [NONE, 1, 2, 3]])
    merit = np.array([[1.0, 3, 3, 2], [9, -np.inf, -4, 0]])
    assert best_first(rows, merit, 3).tolist() == [[6, 7, 8], [3, 2, NONE]]


def test_follow_reaches_grandparents_and_never_wraps_around():
    onward = np.array([[1], [2], [3], [0]])
    assert follow(ROWS, onward).tolist() == [[NONE, NONE], [0, 1], [2, NONE], [NONE, NONE]]


def test_a_graph_without_arcs_passes_through_everything():
    empty = no_parents(3)
    results = (
        from_arcs(*to_arcs(empty), 3),
        keep(empty, empty > 0),
        best_first(empty, np.empty((3, 0)), 2),
        follow(empty, empty),
    )
    assert [result.shape for result in results] == [(3, 0)] * 4

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from benchmarks.courses import time_course
from omicdag.prepare.time.courses import Courses

LOOPS = {(0, 1): 0.7, (1, 0): -0.7, (2, 3): 0.7, (3, 4): 0.7, (4, 2): -0.7}
ARCS = {(f"G{a}", f"G{b}") for a, b in LOOPS}


def learned(data, sheet, **options):
    options = {"time": ("time", "series"), "resamples": 4} | options
    return od.learn(od.read(data, samples=sheet), **options)


def arcs(network):
    return set(zip(network.edges["source"], network.edges["target"], strict=True))


@pytest.mark.parametrize(
    "design", [{}, {"uneven": True}, {"replicates": 3}, {"trend": "wave"}], ids=str
)
def test_feedback_loops_are_found_under_plain_ids(design):
    data, sheet = time_course(10, 10, 30, 0, LOOPS, **design)
    network = learned(data, sheet)
    assert arcs(network) >= ARCS
    assert len(network.edges) <= len(ARCS) + 1
    assert network.edges["directed"].all()
    assert set(network.edges["lag"]) == {1}
    effects = network.edges.set_index(["source", "target"])["effect"]
    assert all(effects[f"G{a}", f"G{b}"] * slope > 0 for (a, b), slope in LOOPS.items())
    assert {*network.ranking["source"], *network.nodes["name"]} == set(data)
    assert (network.ranking["source"] != network.ranking["target"]).all()


@pytest.mark.parametrize(
    ("trend", "series", "points"), [("line", 1, 80), ("wave", 5, 20), ("drift", 6, 20)]
)
def test_a_shared_trend_makes_no_edges(trend, series, points):
    assert len(learned(*time_course(30, series, points, 1, trend=trend)).edges) <= 1


def test_the_order_of_rows_and_the_unit_of_time_play_no_part():
    data, sheet = time_course(8, 4, 20, 2, LOOPS, uneven=True)
    shuffled = data.sample(frac=1, random_state=0).iloc[:, ::-1]
    worded = sheet.assign(time=[f"{60 * time:g} min" for time in sheet["time"]])
    pd.testing.assert_frame_equal(learned(data, sheet).edges, learned(shuffled, worded).edges)


def test_constraints_apply_to_lagged_edges():
    network = learned(
        *time_course(10, 6, 30, 0, LOOPS),
        regulators=["G0", "G1", "G2", "G7"],
        forbid=[("G1", "G0")],
        require=[("G7", "G8")],
        max_parents=1,
    )
    assert arcs(network) == {("G0", "G1"), ("G2", "G3"), ("G7", "G8")}


def test_discrete_features_have_a_past_too():
    data, sheet = time_course(4, 8, 40, 0, {(0, 1): 1.5})
    assert arcs(learned((data > 0).astype(int), sheet)) == {("G0", "G1")}


@pytest.mark.parametrize(
    ("cells", "steps"),
    [
        (["0", "30min", "2 h", "1 day"], [30, 90, 1320]),
        (["t0", "t1", "t2", "t10"], [1, 1, 8]),
        (["2024-02-28", "2024-03-01", "2024-03-02"], [2, 1]),
    ],
)
def test_times_may_be_written_with_words(cells, steps):
    found = np.diff(Courses.of(pd.DataFrame({"t": cells}), ("t",)).time)
    assert found / found[0] == pytest.approx(np.array(steps) / steps[0])


@pytest.mark.parametrize(("series", "points", "lengths"), [(12, 3, [2] * 12), (2, 11, [2] * 10)])
def test_blocks_are_whole_series_or_stretches_of_one(series, points, lengths):
    sheet = time_course(2, series, points, 0)[1].astype(str)
    blocks = Courses.of(sheet, ("time", "series")).blocks(10)
    assert blocks.tolist() == np.repeat(range(len(lengths)), lengths).tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"time": ("stage", "series")}, "needs times in stage"),
        ({"time": ("time", "mouse")}, "No series has two values"),
        ({"outcome": "G0"}, "cannot have an outcome"),
        ({"method": "chow-liu"}, "cannot use"),
    ],
)
def test_what_cannot_be_a_time_course_is_refused(options, message):
    data, sheet = time_course(5, 3, 12, 0)
    sheet = sheet.assign(stage=["early", "late"] * 18, mouse=[f"m{at}" for at in range(36)])
    with pytest.raises(od.InputError, match=message):
        learned(data, sheet, **options)

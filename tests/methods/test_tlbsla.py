import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.errors import InputError
from tests.families.literal import nats
from tests.methods.tree_studies import TREE, arcs, as_levels, learn, tree_study


def search(network):
    return network.result.run["search"]


def with_noise(frame, count):
    noise = np.random.default_rng(1).standard_normal((len(frame), count))
    return frame.join(pd.DataFrame(noise).add_prefix("noise"))


def test_the_centre_of_the_tree_is_chosen_and_arrows_point_away_from_it():
    network = learn(tree_study(1000), "tlbsla")
    assert search(network)["roots"] == ["a"]
    assert arcs(network) == TREE
    assert set(network.edges["arrow_reason"]) == {"root"}


def test_a_named_root_is_used():
    network = learn(tree_study(1000)[list("abe")], od.TLBSLA(root="e"))
    assert arcs(network) == {("e", "b"), ("b", "a")}


def test_only_a_regulator_is_chosen_as_the_root():
    assert search(learn(tree_study(), "tlbsla", regulators=["e"]))["roots"] == ["e"]


@pytest.mark.parametrize("classes", [0, 2, 3])
def test_an_outcome_is_the_root(classes):
    frame = tree_study(1000)
    if classes:
        frame["a"] = pd.qcut(frame["a"], classes, list("xyz")[:classes]).astype(str)
    network = learn(frame, "tlbsla", outcome="a", resamples=2, require=[("a", "c"), ("a", "d")])
    assert arcs(network) == TREE
    assert network.edges["effect"].notna().all()


def test_thresholds_are_in_bits():
    frame = as_levels(tree_study()[["a", "b"]])
    bits = nats(*(pd.factorize(frame[name])[0] for name in "ab"))[0] / np.log(2)
    for margin, count in ((-1e-6, 1), (1e-6, 0)):
        assert len(learn(frame, od.TLBSLA(root="a", ffc_filter=bits + margin)).edges) == count


def test_screening_keeps_the_roots_associates_and_little_noise():
    network = learn(with_noise(tree_study(), 300), od.TLBSLA(root="a", screen_z=2.6), keep_all=True)
    passed = set(search(network)["screened"]["a"])
    assert set("bcdefg") <= passed
    assert 1 <= len(passed) - 6 <= 18
    assert set(network.edges["target"]) == passed


def test_further_trees_take_what_the_first_leaves():
    frame = tree_study(2000).join(tree_study(2000, seed=1).rename(columns=str.upper))
    assert arcs(learn(frame, od.TLBSLA(root="a"), keep_all=True)) == TREE
    network = learn(frame, od.TLBSLA(root="a", trees=5), keep_all=True)
    assert search(network)["roots"] == ["a", "A"]
    assert arcs(network) == TREE | {(u.upper(), v.upper()) for u, v in TREE}


def test_bias_correction_stops_chance_from_making_chains():
    frame = with_noise(tree_study(36)[["a"]], 60)
    below_the_first_layer = [
        (learn(frame, method, keep_all=True).edges["source"] != "a").sum()
        for method in (od.TLBSLA(root="a"), od.TLBSLA(root="a", correct_bias=True))
    ]
    assert below_the_first_layer[0] > 45
    assert below_the_first_layer[1] < below_the_first_layer[0] - 10


def test_a_curved_relation_is_found():
    frame = with_noise(tree_study(300)[["a"]], 5)
    frame["b"] = frame["a"].abs() + 0.1 * frame.pop("noise0")
    assert arcs(learn(frame, od.TLBSLA(root="a", ffc_filter=0.1), keep_all=True)) == {("a", "b")}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"ffc": -1}, "--ffc must be a number"),
        ({"ffc_filter": float("nan")}, "--ffc-filter must be a number"),
        ({"screen_z": "high"}, "--screen-z must be a number"),
        ({"permutations": 1}, "--permutations must be a whole number from 10"),
        ({"bins": 2.5}, "--bins must be a whole number from 2 to 20"),
        ({"trees": 0}, "--trees must be a whole number of at least 1"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(InputError, match=message):
        od.TLBSLA(**settings)


@pytest.mark.parametrize(
    ("root", "options", "message"),
    [
        (None, {"outcome": od.Survival("time", "event")}, "cannot have survival"),
        ("b", {"outcome": "a"}, "outcome a is the root"),
        (None, {"outcome": "a", "require": [("b", "a")]}, "required parent b"),
        (None, {"edge_penalty": 3.0}, "Raise `ffc_filter` instead"),
    ],
)
def test_what_the_method_cannot_honour_is_refused(root, options, message):
    frame = tree_study()
    if "survival" in message:
        frame = frame.assign(time=np.arange(1.0, 401), event=np.arange(400) % 2)
    with pytest.raises(InputError, match=message):
        learn(frame, od.TLBSLA(root=root), **options)

"""What TL-BSLA and its two comparators all promise."""

import tracemalloc
from concurrent.futures import CancelledError
from threading import Event

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.constraints import Rules
from omicdag.core.dataset import Dataset
from omicdag.errors import InputError
from omicdag.families.information import dependence
from omicdag.methods.base import Problem
from omicdag.runtime.threads import thread_pool
from tests.methods.tree_studies import TREE, arcs, as_levels, learn, pairs, tree_study

TREES = ["tlbsla", "chow-liu"]
every_method = pytest.mark.parametrize("method", [*TREES, "sparse-candidate"])
either_kind = pytest.mark.parametrize(
    "kind", [pd.DataFrame.copy, as_levels], ids=["real", "levels"]
)


def problem_of(values):
    return Problem(Dataset.of(values), od.BGe(), Rules.free(len(values)), np.random.SeedSequence(0))


@every_method
@either_kind
def test_a_tree_is_recovered_in_every_resample(method, kind):
    network = learn(kind(tree_study(1000)), method, resamples=3)
    assert pairs(network) == pairs(TREE)
    assert (network.edges["support"] == 1).all()


@every_method
@either_kind
def test_independent_features_get_hardly_any_edges_unless_all_are_kept(method, kind):
    rng = np.random.default_rng(0)
    frames = [kind(pd.DataFrame(rng.standard_normal((50, 100))).add_prefix("g")) for _ in range(3)]
    assert np.mean([len(learn(frame, method).edges) for frame in frames]) <= 2
    if method in TREES:
        assert len(learn(frames[0], method, keep_all=True).edges) == 99


@every_method
@either_kind
def test_an_adjusted_batch_makes_no_edges(method, kind):
    rng = np.random.default_rng(0)
    batch = np.arange(300) % 2
    frame = pd.DataFrame(rng.standard_normal((300, 6)) + 2 * batch[:, None], columns=list("abcdef"))
    frame["b"] += 2 * frame["a"] - 4 * batch
    frame = kind(frame)
    assert len(learn(frame, method).edges) >= 4
    frame["batch"] = np.array(["early", "late"])[batch]
    assert pairs(learn(frame, method, adjust="batch", fdr=0.01)) == pairs([("a", "b")])


@every_method
@pytest.mark.parametrize("resamples", [0, 2])
def test_constraints_are_obeyed(method, resamples):
    rules = {
        "regulators": list("abcg"),
        "require": [("g", "e")],
        "forbid": [("a", "c"), ("c", "a")],
    }
    network = learn(tree_study(), method, keep_all=True, resamples=resamples, **rules)
    assert ("g", "e") in arcs(network)
    assert frozenset("ac") not in pairs(network)
    assert len(network.edges) >= 5
    assert set(network.edges["source"]) <= set("abcg")


@every_method
def test_neither_order_nor_threads_change_the_answer(method):
    frame = tree_study(60).rename(index="s{}".format)
    first = learn(frame, method, keep_all=True, resamples=2)
    second = learn(frame.iloc[::-1, ::-1], method, keep_all=True, resamples=2, threads=2)
    pd.testing.assert_frame_equal(first.edges, second.edges)


@every_method
def test_a_feature_that_a_resample_leaves_constant_does_no_harm(method):
    frame = as_levels(tree_study(1000)).assign(rare=["high"] + ["low"] * 999)
    assert pairs(learn(frame, method, resamples=10)) == pairs(TREE)


@every_method
def test_two_features_are_enough(method):
    assert pairs(learn(tree_study()[["a", "b"]], method)) == pairs([("a", "b")])


@every_method
def test_perturbations_are_refused(method):
    frame = tree_study().assign(knocked_out=["a"] * 20 + [""] * 380)
    with pytest.raises(InputError, match="`perturbed`"):
        learn(frame, method, perturbed="knocked_out")


@pytest.mark.parametrize("method", [od.TLBSLA, od.ChowLiu])
@pytest.mark.parametrize(
    ("root", "options", "message"),
    [
        (None, {"require": [("a", "e"), ("b", "e")]}, "gives e several: a, b"),
        (None, {"max_parents": 0}, "`max_parents` must be at least 1"),
        (None, {"score": "bic"}, "score"),
        ("A", {}, "`root` names 'A'.*Did you mean 'a'"),
        ("a", {"features": list("bcd")}, "not among the features used"),
        ("a", {"require": [("b", "a")]}, "cannot have the required parent b"),
        ("a", {"regulators": ["b"]}, "not among the `regulators`"),
    ],
)
def test_what_no_tree_can_honour_is_refused(method, root, options, message):
    with pytest.raises(InputError, match=message):
        learn(tree_study(), method(root=root), **options)


@pytest.mark.parametrize("method", [od.TLBSLA(permutations=10, screen_z=2.6), od.ChowLiu()])
def test_no_table_of_all_pairs_is_held(method, monkeypatch):
    monkeypatch.setattr(dependence, "PAIRS_PER_BLOCK", 30_000)
    values = np.random.default_rng(0).standard_normal((2000, 12))
    method.fit(problem_of(values[:20]))
    tracemalloc.start()
    method.fit(problem_of(values))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 2000**2 * np.dtype(np.float32).itemsize / 2


@pytest.mark.parametrize("method", [od.TLBSLA(root="0"), od.ChowLiu(), od.SparseCandidate()])
def test_a_worker_stops_once_its_owner_has_left(method):
    started, left = Event(), Event()

    def work():
        started.set()
        left.wait()
        return method.fit(problem_of(tree_study().to_numpy().T))

    with thread_pool(1) as pool:
        future = pool.submit(work)
        started.wait()
    left.set()
    with pytest.raises(CancelledError):
        future.result()

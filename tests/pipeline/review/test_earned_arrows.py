import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.arrows import REASON_WORDS, Reason
from omicdag.pipeline.review.colliders import Standing, fits
from tests.methods.small_problems import linear


def table(arcs, nodes, samples=500):
    return pd.DataFrame(linear(arcs, nodes, samples).values.T, columns=list("ABCDEF")[:nodes])


def arrows(network, column="arrow_reason"):
    edges = network.edges[network.edges["directed"]]
    return {(u, v): value for u, v, value in edges[["source", "target", column]].to_numpy()}


@pytest.mark.parametrize("method", ["consensus", "exact"])
def test_a_colliders_arrows_name_it(method):
    notes = arrows(od.learn(table([(0, 2), (1, 2), (2, 3)], 4), method=method), "note")
    assert notes["A", "C"] in ("collider A -> C <- B", "collider B -> C <- A")
    assert notes["B", "C"] == notes["A", "C"]
    assert notes["C", "D"] == f"follows from the {notes['A', 'C']}"


@pytest.mark.parametrize("method", ["consensus", "exact"])
@pytest.mark.parametrize("given", [{"regulators": ["A", "B"]}, {"tiers": [["A", "B"], "C"]}])
def test_arrows_that_the_user_forces_are_credited_to_the_user(method, given):
    network = od.learn(table([(0, 2), (1, 2)], 3), method=method, **given)
    assert arrows(network) == {("A", "C"): "constraint", ("B", "C"): "constraint"}


def test_colliders_among_co_regulated_features_give_no_arrows_but_still_shape_the_dag():
    rng = np.random.default_rng(0)
    programmes = rng.normal(size=(150, 25))
    genes = programmes.repeat(6, axis=1) + rng.uniform(0.5, 1.2, 150) * rng.normal(size=(150, 150))
    data = pd.DataFrame(genes).add_prefix("G")
    trusted, textbook = (
        od.learn(data, hidden=0, resamples=5, arrows=rule) for rule in (None, "compelled")
    )
    assert not arrows(trusted)
    assert "Colliders gave no arrows" in trusted.run["arrows"]["why_undirected"]
    assert len(arrows(textbook)) > 10
    in_both = set(arrows(textbook)) & set(textbook.dag().edges)
    assert in_both <= set(trusted.dag().edges)
    supports = (sorted(network.edges["direction_support"]) for network in (trusted, textbook))
    assert next(supports) == next(supports)


def test_anchors_direct_a_cause_and_leave_a_hidden_common_cause_undirected():
    rng = np.random.default_rng(0)
    copies = rng.normal(size=(4, 800))
    genes = 0.8 * copies + rng.normal(size=(4, 800))
    genes[0] += 0.6 * genes[1]
    genes[2:] += rng.normal(size=800)
    tables = {"cna": copies, "rna": genes}
    study = od.read({k: pd.DataFrame(v.T, columns=list("ABCD")) for k, v in tables.items()})
    network = od.learn(study, tiers=["cna", "rna"], hidden=0)
    among_genes = {arc: why for arc, why in arrows(network).items() if arc[0].startswith("rna")}
    assert among_genes == {("rna:B", "rna:A"): "anchor"}
    assert arrows(network, "note")["rna:B", "rna:A"] == "anchored by cna:B"
    assert {"rna:C", "rna:D"} in map(set, network.edges[["source", "target"]].to_numpy())


def test_one_anchor_directs_the_chain_below_it():
    network = od.learn(table([(0, 2), (2, 1)], 3), tiers=["A", ["B", "C"]])
    assert arrows(network) == {("A", "C"): "constraint", ("C", "B"): "anchor"}


@pytest.mark.parametrize(
    ("lean", "tests", "expected"),
    [(0, 400, [1, 1, 0]), (0, 10, [1, 0, 0]), (0.6, 10, [1, 0, 0]), (0.6, 100, [0, 0, 0])],
)
def test_a_suspect_model_must_be_proved_and_a_sound_one_refuted(lean, tests, expected):
    assert [fits(np.full(tests, lean), 200, standing) for standing in Standing] == expected


def test_every_reason_has_words():
    assert set(REASON_WORDS) == {reason.name.lower() for reason in Reason} - {"none"}

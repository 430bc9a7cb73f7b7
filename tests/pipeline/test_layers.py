"""Several tables, tiers and near-copies, from end to end."""

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.cli.main import run

GENES = [f"g{at}" for at in range(8)]
SAMPLES = [f"s{at}" for at in range(160)]


def layers(seed=0):
    """Each gene's copy number moves its RNA, and that its protein, which only half have."""
    rng = np.random.default_rng(seed)
    calls = rng.integers(-1, 2, (160, 8))
    rna = calls + rng.normal(size=calls.shape)
    protein = rna + rng.normal(size=calls.shape)
    tables = {"cna": calls, "rna": rna, "protein": protein[:80]}
    return {name: pd.DataFrame(x, SAMPLES[: len(x)], GENES) for name, x in tables.items()}


def arcs(network):
    return set(zip(network.edges["source"], network.edges["target"], strict=True))


CIS = {(f"{a}:{g}", f"{b}:{g}") for g in GENES for a, b in (("cna", "rna"), ("rna", "protein"))}


@pytest.mark.parametrize("method", ["consensus", "anneal", "causnet", "sparse-candidate", "lbn"])
def test_each_layer_leads_to_the_next_in_the_samples_that_it_has(method):
    resamples = 3 if method == "consensus" else 0
    network = od.learn(layers(), tiers="cna,rna,protein", method=method, resamples=resamples)
    assert arcs(network) >= CIS
    nodes = network.nodes.set_index("name")
    assert nodes.loc[["rna:g0", "protein:g0"], "samples"].tolist() == [160, 80]
    assert nodes.loc["cna:g0", "kind"] == "ordered"
    assert all(nodes["tier"][a] <= nodes["tier"][b] for a, b in arcs(network))


@pytest.mark.parametrize("method", ["consensus", "anneal", "exact", "chow-liu"])
def test_tiers_are_obeyed_even_against_the_data(method):
    tables = {name: table[GENES[:3]] for name, table in layers().items()}
    network = od.learn(tables, tiers=["protein", "rna", "cna"], method=method)
    across = network.edges[network.edges["source"].str[:3] != network.edges["target"].str[:3]]
    assert len(across) >= 6
    assert across["directed"].all()
    assert not across["source"].str.startswith("cna").any()
    assert not across["target"].str.startswith("protein").any()


def test_the_order_of_tables_plays_no_part_and_the_command_line_agrees(tmp_path):
    tables = layers()
    for name, table in tables.items():
        table.rename_axis("sample").to_csv(tmp_path / f"{name}.csv")
    named = [f"{name}={tmp_path / name}.csv" for name in reversed(tables)]
    (tmp_path / "tiers.tsv").write_text("node\ttier\ncna\t1\nrna\t2\nprotein\t3\n")
    flags = ["--tiers", str(tmp_path / "tiers.tsv"), "--resamples", "2"]
    assert run(["learn", *named, *flags, "-o", str(tmp_path / "out")]) == 0
    expected = od.learn(tables, tiers="cna,rna,protein", resamples=2).edges
    pd.testing.assert_frame_equal(od.load(tmp_path / "out").edges, expected, rtol=1e-4)


def test_a_table_of_other_patients_joins_nothing():
    tables = layers()
    tables["cna"].index = np.random.default_rng(1).permutation(SAMPLES)
    network = od.learn(tables, tiers="cna,rna,protein", resamples=3)
    assert not [arc for arc in arcs(network) if arc[0][:3] == "cna" != arc[1][:3]]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tiers": "cna,rnaa"}, "Did you mean 'rna'"),
        ({"tiers": "cna,rna+cna"}, "two tiers"),
        ({"tiers": "cna+rna"}, "at least two tiers"),
        ({"tiers": "cna,rna", "require": [("rna:g0", "cna:g0")]}, "from a later tier"),
        ({"values": "mut=discrete"}, "the tables are cna, rna, protein"),
        ({"method": "tlbsla"}, "cannot mix"),
    ],
)
def test_what_cannot_be_meant_is_refused(options, message):
    with pytest.raises(od.InputError, match=message):
        od.learn(layers(), **options)


def test_markers_that_split_an_edge_give_it_once_with_the_others_named():
    rng = np.random.default_rng(5)
    cause = rng.normal(size=(200, 1))
    near = cause + 0.1 * rng.normal(size=(200, 4))
    markers = pd.DataFrame(np.hstack([near, near[:, :1], rng.normal(size=(200, 5))]))
    markers.columns = list("abcdefghij")
    trait = pd.DataFrame({"y": 0.5 * cause[:, 0] + rng.normal(size=200)})
    network = od.learn({"m": markers, "t": trait}, tiers="m,t")
    (edge,) = network.edges[network.edges["target"] == "t:y"].to_dict("records")
    named = {edge["source"], *edge["alternatives"].split(";")}
    assert edge["support"] > 0.85
    assert len(named) >= 2
    assert ("m:a" in named) == ("m:e" in named)
    other = min(named - {edge["source"], "m:e"})
    assert network.explain(other, "t:y").cause == "near twin"

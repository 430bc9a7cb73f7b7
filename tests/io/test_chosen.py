"""Lists, masks and edges, matched to a study's ids."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io import chosen
from omicdag.io.edges import read_edges
from omicdag.io.lists import read_gene_sets, read_tiers
from omicdag.io.read import read


def table(*features):
    return pd.DataFrame(1.5, ["s1", "s2"], list(features))


@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("ABC", ["ABC|100"]),
        ("100", ["ABC|100"]),
        ("ENSG00000141510", ["ENSG00000141510.4"]),
        ("ENSG00000141510.9", ["ENSG00000141510.4"]),
        ("ENSG00000000003.2", ["ENSG00000000003"]),
        ("MYC", ["MYC", "MYC#2"]),
        ("MYC#2", ["MYC#2"]),
        ("P2", ["P1;P2"]),
        ("AC004556", ["AC004556"]),
    ],
)
def test_what_a_name_stands_for(name, ids):
    features = ["ABC|100", "ENSG00000141510.4", "ENSG00000000003", "MYC", "MYC", "P1;P2"]
    assert list(chosen.regulators([name], read(table(*features, "AC004556.1")))) == ids


def test_a_bare_name_stands_for_every_table_except_in_a_required_edge():
    study = read({"rna": table("TP53|7157", "MDM2"), "mut": table("TP53")})
    assert chosen.features(["TP53"], study) == ("mut:TP53", "rna:TP53|7157")
    assert chosen.required([("rna:TP53", "MDM2")], study) == (("rna:TP53|7157", "rna:MDM2"),)
    assert len(chosen.forbidden([("TP53", "MDM2")], study)) == 2
    with pytest.raises(InputError, match="could be mut:TP53, rna:TP53"):
        chosen.required([("TP53", "MDM2")], study)


def test_masks():
    study = read(table("a", "b", "c"))
    by_name = pd.Series([True, True, False], ["c", "a", "b"])
    for mask in [True, False, True], np.array([True, False, True]), by_name:
        assert chosen.features(mask, study) == ("a", "c")
    with pytest.raises(InputError, match="2 values, but the data have 3"):
        chosen.features([True, False], study)
    with pytest.raises(InputError, match="--most-variable"):
        chosen.features("highly_variable", study)


def test_highly_variable_leaves_other_tables_whole():
    cells = pytest.importorskip("anndata").AnnData(table("a", "b"))
    cells.var["highly_variable"] = [False, True]
    assert chosen.features("highly_variable", read(cells)) == ("b",)
    both = read({"rna": cells, "adt": table("CD4")})
    assert chosen.features("highly_variable", both) == ("adt:CD4", "rna:b")


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\t0.5\nc\td\t-1\na\td\t0\n",
        "weight;target;source\n0,5;b;a\n-1;d;c\n",
        "tf,confidence,target,mor\na,A,b,0.5\nc,B,d,-1\n",
        "from,to,pvalue,belief\na,b,0.01,0.5\nc,d,0.2,-1\n",
        "u,v,w\na,b,0.5\nc,d,-1\n",
        "source\tb\td\na\t0.5\t0\nc\t\t-1\n",
        "target\\TF,a,c\nb,0.5,0\nd,0,-1\n",
    ],
)
def test_weighted_edges(save, text):
    assert read_edges(save(text), "abcd") == [("a", "b", 0.5), ("c", "d", -1)]


def test_weighted_edges_in_memory():
    matrix = pd.DataFrame([[0.5, 0]], pd.Index(["a"], name="source"), ["b", "c"])
    graph = nx.DiGraph([("a", "b", {"weight": 0.5})])
    for given in [("a", "b", 0.5)], {("a", "b"): 0.5}, matrix, graph:
        assert read_edges(given, "abc") == [("a", "b", 0.5)]


def test_a_list_of_entrez_ids_is_no_matrix(save):
    assert read_edges(save("from,to,w\n1,2,0.5\n"), "12") == [("1", "2", 0.5)]
    assert read_edges(save("1,2,0.5\n2,3,1\n"), "123") == [("1", "2", 0.5), ("2", "3", 1)]


@pytest.mark.parametrize("corner", ["\t", ""])
def test_the_direction_of_a_matrix_needs_evidence(save, corner):
    path, study = save(f"{corner}a\tc\nb\t1\t0\nd\t0\t1\n"), read(table(*"abcd"))
    assert chosen.believed(path, study, ["a", "c"]) == (("a", "b", 1), ("c", "d", 1))
    with pytest.raises(InputError, match="is a matrix of edges"):
        chosen.required(path, study)


@pytest.mark.parametrize("parse", [chosen.required, chosen.forbidden])
@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\tb\t0.05\n", "weight 0.05"),
        ("source,target,score\na,b,1\nb,c,0.9\n", "weight 0.9"),
        ("source,target,w\na,b,0.1\nb,c,O.9\n", "line 3: the weight 'O.9'"),
        ("/knowledge\nforbiddirect\na b\n", "Tetrad knowledge file"),
    ],
)
def test_weights_are_never_ignored(save, parse, text, message):
    study = read(table(*"abc"))
    assert parse(save("source,target,weight\na,b,1\nb,c,0\n"), study) == (("a", "b"),)
    with pytest.raises(InputError, match=message):
        parse(save(text), study)


@pytest.mark.parametrize(
    "text",
    ["a\t10\nb\t2\nc\t2\n", "tier,node\n2,c\n10,a\n2,b\n", "what;when\na;Tier 3\nb;Tier 1\nc;T1\n"],
)
def test_tiers(save, text):
    assert read_tiers(save(text), "abc") == [["b", "c"], ["a"]]


@pytest.mark.parametrize(
    ("text", "message"), [("a,1\na,2\n", "two tiers"), ("a,early\nb,late\n", "as 1, 2 or 3")]
)
def test_unclear_tiers(save, text, message):
    with pytest.raises(InputError, match=message):
        read_tiers(save(text), "abc")


def test_gene_sets(save):
    text = "Cell cycle\tphases G1, S, and M\ta\tb\t\nHypoxia\t\tc\tc\tNA\n"
    assert read_gene_sets(save(text)) == {"Cell cycle": ("a", "b"), "Hypoxia": ("c", "NA")}
    with pytest.raises(InputError, match="GMT"):
        read_gene_sets(save("a\nb\n"))

import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.edges import read_pairs
from omicdag.io.lists import read_labels, read_names

KNOWN = ["MYC", "NA", "lactic acid", "1,3-diol", "7157", "=1+1", "target"]


@pytest.mark.parametrize(
    "text",
    [
        "MYC\nNA\n7157\n",
        "\ufeffGene Symbol\r\n MYC \r\n\r\nNA\r\n7157\r\nMYC",
        "# regulators\nMYC\nNA\n7157\n",
        "MYC, NA, 7157",
        "MYC NA 7157\n",
        "rank,gene,p\n1,MYC,0.1\n2,NA,0.2\n3,7157,0.3\n",
        '"","x"\n"1","MYC"\n"2","NA"\n"3","7157"\n',
        "My favourite genes\nMYC\nNA\n7157\n",
    ],
)
def test_names(save, text):
    assert read_names(save(text), KNOWN) == ["MYC", "NA", "7157"]


@pytest.mark.parametrize(
    "names",
    [
        ["lactic acid"],
        ["1,3-diol", "lactic acid"],
        ["target", "MYC"],
        ["MCY", "MYC"],
        ["lactic acid", "citric acid", "malic acid"],
    ],
)
def test_no_name_is_split_or_lost(save, names):
    assert read_names(save("\n".join(names)), KNOWN) == names


def test_names_with_no_ids_to_go_by(save):
    assert read_names(save("gene\nMYC\nlactic acid\n")) == ["MYC", "lactic acid"]


def test_names_in_memory():
    assert read_names({"b", "a"}) == ["a", "b"]
    assert read_names(pd.Series([7157.0, None, 1])) == ["7157", "1"]
    assert read_names(pd.DataFrame({"anything": ["MYC"]})) == ["MYC"]
    assert read_names(["gene", "MYC"]) == ["gene", "MYC"]


@pytest.mark.parametrize(
    "text",
    [
        "MYC\tNA\n=1+1\t7157\n",
        "source\ttarget\tdirected\tsupport\nMYC\tNA\ttrue\t0.9\n'=1+1\t7157\tfalse\t0.8\n",
        "To;weight;From\nNA;0,5;MYC\n7157;1;=1+1\n",
        "u,v\nMYC,NA\n=1+1,7157\n",
        '"from" "to"\n"1" "MYC" "NA"\n"2" "=1+1" "7157"\n',
        "MYC -> NA\n=1+1 -> 7157\n",
        "MYC\tNA\t1\n=1+1\t7157\t1\nNA\tMYC\t0\n",
        "MYC\tpd\tNA\n=1+1\tpd\t7157\n",
    ],
)
def test_pairs(save, text):
    assert read_pairs(save(text), KNOWN) == [("MYC", "NA"), ("=1+1", "7157")]


def test_a_misspelt_first_edge_is_not_a_header(save):
    assert read_pairs(save("myc,na\nMYC,7157\n"), KNOWN)[0] == ("myc", "na")


def test_pairs_in_memory():
    assert read_pairs([("a", 1)]) == [("a", "1")]
    assert read_pairs([("u", "v"), ("MYC", "NA")], KNOWN) == [("u", "v"), ("MYC", "NA")]
    assert read_pairs(pd.DataFrame({"target": ["b"], "source": ["a"]})) == [("a", "b")]
    assert read_pairs(pd.DataFrame([["a", "b"]])) == [("a", "b")]
    assert read_pairs([]) == []


def test_a_network_with_no_edges(save):
    assert read_pairs(save("source\ttarget\tsupport\n")) == []


@pytest.mark.parametrize(
    ("text", "message"), [("MYC\nNA\n", "only one column"), ("MYC,NA\nNA,\n", "line 2: an edge")]
)
def test_incomplete_edges(save, text, message):
    with pytest.raises(InputError, match=message):
        read_pairs(save(text), KNOWN)


def test_labels(save):
    text = "biotype,id,symbol\ncoding,g1,MYC\ncoding,g1,MYC2\nother,g2,NA\ncoding,g9,TP53\n"
    assert read_labels(save(text), ["g1", "g2"]) == {"g1": "MYC"}
    assert read_labels({7157: "TP53"}, ["7157"]) == {"7157": "TP53"}
    with pytest.raises(InputError, match="No id"):
        read_labels({"g9": "TP53"}, ["g1"])

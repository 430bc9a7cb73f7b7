from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pygraphviz
import pytest

from omicdag.errors import InputError
from omicdag.output.exports.graphs import (
    add_to_anndata,
    to_networkx,
    write_dot,
    write_graphml,
    write_regulons,
)
from omicdag.output.exports.workbook import write_workbook
from tests.output.results import AWKWARD_NAMES, awkward_study, edge, make_result, small_study

# anndata reads an option that pandas 3 has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:The 'future.infer_string' option")


def test_networkx_gets_an_undirected_edge_as_two_arcs():
    graph = to_networkx(small_study())
    assert set(graph) == {"TP53", "MDM2", "MYC", "ESR1", "GATA3", "ACTB", "time"}
    assert graph.number_of_edges() == 6
    assert graph["ESR1"]["GATA3"]["directed"] is graph["GATA3"]["ESR1"]["directed"] is False
    assert graph["TP53"]["MDM2"]["effect"] == 2.0
    assert sum(in_dag for *_, in_dag in graph.edges(data="in_dag")) == 5


def test_graphml_has_typed_attributes_and_an_interaction(tmp_path):
    write_graphml(small_study(), tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert set(graph.edges) == set(to_networkx(small_study()).edges)
    assert graph["ESR1"]["GATA3"]["directed"] is graph["GATA3"]["ESR1"]["directed"] is False
    assert [arc[:2] for arc in graph.edges(data="mirror") if arc[2]] == [("GATA3", "ESR1")]
    assert graph["ESR1"]["GATA3"]["support"] == 0.75
    assert graph["MDM2"]["time"]["interaction"] == "positive"
    assert graph["GATA3"]["time"]["interaction"] == "negative"
    assert graph.nodes["time"] == {
        "name": "time",
        "label": "time",
        "role": "outcome",
        "kind": "survival",
        "samples": 60,
    }


def test_graphml_without_an_arrow_is_an_undirected_graph(tmp_path):
    write_graphml(make_result([edge("A", "B", directed=False)]), tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert (graph.is_directed(), graph.number_of_edges()) == (False, 1)


def test_regulons_are_the_arrows_between_features(tmp_path):
    edges = [edge("B", "z\t1"), edge("A", "C"), edge("B", "C"), edge("C", "D", directed=False)]
    write_regulons(make_result(edges, labels={"A": "TP53"}), tmp_path / "a.gmt")
    sets = [line.split("\t") for line in (tmp_path / "a.gmt").read_text().splitlines()]
    assert [(name, targets) for name, _, *targets in sets] == [("TP53", ["C"]), ("B", ["z 1", "C"])]


def test_graphml_keeps_awkward_names(tmp_path):
    names = [*AWKWARD_NAMES, "tab\there", "two\r\nlines"]
    write_graphml(make_result([edge("bell\a", name) for name in names]), tmp_path / "a.graphml")
    graph = nx.read_graphml(tmp_path / "a.graphml")
    assert dict(graph.nodes(data="label")) == {name: name for name in ["bell␇", *names]}


def test_graphviz_draws_awkward_names_as_they_are(tmp_path):
    names = [*AWKWARD_NAMES, "&amp;", "\\N", "node"]
    write_dot(make_result([edge("A", n, directed=n != "NA") for n in names]), tmp_path / "a.dot")
    graph = pygraphviz.AGraph(string=(tmp_path / "a.dot").read_text(encoding="utf-8"))
    drawn = ElementTree.fromstring(graph.draw(format="svg", prog="dot"))
    assert {text.text for text in drawn.findall(".//{*}text")} == {"A", *names}
    assert graph.get_edge("A", "NA").attr["dir"] == "none"


def test_workbook_names_are_text_cells(tmp_path):
    names = [*AWKWARD_NAMES, "MARCH1", "1e5", "{=A1}", "http://a.invalid", "<r>&</r>"]
    write_workbook(make_result([edge("A", n, support=np.nan) for n in names]), tmp_path / "a.xlsx")
    book = openpyxl.load_workbook(tmp_path / "a.xlsx")
    assert book.sheetnames == ["Edges", "Near misses", "Nodes", "About"]
    targets = book["Edges"]["B"][1:]
    assert [cell.value for cell in targets] == names
    assert {(c.data_type, c.number_format, c.hyperlink) for c in targets} == {("s", "@", None)}
    assert [cell.value for cell in book["Edges"][2][2:6]] == [True, None, 0.8, 0.5]


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")
def test_a_second_reader_gets_the_same_tables_from_the_workbook(tmp_path):
    names = ["bell\a", " padded ", "_x0041_", "two\r\nlines", "IL-1β"]
    result = make_result([edge("A", name, p_value=1.25e-30) for name in names])
    write_workbook(result, tmp_path / "a.xlsx")
    sheets = pd.read_excel(tmp_path / "a.xlsx", None, engine="calamine", keep_default_na=False)
    pd.testing.assert_frame_equal(sheets["Edges"], result.edges, check_dtype=False, atol=0)
    assert sheets["Nodes"]["name"].tolist() == ["A", *names]


def annotated(names):
    anndata = pytest.importorskip("anndata")
    return anndata.AnnData(var=pd.DataFrame(index=names))


def test_anndata_gets_support_in_its_own_order():
    adata = annotated(["GATA3", "OTHER", "MDM2", "ESR1", "MYC", "TP53"])
    add_to_anndata(small_study(), adata)
    expected = np.zeros((6, 6))
    expected[5, 2], expected[4, 2], expected[3, 0], expected[0, 3] = 1.0, 0.95, 0.75, 0.75
    np.testing.assert_array_equal(adata.varp["omicdag"].toarray(), expected)


def test_anndata_without_the_features_is_refused():
    with pytest.raises(InputError, match="lack"):
        add_to_anndata(awkward_study(), annotated(["A&B"]))


def test_an_empty_result_exports(tmp_path):
    result, adata = make_result([], isolated=["A", "B"]), annotated(["A", "B"])
    add_to_anndata(result, adata, key="net")
    write_dot(result, tmp_path / "a.dot")
    write_graphml(result, tmp_path / "a.graphml")
    assert adata.varp["net"].nnz == 0
    assert list(nx.read_graphml(tmp_path / "a.graphml")) == list(to_networkx(result)) == ["A", "B"]

"""From files, through `omicdag learn`, to every output."""

from xml.etree import ElementTree

import networkx as nx
import numpy as np
import openpyxl
import pandas as pd
import pygraphviz
import pytest

import omicdag as od
from omicdag.cli.main import run
from tests.output.results import AWKWARD_NAMES, SHAREABLE, all_text, awkward_frame

SECRETS = [b"PATIENT", b"SITE", b"SURNAME"]


def learn(folder):
    """One sample lacks its site, so the notes have a sample to name."""
    frame, rng = awkward_frame(), np.random.default_rng(0)
    relapsed = frame["=1+1"] + rng.normal(size=120) > 0
    sheet = pd.DataFrame(
        {
            "site": [None, *(f"SITE-{number % 3}" for number in range(119))],
            "status": np.where(relapsed, "RELAPSED", "CURED"),
            "surname": [f"SURNAME-{number % 9}" for number in range(120)],
        },
        frame.index,
    )
    frame.to_csv(folder / "PATIENTS.csv", index_label="sample")
    sheet.to_csv(folder / "sheet.csv", index_label="sample")
    files = [str(folder / "PATIENTS.csv"), "--samples", str(folder / "sheet.csv")]
    design = ["--adjust", "site", "--outcome", "status", "--event", "RELAPSED", "--resamples", "2"]
    assert run(["learn", *files, *design, "-o", str(folder / "result")]) == 0
    return folder / "result"


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    return learn(tmp_path_factory.mktemp("study"))


def test_awkward_names_come_out_as_they_went_in(result, tmp_path):
    names, network = {*AWKWARD_NAMES, "status"}, od.load(result)
    assert {*network.edges["source"], *network.edges["target"]} == names
    assert set(nx.read_graphml(result / "network.graphml")) == names
    assert names <= {text.text for text in ElementTree.parse(result / "network.svg").iter()}
    assert names <= {text.get_text() for text in network.plot().axes[0].texts}
    assert b"</script><b>" not in all_text(result / "report.html")

    cells = openpyxl.load_workbook(result / "network.xlsx")["Nodes"]["A"][1:]
    assert {(cell.value, cell.data_type) for cell in cells} == {(name, "s") for name in names}

    network.save_dot(tmp_path / "network.dot")
    drawn = pygraphviz.AGraph(str(tmp_path / "network.dot")).draw(format="svg", prog="dot")
    assert names <= {text.text for text in ElementTree.fromstring(drawn).iter()}


def test_shareable_files_name_no_sample_and_no_covariates_level(result):
    assert all(secret in all_text(result / "run.json") for secret in SECRETS[:2])
    for name in [*SHAREABLE, "edges.tsv", "ranking.tsv", "near_misses.tsv", "nodes.tsv"]:
        assert [secret for secret in SECRETS if secret in all_text(result / name)] == []

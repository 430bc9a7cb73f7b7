import json

import pandas as pd
import pytest

import omicdag as od
from omicdag.cli.main import run


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    study = od.simulate(6, 200, edges=5, outcome="survival", outcome_parents=1, outcome_effect=0.9)
    tables = {"rna": study.data, "mut": (study.data[["G1"]] > 0).astype(int)}
    network = od.learn(tables, samples=study.sheet, survival="time,event", resamples=1, threads=1)
    network.save(folder := tmp_path_factory.mktemp("using") / "result", data=False)
    return folder


def said(capsys, *arguments, status=0):
    assert run([str(argument) for argument in arguments]) == status
    return capsys.readouterr()[status > 0]


def test_a_query_prints_only_its_nodes_as_json(folder, capsys):
    given = ["--given", "rna:G2=0.5", "--do", "rna:G3=-1"]
    printed = json.loads(said(capsys, "query", folder, "rna:G4", "mut:G1", *given, "--json"))
    asked = od.load(folder).query("rna:G4", "mut:G1", given={"rna:G2": 0.5}, do={"rna:G3": -1})
    assert printed == asked
    assert [[*each] for each in printed.values()] == [["mean", "sd"], ["0", "1"]]
    assert "NODE=VALUE" in said(capsys, "query", folder, "rna:G4", "--do", "rna:G3", status=2)


@pytest.mark.parametrize(
    ("arguments", "columns"),
    [
        (["targets", "time"], ["node", "effect", "low", "high", "evidence"]),
        (["power", "--sizes", "30", "--repeats", "1", "--threads", "1"], ["source", "target"]),
        (["export"], ["node", "family"]),
    ],
)
def test_a_table_replaces_only_its_own_kind(folder, tmp_path, capsys, arguments, columns):
    file = tmp_path / "table.tsv"
    command = [arguments[0], folder, *arguments[1:], "-o", file]
    for _ in range(2):
        said(capsys, *command)
    table = pd.read_csv(file, sep="\t")
    assert len(table)
    assert table.columns.tolist()[: len(columns)] == columns
    assert (tmp_path / "table.svg").exists() == (arguments[0] == "power")
    file.write_text("my notes")
    assert "something else" in said(capsys, *command, status=2)
    assert file.read_text() == "my notes"


def test_a_simulation_from_a_network_has_the_tables_of_its_study(folder, tmp_path, capsys):
    said(capsys, "simulate", "--from", folder, "--samples", 50, "-o", tmp_path)
    tables = {name: tmp_path / f"{name}.tsv" for name in ("rna", "mut")}
    study = od.read(tables, samples=tmp_path / "samples.tsv")
    assert sorted(study.features) == ["mut:G1", *(f"rna:G{number}" for number in range(1, 7))]
    assert (len(study.samples), [*study.sheet]) == (50, ["time", "event"])
    refused = said(capsys, "simulate", "--from", folder, "--edges", 3, "-o", tmp_path, status=2)
    assert "--edges cannot go with --from" in refused

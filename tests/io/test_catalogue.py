"""A format that a user adds from outside the package."""

import json
import zlib

import pandas as pd

import omicdag as od
from omicdag.io.formats import catalogue


def test_a_registered_format(save, monkeypatch):
    monkeypatch.setattr(catalogue, "_registered", {})
    od.register_format(
        "our plate reader's JSON",
        recognises=lambda path: path.suffix == ".json",
        read=lambda path: pd.DataFrame(json.loads(zlib.decompress(path.read_bytes()))),
    )
    path = save(zlib.compress(json.dumps({"MYC": {"A": 1.5, "B": 2}}).encode()), "plate.json")
    study = od.read(path, samples=save("sample,batch\nB,2\nA,1\n", "sheet.csv"))
    assert (study.features, study.values.tolist()) == (("MYC",), [[1.5], [2]])
    assert study.sheet["batch"].tolist() == ["1", "2"]
    assert set(study.sources) == {"plate.json", "sheet.csv"}
    assert study.notes[0] == "Took plate.json as our plate reader's JSON."
    assert od.read(save("sample,x\nA,1\n")).features == ("x",)

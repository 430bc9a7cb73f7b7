"""Ids and rare levels are planted in a study, and looked for in every file of its result."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.cli.main import run
from tests.output.results import all_text

SAMPLES = 132
EXTREME = 987.654


def write_study(folder):
    """Whatever belongs to one person or a few has SECRET in its name."""
    rng = np.random.default_rng(0)
    ids = pd.Index([f"SECRET-sample-{n}" for n in range(SAMPLES)], name="sample")
    rna = pd.DataFrame(rng.normal(size=(SAMPLES, 8)), ids, [f"G{n}" for n in range(8)])
    rna["G1"] += rna["G0"]
    subtype = np.where(rna["G0"] + rng.normal(0, 0.5, SAMPLES) > 0, "luminal", "basal").astype("O")
    subtype[:3] = "SECRET-subtype"
    rna.iloc[:3, 0] += 3
    time = rng.exponential(100 * np.exp(-rna["G1"] - 2 * (np.arange(SAMPLES) < 3)))
    time[-1] = EXTREME
    status = np.where(time < np.median(time), "relapsed", "well").astype("O")
    status[5:8] = "SECRET-status"
    sheet = {
        "animal": [f"SECRET-donor-{n % 11}" for n in range(SAMPLES)],
        "site": ["SECRET-site" if n in (20, 21) else f"site-{n % 2}" for n in range(SAMPLES)],
        "family": ["other" if n == 30 else "SECRET-family" for n in range(SAMPLES)],
        "patient": [f"SECRET-patient-{n // 22}" for n in range(SAMPLES)],
        "age": rng.normal(60, 10, SAMPLES),
        "subtype": subtype,
        "status": status,
        "time": time,
        "event": rng.random(SAMPLES) < 0.8,
    }
    pd.DataFrame(sheet, ids).to_csv(folder / "SECRET-sheet.csv")
    rna.to_csv(folder / "SECRET-rna.csv")
    protein = (rna + rng.normal(size=rna.shape)).iloc[12:]
    protein.to_csv(folder / "protein.csv")


@pytest.mark.parametrize("outcome", [["--survival", "time,event"], ["--outcome", "status"]])
def test_without_data_no_file_names_or_describes_a_person(tmp_path, outcome):
    write_study(tmp_path)
    tables = [f"rna={tmp_path / 'SECRET-rna.csv'}", f"protein={tmp_path / 'protein.csv'}"]
    design = ["--samples", str(tmp_path / "SECRET-sheet.csv"), "--adjust", "animal,site,age"]
    design += ["--nodes", "subtype,patient", "--where", "family=SECRET-family", *outcome]
    options = ["--hidden", "1", "--resamples", "2", "--no-data", "-o", str(tmp_path / "out")]
    assert run(["learn", *tables, *design, *options]) == 0

    secrets = [b"secret", b"site-0", str(EXTREME).encode()]
    contents = {path.name: all_text(path).lower() for path in (tmp_path / "out").iterdir()}
    assert [name for name, text in contents.items() if any(s in text for s in secrets)] == []
    network = od.load(tmp_path / "out")
    assert len(network.edges) > 3
    assert set(network.covariate_effects["covariate"]) == {"age"}
    sizes = {SAMPLES, SAMPLES - 1, SAMPLES - 12, SAMPLES - 13}  # as read, and as chosen
    shapes = {name: array.shape for name, array in network.result.arrays.items()}
    assert [name for name, shape in shapes.items() if sizes.intersection(shape)] == []
    numbers = [array for array in network.result.arrays.values() if array.dtype.kind == "f"]
    assert not any(np.isclose(array, EXTREME).any() for array in numbers)
    assert b'"values":null' in contents["report.html"]


def test_a_format_1_result_loses_its_levels_too(tmp_path):
    od.load(Path(__file__).parent / "format_1").save(tmp_path, data=False)
    network = od.load(tmp_path)
    assert set(network.result.arrays["predictor_levels"]) == {""}
    assert network.covariate_effects.empty
    assert b"B1" not in all_text(tmp_path / "run.json")


def test_a_class_of_one_leaves_no_profile_of_that_person(tmp_path):
    data = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 30))).add_prefix("g")
    classes = pd.Series(["a"] * 30 + ["b"] * 29 + ["c"], name="y")
    od.learn(data, outcome=classes, resamples=1).save(tmp_path, data=False)
    network = od.load(tmp_path)
    assert "y" not in {*network.ranking["target"], *network.near_misses["target"]}
    assert not [name for name in network.result.arrays if name.startswith("predictor_")]
    with pytest.raises(od.InputError, match="fewer than five"):
        network.predict(data)

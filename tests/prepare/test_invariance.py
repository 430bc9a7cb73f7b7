"""The same study gives the same edges, however it is saved, ordered, labelled or scaled."""

import gzip

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import omicdag as od
from benchmarks import awkward


def edges(data, **options):
    found = od.learn(data, adjust=["batch"], resamples=3, threads=1, **options).edges
    return found[["source", "target", "directed", "support"]]


@pytest.fixture(scope="module")
def study():
    """A table with ties, gaps and heavy tails, its sheet, and its edges."""
    rng = np.random.default_rng(5)
    table = awkward.heavy_tails(awkward.network(20, 60, seed=5)[0], rng)[0].round(2)
    table["G3"] = table["G3"].clip(lower=-0.05)
    table = table.mask(rng.random(table.shape) < 0.03).rename_axis("sample")
    table = table.rename(columns={"G0": "IL-1β", "G1": "001", "G2": "a b"})
    sheet = pd.DataFrame({"batch": np.arange(60) % 3 + 1}, table.index)
    expected = edges(od.read(table, samples=sheet))
    assert len(expected) >= 10
    return table, sheet, expected


def as_anndata(table, path):
    anndata = pytest.importorskip("anndata")
    obs, var = (pd.DataFrame(index=axis.astype(object)) for axis in table.axes)
    anndata.AnnData(sparse.csr_matrix(table.to_numpy()), obs, var).write_h5ad(path)


def as_parquet(table, path):
    pytest.importorskip("pyarrow")
    table.to_parquet(path)


def with_titles(table, path):
    text = table.to_csv().replace("\n", ",\n,,\n", 3)
    path.write_text(f"Expression, run 4\n# exported today\n\n{text}", encoding="utf-8")


WAYS = {
    "tabs": lambda table, path: table.to_csv(path, sep="\t", na_rep="NA"),
    "spaces": lambda table, path: table.to_csv(path, sep=" ", na_rep="n.d."),
    "decimal commas": lambda table, path: table.to_csv(path, sep=";", decimal=","),
    "UTF-16": lambda table, path: table.to_csv(path, sep="\t", encoding="utf-16"),
    "Windows": lambda table, path: table.to_csv(path, encoding="utf-8-sig", lineterminator="\r\n"),
    "gzip": lambda table, path: path.write_bytes(gzip.compress(table.to_csv().encode())),
    "no corner": lambda table, path: table.to_csv(path, sep="\t", index_label=False),
    "transposed": lambda table, path: table.T.to_csv(path),
    "titles and blanks": with_titles,
    "workbook": lambda table, path: table.to_excel(path, startrow=2, startcol=1),
    "Parquet": as_parquet,
    "h5ad": as_anndata,
}


@pytest.mark.parametrize("way", WAYS)
def test_however_it_is_saved(study, tmp_path, way):
    table, sheet, expected = study
    WAYS[way](table, tmp_path / "data.xlsx")
    sheet[::-1].rename(columns={"batch": " BATCH "}).to_csv(tmp_path / "sheet.csv")
    found = edges(od.read(tmp_path / "data.xlsx", samples=tmp_path / "sheet.csv"))
    pd.testing.assert_frame_equal(found, expected)


@pytest.mark.parametrize("seed", range(3))
def test_in_any_order_with_any_batch_labels(study, seed):
    table, sheet, expected = study
    shuffled = table.sample(frac=1, random_state=seed).sample(frac=1, axis=1, random_state=seed)
    labels = np.random.default_rng(seed).choice([["x", "b", "m"], [30, 7, 1000]])
    relabelled = sheet.map(lambda batch: labels[batch - 1])
    pd.testing.assert_frame_equal(edges(od.read(shuffled, samples=relabelled)), expected)


@pytest.mark.parametrize("seed", range(3))
def test_in_any_units(study, seed):
    table, sheet, expected = study
    rng = np.random.default_rng(seed)
    rescaled = (table + rng.normal(0, 100, 20)) * 10.0 ** rng.integers(-6, 7, 20)
    pd.testing.assert_frame_equal(edges(od.read(rescaled, samples=sheet)), expected)


@pytest.mark.parametrize("case", [awkward.intensities, awkward.noisy_samples])
def test_a_logged_or_rescaled_table_in_other_units(case, rng):
    table = case(awkward.network(60, 60, seed=1)[0], rng)[0].assign(batch=np.arange(60) % 2)
    pd.testing.assert_frame_equal(edges(table.assign(G7=table["G7"] * 1000)), edges(table))


def test_discrete_levels_under_any_names(rng):
    codes = pd.DataFrame(np.digitize(awkward.network(8, 300, seed=2)[0], [-0.5, 0.5]))
    codes = codes.add_prefix("G").rename(index="S{}".format)
    batch = np.arange(300) % 2
    expected = edges(codes.assign(batch=batch))
    assert len(expected) >= 3
    named = codes.map(["low", "mid", "high"].__getitem__).assign(batch=batch)
    pd.testing.assert_frame_equal(edges(named), expected)

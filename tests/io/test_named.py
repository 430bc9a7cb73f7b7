import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omicdag.io.read import read

P, Q = "TCGA-AA-0001", "TCGA-AA-0002"


def table(*samples, feature="g"):
    return pd.DataFrame({feature: np.arange(len(samples)) + 0.5}, list(samples))


def test_barcodes_of_different_lengths_meet():
    study = read(
        {
            "mut": table(Q, P),
            "rna": table(f"{P}-11A-01R-A1-07", f"{P}-01A-11R-A1-07", f"{Q}-01B-11R-A1-07"),
            "snp": table("TCGA.AA.0002.01A.11D", "TCGA.AA.0001.01A.11D"),
        }
    )
    assert study.samples == (f"{Q}-01", f"{P}-01", f"{P}-11")
    expected = [[0.5, 2.5, 0.5], [1.5, 1.5, 1.5], [np.nan, 0.5, np.nan]]
    np.testing.assert_array_equal(study.values, expected)
    assert study.sheet["tcga_tissue"].tolist() == ["tumour", "tumour", "normal"]


@pytest.mark.parametrize(
    ("sheet", "expected"),
    [
        ({"id": [Q, P], "x": ["q", "p"]}, ["p", "p", "q"]),
        ({"patient": [P, P], "id": [f"{P}-11", f"{P}-01"], "x": ["n", "t"]}, ["t", "n", None]),
    ],
)
def test_barcodes_join_a_sheet_by_sample_or_else_by_patient(sheet, expected):
    data = table(f"{P}-01A-11R", f"{P}-11A-11R", f"{Q}-01A-11R")
    assert read(data, samples=pd.DataFrame(sheet)).sheet["x"].tolist() == expected


def test_a_patient_gets_the_row_of_the_tumour():
    sheet = pd.DataFrame({"id": [f"{P}-11", f"{P}-01"], "x": ["n", "t"]})
    assert read(table(P), samples=sheet).sheet["x"].tolist() == ["t"]


def test_a_sheet_and_labels_may_match_only_some_tables():
    tables = {"a": table("s1", "s2"), "b": table("s2", "s3", feature="h")}
    study = read(tables, samples=pd.DataFrame({"x": [7]}, ["s1"]), labels={"h": "MYC"})
    assert study.sheet["x"].tolist() == ["7", None, None]
    assert study.labels == {"b:h": "b:MYC"}


def test_one_table_orients_another(save):
    study = read({"a": save(",s1,s2\nu,1.5,2\nv,3,4\n"), "b": table("s1", "s2")})
    assert study.features == ("a:u", "a:v", "b:g")


def test_a_sparse_table_keeps_the_study_sparse():
    anndata = pytest.importorskip("anndata")
    counts = pd.DataFrame([[0, 2], [3, 0]], ["s3", "s1"], ["u", "v"])
    cells = anndata.AnnData(counts)
    cells.X = sparse.csc_matrix(cells.X)
    study = read({"adt": table("s1", "s2"), "rna": cells})
    assert study.is_sparse
    expected = [[0.5, 3, 0], [1.5, np.nan, np.nan], [np.nan, 0, 2]]
    np.testing.assert_array_equal(study.dense(), expected)

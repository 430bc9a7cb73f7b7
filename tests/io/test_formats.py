import gzip
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read

GEO = """!Series_title\t"A study, with commas; and more"

!Sample_title\t"first"\t"second"
!Sample_organism_ch1\t"Homo sapiens"\t"Homo sapiens"
!Sample_characteristics_ch1\t"age: 58"\t"stage: II: late"
!Sample_characteristics_ch1\t"stage: I"\t""
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"
"121_at"\t1.5\tnull
142\t3\t4
!series_matrix_table_end
"""
GCT_2 = "#1.2\n2\t2\nName\tDescription\tA\tB\ng1\tMYC\t1\t2\ng2\tna\t3\t\n"
GCT_3 = "#1.3\n2\t2\t1\t1\nid\tentrez\tA\tB\ndose\tna\t10\t-666\ng1\t7\t1\t2\ng2\t8\t3\t4\n"
FEATURECOUNTS = (
    '# Program:featureCounts v2; Command:"featureCounts" "-a"\n'
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\t{}\t{}\n"
    "g1\t1;1\t5;9\t7;12\t+;+\t7\tMYC\t1\t2\ng2\tX\t1\t4\t-\t4\tXIST\t3\t4\n"
)
MAXQUANT = (
    "Protein IDs\tGene names\tPeptides A\tIntensity\tIntensity A\tIntensity B\t"
    "LFQ intensity A\tLFQ intensity B\tReverse\tPotential contaminant\n"
    "P1;P2\tMYC\t2\t30\t10\t20\t11\t0\t\t\n"
    "REV__P3\t\t1\t3\t1\t2\t1\t2\t+\t\n"
    "CON__P4\t\t1\t3\t1\t2\t1\t2\t\t+\n"
    "P5\t\t1\t70\t30\t40\t31\t41\t\t\n"
)


def test_geo_series_matrix(save):
    study = read(save(gzip.compress(GEO.encode()), "series_matrix.txt.gz"))
    assert (study.samples, study.features) == (("GSM1", "GSM2"), ("121_at", "142"))
    np.testing.assert_array_equal(study.values, [[1.5, 3], [np.nan, 4]])
    assert study.sheet.to_dict("list") == {
        "title": ["first", "second"],
        "age": ["58", None],
        "stage": ["I", "II: late"],
    }


def test_a_sheet_may_name_geo_samples_by_title(save):
    study = read(save(GEO), samples=save("name,batch\nsecond,2\nfirst,1\n", "sheet.csv"))
    assert study.sheet["batch"].tolist() == ["1", "2"]


@pytest.mark.parametrize("text", [GCT_2, GCT_2.replace("#1.2\n2\t2", "#1.2\t\t\t\n2\t2\t\t")])
def test_gct_1_2(save, text):
    study = read(save(text))
    np.testing.assert_array_equal(study.values, [[1, 3], [2, np.nan]])
    assert study.labels == {"g1": "MYC"}


def test_gct_1_3(save):
    study = read(save(GCT_3))
    assert study.values.tolist() == [[1, 3], [2, 4]]
    assert study.sheet["dose"].tolist() == ["10", None]


@pytest.mark.parametrize(
    "files", [("/run/A.bam", "/run/B.bam"), ("A/Aligned.out.bam", "B/Aligned.out.bam")]
)
def test_featurecounts(save, files):
    sheet = save(f"bam,batch\n{files[1]},2\n{files[0]},1\n", "sheet.csv")
    study = read(save(FEATURECOUNTS.format(*files)), samples=sheet)
    assert (study.samples, study.kind) == (("A", "B"), "counts")
    assert study.values.tolist() == [[1, 3], [2, 4]]
    assert study.labels == {"g1": "MYC", "g2": "XIST"}
    assert study.sheet["batch"].tolist() == ["1", "2"]


@pytest.mark.parametrize("text", [MAXQUANT, MAXQUANT.replace(" ", ".")])
def test_maxquant(save, text):
    study = read(save(text))
    assert (study.samples, study.features) == (("A", "B"), ("P1;P2", "P5"))
    np.testing.assert_array_equal(study.values, [[11, 31], [np.nan, 41]])
    assert (study.kind, study.labels) == ("continuous", {"P1;P2": "MYC"})
    assert read(save(text), layer="intensity").values.tolist() == [[10, 30], [20, 40]]


@pytest.mark.parametrize(
    ("quantity", "names", "samples"),
    [
        ("Reporter intensity corrected", ["1", "2", "1 mix", "2 mix"], ("1 mix", "2 mix")),
        ("Reporter intensity corrected", ["1", "2"], ("1", "2")),
        ("Intensity", ["L", "H", "mix", "L mix", "H mix"], ("L mix", "H mix")),
        ("Intensity", ["1", "2", "1 b"], ("1", "2", "1 b")),
    ],
)
def test_maxquant_sums_over_labels_are_not_samples(save, quantity, names, samples):
    header = "\t".join(["Protein IDs", *(f"{quantity} {name}" for name in names)])
    assert read(save(header + "\nP1" + "\t5" * len(names))).samples == samples


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (GEO.replace('"121_at"\t1.5\tnull\n142\t3\t4\n', ""), "empty table"),
        (GEO.removesuffix("!series_matrix_table_end\n"), "cut short"),
        (GCT_2.replace("2\t2\n", "3\t2\n"), "announces 3 features but the table has 2"),
        (GCT_2.replace("2\t2\n", "2\t5\n"), "announces 5 samples but the table has 2"),
        ("#1.3\n2\t2\n", "4 whole numbers"),
        ("Name\tLength\tEffectiveLength\tTPM\tNumReads\nt\t9\t8\t1\t2\n", "one sample"),
    ],
)
def test_refusals(save, text, message):
    with pytest.raises(InputError, match=message):
        read(save(text))


def test_htseq_folder(save):
    save("g1\t1\ng2\t3\n__no_feature\t9\n", "run/A.counts.txt")
    save(gzip.compress(b"g2\t4\ng1\t2\n_empty\t9\n"), "run/B.txt.gz")
    save("Counted in May.", "run/README")
    sheet = save("sample,batch\nB,2\nA,1\n", "run/sheet.csv")
    study = read(sheet.parent, samples=sheet)
    assert (study.samples, study.features, study.kind) == (("A", "B"), ("g1", "g2"), "counts")
    assert study.values.tolist() == [[1, 3], [2, 4]]
    assert set(study.sources) == {"A.counts.txt", "B.txt.gz", "sheet.csv"}


@pytest.mark.parametrize(
    ("second", "message"),
    [("g1\t2\n", r"differ in their features \(g2\)"), ("g1\t2\t5\ng2\t4\t6\n", "not an HTSeq")],
)
def test_htseq_files_must_agree(save, second, message):
    save("g1\t1\ng2\t3\n", "run/A.txt")
    with pytest.raises(InputError, match=message):
        read(save(second, "run/B.txt").parent)


def test_workbook(workbook):
    rows = [["Liver study"], [], ["gene", 1, 2], [7157, 0.1, "2"], ["001", None, 4]]
    path = workbook(start=(2, 1), Readme=[["Notes", "here"]], Liver=rows)
    study = read(path)
    assert (study.samples, study.features) == (("1", "2"), ("7157", "001"))
    np.testing.assert_array_equal(study.values, [[0.1, np.nan], [2, 4]])


def test_a_worksheet_is_chosen_by_name(workbook):
    path = workbook(
        Raw=[["sample", "x"], ["A", 1]],
        Scaled=[["sample", "x"], ["A", 2]],
        Samples=[["sample", "batch"], ["A", 7.0]],
    )
    study = read(path, layer=" scaled", samples=path)
    assert (study.values.tolist(), study.sheet["batch"].tolist()) == ([[2]], ["7"])
    with pytest.raises(InputError, match="Choose from Raw, Scaled, Samples"):
        read(path, layer="Logged")


def test_a_workbook_names_the_cell_of_a_stray_word(workbook):
    rows = [["sample", "x"], ["A", 1.5], ["B", "oops"], ["C", 2]]
    with pytest.raises(InputError, match="line 6, column 4"):
        read(workbook(start=(3, 2), Data=rows))


def test_symbols_that_excel_made_into_dates(tmp_path):
    frame = pd.DataFrame({"gene": [date(2024, 3, 1), "MYC"], "A": [1, 2], "B": [3, 4]})
    frame.to_excel(tmp_path / "book.xlsx", index=False, engine="xlsxwriter")
    study = read(tmp_path / "book.xlsx")
    assert study.features == ("2024-03-01", "MYC")
    assert "dates" in study.notes[1]


def test_a_zip_archive_is_not_a_workbook(tmp_path):
    with zipfile.ZipFile(tmp_path / "data.zip", "w") as archive:
        archive.writestr("data.csv", "sample,x\nA,1\n")
    with pytest.raises(InputError, match="Unpack it first"):
        read(tmp_path / "data.zip")


@pytest.mark.parametrize("as_index", [False, True])
def test_parquet(tmp_path, as_index):
    pytest.importorskip("pyarrow")
    frame = pd.DataFrame({"gene": ["001", "NA"], "A": [1, 3], "B": [2.5, None]})
    (frame.set_index("gene") if as_index else frame).to_parquet(tmp_path / "data.parquet")
    study = read(tmp_path / "data.parquet")
    assert study.features == ("001", "NA")
    np.testing.assert_array_equal(study.values, [[1, 3], [2.5, np.nan]])

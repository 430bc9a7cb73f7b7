import numpy as np
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read

UNMARKED = ",p,q,r\nu,1,2,3\nv,4,5,6\n"


def test_the_shape_never_decides_the_orientation(save):
    tall = ",p,q\n" + "".join(f"u{row},1.5,2\n" for row in range(3000))
    with pytest.raises(InputError, match="Add --samples-in"):
        read(save(tall))


@pytest.mark.parametrize(("ids", "samples"), [("v\nu", ("u", "v")), ("r\nq", ("p", "q", "r"))])
def test_the_sheet_decides_the_orientation(save, ids, samples):
    assert read(save(UNMARKED), samples=save(f"id\n{ids}\n", "sheet.txt")).samples == samples


@pytest.mark.parametrize(
    ("text", "samples"),
    [
        (",p,q\nENSG00000000003,1,2\nENSG00000000005,3,4\n", ("p", "q")),
        (",p,q\nGSM1,1,2\nGSM2,3,4\n", ("GSM1", "GSM2")),
        (",Trp53,Myc,Actb\nu,1,2,3\nv,4,5,6\n", ("u", "v")),
    ],
)
def test_well_known_ids_decide_the_orientation(save, text, samples):
    assert read(save(text)).samples == samples


def test_evidence_that_disagrees_is_not_guessed_at(save):
    with pytest.raises(InputError, match="Add --samples-in"):
        read(save("sample,GSM1,GSM2\nu,1,2\nv,3,4\n"))


def test_knocked_out_genes_in_the_sheet_do_not_turn_the_table(save):
    sheet = save("sample,knocked_out\nother1,p\nother2,q\n", "sheet.csv")
    assert read(save("sample" + UNMARKED)).samples == ("u", "v")
    with pytest.raises(InputError, match="No column"):
        read(save("sample" + UNMARKED), samples=sheet)


def test_ids_are_opaque(save):
    ids = ["HLA-A", "7157", "001", "NA", "a b", "<b>", "=1+1", "#1", "1e3", "TRUE"]
    text = "gene\tA\tB\n" + "".join(f"{name}\t1\t2\n" for name in ids)
    assert read(save(text)).features == tuple(ids)


def test_numbers_can_be_ids_on_both_sides(save):
    study = read(save("sample,7157,4609\n01,1.5,2\n02,3,4\n"))
    assert (study.samples, study.features) == (("01", "02"), ("7157", "4609"))


def test_repeated_features_and_dates_are_kept_apart(save):
    study = read(save("gene,A,B\n1-Mar,1,2\n1-Mar,3,4\n1-Mar#2,5,6\n"))
    assert study.features == ("1-Mar", "1-Mar#3", "1-Mar#2")
    assert study.values.tolist() == [[1, 3, 5], [2, 4, 6]]
    assert "repeated" in study.notes[1]
    assert "dates" in study.notes[2]


def test_repeated_samples_are_refused(save):
    with pytest.raises(InputError, match="repeated sample ids: A"):
        read(save("sample,x,y\nA,1,2\nA,3,4\n"))


def test_salmon(save):
    text = "gene_id\tgene_name\tA\tB\ng1\tMYC\t1.5\t0\ng2\tg2\t3\t4\n"
    study = read(save(text, "salmon.merged.gene_counts.tsv"))
    assert (study.samples, study.labels, study.kind) == (("A", "B"), {"g1": "MYC"}, "counts")
    assert read(save(text, "salmon.merged.gene_tpm.tsv")).kind is None


def test_cbioportal_falls_back_on_the_entrez_id(save):
    study = read(save("Hugo_Symbol\tEntrez_Gene_Id\tA\tB\nMYC\t4609\t1\t2\n\t7157\t3\t4\n"))
    assert (study.samples, study.features) == (("A", "B"), ("MYC", "7157"))


def test_annotations_and_counters_are_not_data(save):
    text = "gene,Length,A,B,note\nx,900,1,2,a kinase\ny,70,3,4,unknown\n__no_feature,,9,9,\n"
    study = read(save(text))
    assert study.values.tolist() == [[1, 3], [2, 4]]
    assert study.kind == "counts"


def test_text_columns_go_to_the_sheet(save):
    study = read(save("Idx,SampleID,Class,M1,sex,M2\n1,a,QC,1.5,m,2\n2,b,GC,3,f,4\n3,c,NA,5,,6\n"))
    assert study.samples == ("a", "b", "c")
    assert study.features == ("M1", "M2")
    assert study.sheet["Class"].tolist() == ["QC", "GC", None]
    assert study.sheet["sex"].tolist() == ["m", "f", None]


def test_a_mostly_categorical_table_keeps_its_text_features(save):
    study = read(save("sample,age,x,y\na,1.5,m,lo\nb,3,f,hi\nc,5,,hi\n"))
    assert study.levels == {"x": ("f", "m"), "y": ("hi", "lo")}
    np.testing.assert_array_equal(study.values[:, 1], [1, 0, np.nan])


def test_points_between_thousands_are_not_taken_for_decimals(save):
    with pytest.raises(InputError, match=r"line 2, column 2 .*'4\.201' could mark"):
        read(save("gene;A;B\nx;4.201;38\ny;1.050;712\nz;0;12.900\n"))
    fixed = read(save("gene;A;B\nx;4.201;38.000\ny;1.050;712.000\nz;0;12.900\n"))
    assert fixed.values[0].tolist() == [4.201, 1.05, 0]


def test_leading_text_rows_go_to_the_sheet(save):
    study = read(save("metabolite,a,b,c\nClass,QC,GC,GC\nM1,1.5,2,3\nM2,4,5,6\nM3,7,8,9\n"))
    assert study.features == ("M1", "M2", "M3")
    assert study.sheet["Class"].tolist() == ["QC", "GC", "GC"]


@pytest.mark.parametrize(
    "text",
    [
        "sample,x,y,z\na,None,TRUE,0\nb,Normal,FALSE,1\nc,NA,TRUE,1\n",
        "gene,a,b,c\nx,None,Normal,NA\ny,TRUE,FALSE,TRUE\nz,0,1,1\n",
    ],
)
def test_words_are_levels_in_a_discrete_table(save, text):
    study = read(save(text))
    assert study.levels == {"x": ("None", "Normal"), "y": ("FALSE", "TRUE")}
    np.testing.assert_array_equal(study.values, [[0, 1, 0], [1, 0, 1], [np.nan, 1, 1]])


def test_a_table_of_words_is_discrete_and_needs_no_ids(save):
    study = read(save("smoke,lung\nyes,no\nno,no\nyes,yes\n"), samples_in="rows")
    assert (study.features, study.kind) == (("smoke", "lung"), "discrete")


def test_a_first_feature_is_not_taken_for_ids(save):
    study = read(save("BID,NO\n3,2\n1,4\n"), samples_in="rows")
    assert study.features == ("BID", "NO")


def test_a_stray_word_among_codes_is_not_a_level(save):
    with pytest.raises(InputError, match=r"line 3, column 2 \('x'\): 'l'"):
        read(save("sample,x,y\na,0,1\nb,l,0\nc,1,1\n"), values="discrete")


def test_a_sample_full_of_words_is_not_dropped(save):
    with pytest.raises(InputError, match="'<LOD' is not a number"):
        read(save("gene,A,B,C\nx,1.5,<LOD,2\ny,2,<LOD,3\nz,3,0.5,4\n"))


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"values": "count"}, "--values must be"),
        ({"samples_in": "across"}, "--samples-in must be"),
        ({"layer": "raw"}, "no layers"),
    ],
)
def test_wrong_options(save, option, message):
    with pytest.raises(InputError, match=message):
        read(save("sample" + UNMARKED), **option)

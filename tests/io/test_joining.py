import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read


def data(*samples):
    return pd.DataFrame(1.5, list(samples), ["x", "y"])


@pytest.mark.parametrize(
    "text",
    [
        "sample,batch,age\nNA,02,n.d.\n001,01,61.5\n",
        "batch;age;Code\n02;[Not Available];NA\n01;61,5;001\n",
        "Clinic export\n\n id \t batch \t age \n NA \t 02 \t\n001\t01\t61.5\n\t\t\n",
        '"batch" "age"\n"NA" "02" NA\n"001" "01" 61.5\n',
        "#SampleID\tbatch\tage\nNA\t02\t\n001\t01\t61.5\n",
        ",sample,batch,age\n1,NA,02,\n2,001,01,61.5\n3,001,01,61.5\n",
    ],
)
def test_a_sheet_is_joined_by_id_however_it_was_saved(save, text):
    sheet = read(data("001", "NA"), samples=save(text)).sheet
    assert sheet.to_dict("list") == {"batch": ["01", "02"], "age": ["61.5", None]}
    assert list(sheet.index) == ["001", "NA"]


def test_r_row_names_with_one_column(save):
    sheet = read(data("A", "B"), samples=save('"batch"\n"B"\t2\n"A"\t1\n')).sheet
    assert sheet.to_dict("list") == {"batch": ["1", "2"]}


def test_what_did_not_match_is_listed_and_not_repaired(save):
    study = read(data("S-1", "S-2"), samples=save("sample,batch\nS.1,a\nS-2,b\n"))
    assert study.sheet["batch"].tolist() == [None, "b"]
    assert study.notes[1:] == (
        "Matched 1 of 2 samples to data.txt by column 'sample'.",
        "No row in data.txt for: S-1.",
        "Ignored 1 row of data.txt with no sample: S.1.",
        "Not joined, though nearly the same: 'S-1' and 'S.1'.",
    )


def test_the_id_column_outranks_numbers_that_match_by_chance(save):
    sheet = save("order,sample,group\n1,3,c\n2,1,a\n3,2,b\n")
    assert read(data("1", "2", "3"), samples=sheet).sheet["group"].tolist() == ["a", "b", "c"]


@pytest.mark.parametrize("order", [1, -1])
def test_cbioportal_patients_are_reached_through_the_samples(save, order):
    top = "#Patient Identifier\tOther\n#STRING\tSTRING\n#1\t1\n"
    sheets = [
        save(top + "PATIENT_ID\tSAMPLE_ID\nP1\tP1-01\nP2\tP2-01\nP1\tP1-06\n", "samples.txt"),
        save(top + "PATIENT_ID\tOS_STATUS\nP2\t0:LIVING\nP1\t1:DECEASED\n", "patients.txt"),
    ]
    sheet = read(data("P1-01", "P1-06", "P2-01"), samples=sheets[::order]).sheet
    assert sheet.to_dict("list") == {
        "PATIENT_ID": ["P1", "P1", "P2"],
        "OS_STATUS": ["1:DECEASED", "1:DECEASED", "0:LIVING"],
    }


def test_samples_without_ids_are_joined_by_position():
    sheet = pd.DataFrame({"age": [30, 10, 20]})
    for given in sheet, sheet.sort_values("age"):
        assert read(np.ones((3, 2)), samples=given).sheet["age"].tolist() == ["30", "10", "20"]
    with pytest.raises(InputError, match="same number of rows"):
        read(np.ones((4, 2)), samples=sheet)


def test_row_numbers_are_not_taken_for_numeric_ids():
    with pytest.raises(InputError, match="No column"):
        read(data("1", "2", "3"), samples=pd.DataFrame({"group": ["a", "b", "c"]}))


def test_leftover_row_numbers_join_two_frames():
    frame = pd.DataFrame({"x": [1.5, 2, 3]}).iloc[[2, 0]]
    study = read(frame, samples=pd.DataFrame({"group": ["a", "b", "c"]}))
    assert study.sheet["group"].tolist() == ["c", "a"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sample,batch\nS-1,a\nS-1,b\n", "different rows for 'S-1'"),
        ("sample,batch\nS.1,a\nS.2,b\n", "nearly the same: 'S-1' and 'S.1'"),
        ("sample,batch\nx,a\ny,b\n", "match the features instead"),
        ("sample,batch\nu,a\nv,b\n", "ids such as u, v"),
        ("S-1,a\nS-2,b\n", "looks like data, not a header"),
        ("sample,batch,age\nS-1,a,1\nS-2,2\nS-3,c,3\n", "line 3, column 3"),
    ],
)
def test_refusals(save, text, message):
    with pytest.raises(InputError, match=message):
        read(data("S-1", "S-2"), samples=save(text))

"""One small study, saved in the ways that people save it."""

import bz2
import gzip
import hashlib
import lzma

import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read

CLEAN = "gene,A,B,C\nIL-1β,1.5,2.25,1300.5\n001,-0.5,,4\nNA,3,2,1\n"
TABS = CLEAN.replace(",", "\t")
SEMICOLONS = CLEAN.replace(",", ";")

SAVED = {
    "commas": CLEAN,
    "tabs": TABS,
    "semicolons": SEMICOLONS,
    "spaces": CLEAN.replace(",,", ",NA,").replace(",", " "),
    "aligned": CLEAN.replace(",,", ",NA,").replace(",", "    "),
    "decimal commas": SEMICOLONS.replace(".", ","),
    "decimal commas in tabs": TABS.replace(".", ","),
    "gzip": gzip.compress(CLEAN.encode()),
    "bzip2": bz2.compress(CLEAN.encode()),
    "xz": lzma.compress(CLEAN.encode()),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": TABS.replace("\n", "\r\n").encode("utf-16"),
    "utf-32": TABS.encode("utf-32"),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "comments": "# made by hand, in May\n" + CLEAN.replace("001", "# checked\n001"),
    "commented header": "#" + TABS,
    "title": "Liver study\n\n" + CLEAN,
    "padded title": "Liver study,,,\nExported by,Kim,,\n,,,\n" + CLEAN,
    "separator line": "sep=;\n" + SEMICOLONS,
    "group names": ",Control,,Treated\n" + CLEAN,
    "empty rows": CLEAN.replace("001", "\n,,,\n  \n001") + ",,,\n",
    "empty columns": "".join(f",{line},,\n" for line in CLEAN.splitlines()),
    "trailing separator below the header": "gene,A,B,C\n" + CLEAN[11:].replace("\n", ",\n"),
    "padding": CLEAN.replace(",", " , "),
    "quotes": "".join('"' + line.replace(",", '","') + '"\n' for line in CLEAN.splitlines()),
    "row numbers": ",gene,A,B,C\n0,IL-1β,1.5,2.25,1300.5\n1,001,-0.5,,4\n2,NA,3,2,1\n",
    "other spellings": CLEAN.replace("-0.5,,", "−0.5,n.d.,").replace("2.25", "2.25E+00"),
    "none": CLEAN.replace(",,", ",None,"),
    "infinity": CLEAN.replace(",,", ",-Inf,"),
    "totals": CLEAN + "Total,4,4.25,1305.5\n",
    "transposed": "Sample ID,IL-1β,001,NA\nA,1.5,-0.5,3\nB,2.25,,2\nC,1300.5,4,1\n",
}


def assert_is_the_study(study):
    assert study.samples == ("A", "B", "C")
    assert study.features == ("IL-1β", "001", "NA")
    np.testing.assert_array_equal(study.values, [[1.5, -0.5, 3], [2.25, np.nan, 2], [1300.5, 4, 1]])
    assert study.sheet.shape == (3, 0)
    assert not study.levels


@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_gives_the_same_study(save, way):
    assert_is_the_study(read(save(SAVED[way], "data.xls")))


def test_a_header_one_field_short(save):
    assert_is_the_study(read(save(TABS.removeprefix("gene\t")), samples_in=" Columns "))


def test_western_windows_text(save):
    study = read(save("sample,a,b\nMüller,1,2\nNoë,3,4\n".encode("cp1252")))
    assert study.samples == ("Müller", "Noë")
    assert "Windows-1252" in study.notes[-1]


def test_an_accent_far_down_the_file(save):
    rows = "".join(f"s{row},{'1' * 200},2\n" for row in range(11_000))
    assert read(save(f"sample,a,b\n{rows}Noë,3,4\n".encode("cp1252"))).samples[-1] == "Noë"


def test_the_file_is_recorded(save):
    study = read(save(CLEAN))
    assert study.sources == {"data.txt": hashlib.sha256(CLEAN.encode()).hexdigest()}
    assert study.notes == (
        "Read 3 samples × 3 features from data.txt: comma-separated text, samples in columns "
        "(from the header 'gene').",
    )


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "data.txt is empty"),
        ("# nothing\n", "only comment lines"),
        ("gene,A,B\n", "no rows of values"),
        ("gene\nTP53\nMYC\n", "only one column"),
        (bytes(range(256)) * 4, "binary"),
        (gzip.compress(CLEAN.encode() * 50)[:-20], "cut short"),
        (CLEAN[:-5], "line 4, column 3: the line has 2 fields but the header has 4"),
        (CLEAN.replace("-0.5", "-0,5"), "line 3, column 5: the line has 5 fields"),
        (CLEAN.replace("2.25", "high"), r"data.txt, line 2, column 3 \('B'\): 'high' is not a"),
        (CLEAN.replace("IL", '"IL').replace("NA", 'NA"'), "line 2: a quotation mark"),
        (CLEAN.removeprefix("gene,A,B,C\n"), "line 1: this looks like data"),
        ("gene\tA\tB\nx\t1,234\t980\ny\t12\t7\n", "line 2, column 2.*decimals or thousands"),
        ("gene;A;B\nx;1.234;0,5\ny;12;7\n", "decimals or thousands"),
        ("gene;A;B\nx;1.234,5;0,5\ny;12;7\n", "'1.234,5' could mark decimals or thousands"),
        ("gene,A,B\nx,NA,NA\ny,,\n", "every one is missing"),
        ("A,B,\nx,1,2\ny,3,4\n", "column 3: it has values but no header"),
    ],
)
def test_refusals(save, content, message):
    with pytest.raises(InputError, match=message):
        read(save(content), samples_in="columns")


def test_a_missing_file(tmp_path):
    with pytest.raises(InputError, match="does not exist"):
        read(tmp_path / "absent.tsv")


@pytest.mark.parametrize("delimiter", "\t,; ")
def test_long_lines_of_counts_read_as_pandas_reads_them(save, delimiter):
    counts = np.random.default_rng(0).integers(0, 10**6, (8, 30)).astype(str).astype(object)
    counts[1, 20], counts[2, 29], counts[3, 9], counts[4, 15] = "NA", "1e+05", "007", "9" * 18
    counts[5, 12] = counts[6, 29] = "" if delimiter != " " else "NA"
    ids = ['"a, b; c d"', *(f'"g{row}"' for row in range(7))]
    lines = [["gene", *(f"s{n}" for n in range(30))], *np.column_stack([ids, counts])]
    path = save("\n".join(map(delimiter.join, lines)))
    expected = pd.read_csv(path, sep=delimiter, index_col=0, dtype=str)
    study = read(path)
    assert list(study.features) == list(expected.index)
    np.testing.assert_array_equal(study.values.T, expected.astype(float))
    with pytest.raises(InputError, match="line 6: a whole number has too many digits"):
        read(save(path.read_text().replace("9" * 18, "9" * 25)))

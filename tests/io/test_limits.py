import gzip

import pytest
from scipy import sparse

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.read import read


@pytest.mark.parametrize("shape", [(500, 20_000), (1_000, 60_000), (100_000, 200), (200, 100_000)])
def test_real_studies_are_within_the_limits(shape):
    limits.check_shape("study", *shape)


@pytest.mark.parametrize(
    ("limit", "unit"),
    [
        ("MAX_BYTES", "bytes after decompression"),
        ("MAX_LINES", "lines"),
        ("MAX_VALUES", "values"),
        ("MAX_SAMPLES", "samples"),
        ("MAX_FEATURES", "columns"),
        ("MAX_LEVELS", "levels"),
    ],
)
def test_each_limit_is_named(save, monkeypatch, limit, unit):
    monkeypatch.setattr(limits, limit, 2)
    text = "sample,x,y,z\nA,1,2,lo\nB,3,4,mid\nC,5,6,hi\n"
    with pytest.raises(InputError, match=f"over the limit of 2 {unit}"):
        read(save(gzip.compress(text.encode())))


def test_a_line_with_no_end(save):
    with pytest.raises(InputError, match="bytes in a line"):
        read(save(gzip.compress(b"1," * 2**20) * 20))


def test_a_sparse_matrix_is_refused_only_when_it_is_to_be_made_dense():
    study = read(sparse.csr_matrix((20_000, 20_000)))
    assert study.dense([0, 5]).shape == (20_000, 2)
    with pytest.raises(InputError, match="250,000,000 values"):
        study.dense()


def test_a_worksheet_with_a_far_stray_cell(workbook):
    rows = [["sample", "x"], ["A", 1], *[[]] * 5000, [None] * 16_000 + ["stray"]]
    with pytest.raises(InputError, match="reaches to cell WQK5003"):
        read(workbook(Data=rows))


def test_running_out_of_memory_is_a_refusal(save, monkeypatch):
    def exhausted(table):
        raise MemoryError

    monkeypatch.setattr("omicdag.io.opened.parse_grid", exhausted)
    with pytest.raises(InputError, match="not enough memory"):
        read(save("sample,x\nA,1\n"))

"""Seeded random studies read back exactly, and damaged files get nothing but clean refusals."""

import contextlib
import csv
import gzip
import io
import os
import random

import numpy as np
import pytest

from omicdag.errors import InputError
from omicdag.io.edges import read_pairs
from omicdag.io.lists import read_names
from omicdag.io.read import read

# Raise this for a long run.
ROUNDS = int(os.environ.get("OMICDAG_FUZZ_ROUNDS", "100"))

IDS = ["HLA-A", "7157", "001", "NA", "IL-1β", "a b", "<b>", "=1+1", "5'UTR", "A;B", "1,3-diol"]
IDS += ['say "x"', "1-Mar", "None", "G1(-/-)", "1e5", "Müller", "p.1", "x_y", "-", "nan", "2.50"]


def written(rows, rng):
    """The rows in a random dialect. Floats are written with every digit."""
    delimiter = rng.choice("\t,; ")
    point = rng.choice(".,") if delimiter in "\t;" else "."
    gap = rng.choice(["NA", "NaN", "n.d."] + [""] * (delimiter != " "))

    def spelt(cell):
        if isinstance(cell, str):
            return cell
        return gap if np.isnan(cell) else repr(cell).replace(".", point)

    text = io.StringIO()
    quoting = rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = rng.choice(["\n", "\r\n"])
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerows([map(spelt, row) for row in rows])
    top = rng.choice(["", "", "# a comment, with; separators\n", "Results\n\n"])
    content = (top + text.getvalue()).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))
    return gzip.compress(content) if rng.random() < 0.3 else content


def test_a_written_study_reads_back_exactly(save):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        samples, features = rng.sample(IDS, rng.randint(2, 9)), rng.sample(IDS, rng.randint(2, 9))
        values = np.random.default_rng(seed).normal(size=(len(samples), len(features)))
        values *= 10.0 ** rng.randint(-8, 8)
        values[rng.randrange(len(samples)), rng.randrange(len(features))] = np.nan
        corner, header, ids, block = rng.choice(
            [("sample", features, samples, values), ("gene", samples, features, values.T)]
        )
        rows = [[corner, *header], *([i, *row] for i, row in zip(ids, block.tolist(), strict=True))]
        study = read(save(written(rows, rng)))
        assert (list(study.samples), list(study.features)) == (samples, features), seed
        np.testing.assert_array_equal(study.values, values, err_msg=str(seed))


def test_each_sample_gets_its_own_row_of_the_sheet(save):
    for seed in range(ROUNDS):
        rng = random.Random(seed)
        samples = rng.sample(IDS, rng.randint(2, 9))
        listed = sorted({*rng.sample(IDS, 6), samples[0]})
        rng.shuffle(listed)
        columns = [["sample", *listed], ["tag", *(f"of {name}" for name in listed)]]
        rows = zip(*columns[:: rng.choice([1, -1])], strict=True)
        data = save(written([["sample", "x", "y"], *([s, 1.5, 2.5] for s in samples)], rng))
        study = read(data, samples=save(written(rows, rng), "sheet.txt"))
        expected = [f"of {name}" if name in listed else None for name in samples]
        assert study.sheet["tag"].tolist() == expected, seed


INTACT = [
    "gene,symbol,A,B\ng1,MYC,1.5,2\ng2,TP53,3,NA\n__no_feature,,5,6\n",
    "Title\n\nIdx;sample;group;x;y\n1;A;a;1,5;lo\n2;B;b;2;hi\n",
    "x\ty\nA\tyes\tno\nB\tno\tNone\n",
    "source\ttarget\tw\nA\tB\t1\n'=B\tA\t0\n",
    "#1.3\n2\t2\t1\t1\nid\te\tA\tB\nd\tna\t1\t2\ng1\t7\t1\t2\ng2\t8\t3\t4\n",
    '!Sample_characteristics_ch1\t"a: 1"\t"a: 2"\n!series_matrix_table_begin\n'
    "ID_REF\tA\tB\np\t1\t2\n!series_matrix_table_end\n",
    "Geneid\tChr\tStart\tEnd\tStrand\tLength\tA.bam\tB.bam\ng\t1\t1\t2\t+\t2\t5\t6\n",
    "Protein IDs\tIntensity A\tIntensity B\tReverse\nP1\t1\t0\t\nP2\t3\t4\t+\n",
    "g1\t1\ng2\t2\n__ambiguous\t3\n",
]
SCRAPS = [b"\t", b",", b";", b" ", b"\n", b"\r", b'"', b"#", b"\0", b"\xff", b"NA", b"1e999", b"A"]
SCRAPS += [b"sample", b"gene", b"Total", b"1,234", b"0", b"\xc2\xbd", b"\xef\xbb\xbf", b"-"]


def damaged(content, rng):
    content = bytearray(content)
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(content) + 1)
        stop = start + rng.choice([0, 0, 1, 1, 3, 10, len(content)])
        content[start:stop] = rng.choice([b"", rng.randbytes(1), *rng.sample(SCRAPS, 4)])
    return bytes(content)


@contextlib.contextmanager
def only_clean_refusals(content):
    try:
        yield
    except InputError as error:
        if "\n" in str(error):
            pytest.fail(f"{error!r} for {content!r}")
    except Exception as error:
        error.add_note(repr(content))
        raise


@pytest.mark.parametrize("intact", range(len(INTACT)))
def test_damaged_text(save, intact):
    data = save("sample,x,y\nA,1,2\nB,3,4\n", "intact.csv")
    uses = [
        lambda path: read(path),
        lambda path: read(path, samples_in="rows"),
        lambda path: read(path, samples_in="columns", values="discrete"),
        lambda path: read(path.parent),
        lambda path: read(data, samples=path),
        lambda path: read(data, labels=path),
        lambda path: read_names(path, ["A", "g1"]),
        lambda path: read_pairs(path, ["A", "B"]),
    ]
    for seed in range(ROUNDS):
        content = damaged(INTACT[intact].encode(), random.Random(seed))
        with only_clean_refusals(content):
            uses[seed % len(uses)](save(content, "folder/data.txt"))


def test_damaged_containers(save, workbook):
    book = workbook(Data=[["sample", "x"], ["A", 1.5]]).read_bytes()
    for seed in range(ROUNDS):
        intact = book if seed % 2 else gzip.compress(INTACT[0].encode(), mtime=0)
        content = damaged(intact, random.Random(seed))
        with only_clean_refusals(content):
            read(save(content))

"""Which columns are samples, and which holds the ids."""

import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.read import read

GENES = [f"g{number}" for number in range(150)]
SERIES = ["S1", "S2", "S3", "S4", "S5", "S6"]
LINES = ["HeLa", "Jurkat", "MCF7", "K562", "Raji", "U2OS"]


def measured(kind, names, rng):
    shape = len(GENES), len(names)
    level = rng.normal(5, 1.5, (len(GENES), 1)) + rng.normal(0, 0.4, shape)
    depth = rng.normal(0, 1, len(names))
    values = {
        "counts": rng.poisson(np.exp(level + depth)),
        "logs": level + depth / 3,
        "ratios": rng.normal(0, 0.5, shape),
    }
    return pd.DataFrame(values[kind], pd.Index(GENES, name="gene"), names)


def samples_of(frame, **options):
    return list(read(frame, samples_in="columns", **options).samples)


@pytest.mark.parametrize("kind", ["counts", "logs", "ratios"])
@pytest.mark.parametrize("names", [SERIES, LINES, LINES[:3]])
def test_unfamiliar_annotations_are_left_out_and_no_sample_is(kind, names):
    for seed in range(5):
        rng = np.random.default_rng(seed)
        frame = measured(kind, names, rng)
        assert samples_of(frame) == names
        frame.insert(0, "locus_bp", rng.integers(1, 10**8, len(GENES)))
        frame["sig"] = rng.random(len(GENES))
        frame["avg expr"] = frame[names].mean(axis=1)
        assert samples_of(frame) == names, seed


def test_samples_may_be_called_total_or_sum():
    names = ["Total_WT", "Poly_WT", "Poly_KO", "Poly_Het", "SUM159"]
    frame = measured("counts", names, np.random.default_rng(0))
    assert samples_of(frame.assign(total_counts=frame.sum(axis=1))) == names


def test_a_failed_sample_stays_one():
    for names in SERIES, LINES:
        frame = measured("counts", names, np.random.default_rng(0))
        frame[names[2]] = 0
        assert samples_of(frame) == names


def test_the_sheet_makes_a_column_a_sample():
    frame = measured("logs", SERIES, np.random.default_rng(0)).assign(blank=0.5)
    assert samples_of(frame) == SERIES
    assert samples_of(frame, samples=pd.DataFrame({"id": ["S1", "blank"]}))[-1] == "blank"


def two_quantities(first, second, kinds=("counts", "logs")):
    rng = np.random.default_rng(0)
    parts = [
        measured(kind, [form.format(name) for name in SERIES], rng)
        for form, kind in zip((first, second), kinds, strict=True)
    ]
    return pd.concat(parts, axis=1), *parts


@pytest.mark.parametrize(
    ("usual", "other"),
    [
        ("{}_count", "{}_FPKM"),
        ("reads.{}", "TPM.{}"),
        ("{}.AVG_Signal", "{}.Detection Pval"),
        ("{}", "{} p-value"),
        ("{} raw count", "{} normalized count"),
    ],
)
def test_the_usual_quantity_is_taken(usual, other):
    frame, first, second = two_quantities(usual, other)
    study = read(frame.iloc[:, ::-1], samples_in="columns")
    assert list(study.samples) == SERIES[::-1]
    np.testing.assert_array_equal(study.values[::-1], first.T)
    layer = other.format("").strip("_. ")
    np.testing.assert_array_equal(read(frame, samples_in="columns", layer=layer).values, second.T)


def test_unknown_quantities_are_asked_about():
    frame, *_ = two_quantities("{}_foo", "{}_bar")
    with pytest.raises(InputError, match="several quantities for each sample: bar, foo"):
        samples_of(frame)
    assert samples_of(frame, layer="foo") == SERIES
    assert samples_of(frame, layer="all") == list(frame.columns)


@pytest.mark.parametrize(
    "forms", [("{}_tumour", "{}_normal"), ("SD_{}", "HFD_{}"), ("{}", "{}_RT"), ("{}.1", "{}.2")]
)
def test_conditions_are_no_quantities(forms):
    names = [form.format(name) for form in forms for name in SERIES]
    assert samples_of(measured("counts", names, np.random.default_rng(0))) == names


def test_a_repeated_header_of_p_values(save):
    text = "ID_REF\tA\tDetection Pval\tB\tDetection Pval\np1\t5.5\t0\t6\t0.1\np2\t7\t0\t8\t0.2\n"
    assert read(save(text)).values.tolist() == [[5.5, 7], [6, 8]]


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("#chr,start,end,pid,A,B\nchr1,5,9,u,1,2\nchr1,6,9,v,3,4\n", ("u", "v")),
        ("Chromosome,pos,gene,A,B\n1,5,u,1,2\n2,6,v,3,4\n", ("u", "v")),
        ("chrom,start,end,A,B\nchr1,5,9,1,2\nchr1,6,9,3,4\n", ("chr1:5-9", "chr1:6-9")),
        ("ID,symbol,A,B\n1,u,1,2\n2,v,3,4\n", ("u", "v")),
        ("type,gene,A,B\ncoding,u,1,2\ncoding,v,3,4\n", ("u", "v")),
        ("entrez,symbol,A,B\n1,u,1,2\n2,v,3,4\n", ("1", "2")),
    ],
)
def test_the_ids_of_features(save, text, ids):
    study = read(save(text), samples_in="columns")
    assert (study.features, study.samples) == (ids, ("A", "B"))


def test_a_corner_called_sample_may_name_the_header(save):
    rows = "".join(f"{gene},1.5,2,3,4\n" for gene in ("RNF17", "HIF3A", "GATA3", "SOX9", "SOX2"))
    with pytest.raises(InputError, match="Add --samples-in"):
        read(save("sample,MB-01,MB-02,MB-03,MB-04\n" + rows))


def test_covariances_are_no_samples(save):
    covariances = np.cov(np.random.default_rng(0).normal(size=(6, 20)))
    for data in covariances, pd.DataFrame(covariances[:3, :3], list("abc"), list("abc")):
        with pytest.raises(InputError, match="symmetric matrix"):
            read(data)
    with pytest.raises(InputError, match="triangular matrix"):
        read(save("72\na b c d\n1\n.2 1\n.1 .3 1\n.2 .1 0 1\n"))

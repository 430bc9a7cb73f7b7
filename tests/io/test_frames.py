import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omicdag.errors import InputError
from omicdag.io.read import read

VALUES = np.array([[1.5, 0, 3], [0, 5, 6]])


@pytest.mark.parametrize(
    "form", [np.array, np.ndarray.tolist, sparse.csr_matrix, sparse.coo_array, pd.DataFrame]
)
def test_unnamed_data(form):
    for study in read(form(VALUES)), read(form(VALUES.T), samples_in="columns"):
        np.testing.assert_array_equal(study.dense(), VALUES)
        assert (study.samples, study.features) == (("unnamed_0", "unnamed_1"), ("x0", "x1", "x2"))


def test_made_up_names_sort_in_index_order():
    study = read(np.ones((12, 101)))
    assert list(study.samples) == sorted(study.samples)
    assert list(study.features) == sorted(study.features)


@pytest.mark.parametrize("form", [np.array, pd.DataFrame])
def test_the_callers_data_is_neither_changed_nor_shared(form):
    data = form([[np.inf, 1.0], [2.0, 3.0]])
    study = read(data)
    assert np.isnan(study.values[0, 0])
    study.values[:] = 0
    assert np.asarray(data).tolist() == [[np.inf, 1], [2, 3]]


def test_masked_and_nullable_values_are_missing():
    assert np.isnan(read(np.ma.masked_equal([[1, 2], [3, 9]], 9)).values[1, 1])
    assert np.isnan(read(pd.DataFrame({"a": [1, None], "b": [2, 3]}, dtype="Int64")).values[1, 0])


@pytest.mark.parametrize("name", [None, "sample", "whatever"])
def test_the_index_holds_the_ids(name):
    frame = pd.DataFrame(VALUES, pd.Index([7.0, 3.0], name=name), ["a", 7157, "c"])
    study = read(frame)
    assert (study.samples, study.features) == (("7", "3"), ("a", "7157", "c"))


def test_an_id_column_outranks_leftover_row_numbers():
    frame = pd.DataFrame({"sample": ["A", "B", "C"], "x": [1.5, 2, 3]}).iloc[[0, 2]]
    assert read(frame).samples == ("A", "C")


def test_a_rising_first_column_is_a_feature():
    assert read(pd.DataFrame({"a": range(20), "b": 1.5})).features == ("a", "b")


def test_categories_are_discrete():
    frame = pd.DataFrame(
        {"a": pd.Categorical([2, 1, None]), "b": [True, False, True], "c": ["None", "x", "x"]}
    )
    study = read(frame)
    assert study.kind == "discrete"
    assert study.levels == {"a": ("1", "2"), "b": ("False", "True"), "c": ("None", "x")}
    np.testing.assert_array_equal(study.values, [[1, 1, 0], [0, 0, 1], [np.nan, 1, 1]])


def test_a_discrete_first_column_is_a_feature_even_if_it_never_repeats():
    frame = pd.DataFrame({"a": pd.Categorical(["lo", "hi"]), "b": pd.Categorical(["x", "x"])})
    assert read(frame).features == ("a", "b")


def test_a_study_gains_a_sheet_labels_and_a_kind():
    first = read(pd.DataFrame(VALUES, ["A", "B"], ["p", "q", "r"]))
    sheet = pd.DataFrame({"batch": [2.0, 1.0]}, ["B", "A"])
    second = read(first, samples=sheet, labels={"p": "MYC", "z": "TP53"}, values="COUNTS ")
    assert second.sheet["batch"].tolist() == ["1", "2"]
    assert (second.labels, second.kind) == ({"p": "MYC"}, "counts")
    assert (first.sheet.shape, first.labels, first.kind) == ((2, 0), {}, None)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (np.ones(3), "two dimensions"),
        (None, "two dimensions"),
        ([[1, 2], [3]], "differ in length"),
        (np.ones((0, 3)), "no samples"),
        (np.ones((2, 2), complex), "real numbers"),
        (pd.DataFrame(), "no values"),
        (pd.DataFrame({"a": [1.5, "oops", 2]}), r"row 2, column 1 \('a'\): 'oops'"),
        (pd.DataFrame({("a", "b"): [1.5, 2]}), "MultiIndex"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(InputError, match=message):
        read(data)


@pytest.mark.parametrize("form", [np.array, sparse.csr_matrix])
@pytest.mark.parametrize("saved", [False, True])
def test_anndata(tmp_path, form, saved):
    anndata = pytest.importorskip("anndata")
    # Some versions of anndata cannot write the default strings of pandas 3.
    samples, features = pd.Index(["A", "B"], object), pd.Index(["p", "q", "r"], object)
    obs = pd.DataFrame({"batch": pd.Categorical([1, 2]), "age": [61.0, np.nan]}, samples)
    var = pd.DataFrame({"gene_symbols": ["MYC", "q", "TP53"]}, features, dtype=object)
    data = anndata.AnnData(form(VALUES), obs, var, layers={"counts": form(2 * VALUES)})
    if saved:
        data.write_h5ad(tmp_path / "data.h5ad")
        data = tmp_path / "data.h5ad"
    study = read(data)
    np.testing.assert_array_equal(study.dense(), VALUES)
    assert study.sheet.to_dict("list") == {"batch": ["1", "2"], "age": ["61", None]}
    assert study.labels == {"p": "MYC", "r": "TP53"}
    np.testing.assert_array_equal(read(data, layer="Counts").dense(), 2 * VALUES)
    with pytest.raises(InputError, match="one of X, counts"):
        read(data, layer="spliced")


def test_sparse_input_stays_sparse_and_is_not_shared():
    given = sparse.csr_array(np.array([[np.inf, 0], [0, 2]], np.float32))
    study = read(given)
    assert (study.values.nnz, study.values.dtype) == (2, np.float32)
    np.testing.assert_array_equal(study.dense(), [[np.nan, 0], [0, 2]])
    assert np.isinf(given[0, 0])


def test_a_sparse_frame_stays_sparse():
    frame = pd.DataFrame(VALUES, ["A", "B"], list("pqr")).astype(pd.SparseDtype(float, 0))
    study = read(frame)
    assert (study.is_sparse, study.samples, study.features) == (True, ("A", "B"), tuple("pqr"))
    np.testing.assert_array_equal(study.dense(), VALUES)


@pytest.mark.parametrize("library", ["polars", "pyarrow"])
def test_other_libraries_tables_keep_their_names(library):
    module = pytest.importorskip(library)
    table = module.table if library == "pyarrow" else module.DataFrame
    data = table({"sample": ["A", "B"], "MYC": [1.5, 2.0]})
    study = read(data, samples=table({"sample": ["B", "A"], "batch": [2, 1]}))
    assert (study.samples, study.features) == (("A", "B"), ("MYC",))
    assert study.sheet["batch"].tolist() == ["1", "2"]


def test_measurements_loaded_as_categories_are_numbers():
    numbers = pd.DataFrame(np.random.default_rng(0).normal(size=(20, 3)), columns=list("abc"))
    np.testing.assert_array_equal(read(numbers.astype(str).astype("category")).values, numbers)


def test_a_sheets_types_are_kept():
    sheet = pd.DataFrame(
        {
            "donor": pd.Categorical([384, 841]),
            "grade": pd.Categorical(["low", "high"], ["low", "high"], ordered=True),
            "time": pd.to_timedelta([36, None], unit="h"),
        }
    )
    study = read(VALUES, samples=sheet)
    assert study.categorical == {"donor": (), "grade": ("low", "high")}
    assert study.sheet["time"].tolist() == ["1.5", None]

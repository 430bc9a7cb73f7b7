import anndata
import pandas as pd
import pytest
from scipy import sparse

import omicdag as od

DATA = od.simulate(15, 80).data


def test_frames_and_dense_or_sparse_anndata_give_the_same_edges():
    expected = od.learn(DATA).edges
    for matrix in (DATA.to_numpy(), sparse.csr_matrix(DATA.to_numpy())):
        study = anndata.AnnData(matrix, obs=DATA[[]], var=DATA.T[[]])
        pd.testing.assert_frame_equal(od.learn(study).edges, expected)


def test_the_callers_table_is_left_as_it_was():
    table = DATA.copy()
    od.learn(table)
    pd.testing.assert_frame_equal(table, DATA, check_exact=True)


@pytest.mark.parametrize("method", [od.ChowLiu(), od.ChowLiu, "chow-liu", " Chow_Liu ", "ChowLiu"])
def test_a_method_is_an_object_a_class_or_a_name(method):
    assert od.check(DATA, method=method).method == "chow-liu"


def test_a_misspelt_option_is_not_ignored():
    with pytest.raises(TypeError, match="resamples"):
        od.learn(DATA, resample=3)


def test_a_saved_network_loads_with_its_graphs(tmp_path):
    network = od.learn(DATA)
    network.save(tmp_path / "out")
    loaded = od.load(tmp_path / "out")
    pd.testing.assert_frame_equal(loaded.edges, network.edges, rtol=1e-4)
    assert set(loaded.cpdag().edges) == set(network.cpdag().edges) >= set(network.dag().edges)


def test_naming_the_default_score_changes_nothing():
    tall = od.simulate(6, 400, edges=12).data
    named, default = (od.learn(tall, score=score, resamples=1) for score in ("bge", None))
    assert named.run["settings"]["score"] == default.run["settings"]["score"]
    assert named.run["settings"]["score"]["tau"] < 1


def test_learn_reads_a_sheet_and_takes_a_series_as_the_outcome():
    study = od.simulate(10, 150, batches=2, outcome="continuous")
    options = {"adjust": "batch", "values": "continuous", "resamples": 1}
    by_name = od.learn(study.data, samples=study.sheet, outcome="outcome", **options)
    shuffled = study.sheet["outcome"].sample(frac=1, random_state=0)
    by_series = od.learn(study.data, samples=study.sheet[["batch"]], outcome=shuffled, **options)
    pd.testing.assert_frame_equal(by_series.edges, by_name.edges)
    assert "outcome" in set(by_name.edges["target"])


def test_a_networks_own_dag_can_be_required_and_evaluated():
    network = od.learn(DATA, resamples=1)
    assert network.evaluate(network.dag())["undirected"]["f"] == 1
    assumed = od.learn(DATA, require=network.dag(), resamples=1).edges.query("assumed")
    assert set(zip(assumed["source"], assumed["target"], strict=True)) == set(network.dag().edges)


@pytest.mark.parametrize(
    ("options", "message"),
    [({"most_variable": 0}, "`most_variable` must"), ({"adjust": "--odd"}, "column '--odd'")],
)
def test_errors_name_options_as_python_spells_them(options, message):
    with pytest.raises(od.InputError, match=message):
        od.learn(DATA, **options)

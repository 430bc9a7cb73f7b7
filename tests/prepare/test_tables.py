"""Several tables, mixed types, the sheet's columns as nodes, and --where."""

import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.errors import InputError
from omicdag.prepare.prepare import prepare


def together(tables, sheet=None, **design):
    study = od.read(tables, samples=sheet)
    return prepare(study, Design(**design), Constraints(), np.random.default_rng(0))


def kinds(result):
    return dict(zip(result.data.features, result.data.features.kind.tolist(), strict=True))


def row(result, name):
    return result.data.values[result.data.features.number[name]]


@pytest.fixture
def calls(table, rng):
    return pd.DataFrame(rng.integers(-1, 2, table.shape), table.index, table.columns)


def test_each_column_of_a_mixed_table_gets_its_own_kind(prepared, table):
    table["rare"], table["call"] = (np.arange(60) < 3) * 1, 1 - np.arange(60) % 3
    table["site"] = ["lung", "bone", "skin"] * 20
    result = prepared(table, nodes=("site",))
    expected = {"rare": "ordered", "call": "ordered", "site": "categorical"}
    assert kinds(result) == dict.fromkeys("abcdef", "continuous") | expected
    np.testing.assert_array_equal(row(result, "call"), table["call"] + 1)
    np.testing.assert_array_equal(row(result, "rare"), table["rare"])
    names = dict(zip(result.data.features, result.level_names, strict=True))
    assert (names["a"], names["call"]) == ((), ("-1", "0", "1"))
    assert kinds(prepared(table, categorical=("call",)))["call"] == "categorical"
    assert kinds(prepared(table, numeric=("call",)))["call"] == "continuous"
    assert kinds(prepared(table, values="continuous"))["call"] == "continuous"


def test_whole_numbers_beside_flags_are_not_counts(prepared, table, rng):
    clinic = pd.DataFrame({"age": rng.integers(30, 80, 60), "smoker": np.arange(60) % 2})
    assert kinds(prepared(clinic.set_axis(table.index))) == {
        "age": "continuous",
        "smoker": "ordered",
    }


def test_codes_are_ordered_only_beside_measurements(table, calls):
    assert set(kinds(together({"cna": calls, "snp": calls.abs()})).values()) == {"categorical"}
    assert kinds(together({"cna": calls, "rna": table}))["cna:a"] == "ordered"


def test_a_table_with_fewer_samples_is_prepared_as_it_would_be_alone(prepared, table):
    protein = np.exp(2 * table.iloc[10:40]) * 1000
    result = together({"rna": table, "protein": protein})
    has = result.data.measured["protein"]
    assert (result.data.samples, list(result.data.measured)) == (60, ["protein"])
    assert list(result.sheet.index[has]) == list(protein.index)
    np.testing.assert_allclose(row(result, "protein:c")[has], row(prepared(protein), "c"))
    assert np.isfinite(result.data.values).all()
    assert any("protein (6 features in 30 samples)" in note for note in result.decisions.notes)


def test_options_and_twins_stay_within_a_table(table):
    table["copy"] = 2 * table["a"]
    result = together({"one": table, "two": table}, most_variable={"two": 2})
    assert result.decisions.aliases.items() >= {"one:copy": "one:a"}.items()
    assert all(twin[:3] == kept[:3] for twin, kept in result.decisions.aliases.items())
    assert len(result.data.features.tables["one"]) == 6
    assert len(result.data.features.tables["two"]) <= 2


def test_the_order_of_tables_plays_no_part(table, calls):
    table.iloc[:9, 0] = np.nan
    one = together({"rna": table[5:], "cna": calls[:50]})
    other = together({"cna": calls[:50][::-1], "rna": table[5:]})
    assert list(one.data.features) == sorted(other.data.features)
    np.testing.assert_array_equal(one.data.values, other.data.values)


def test_a_table_that_loses_every_feature_leaves_the_others(table):
    result = together({"flat": table * 0 + 1.5, "rna": table})
    assert list(result.data.features.tables) == ["rna"]


def test_sheet_columns_become_nodes_and_cost_no_sample(prepared, table, rng):
    sheet = {
        "grade": [3, 1, 2, None, 2] * 12,
        "er": ["pos", "neg", "Unknown"] * 20,
        "batch": [1, 2, 3, 4] * 15,
        "age": rng.normal(60, 9, 60),
        "barcode": [f"x{at}" for at in range(60)],
    }
    result = prepared(table, sheet, nodes=("all",), adjust=("batch",))
    assert (result.data.samples, result.design.nodes) == (60, ("age", "barcode", "er", "grade"))
    nodes = result.data.features.take(result.data.features.tables["sheet"])
    assert list(zip(nodes, nodes.kind, nodes.levels, strict=True)) == [
        ("age", "continuous", 0),
        ("er", "categorical", 2),
        ("grade", "ordered", 3),
    ]
    assert row(result, "grade")[:3].tolist() == [2, 0, 1]
    with pytest.raises(InputError, match="batch cannot be in --nodes"):
        prepared(table, sheet, nodes=("batch",), adjust=("batch",))


def test_nodes_survive_averaging(prepared, table):
    sheet = {"mouse": np.arange(60) // 2, "sex": ["f", None, "m", "m"] * 15}
    result = prepared(table, sheet, nodes=("sex",), average="mouse")
    assert row(result, "sex").tolist() == [0, 1] * 15


def test_where_takes_any_value_of_a_column_and_all_columns(prepared, table):
    sheet = {"site": ["Lung", "bone", "skin"] * 20, "sex": [0, 1] * 30}
    result = prepared(table, sheet, where=(("site", "lung"), ("site", "skin"), ("sex", "1")))
    assert list(result.sheet.index) == [f"S{at:02}" for at in range(60) if at % 6 in (3, 5)]
    with pytest.raises(InputError, match="site=liver matches no sample"):
        prepared(table, sheet, where=(("site", "liver"),))


def test_a_table_with_many_text_columns_has_them_as_nodes(prepared, table, rng):
    for name in "xyz":
        table[name] = rng.choice(["yes", "no"], 60)
    assert set(prepared(table).data.features) == set("abcdefxyz")
    np.testing.assert_array_equal(row(prepared(table), "x"), table["x"] == "yes")
    for options in ({"nodes": ("none",)}, {"nodes": ()}, {"adjust": ("x",)}):
        assert set(prepared(table, **options).data.features) == set("abcdef")


def test_declared_categories_keep_their_type_and_order(prepared, table):
    stage = pd.Categorical(["mid", "early", "late"] * 20, ["early", "mid", "late"], ordered=True)
    sheet = {"dose": pd.Categorical(np.repeat([1.5, 7.25, 30.0], 20)), "stage": stage}
    result = prepared(table, sheet, adjust=("dose",), nodes=("stage",))
    assert len(result.covariates.columns[0].levels) == 3
    assert (kinds(result)["stage"], row(result, "stage")[:3].tolist()) == ("ordered", [1, 0, 2])
    as_number = prepared(table, sheet, adjust=("dose",), numeric=("dose",))
    assert as_number.covariates.columns[0].levels is None

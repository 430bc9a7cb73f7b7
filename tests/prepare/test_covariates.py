import numpy as np
import pytest

from omicdag.errors import InputError

ROWS = np.arange(60)


@pytest.mark.parametrize(
    ("name", "cells", "levels"),
    [
        ("batch", ROWS % 3 + 1, 3),
        ("b", ROWS % 20 + 1, 20),
        ("batch", ROWS**2 % 37 * 100, 19),
        ("batch", ROWS % 3 / 10 + 1.1, 3),
        ("tree", ROWS // 2 * 7 + 1000, 30),
        ("age_group", ROWS % 4, 4),
        ("sex", ["M", "m", "F", "f."] * 15, 2),
        ("treated", ["1", "1.0", "0", "0"] * 15, 2),
        ("treated", ["1", "-"] * 30, 2),
        ("variant", ["AA", "Aa", "aa"] * 20, 3),
        ("PatientAge", ROWS % 5 + 40, None),
        ("cycles", ROWS**2 % 97, None),
        ("x", ROWS % 4 / 3, None),
        ("x", [f"{row},5" for row in ROWS], None),
    ],
)
def test_the_type_of_a_covariate(prepared, table, name, cells, levels):
    result = prepared(table, {name: cells}, adjust=(name,))
    said = f"as {levels} categories" if levels else "as a number"
    assert f"Adjusting for {name} {said}." in result.decisions.shareable_notes
    assert result.data.dof == 60 - (levels or 2)


def test_the_type_can_be_overridden(prepared, table):
    sheet = {"batch": ROWS % 4, "age": ROWS % 5 + 40}
    result = prepared(
        table, sheet, adjust=("batch", "age"), numeric=("batch",), categorical=("age",)
    )
    assert result.data.dof == 60 - 5 - 1


def test_a_stray_word_among_numbers_is_refused(prepared, table):
    with pytest.raises(InputError, match="'age' should hold numbers, but has '>89'"):
        prepared(table, {"age": [">89", *ROWS[1:]]}, adjust=("age",))


@pytest.mark.parametrize("gap", [None, "NA", "n.d.", "-", "inf"])
def test_a_sample_without_a_covariate_is_dropped(prepared, table, gap):
    result = prepared(table, {"age": [gap, *ROWS[1:]]}, adjust=("age",))
    assert "Dropped 1 sample without a value for age: S00." in result.decisions.notes
    np.testing.assert_array_equal(result.plain.T, table[1:])


def test_a_misspelt_column_gets_a_suggestion(prepared, table):
    with pytest.raises(InputError, match="Did you mean 'batch'"):
        prepared(table, {"batch": ROWS % 2}, adjust=("bacth",))


def test_aliased_covariates_are_named(prepared, table):
    sheet = {"plate": ROWS % 6, "site": ROWS % 2, "age": ROWS**2}
    result = prepared(table, sheet, adjust=tuple(sheet))
    assert any(note.startswith("site is aliased with plate:") for note in result.decisions.notes)
    assert result.data.dof == 60 - 6 - 1


def test_too_few_degrees_of_freedom_are_refused(prepared, table):
    with pytest.raises(InputError, match="leaves 2 degrees of freedom"):
        prepared(table, {"donor": ROWS.clip(max=57)}, adjust=("donor",))


def test_an_outcome_fixed_by_the_donor_points_to_averaging(prepared, table):
    sheet = {"donor": ROWS // 2, "ill": ROWS // 30}
    with pytest.raises(InputError, match="--average donor"):
        prepared(table, sheet, adjust=("donor",), outcome="ill")
    result = prepared(table, sheet, average="donor", outcome="ill")
    np.testing.assert_allclose(result.plain.T, table.groupby(ROWS // 2).mean())
    assert result.data.outcome.values.tolist() == [0] * 15 + [1] * 15


def test_numbers_are_averaged_but_categories_cannot_be(prepared, table):
    sheet = {"donor": ROWS // 2, "age": ROWS, "batch": ROWS % 2}
    (age,) = prepared(table, sheet, average="donor", adjust=("age",)).covariates.columns
    np.testing.assert_array_equal(age.values, np.arange(0.5, 60, 2))
    with pytest.raises(InputError, match="batch differs between samples with the same donor"):
        prepared(table, sheet, average="donor", adjust=("batch",))


def test_discrete_features_are_adjusted_for_thirds_of_a_number(prepared, table):
    groups = prepared((table > 0) * 1, {"age": ROWS}, adjust=("age",)).data.groups
    assert [len(set(third)) for third in groups.reshape(3, 20)] == [1, 1, 1]
    assert len(set(groups)) == 3


def test_a_perturbed_feature_stays_whatever_its_variance(prepared, table):
    table[["b", "d"]] *= 9
    chosen = prepared(table, {"target": ["sgA", None] * 30}, perturbed="target", most_variable=2)
    assert chosen.data.features.names == ("a", "b", "d")


def test_an_undeclared_screen_is_pointed_out(prepared, table):
    notes = prepared(table, {"target": ["a", "b", "c"] * 20}).decisions.notes
    assert any("say --perturbed target" in note for note in notes)

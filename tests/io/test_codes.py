import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from omicdag.errors import InputError
from omicdag.io.read import read


def coded(levels, code):
    """Four features, with the code in the first row."""
    frame = pd.DataFrame(np.random.default_rng(0).choice(levels, (40, 4)), columns=list("abcd"))
    frame = frame.astype(object)
    frame.iloc[0] = code
    return frame


@pytest.mark.parametrize(
    ("levels", "code"),
    [([0, 1, 2], -9), ([0, 1, 2], "*"), (["no", "yes"], "*"), (["no", "yes"], -1), ([-2, 0], -99)],
)
def test_codes_are_missing(levels, code):
    study = read(coded(levels, code))
    assert np.isnan(study.values).tolist() == [[True] * 4] + [[False] * 4] * 39
    assert all(list(found) == levels for found in study.levels.values())


@pytest.mark.parametrize(("levels", "code"), [([0, 1, 2], -1), ([0, 1], -1), ([0, 1, 2], 9)])
def test_a_code_that_could_be_a_level_is_asked_about(levels, code):
    data = coded(levels, code)
    with pytest.raises(InputError, match=f"--missing={code}"):
        read(data)
    assert np.isnan(read(data, missing=code).values[0]).all()
    assert np.isnan(read({"snp": data}, missing=[f"snp={code}"]).values[0]).all()
    assert (read(read(data, missing="none")).values[0] == code).all()


@pytest.mark.parametrize(
    ("levels", "code"), [([-1, 0, 1], -1), ([-2, -1, 0, 1, 2], -1), ([0.5, 2.5], -9), ([1], -1)]
)
def test_levels_and_measurements_stay(levels, code):
    assert (read(coded(levels, code)).values[0] == code).all()


def test_a_given_code_leaves_sparse_data_sparse():
    given = sparse.csr_array(np.array([[0, -1.0], [2, 0]]))
    study = read(given, missing=-1)
    assert (study.is_sparse, given[0, 1]) == (True, -1)
    np.testing.assert_array_equal(study.dense(), [[0, np.nan], [2, 0]])

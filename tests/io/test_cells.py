import numpy as np
import pandas as pd
import pytest

from omicdag.errors import InputError
from omicdag.io.tables.cells import find_column, numbers


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1", None, "2.5e1", np.nan], [1, np.nan, 25, np.nan]),
        (["61,5", "1,234", "7"], [61.5, 1.234, 7]),
        (["−4", "-", "inf"], [-4, np.nan, np.nan]),
    ],
)
def test_numbers(cells, expected):
    np.testing.assert_array_equal(numbers(pd.Series(cells, dtype=object)), expected)


@pytest.mark.parametrize("cells", [["1", "II"], ["None", "-"], ["1_0", "2"], ["1,2,3"], ["True"]])
def test_not_numbers(cells):
    assert numbers(pd.Series(cells)) is None


def test_a_comma_that_could_be_either_is_refused():
    with pytest.raises(InputError, match=r"'days'.*'1,234' could mark decimals or thousands"):
        numbers(pd.Series(["980", "1,234"], name="days"))


def test_find_column():
    assert find_column("age", ["Age", "age"]) == "age"
    assert find_column(" OS  months", ["os months", "x"]) == "os months"
    assert find_column("AGE", ["Age", "age"]) is None
    assert find_column("sex", ["age"]) is None

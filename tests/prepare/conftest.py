import numpy as np
import pandas as pd
import pytest

import omicdag as od
from omicdag.core.constraints import Constraints
from omicdag.core.design import Design
from omicdag.prepare.prepare import prepare


@pytest.fixture
def rng():
    return np.random.default_rng(11)


@pytest.fixture
def table(rng):
    """Sixty samples of six independent normal features, a to f."""
    samples = [f"S{number:02}" for number in range(60)]
    return pd.DataFrame(rng.normal(size=(60, 6)), samples, list("abcdef"))


@pytest.fixture
def prepared():
    """Prepare a table, given its sheet as a mapping of columns and the options of `Design`."""

    def run(table, sheet=None, values=None, features=None, **design):
        samples = pd.DataFrame(sheet, table.index) if sheet else None
        study = od.read(table, samples=samples, values=values)
        constraints = Constraints(features=features)
        return prepare(study, Design(**design), constraints, np.random.default_rng(0))

    return run

"""Parquet files, through pyarrow."""

from importlib.util import find_spec
from pathlib import Path

import pandas as pd

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.files import decoding


def load_parquet(path: Path) -> pd.DataFrame:
    if find_spec("pyarrow") is None:
        raise InputError(f"{path.name} is a Parquet file. Run: pip install 'omicdag[parquet]'")
    from pyarrow.parquet import ParquetFile

    with decoding(path.name, "Parquet"), ParquetFile(path) as file:
        cells = file.metadata.num_rows * file.metadata.num_columns
        limits.check(path.name, cells, limits.MAX_VALUES, "values")
        table = file.read(use_threads=False)
        table.validate(full=True)
        frame: pd.DataFrame = table.to_pandas(use_threads=False)
    return frame

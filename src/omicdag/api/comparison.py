"""The edges that differ between groups."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.model.comparison import Differences
from omicdag.output.comparison import comparison_summary, save_comparison


@dataclass(frozen=True, eq=False, repr=False)
class Comparison:
    """What `compare` returns. Print it for a summary."""

    result: Differences

    @property
    def differences(self) -> pd.DataFrame:
        """The pairs that differ, clearest first, with the standardised slope in each group."""
        return self.result.table

    @property
    def groups(self) -> dict[str, int]:
        """The number of samples in each group."""
        return self.result.groups

    @property
    def run(self) -> dict[str, Any]:
        """The settings, and every decision made about the data."""
        return self.result.run

    def save(self, folder: str | PathLike[str]) -> None:
        """Write the table, a figure and a page. None holds a sample's id or values."""
        save_comparison(self.result, Path(folder).expanduser())

    def __repr__(self) -> str:
        return comparison_summary(self.result)

"""What comparing groups yields."""

from dataclasses import dataclass
from typing import Any

import pandas as pd


@dataclass(frozen=True, eq=False)
class Differences:
    """The edges that differ between groups.

    Attributes:
        table: `source`, `target`, `q_value`, and then `effect_GROUP` for each group: the
            standardised slope there. The clearest come first.
        groups: The number of samples in each group, by name.
        labels: Display names, for the nodes in the table.
        run: The record, as JSON values: `by`, `settings`, `data` (`samples`, `features`),
            `notes`, `shareable_notes`, `methods`, `versions` and `inputs`, as in a `Result`.
    """

    table: pd.DataFrame
    groups: dict[str, int]
    labels: dict[str, str]
    run: dict[str, Any]

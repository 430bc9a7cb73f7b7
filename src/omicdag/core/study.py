"""A study as it was read: nothing is transformed, filled in or dropped yet."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from omicdag.arrays import Floats

Kind = Literal["counts", "continuous", "discrete"]


@dataclass(frozen=True, eq=False)
class Study:
    """A table of measurements with its sample sheet.

    Attributes:
        values: Samples by features, NaN where missing. A text feature holds codes into `levels`.
        samples: Unique sample ids.
        features: Unique feature ids.
        sheet: One row per sample, in the same order. Cells are text, or missing.
        levels: The sorted categories of each feature that was given as text.
        labels: Display names, for the features that have one.
        kind: What the values are, when the format or the user settles it.
        notes: Each decision made while reading, as one sentence.
        sources: The SHA-256 of each file read, by file name.
    """

    values: Floats = field(repr=False)
    samples: tuple[str, ...] = field(repr=False)
    features: tuple[str, ...] = field(repr=False)
    sheet: pd.DataFrame = field(repr=False)
    levels: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    labels: Mapping[str, str] = field(default_factory=dict, repr=False)
    kind: Kind | None = None
    notes: tuple[str, ...] = ()
    sources: Mapping[str, str] = field(default_factory=dict, repr=False)

"""Columns of the sheet that say whose a sample is."""

import re

import numpy as np
import pandas as pd

from omicdag.arrays import Ints

_NAMES = re.compile(
    r"(.*[^a-z])?(donor|patient|subject|individual|participant|person|animal|mouse|family|sample)s?"
    r"([^a-z]?(id|no|number|name|code|barcode))?|id|orig\.ident|(case|submitter)[^a-z]?id",
    re.IGNORECASE,
)


def names_individuals(column: str) -> bool:
    return bool(_NAMES.fullmatch(column))


def individuals(sheet: pd.DataFrame) -> Ints:
    """A number for each sample's donor by the coarsest such column, or else for the sample."""
    columns = [
        pd.factorize(cells)[0] for name, cells in sheet.items() if names_individuals(str(name))
    ]
    own = np.arange(len(sheet))
    complete = [np.where(codes < 0, len(own) + own, codes) for codes in columns]
    return min([own, *complete], key=lambda codes: len(np.unique(codes)))

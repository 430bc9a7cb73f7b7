"""Forty discrete samples whose scores and tree were found with bnlearn 5."""

import numpy as np

from omicdag.core.dataset import Dataset

ROWS = (
    "0000001000111100100101010101011100101110",
    "0001002100202101120101011120020011212202",
    "3001301200023013220203021221031111313311",
    "1001001200022011020221211001202211010021",
    "0201000000102211100102012122021211211210",
    "0001000000000010100100010100001001111111",
)
GROUP = (np.arange(40) >= 24).astype(float)[:, None]


def pinned_data():
    values = np.array([[int(digit) for digit in row] for row in ROWS])
    return Dataset.of(values, values.max(axis=1) + 1)

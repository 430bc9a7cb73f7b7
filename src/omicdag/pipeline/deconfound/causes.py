"""Measured causes of hidden factors, such as a mutation that drives a programme of expression."""

import numpy as np
from scipy.special import betaincc

from omicdag.arrays import Floats
from omicdag.core.regression import inverse_spread, project_out, span, sum_of_squares

CHANCE = 0.001  # Of taking any cause in error, which would give it many false edges at once.


def causes_of(factors: Floats, candidates: Floats, dof: int) -> list[int]:
    """The rows of `candidates` that the factors explain beyond chance, each given those before."""
    rows = candidates * inverse_spread(candidates, 1)
    # A rare level rests on its few samples, however many others there are.
    samples = np.minimum(3 / np.maximum(sum_of_squares(rows * rows), 1e-300), dof)
    count, causes = factors.shape[1], list[int]()
    while len(causes) < count:
        known = span(candidates[causes].T, intercept=False)
        left = project_out(rows, known)
        basis = span(project_out(factors.T, known).T, intercept=False)
        explained = sum_of_squares(left @ basis) / np.maximum(sum_of_squares(left), 1e-9)
        chance = betaincc(count / 2, np.maximum(samples - count, 1e-9) / 2, explained.clip(max=1))
        if chance.min() * len(rows) > CHANCE:
            break
        causes.append(int(chance.argmin()))
    return causes

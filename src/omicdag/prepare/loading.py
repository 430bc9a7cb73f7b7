"""Fitting a block's scale, and reading the features that are chosen onto it."""

import numpy as np
import pandas as pd

from omicdag.arrays import Floats, Ints
from omicdag.core.regression import sum_of_squares
from omicdag.errors import counted
from omicdag.prepare.values.cleaning import FEWEST_DETECTIONS
from omicdag.prepare.values.depth import SMALL_PANEL
from omicdag.prepare.values.features import Features
from omicdag.prepare.values.scales import Scale, has_constant_total


def fit_scale(block: Features, is_screen: bool) -> None:
    """From the whole table, before any features are chosen."""
    decisions, glimpse = block.decisions, block.source.glimpse()
    lowest = np.array([block.lowest[name] for name in block.names])
    block.scale = scale = Scale.fit(glimpse, block.names, block.kind, lowest, is_screen)
    block.sizes = scale.sizes(block.source)
    if scale.depth:
        decisions.transformed(block.names, "log2(count / depth + 1)")
        decisions.note(
            "Counts were divided by size factors and logged",
            f"the factors run from {block.sizes.min():.2g} to {block.sizes.max():.2g}",
        )
    elif scale.shifts:
        decisions.transformed(scale.shifts, "log2")
        what = "counts" if block.kind == "counts" else "amounts, and not logged already"
        decisions.note(f"Took log2 of {counted(len(scale.shifts), 'feature')}: they are {what}")
    if scale.zeros_are_gaps:
        decisions.note("Zeros were taken for missing values, since they are not small amounts")
    if scale.depth:  # On a small panel, dividing by it leaves an offset of its own.
        block.has_offsets = scale.depth.by_median and len(block.names) <= SMALL_PANEL
    else:
        block.has_offsets = has_constant_total(glimpse, is_logged=not scale.shifts)


def shortlist(block: Features, basis: Floats, count: int) -> None:
    """Choose the most variable features of a sparse table, without making it dense.

    Features with gaps are spared, to be judged with the chosen ones once they are loaded.
    """
    shifts, source = block.scale.shifts_of(block.names), block.source.only(block.names)
    zero = block.scale.apply(np.zeros(len(shifts)), shifts)
    squares, detections = np.zeros((2, len(shifts)))
    fitted = np.zeros((len(shifts), basis.shape[1]))
    for rows, piece in source.pieces():
        at, sizes = piece.indices, np.repeat(block.sizes[rows], np.diff(piece.indptr))
        detections += np.bincount(at, minlength=len(shifts))
        # A constant for each feature changes no variance, and this one leaves zeros unstored.
        piece.data = block.scale.apply(piece.data, shifts[at], sizes) - np.nan_to_num(zero)[at]
        squares += np.bincount(at, np.square(piece.data), len(shifts))
        fitted += piece.T @ basis[rows]
    variances = squares - sum_of_squares(fitted)
    has_gaps = np.isnan(variances) | (np.isnan(zero) & (detections < len(basis)))
    is_rare = (detections < FEWEST_DETECTIONS) & (block.kind == "counts")
    block.keep_most_variable(np.where(has_gaps | is_rare, 0, variances), count, has_gaps)


def load(block: Features, group: Ints | None = None) -> None:
    """Read the values. With the group of each of the study's samples, read the groups' means."""
    source, shifts = block.source.only(block.names), block.scale.shifts_of(block.names)
    if group is None:
        block.values = block.scale.apply(source.dense(), shifts[:, None], block.sizes)
        return
    from scipy import sparse

    own, present = pd.factorize(group[block.measured], sort=True)
    members = sparse.csc_array((np.ones(len(own)), (own, np.arange(len(own)))))
    sums, squares, counts = np.zeros((3, len(present), len(shifts)))
    for rows, piece in source.pieces(dense=True):
        piece = block.scale.apply(piece, shifts, block.sizes[rows, None])
        counts += members[:, rows] @ ~np.isnan(piece)
        sums += members[:, rows] @ np.nan_to_num(piece)
        if block.kind == "discrete":
            squares += members[:, rows] @ np.nan_to_num(piece) ** 2
    means = sums / np.where(counts > 0, counts, np.nan)
    if block.kind == "discrete":  # Where replicates disagree, the level is unknown.
        means[~np.isclose(squares, sums * means)] = np.nan
    block.values = np.ascontiguousarray(means.T)
    block.sizes = np.exp(members @ np.log(block.sizes) / np.bincount(own))
    block.measured = np.isin(np.arange(group.max() + 1), present)

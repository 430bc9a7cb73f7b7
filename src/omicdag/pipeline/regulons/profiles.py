"""The features' courses over the samples, with what most of them share turned down."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from omicdag.arrays import Floats, Singles
from omicdag.core.regression import inverse_spread, project_out, span
from omicdag.prepare.prepare import Prepared

MAD_TO_SD = 1.4826
# The powers of the spectrum by which profiles are divided; a half would flatten it. A regulator's
# signal lies in the leading directions, but genes of one regulon are told apart in the lesser ones.
KEEPING_SIGNAL, TELLING_APART = 0.3, 0.5


@dataclass(frozen=True, eq=False)
class Profiles:
    """Taken before ranking and rescaling, since the extreme samples carry a regulator's signal.

    Attributes:
        values: Features by samples, less the covariates' effects, each of length 1.
        loadings: The same on the principal axes, whose sums of squares are the `spectrum`.
    """

    values: Floats
    loadings: Floats
    spectrum: Floats

    @classmethod
    def of(cls, prepared: Prepared) -> Self:
        data = prepared.data
        basis = span(data.covariates)
        values = project_out(prepared.plain, basis) * data.varying[:, None]
        for name, has in data.measured.items():
            rows = np.flatnonzero(data.features.table == name)
            part = project_out(prepared.plain[np.ix_(rows, has)], span(data.covariates[has]))
            values[rows] = 0
            values[np.ix_(rows, has)] = part
        values = unit(values).astype(np.float32).astype(np.float64)  # Units then leave no trace.
        own = values[data.features.role == "feature"]
        spectrum, vectors = np.linalg.eigh(gram(own))
        kept = spectrum > 1e-8 * spectrum[-1]
        spectrum, axes = spectrum[kept], vectors[:, kept]
        if len(own) < data.samples:
            axes = own.T @ axes / np.sqrt(spectrum)
        return cls(values, values @ axes, spectrum)

    def whitened(self, power: float) -> Singles:
        scale = (self.spectrum + self.spectrum.mean()) ** -power
        return unit(self.loadings * scale).astype(np.float32)


def unit(rows: Floats) -> Floats:
    return np.asarray(rows * inverse_spread(rows, 1))


def gram(rows: Floats) -> Floats:
    """The smaller of the two, which have the same spectrum."""
    return np.asarray(rows @ rows.T if len(rows) < rows.shape[1] else rows.T @ rows)


def usual_size(values: Floats | Singles) -> float:
    """The SD of values that are mostly noise about zero."""
    return max(MAD_TO_SD * float(np.median(np.abs(values))), 1e-12)

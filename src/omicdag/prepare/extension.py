"""A prepared study with more nodes, or with fewer samples."""

from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.nodes import Nodes
from omicdag.core.regression import standardised
from omicdag.core.stand_ins import origins
from omicdag.prepare.prepare import Prepared


def extended(prepared: Prepared, nodes: Nodes, values: Floats) -> Prepared:
    """The new nodes follow the features. A stand-in has its feature's units or levels."""
    data, names = prepared.data, prepared.level_names
    features = data.features + nodes
    origin = origins(features)[data.size :]
    if names:
        names += tuple(
            () if not levels else ("no", "yes") if role == "perturbation" else names[at]
            for levels, role, at in zip(nodes.levels, nodes.role, origin, strict=True)
        )
    plain = values.copy()
    borrows = np.flatnonzero(
        (origin < data.size) & ~nodes.is_discrete & (nodes.role != "perturbation")
    )
    own = prepared.plain[origin[borrows]]
    plain[borrows] = standardised(values[borrows]) * own.std(axis=1, ddof=1)[:, None]
    plain[borrows] += own.mean(axis=1, keepdims=True)
    return replace(
        prepared,
        data=replace(data, features=features, values=np.vstack([data.values, values])),
        plain=np.vstack([prepared.plain, plain]),
        level_names=names,
        counting_noise=np.append(prepared.counting_noise, np.zeros(len(nodes))),
    )


def with_samples(prepared: Prepared, rows: Ints) -> Prepared:
    covariates = prepared.covariates
    columns = tuple(replace(column, values=column.values[rows]) for column in covariates.columns)
    return replace(
        prepared,
        data=prepared.data.take(rows),
        plain=prepared.plain.take(rows, axis=1),
        covariates=replace(covariates, columns=columns, samples=len(rows)),
        sheet=prepared.sheet.iloc[rows],
    )

"""A prepared study with more nodes, or with fewer samples."""

from dataclasses import replace

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.nodes import Nodes
from omicdag.core.stand_ins import origins
from omicdag.prepare.prepare import Prepared


def extended(prepared: Prepared, nodes: Nodes, values: Floats) -> Prepared:
    """The new nodes follow the features. A discrete one has its feature's levels, or no and yes."""
    data, names = prepared.data, prepared.level_names
    features = data.features + nodes
    if names:
        names += tuple(
            () if not levels else ("no", "yes") if role == "perturbation" else names[origin]
            for levels, role, origin in zip(
                nodes.levels, nodes.role, origins(features)[data.size :], strict=True
            )
        )
    data = replace(data, features=features, values=np.vstack([data.values, values]))
    return replace(
        prepared, data=data, plain=np.vstack([prepared.plain, values]), level_names=names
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

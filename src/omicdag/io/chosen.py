"""The features and edges that an option names, as ids of a study.

A name that matches nothing is kept as written, for later steps to count or refuse.
"""

from collections.abc import Collection
from itertools import compress, product
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from omicdag.core.constraints import Pair
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.edges import Edge, read_edges
from omicdag.io.lists import read_names
from omicdag.io.matching import Ids
from omicdag.io.tables.cells import as_text


def features(given: Any, study: Study) -> tuple[str, ...]:
    """Like `regulators`, but a mark such as highly_variable spares the tables that lack it."""
    found = regulators(given, study)
    if study.tables and _is_mark(given, study):
        marked = {name.partition(":")[0] for name in found}
        others = (name for name in study.features if name.partition(":")[0] not in marked)
        return tuple(sorted({*found, *others}))
    return found


def regulators(given: Any, study: Study) -> tuple[str, ...]:
    """The ids of a list of names, of a boolean mask, or of one of the study's `marks`."""
    if _is_mark(given, study):
        return tuple(sorted(study.marks[str(given)]))
    if _is_mask(given) and not _has_names(given):
        return tuple(sorted(_masked(given, study)))
    ids = Ids.of(study)
    if _is_mask(given):
        given = [as_text(name) for name in compress(given.index, given.fillna(False))]
    return tuple(sorted({id_ for name in read_names(given, ids) for id_ in _all(ids, name)}))


def required(given: Any, study: Study) -> tuple[Pair, ...]:
    ids = Ids.of(study)
    pairs = _certain(given, ids, "--require")
    return tuple(sorted({(ids.one(a, "--require"), ids.one(b, "--require")) for a, b in pairs}))


def forbidden(given: Any, study: Study) -> tuple[Pair, ...]:
    ids = Ids.of(study)
    pairs = _certain(given, ids, "--forbid")
    return tuple(sorted({arc for a, b in pairs for arc in product(_all(ids, a), _all(ids, b))}))


def believed(
    given: Any, study: Study, regulators: Collection[str] | None = None
) -> tuple[Edge, ...]:
    """Weighted edges between ids. A pair that is listed twice keeps its stronger weight."""
    ids = Ids.of(study)
    listed = frozenset(regulators or ())
    names = listed | {name for name in ids if listed and listed.intersection(ids.find(name))}
    edges = sorted(read_edges(given, ids, names), key=lambda edge: (abs(edge.weight), edge.weight))
    weights = {arc: w for a, b, w in edges for arc in product(_all(ids, a), _all(ids, b))}
    return tuple(sorted(Edge(a, b, weight) for (a, b), weight in weights.items() if a != b))


def _all(ids: Ids, name: str) -> list[str]:
    return ids.find(name) or [name]


def _certain(given: Any, ids: Ids, option: str) -> list[Pair]:
    edges = read_edges(given, ids)
    for source, target, weight in edges:
        if weight != 1:
            raise InputError(
                f"{option} gives {source} -> {target} the weight {weight:g}, but is obeyed in "
                "full, so it takes only 1 and 0. Give weighted edges to --prior, or remove the "
                "weights."
            )
    return [(edge.source, edge.target) for edge in edges]


def _is_mark(given: Any, study: Study) -> bool:
    if not isinstance(given, str | PathLike) or Path(given).expanduser().exists():
        return False
    if str(given) == "highly_variable" and "highly_variable" not in study.marks:
        has = f"only {examples(study.marks)}" if study.marks else "none"
        raise InputError(
            f"No feature is marked highly_variable: of AnnData's true-or-false columns in var, "
            f"the data have {has}. Use --most-variable instead."
        )
    return str(given) in study.marks


def _is_mask(given: Any) -> bool:
    is_flat = isinstance(given, list | tuple) or getattr(given, "ndim", 0) == 1
    return is_flat and pd.api.types.infer_dtype(given) == "boolean"


def _has_names(mask: Any) -> bool:
    return isinstance(mask, pd.Series) and not mask.index.equals(pd.RangeIndex(len(mask)))


def _masked(mask: Any, study: Study) -> list[str]:
    if len(mask) != len(study.features):
        raise InputError(
            f"The mask has {counted(len(mask), 'value')}, but the data have "
            f"{counted(len(study.features), 'feature')}. Give one for each, or the features' names."
        )
    kept = np.asarray(pd.array(mask, "boolean").fillna(False), bool)
    if not kept.any():
        raise InputError("The mask is false for every feature. Check how it was made.")
    return list(compress(study.features, kept))

"""The last step of every reader: unique ids, a sheet, and notes on what was read."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core import limits
from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.tables.cells import value_text
from omicdag.io.tables.measurements import FEW_LEVELS, Measurements

Columns = Mapping[str, Sequence[str | None]]

_DATE = re.compile(
    r"\d\d?[-. ]+(Mar|Mrz|Sept?|Oct|Okt|Dec|Dez|Feb|Apr|Nov)(-\d+)?|(Mar|Sep|Oct|Dec)-\d\d"
    r"|\d{4}-\d\d-\d\d|\d\d?[/.]\d\d?[/.]\d{4}",
    re.IGNORECASE,
)


def assemble(
    name: str,
    measured: Measurements,
    samples: Sequence[str],
    features: Sequence[str],
    *,
    described: str,
    sheet: Columns | None = None,
    labels: Sequence[str] = (),
    kind: Kind | None = None,
    notes: Sequence[str] = (),
) -> Study:
    """A study that owns `measured`. `described` gives the format and the orientation."""
    values = measured.values
    stored = values if isinstance(values, np.ndarray) else values.data
    limits.check_shape(name, len(samples), len(features), None if stored is values else len(stored))
    _check_ids(name, samples, features)
    shape = f"{counted(len(samples), 'sample')} × {counted(len(features), 'feature')}"
    said = [f"Read {shape} from {name}: {described}.", *notes, *measured.notes]
    if infinite := int(np.count_nonzero(np.isinf(stored))):
        stored[np.isinf(stored)] = np.nan
        said.append(f"Took {counted(infinite, 'infinite value')} as missing.")
    if stored.size == len(samples) * len(features) and all(
        np.isnan(p).all() for p in (stored[:1], stored)
    ):
        raise InputError(f"{name} has no values: every one is missing. Export it again.")
    if stored is values and _is_symmetric(values, tuple(samples) == tuple(features)):
        raise not_samples(name, "symmetric")
    if repeated := _repeated(features):
        said.append(f"Kept repeated feature ids apart by adding #2, #3: {examples(repeated)}.")
    if dates := [feature for feature in features if _DATE.fullmatch(feature)]:
        said.append(f"Kept ids that look like gene symbols turned into dates: {examples(dates)}.")
    ids = distinct(features)
    return Study(
        values=values,
        samples=tuple(samples),
        features=ids,
        sheet=sheet_frame(sheet or {}, samples),
        levels={ids[at]: levels for at, levels in measured.levels.items()},
        labels={i: s for i, s in zip(ids, labels, strict=False) if s != i and value_text(s)},
        kind="discrete" if len(measured.levels) == len(ids) else kind,
        notes=tuple(said),
    )


def not_samples(name: str, form: str) -> InputError:
    return InputError(
        f"{name} is a {form} matrix, such as one of covariances, correlations or distances. "
        "Give the table of samples and features that it was computed from."
    )


def _is_symmetric(values: Floats, has_same_ids: bool) -> bool:
    """Gaps may stand for one triangle. A few codes can be symmetric by chance."""
    if values.shape != values.T.shape or len(values) < 3:
        return False
    corner = values[:100, :100]
    mirrored = np.isclose(corner, corner.T) | np.isnan(corner) | np.isnan(corner.T)
    return bool(mirrored.all()) and (has_same_ids or len(np.unique(corner)) > FEW_LEVELS)


def sheet_frame(columns: Columns, samples: Sequence[str]) -> pd.DataFrame:
    """Text cells with None where missing, the same under every version of pandas."""
    cells = np.empty((len(samples), len(columns)), object)
    for at, column in enumerate(columns.values()):
        text = {cell: value_text(cell) if cell else None for cell in set(column)}
        cells[:, at] = [text[cell] for cell in column]
    index = pd.Index(list(samples), dtype=object, name="sample")
    return pd.DataFrame(cells, index, pd.Index(list(columns), dtype=object), dtype=object)


def distinct(names: Sequence[str]) -> tuple[str, ...]:
    """The names, with #2, #3 and so on after each repeat."""
    taken = set(names)
    copies: Counter[str] = Counter()
    result = []
    for name in names:
        copies[name] += 1
        while copies[name] > 1 and f"{name}#{copies[name]}" in taken:
            copies[name] += 1
        result.append(name if copies[name] == 1 else f"{name}#{copies[name]}")
    return tuple(result)


def numbered(prefix: str, count: int) -> list[str]:
    """Names for unnamed things, padded so that sorting keeps their order."""
    digits = len(str(max(count - 1, 0)))
    return [f"{prefix}{number:0{digits}}" for number in range(count)]


def unnamed_samples(count: int) -> list[str]:
    return numbered("unnamed_", count)


def unnamed_features(count: int) -> list[str]:
    return numbered("x", count)


def _check_ids(name: str, samples: Sequence[str], features: Sequence[str]) -> None:
    for noun, ids in ("sample", samples), ("feature", features):
        if not ids:
            raise InputError(
                f"{name} has no {noun}s. It needs a header, a column of ids and columns of values, "
                "separated by tabs, commas, semicolons or spaces."
            )
        if "" in ids:
            raise InputError(f"{name}: {noun} {ids.index('') + 1} has no id. Name it or remove it.")
    if repeated := _repeated(samples):
        raise InputError(
            f"{name} has repeated sample ids: {examples(repeated)}. Give each sample its own id, "
            "or check --samples-in if these are features."
        )


def _repeated(names: Sequence[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]

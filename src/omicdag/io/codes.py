"""Numbers that stand for a missing value, as -9 does among genotypes."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from omicdag.arrays import Bools, Floats
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.tables.cells import as_text
from omicdag.io.tables.measurements import FEW_LEVELS

_SURE = (-9.0, -99.0, -999.0)
_HIGH = (9.0, 99.0, 999.0)
_FEWEST_SAMPLES = 10  # In fewer, any measurement could pass for a few levels.
# Losses and gains, or down and up, are about as common as each other; gaps are much rarer.
_RARER = 3


def without_codes(study: Study, name: str, given: tuple[float, ...] | None) -> Study:
    """The study with gaps for the given codes or, by default, for those that discrete data show."""
    if given == () or (not given and (study.is_sparse or study.kind in ("counts", "continuous"))):
        return study
    if given and study.is_sparse and 0 not in given and not study.levels:
        stored = study.values.astype(np.result_type(study.values.dtype, np.float32))
        note = _note(given, _blank(stored.data, given, np.ones(1, bool)))
        return replace(study, values=stored, notes=(*study.notes, note))
    values = study.dense() if study.is_sparse or study.levels else study.values
    levels, count = dict(study.levels), 0
    for at, feature in enumerate(study.features):
        if feature in levels:
            gaps = np.count_nonzero(np.isnan(values[:, at]))
            levels[feature] = _recoded(values[:, at], levels[feature], given)
            count += int(np.count_nonzero(np.isnan(values[:, at])) - gaps)
    numeric = np.array([feature not in levels for feature in study.features])
    codes, coded = (given, numeric) if given else _evident_codes(values, numeric, name)
    if codes:
        values = values.copy() if values is study.values else values
        count += _blank(values, codes, coded)
    if not count:
        return study
    gone = {level for f in levels for level in study.levels[f] if level not in levels[f]}
    note = _note({*codes, *gone}, count)
    return replace(study, values=values, levels=levels, notes=(*study.notes, note))


def _note(codes: Iterable[object], count: int) -> str:
    spelt = examples(sorted(set(map(as_text, codes))))
    return f"Took {spelt} as missing, in {counted(count, 'value')} (--missing overrides this)."


def _blank(values: Floats, codes: tuple[float, ...], features: Bools) -> int:
    gaps = np.isin(values, codes) & features
    values[gaps] = np.nan
    return int(gaps.sum())


def _recoded(
    column: Floats, levels: tuple[str, ...], given: tuple[float, ...] | None
) -> tuple[str, ...]:
    """Take the codes out of a text feature's levels. Among words, -1 is one too."""
    has_numbers = any(level.isdecimal() for level in levels)
    codes = {as_text(code) for code in given or (*_SURE, *[-1.0] * (not has_numbers))}
    kept = tuple(level for level in levels if level not in codes)
    if len(kept) < len(levels):
        new = np.array([kept.index(level) if level in kept else np.nan for level in levels])
        known = ~np.isnan(column)
        column[known] = new[column[known].astype(int)]
    return kept


def _evident_codes(values: Floats, numeric: Bools, name: str) -> tuple[tuple[float, ...], Bools]:
    """The codes that lie apart from the levels of the discrete features, and those features."""
    if len(values) < _FEWEST_SAMPLES:
        return (), numeric
    coded = numeric & _could_be_levels(values[:_FEWEST_SAMPLES])
    is_mixed = coded.sum() < numeric.sum()
    if is_mixed and not (np.fmin.reduce(values, axis=None) < 0):
        return (), coded
    coded[coded] = _could_be_levels(values[:, coded])
    block = values[:, coded]
    found, counts = np.unique(block[~np.isnan(block)], return_counts=True)
    count_of = dict(zip(found.tolist(), counts.tolist(), strict=True))
    levels = [level for level in count_of if level not in _SURE]
    if len(levels) < 2 or levels[0] < -FEW_LEVELS // 2:
        return (), coded
    if levels[0] == -1 and len(levels) > 2:
        is_signed = levels == [-1, 0, 1] and _RARER * count_of[-1] >= count_of[1]
        if not is_signed:
            raise _unclear(name, -1, levels[1:], "a level, such as a loss")
    if levels[-1] in _HIGH and levels[-1] >= 3 * levels[-2] and coded.sum() == numeric.sum():
        raise _unclear(name, levels[-1], levels[:-1], "a level")
    return tuple(code for code in _SURE if code in count_of), coded


def _could_be_levels(values: Floats) -> Bools:
    """Which features hold only small whole numbers and codes."""
    small = (np.abs(values) < FEW_LEVELS) & (values == np.round(values))
    return np.asarray((small | np.isnan(values) | np.isin(values, _SURE + _HIGH)).all(axis=0))


def _unclear(name: str, code: float, levels: list[float], otherwise: str) -> InputError:
    return InputError(
        f"Beside {examples(map(as_text, levels))}, {name} holds {code:g}, which could mark a "
        f"missing value. If it does, say --missing={code:g}; if it is {otherwise}, --missing none."
    )

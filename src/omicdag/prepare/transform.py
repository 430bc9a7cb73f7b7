"""What preparation learned about each table, so that new samples can be prepared alike."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from omicdag.arrays import Array, Bools, Floats
from omicdag.core.study import Study
from omicdag.errors import InputError, examples
from omicdag.prepare.table_transform import PRIVATE, Transform, code_of


@dataclass(frozen=True, eq=False)
class Applied:
    """New samples on the plain scale.

    Attributes:
        values: Features by samples, in the new study's own order of samples.
        filled: Which of these stand in for a gap, an absent feature or an unknown level.
        absent: The features with no value in any sample.
        off_scale: For each table that seems to be on another scale than the study's, why.
        depth: The samples' log size factors, for each table of counts.
    """

    values: Floats
    filled: Bools
    absent: tuple[str, ...]
    off_scale: dict[str, str]
    depth: dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Transforms:
    """The transform of each table. Together, their features are in order of name."""

    tables: Mapping[str, Transform]

    @classmethod
    def by_table(cls, tables: Sequence[str], parts: Sequence[Transform]) -> Self:
        """From the parts of these tables, which have one for each kind of feature."""
        merged: dict[str, Transform] = {}
        for table, part in zip(tables, parts, strict=True):
            merged[table] = merged[table] + part if table in merged else part
        return cls(merged)

    def arrays(self) -> dict[str, Array]:
        """For model.npz. Only those named `private_*` tell of single samples."""
        arrays = {"transform_tables": np.array(list(self.tables), str)}
        for at, table in enumerate(self.tables.values()):
            for name, array in table.arrays().items():
                arrays[f"{'private_' * (name == PRIVATE)}transform_{at}_{name}"] = array
        return arrays

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self | None:
        """From a result's arrays. One of format 1 has none."""
        if "transform_tables" not in arrays:
            return None
        tables = {}
        for at, table in enumerate(arrays["transform_tables"].tolist()):
            prefix = f"transform_{at}_"
            own = {key.partition(prefix)[2]: arrays[key] for key in arrays if prefix in key}
            tables[table] = Transform.of(own)
        return cls(tables)

    @cached_property
    def _places(self) -> dict[str, tuple[Transform, int]]:
        places = {
            name: (table, at)
            for table in self.tables.values()
            for at, name in enumerate(table.features)
        }
        return {name: places[name] for name in sorted(places)}

    def _each(self, field: str) -> list[Any]:
        return [getattr(table, field)[at] for table, at in self._places.values()]

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self._places)

    @property
    def centre(self) -> Floats:
        return np.array(self._each("centre"))

    @property
    def spread(self) -> Floats:
        return np.array(self._each("spread"))

    @property
    def level_names(self) -> tuple[tuple[str, ...], ...]:
        return tuple(self._each("level_names"))

    @property
    def is_logged(self) -> Bools:
        return np.array([name in table.scale.shifts for name, (table, _) in self._places.items()])

    def apply(self, study: Study, ids: Mapping[str, str] | None = None) -> Applied:
        """Prepare each sample on its own. `ids` gives the features' names in that study."""
        values = np.empty((len(self.features), len(study.samples)))
        row = {name: at for at, name in enumerate(self.features)}
        off_scale, depth = {}, {}
        for name, table in self.tables.items():
            given, plain, sizes = table.read(study, ids or {})
            values[[row[feature] for feature in table.features]] = plain
            if doubt := table.doubt(given, plain, sizes):
                off_scale[name] = doubt
            if table.scale.depth:
                depth[name] = np.log(sizes)
        filled = np.isnan(values)
        absent = tuple(name for name, gaps in zip(row, filled, strict=True) if gaps.all())
        values = np.where(filled, np.array(self._each("fill"))[:, None], values)
        return Applied(values, filled, absent, off_scale, depth)

    def to_plain(self, name: str, values: ArrayLike) -> Floats:
        """One feature's values, at the study's typical depth. Other names' pass as they are."""
        given = np.array(values, np.float64)
        if name not in self._places:
            return given
        scale = self._places[name][0].scale
        plain = scale.apply(given.flatten(), scale.shifts_of([name])).reshape(given.shape)
        if len(wrong := given[np.isnan(plain) & ~np.isnan(given)]):
            raise InputError(f"{name} cannot be {wrong[0]:g}: the study has no such values.")
        return plain

    def to_input(self, name: str, values: ArrayLike) -> Floats:
        plain = np.asarray(values, np.float64)
        return self._places[name][0].scale.invert(plain, name) if name in self._places else plain

    def code(self, name: str, level: object) -> int:
        table, at = self._places[name]
        if (code := code_of(str(level), table.level_names[at])) is None:
            known = examples(filter(None, table.level_names[at]), 12)
            raise InputError(f"{name} has no level {level}. Its levels are {known}.")
        return code

"""One table's fitted transform: how it is saved, and applied to new samples."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from omicdag.arrays import Array, Bools, Floats
from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.tables.cells import find_column, numbers
from omicdag.prepare.sheet.columns import feature_as_text, level_key
from omicdag.prepare.source import Source
from omicdag.prepare.values.depth import Depth
from omicdag.prepare.values.scales import Scale

# A value lies about 0.8 SD from the mean. Other cohorts of one platform stay within these ratios.
_NEAREST, _FARTHEST = 0.2, 3.5
_FEWEST_TO_JUDGE = 20
PRIVATE = "all_level_names"


@dataclass(frozen=True, eq=False)
class Transform:
    """One table's way from the input to the plain scale: logged if need be, and complete.

    Attributes:
        centre: Each feature's mean on that scale.
        spread: Its standard deviation.
        fill: What is put in its gaps.
        level_names: Its levels if it is discrete.
        rare: Which of those too few donors have for them to be shared.
        distance: How many SDs a sample's values lie from the centres, on average.
    """

    features: list[str]
    scale: Scale
    centre: Floats
    spread: Floats
    fill: Floats
    level_names: list[tuple[str, ...]]
    rare: list[Bools]
    distance: float

    def __add__(self, measured: Self) -> Self:
        """A table's discrete features with its others, which bring the scale."""
        pairs = (
            (self.centre, measured.centre),
            (self.spread, measured.spread),
            (self.fill, measured.fill),
        )
        centre, spread, fill = map(np.concatenate, pairs)
        return replace(
            measured,
            features=self.features + measured.features,
            centre=centre,
            spread=spread,
            fill=fill,
            level_names=self.level_names + measured.level_names,
            rare=self.rare + measured.rare,
        )

    def arrays(self) -> dict[str, Array]:
        levels = np.array([level for levels in self.level_names for level in levels], str)
        depth = vars(self.scale.depth) if self.scale.depth else {}
        parts = {
            **{name: getattr(self, name) for name in ("features", "centre", "spread", "fill")},
            **{f"depth_{name}": part for name, part in depth.items()},
            "zeros_are_gaps": self.scale.zeros_are_gaps,
            "distance": self.distance,
            "shifts": self.scale.shifts_of(self.features),
            "levels": [len(levels) for levels in self.level_names],
            "level_names": np.where(np.concatenate(self.rare), "", levels),
            PRIVATE: levels,
        }
        return {name: np.asarray(part) for name, part in parts.items()}

    @classmethod
    def of(cls, arrays: Mapping[str, Array]) -> Self:
        features, depth = arrays["features"].tolist(), None
        if "depth_names" in arrays:
            rest = bool(arrays["depth_by_median"]), float(arrays["depth_unit"])
            depth = Depth(arrays["depth_names"].tolist(), arrays["depth_typical"], *rest)
        shifts = zip(features, arrays["shifts"].tolist(), strict=True)
        logged = {name: shift for name, shift in shifts if not np.isnan(shift)}
        scale = Scale(logged, depth, bool(arrays["zeros_are_gaps"]))
        ends, shared = np.cumsum(arrays["levels"])[:-1], arrays["level_names"]
        levels = [tuple(part.tolist()) for part in np.split(arrays.get(PRIVATE, shared), ends)]
        moments = arrays["centre"], arrays["spread"], arrays["fill"]
        rare = np.split(shared == "", ends)
        return cls(features, scale, *moments, levels, rare, float(arrays["distance"]))

    def read(self, study: Study, ids: Mapping[str, str]) -> tuple[Floats, Floats, Floats]:
        """Features by samples as given and on the plain scale, with NaN for gaps; and depths."""
        index = {name: at for at, name in enumerate(study.features)}
        panel = self.scale.depth.names if self.scale.depth else []
        names = [n for n in dict.fromkeys([*self.features, *panel]) if ids.get(n, n) in index]
        columns = np.array([index[ids.get(name, name)] for name in names], np.int64)
        source = Source(study.values, np.arange(len(study.samples)), columns, names)
        given = np.full((len(self.features), len(study.samples)), np.nan)
        here = np.isin(self.features, names)
        given[here] = source.only([self.features[at] for at in np.flatnonzero(here)]).dense()
        for at, (name, levels) in enumerate(zip(self.features, self.level_names, strict=True)):
            if levels or not here[at] or ids.get(name, name) in study.levels:
                given[at] = _from_text(study, ids.get(name, name), bool(here[at]), levels)
        sizes = self.scale.sizes(source)
        shifts = self.scale.shifts_of(self.features)[:, None]
        return given, self.scale.apply(given.copy(), shifts, sizes), sizes

    def doubt(self, given: Floats, plain: Floats, sizes: Floats) -> str | None:
        """Why new values seem to be on another scale than the study's, if they do."""
        logged = given[np.isin(self.features, list(self.scale.shifts))]
        if np.count_nonzero(logged < 0) > 0.01 * logged.size:
            return "Some values are negative, and the study's were amounts that it logged"
        if self.scale.depth and np.median(sizes) < 0.1 and (logged % 1 > 0).mean() > 0.5:
            return "The values are small fractions, and the study's were counts"
        is_number = np.array([not levels for levels in self.level_names]) & (self.spread > 0)
        distances = np.abs(plain[is_number].T - self.centre[is_number]) / self.spread[is_number]
        distances = distances[~np.isnan(distances)]
        if not len(distances):
            return None
        enough = len(distances) >= _FEWEST_TO_JUDGE
        # The median is taken for too far, since a few wild values do not make a scale.
        if (far := np.median(distances)) > _FARTHEST * (0.8 if enough else 2):
            return f"The values lie {far:,.0f} standard deviations from the study's means"
        if enough and distances.mean() < _NEAREST * self.distance:
            return "The values vary far less than the study's did"
        return None


def _from_text(study: Study, name: str, is_feature: bool, levels: tuple[str, ...]) -> Floats:
    """A feature or a column of the sheet, as numbers or as codes into these levels."""
    if is_feature:
        cells = feature_as_text(study, name)
    elif name in study.sheet.columns or (levels and find_column(name, study.sheet.columns)):
        cells = study.sheet[find_column(name, study.sheet.columns)]
    else:
        return np.full(len(study.samples), np.nan)
    if levels:
        codes = {cell: code_of(cell, levels) for cell in cells.dropna().unique()}
        return cells.map(codes).to_numpy(np.float64, na_value=np.nan)
    values = numbers(cells)
    if values is None:
        raise InputError(f"{name} holds text here, but held numbers in the study.")
    return values


def code_of(cell: str, levels: tuple[str, ...]) -> int | None:
    if cell in levels:
        return levels.index(cell)
    keys = [level_key(level) for level in levels]
    return keys.index(level_key(cell)) if level_key(cell) in keys else None

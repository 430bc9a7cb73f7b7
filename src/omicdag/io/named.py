"""Several tables of the same samples as one study, with each table's name before its ids."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce

import numpy as np
import pandas as pd

from omicdag.core.limits import check_shape
from omicdag.core.nodes import SHEET
from omicdag.core.study import Study, Table
from omicdag.errors import InputError, examples

TABLE_NAME = re.compile(r"\w[\w.-]*")


def check_names(names: list[object]) -> None:
    if not names:
        raise InputError("There is no table to read.")
    for name in names:
        if name == SHEET or not isinstance(name, str) or not TABLE_NAME.fullmatch(name):
            raise InputError(
                f"A table cannot be called {name!r}. Use letters and digits, as in rna; "
                f"{SHEET} is kept for the sample sheet's columns."
            )


def joined(tables: Mapping[str, Study]) -> Study:
    """Every sample of any table. A table has only gaps for the samples that it lacks."""
    tables = {name: _prefixed(name, tables[name]) for name in sorted(tables)}
    _refuse_strangers(tables)
    studies = list(tables.values())
    samples = pd.Index(list(dict.fromkeys(id_ for study in studies for id_ in study.samples)))
    starts = np.cumsum([0, *(len(study.features) for study in studies)]).tolist()
    check_shape("The study", len(samples), starts[-1])
    values, places = np.full((len(samples), starts[-1]), np.nan), {}
    for (name, study), start in zip(tables.items(), starts, strict=False):
        places[name] = Table(slice(start, start + len(study.features)), study.kind)
        values[samples.get_indexer(pd.Index(study.samples)), places[name].columns] = study.values
    sheet = reduce(pd.DataFrame.combine_first, (study.sheet for study in studies))
    return Study(
        values,
        tuple(samples),
        tuple(feature for study in studies for feature in study.features),
        sheet.reindex(samples),
        levels={key: value for study in studies for key, value in study.levels.items()},
        labels={key: value for study in studies for key, value in study.labels.items()},
        notes=tuple(note for study in studies for note in study.notes),
        sources={key: value for study in studies for key, value in study.sources.items()},
        tables=places,
    )


def _prefixed(name: str, study: Study) -> Study:
    return replace(
        study,
        features=tuple(f"{name}:{feature}" for feature in study.features),
        levels={f"{name}:{feature}": levels for feature, levels in study.levels.items()},
        labels={f"{name}:{feature}": f"{name}:{label}" for feature, label in study.labels.items()},
        notes=tuple(f"{name}: {note}" for note in study.notes),
    )


def _refuse_strangers(tables: Mapping[str, Study]) -> None:
    for name, study in tables.items():
        others = [id_ for other in tables.values() if other is not study for id_ in other.samples]
        if others and set(others).isdisjoint(study.samples):
            raise InputError(
                f"The table {name} shares no sample with the others: it has "
                f"{examples(study.samples, 3)}, and they have {examples(others[:3])}. "
                "Give the samples the same ids, or check --samples-in."
            )

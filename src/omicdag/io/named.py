"""Several tables of the same samples as one study, with each table's name before its ids."""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import reduce
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.limits import MAX_VALUES, check, check_shape
from omicdag.core.nodes import SHEET
from omicdag.core.study import Study, Table
from omicdag.errors import InputError, examples
from omicdag.io.sheets import barcodes
from omicdag.io.tables.assembly import sheet_frame
from omicdag.io.tables.cells import as_text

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
    tables = _with_shared_barcodes({name: _prefixed(name, tables[name]) for name in sorted(tables)})
    _refuse_strangers(tables)
    studies = list(tables.values())
    samples = pd.Index(list(dict.fromkeys(id_ for study in studies for id_ in study.samples)))
    starts = np.cumsum([0, *(len(study.features) for study in studies)]).tolist()
    join = _sparse_values if any(study.is_sparse for study in studies) else _dense_values
    sheet = reduce(pd.DataFrame.combine_first, (study.sheet for study in studies)).reindex(samples)
    ids = tuple(samples)
    marks: dict[str, tuple[str, ...]] = {}
    for mark, features in chain.from_iterable(study.marks.items() for study in studies):
        marks[mark] = marks.get(mark, ()) + features
    return Study(
        join(studies, samples),
        ids,
        tuple(feature for study in studies for feature in study.features),
        sheet_frame({str(title): list(map(as_text, c)) for title, c in sheet.items()}, ids),
        levels={key: value for study in studies for key, value in study.levels.items()},
        labels={key: value for study in studies for key, value in study.labels.items()},
        notes=tuple(note for study in studies for note in study.notes),
        sources=_sources(tables),
        tables={
            name: Table(slice(start, start + len(study.features)), study.kind)
            for (name, study), start in zip(tables.items(), starts, strict=False)
        },
        categorical={key: value for study in studies for key, value in study.categorical.items()},
        moved=tuple(dict.fromkeys(title for study in studies for title in study.moved)),
        marks=marks,
    )


def _dense_values(studies: list[Study], samples: "pd.Index[str]") -> Floats:
    widths = [len(study.features) for study in studies]
    check_shape("The study", len(samples), sum(widths))
    values = np.full((len(samples), sum(widths)), np.nan)
    for study, block in zip(studies, np.hsplit(values, np.cumsum(widths)), strict=False):
        block[samples.get_indexer(pd.Index(study.samples))] = study.values
    return values


def _sparse_values(studies: list[Study], samples: "pd.Index[str]") -> Any:
    from scipy.sparse import csr_array, hstack, vstack

    gaps = sum((len(samples) - len(study.samples)) * len(study.features) for study in studies)
    check("The study", gaps, MAX_VALUES, "values that a table lacks")
    blocks = []
    for study in studies:
        rows, block = pd.Index(study.samples).get_indexer(samples), csr_array(study.values)
        if (rows < 0).any():  # Row -1 is then one of gaps.
            block = vstack(
                [block, csr_array(np.full((1, block.shape[1]), np.nan, np.float32))], "csr"
            )
        blocks.append(block if np.array_equal(rows, np.arange(block.shape[0])) else block[rows])
    return hstack(blocks, "csr")


def _sources(tables: Mapping[str, Study]) -> dict[str, str]:
    """Two tables may come from files of the same name."""
    sources: dict[str, str] = {}
    for name, study in tables.items():
        for file, digest in study.sources.items():
            sources[file if sources.get(file, digest) == digest else f"{file} ({name})"] = digest
    return sources


def _with_shared_barcodes(tables: dict[str, Study]) -> dict[str, Study]:
    ids = barcodes.reconciled({name: study.samples for name, study in tables.items()})
    for name, study in tables.items():
        if changed := sum(new != old for new, old in zip(ids[name], study.samples, strict=True)):
            note = (
                f"{name}: Took {changed:,} of {len(study.samples):,} TCGA barcodes to the level of "
                "the sample, to match the other tables; a patient's stands for the first tumour."
            )
            sheet = study.sheet.set_axis(ids[name]).assign(**{f"{name}_barcode": study.samples})
            tables[name] = replace(
                study, samples=tuple(ids[name]), sheet=sheet, notes=(*study.notes, note)
            )
    return tables


def _prefixed(name: str, study: Study) -> Study:
    return replace(
        study,
        features=tuple(f"{name}:{feature}" for feature in study.features),
        levels={f"{name}:{feature}": levels for feature, levels in study.levels.items()},
        labels={f"{name}:{feature}": f"{name}:{label}" for feature, label in study.labels.items()},
        notes=tuple(f"{name}: {note}" for note in study.notes),
        categorical={
            f"{name}:{t}" if t in study.levels else t: o for t, o in study.categorical.items()
        },
        marks={mark: tuple(f"{name}:{id_}" for id_ in ids) for mark, ids in study.marks.items()},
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

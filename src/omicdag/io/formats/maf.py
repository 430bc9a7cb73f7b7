"""Mutation Annotation Format: a list of mutations becomes whether each gene is mutated."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.opened import Opened
from omicdag.io.tables.assembly import assemble
from omicdag.io.tables.cells import texts
from omicdag.io.tables.measurements import Measurements
from omicdag.io.tables.vocabulary import plain

_COLUMNS = ("Tumor_Sample_Barcode", "Hugo_Symbol", "Variant_Classification")
# The classes that change the protein, as maftools counts them.
_CHANGING = re.compile(
    r"(missense|nonsense|nonstop)(mutation)?|(frameshift|inframe)(del|ins)|splicesite"
    r"|translationstartsite"
)
_NO_GENE = ("", "Unknown", ".")


def recognises(data: Opened) -> bool:
    return bool(_files(data)) or len(data.find(_COLUMNS[:2])) == 2


def read(data: Opened) -> Study:
    layer = data.request.layer_among(["nonsynonymous", "all"], data.name)
    if data.kind == "folder":
        data.used, parts = _files(data), []
        for path in data.used:
            with Opened(path, data.request) as file:
                parts.append(_mutations(file))
        listed = pd.concat(parts)
    else:
        listed = _mutations(data)
    sample_of, samples = pd.factorize(listed["sample"], sort=True)
    if len(samples) == 1 and data.kind != "folder":
        raise InputError(
            f"{data.name} lists the mutations of one sample. Give the folder that holds every "
            "sample's file."
        )
    kept, notes = ~listed["gene"].isin(_NO_GENE), []
    if layer == "nonsynonymous" and "class" in listed:
        classes = listed["class"].dropna().unique()
        others = sorted(name for name in classes if not _CHANGING.fullmatch(plain(name)))
        if len(others) == len(classes):
            raise InputError(
                f"No mutation in {data.name} is of a class known to change the protein: it has "
                f"{examples(others)}. Say --layer all to count them."
            )
        if (silent := listed["class"].isin(others)).any():
            kept &= ~silent
            notes.append(
                f"Left out {counted(int(silent.sum()), 'mutation')} of classes that leave the "
                f"protein as it is (--layer all counts them): {examples(others)}."
            )
    gene_of, genes = pd.factorize(listed["gene"][kept], sort=True)
    limits.check_shape(data.name, len(samples), len(genes))
    values = np.zeros((len(samples), len(genes)))
    values[sample_of[kept.to_numpy()], gene_of] = 1
    return assemble(
        data.name,
        Measurements(values),
        list(samples),
        list(genes),
        described="a list of mutations (MAF), as 1 where a gene is mutated and otherwise 0",
        kind="discrete",
        notes=notes,
    )


def _files(data: Opened) -> list[Path]:
    return [
        path for path in data.files if ".maf" in path.suffixes[-2:] and path.suffix != ".parcel"
    ]


def _mutations(data: Opened) -> pd.DataFrame:
    if len(data.find(_COLUMNS[:2])) < 2:
        raise InputError(f"{data.name} is no MAF file: it needs {examples(_COLUMNS[:2])}.")
    positions = data.find(_COLUMNS)
    table = data.columns(positions, needed=max(positions) + 1)
    titles = ("sample", "gene", "class")
    listed = pd.DataFrame({t: texts(table[at]) for t, at in zip(titles, positions, strict=False)})
    if (blank := listed["sample"] == "").any():
        line = table.index[int(blank.argmax())]
        raise InputError(f"{data.name}, line {line}: it names no sample. Complete or remove it.")
    return listed

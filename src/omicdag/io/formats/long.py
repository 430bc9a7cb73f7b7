"""Long tables, with a sample, a feature and a value on each line."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from omicdag.arrays import Array, Floats, Ints
from omicdag.core import limits
from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.opened import Opened
from omicdag.io.tables.assembly import assemble, distinct
from omicdag.io.tables.cells import texts
from omicdag.io.tables.frames import column_values
from omicdag.io.tables.identifiers import file_stems
from omicdag.io.tables.vocabulary import FEATURE_HEADERS, LABEL_HEADERS, SAMPLE_HEADERS


@dataclass(frozen=True)
class Tool:
    """How one tool names its columns. Of several titles, the first that is there counts.

    Attributes:
        about_samples: A pattern of the titles that may describe samples. Those that never differ
            within a sample become the sheet.
        flags: For a title, the pattern of the cells whose lines are controls or decoys.
        zero_is_missing: Whether it writes 0 for an intensity that it did not measure.
    """

    name: str
    samples: tuple[str, ...]
    features: tuple[str, ...]
    values: tuple[str, ...]
    labels: tuple[str, ...]
    about_samples: str = ".+"
    flags: Mapping[str, str] = field(default_factory=dict)
    kind: Kind | None = "continuous"
    zero_is_missing: bool = False


# fmt: off
TOOLS = (
    Tool("Olink's long table", ("SampleID",), ("OlinkID", "Assay"),
         ("NPX", "Quantified_value", "PCNormalizedNPX", "ExtNPX"), ("Assay",),
         flags={"SampleType": ".*CONTROL", "AssayType": ".*ctrl",
                "SampleID": "CONTROL_SAMPLE.*|(NEG|PLATE)_CTRL.*",
                "Assay": "(Inc|Det|Ext|Amp)[a-z]* (control|ctrl).*"}),
    Tool("a Spectronaut report", ("R.FileName", "R.Label"),
         ("PG.ProteinGroups", "PG.ProteinAccessions", "PG.Genes"),
         ("PG.Quantity", "PG.MS2Quantity", "PG.MS1Quantity"), ("PG.Genes",), r"R\..+",
         flags={"EG.IsDecoy": "true"}, zero_is_missing=True),
    Tool("a DIA-NN report", ("Run", "File.Name"), ("Protein.Group",),
         ("PG.MaxLFQ", "PG.Normalised", "PG.Quantity"), ("Genes",), "",
         flags={"Decoy": "1"}, zero_is_missing=True),
)
# fmt: on
_COUNTS = ("count", "counts", "reads", "rawcount", "rawcounts", "readcount", "umi", "umis")
_ANY = Tool(
    "a long table",
    tuple(sorted(SAMPLE_HEADERS, key=lambda title: (not title.startswith("sample"), title))),
    (*sorted(FEATURE_HEADERS), "assay", "variable", "marker", "target", "cytokine"),
    (
        *_COUNTS,
        *"""value values expression expr intensity abundance concentration conc level signal area
        measurement tpm fpkm rpkm cpm logcpm beta ct cq""".split(),  # noqa: SIM905
    ),
    tuple(sorted(LABEL_HEADERS)),
    kind=None,
)


def recognises(data: Opened) -> bool:
    tool = _tool(data)
    if tool is None or tool.name != _ANY.name:
        return tool is not None
    # A table with one row for each sample may have columns called compound and level too.
    keys = data.columns([data.find(tool.samples)[0], data.find(tool.features)[0]])
    repeats = all(2 * column.nunique() <= len(column) for _, column in keys.items())
    return repeats and 2 * keys.duplicated().sum() <= len(keys)


def read(data: Opened) -> Study:
    tool = _tool(data)
    assert tool
    offered = {data.header[at]: at for at in data.find(tool.values)}
    quantity = data.request.layer_among(list(offered), data.name)
    keys = [data.find(tool.samples)[0], data.find(tool.features)[0], offered[quantity]]
    about = [
        at
        for at, title in enumerate(data.header)
        if title
        and re.fullmatch(tool.about_samples, title)
        and at not in (*keys, *offered.values())
    ]
    table = data.columns(sorted({*keys, *about, *data.find([*tool.labels, *tool.flags])}))
    notes = [f"Took the values from the column {quantity}."]
    table = _real_lines(data, tool, table, keys, notes)
    (sample_of, files), (feature_of, features) = (pd.factorize(texts(table[at])) for at in keys[:2])
    limits.check_shape(data.name, len(files), len(features))
    measured = column_values(data.name, table[keys[2]], quantity, keys[2])
    amounts = measured.values[:, 0]
    if tool.zero_is_missing:
        amounts[amounts == 0] = np.nan
    # A list of counts that holds no zero lists only what was seen.
    omits_zeros = data.titles[keys[2]] in _COUNTS and bool((amounts >= 1).all())
    values = np.full((len(files), len(features)), 0 if omits_zeros else np.nan)
    if omits_zeros and len(amounts) < values.size:
        notes.append("Took the counts that are not listed as 0.")
    _fill(data, table, keys, values, values.shape[1] * sample_of + feature_of, amounts)

    samples = file_stems(list(files))
    sheet = {"file": list(files)} if samples != list(files) else {}
    for at, title in zip(about, distinct([data.header[at] for at in about]), strict=True):
        if (cells := _one_each(texts(table[at]), sample_of)) and any(cells):
            sheet[title] = cells
    labels = [_one_each(texts(table[at]), feature_of) for at in data.find(tool.labels)]
    levels = dict.fromkeys(range(len(features)), measured.levels[0]) if measured.levels else {}
    return assemble(
        data.name,
        replace(measured, values=values, levels=levels),
        samples,
        list(features),
        described=f"{tool.name}, samples under {data.header[keys[0]]!r} and features under "
        f"{data.header[keys[1]]!r}",
        sheet=sheet,
        labels=next(filter(None, labels), []),
        kind=tool.kind,
        notes=notes,
    )


def _tool(data: Opened) -> Tool | None:
    # Beside a sample and a feature, a third column holds the values whatever it is called.
    keys = data.find(_ANY.samples)[:1] + data.find(_ANY.features)[:1]
    rest = tuple(title for at, title in enumerate(data.header) if title and at not in keys)
    for tool in *TOOLS, replace(_ANY, values=rest) if len(rest) == 1 else _ANY:
        if data.find(tool.samples) and data.find(tool.features) and data.find(tool.values):
            return tool
    return None


def _real_lines(
    data: Opened, tool: Tool, table: pd.DataFrame, keys: list[int], notes: list[str]
) -> pd.DataFrame:
    flagged = np.zeros(len(table), bool)
    for title, pattern in tool.flags.items():
        for at in data.find([title]):
            codes, words = pd.factorize(texts(table[at]))
            flagged |= np.array([bool(re.fullmatch(pattern, w, re.I)) for w in words])[codes]
    blank = ~flagged & ((texts(table[keys[0]]) == "") | (texts(table[keys[1]]) == ""))
    for lines, reason in (flagged, "of controls or decoys"), (blank, "with no sample or feature"):
        if lines.any():
            notes.append(f"Left out {counted(int(lines.sum()), 'line')} {reason}.")
    if (flagged | blank).all():
        raise InputError(f"No line of {data.name} has a sample and a feature, other than controls.")
    return pd.DataFrame(table[~(flagged | blank)])


def _fill(
    data: Opened,
    table: pd.DataFrame,
    keys: list[int],
    values: Floats,
    places: Ints,
    amounts: Floats,
) -> None:
    """Reports repeat a protein's value for each of its peptides. Different values are refused."""
    lines = np.flatnonzero(~np.isnan(amounts))
    values.flat[places[lines]] = amounts[lines]
    if len(clashes := lines[values.flat[places[lines]] != amounts[lines]]):
        rivals = table[places == places[clashes[0]]]
        sample, feature = (texts(rivals[at])[0] for at in keys[:2])
        apart = [data.header[at] for at in rivals if at not in keys and rivals[at].nunique() > 1]
        raise InputError(
            f"{data.name}, lines {examples(rivals.index, 3)}: sample {sample!r} has different "
            f"values for {feature!r}. Keep one, or give each measurement its own sample id"
            + (f"; the lines also differ in {examples(apart, 3)}." if apart else ".")
        )


def _one_each(cells: Array, owner: Ints) -> list[str]:
    """Each owner's cell, or nothing if some owner has different ones."""
    first = cells[np.unique(owner, return_index=True)[1]]
    return list(first) if (first[owner] == cells).all() else []

"""Folders with one file of counts for each sample, as aligners and quantifiers leave them."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core import limits
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.formats.one_sample import HTSEQ, TOOLS, Tool, tool_of
from omicdag.io.opened import Opened, read_columns
from omicdag.io.tables.assembly import assemble, distinct
from omicdag.io.tables.cells import clean, texts
from omicdag.io.tables.frames import column_values
from omicdag.io.tables.identifiers import file_stems, without_summaries
from omicdag.io.tables.measurements import Measurements
from omicdag.io.tables.table import table_below
from omicdag.io.tables.vocabulary import COUNTER, ID_HEADERS, plain

# A stranded library has nearly all its reads on one strand, and an unstranded one about half.
_STRANDED_SHARE = 0.8
_EXTENSIONS = r"([._-](htseq|counts?)|\.(txt|tsv|csv|tab|out|sf|gz|bz2|xz))*$"
_NOT_COUNTS = re.compile(
    r"readme|manifest|md5|.*\.(md|log|sh|r|py|json|pdf|html|bam|bai|h5|summary|parcel)$", re.I
)


def recognises(data: Opened) -> bool:
    return data.kind == "folder"


def read(data: Opened) -> Study:
    data.used = files = _count_files(data)
    tool, quantities, first, labels = _sample(files[0], data)
    limits.check_shape(data.name, len(files), len(first))
    values = np.empty((len(quantities), len(files), len(first)))
    for row, path in enumerate(files):
        other, _, counts, _ = _sample(path, data) if row else (tool, (), first, [])
        if other.name != tool.name:
            raise InputError(
                f"{files[0].name} holds {tool.name} counts, but {path.name} {other.name} counts. "
                "Keep one kind of file in the folder."
            )
        if len(differing := counts.index.symmetric_difference(first.index)):
            raise InputError(
                f"{_shown(path, data)} and {_shown(files[0], data)} differ in their features "
                f"({examples(differing, 3)}). Count every sample against the same annotation, "
                "and check that neither file was cut short."
            )
        values[:, row] = counts.reindex(first.index).to_numpy().T
    chosen, reason = _strand(values) if len(quantities) > 1 else (0, "")
    notes = [f"Took the column {quantities[chosen]}{reason}."] * (tool is not HTSEQ)
    if skipped := [_shown(path, data) for path in sorted({*data.files} - {*files})]:
        notes.append(f"Skipped {counted(len(skipped), 'other file')}: {examples(skipped, 3)}.")
    return assemble(
        data.name,
        Measurements(values[chosen].copy()),
        _sample_names(files, tool),
        list(first.index),
        described=f"a folder of {tool.name} counts, one file per sample, without the summary rows",
        sheet={"file": _file_names(files, data)},
        labels=labels,
        kind="counts" if quantities[chosen] in tool.counts else "continuous",
        notes=notes,
    )


def _count_files(data: Opened) -> list[Path]:
    """The files that are named as a tool names them, or else all that may hold counts."""
    files = [path for path in data.files if not _NOT_COUNTS.match(path.name)]
    top = [path for path in files if path.parent == data.path]
    for tool in TOOLS[:-1]:
        if named := [path for path in files if re.search(tool.ending + _EXTENSIONS, path.name)]:
            # Renamed files must not be lost among the logs.
            return named + [path for path in top if path not in named and _is_renamed(path, data)]
    named = [path for path in files if re.search(HTSEQ.ending + _EXTENSIONS, path.name)]
    below = [path for path in files if path.parent.parent == data.path]
    if found := top or named or below:
        return found
    raise InputError(f"The folder {data.name} has no count files. Give the path of your table.")


def _is_renamed(path: Path, folder: Opened) -> bool:
    if any(re.search(tool.ending + _EXTENSIONS, path.name) for tool in TOOLS):
        return False
    try:
        with Opened(path, folder.request) as file:
            return tool_of(file) not in (None, HTSEQ)
    except InputError:
        return False


def _sample(path: Path, folder: Opened) -> tuple[Tool, tuple[str, ...], pd.DataFrame, list[str]]:
    """A file's tool, the quantities that may be wanted, their values by id, and the ids' labels."""
    with Opened(path, replace(folder.request, layer=None)) as file:
        tool = tool_of(file) or HTSEQ
        quantities = tool.counts
        if folder.request.layer:
            quantities = (folder.request.layer_among([*tool.counts, *tool.amounts], folder.name),)
        table, positions = _columns(file, tool, quantities)
    ids = texts(table[positions["id"]])
    kept = without_summaries(range(len(ids)), ids.tolist(), [])
    kept = kept[not tool.ids and (plain(ids[0]) in ID_HEADERS or not ids[0]) :]
    table = table.iloc[kept]
    columns = [column_values(path.name, table[positions[q]], q, positions[q]) for q in quantities]
    if not kept or any(column.levels or not (column.values >= 0).all() for column in columns):
        raise _not_counts(path.name, tool)
    values = pd.DataFrame(np.hstack([c.values for c in columns]), list(distinct(list(ids[kept]))))
    if tool.whole and quantities[0] in tool.counts and (values % 1).any(axis=None):
        raise InputError(
            f"{path.name} has fractions, which {tool.name} never writes. Save it with no "
            "separators between thousands."
        )
    labels = list(texts(table[positions["label"]])) if "label" in positions else []
    return tool, quantities, values, labels


def _columns(
    file: Opened, tool: Tool, quantities: tuple[str, ...]
) -> tuple[pd.DataFrame, dict[str, int]]:
    """The needed columns, and the positions of the id, any label and the quantities."""
    if tool.ids:
        titles = {"id": tool.ids, "label": "gene_name"} | {title: title for title in quantities}
        positions = {key: at for key, title in titles.items() for at in file.find([title])}
        if not positions.keys() >= {"id", *quantities}:
            raise InputError(f"{file.name} lacks one of the columns {examples(quantities)}.")
        return file.columns(list(positions.values())), positions
    rows = [row for row in file.head if not row.is_comment]
    width = max((row.filled[-1] + 1 for row in rows), default=0)
    # htseq-count's --additional-attr puts names between the id and the count.
    extra = width - len(tool.counts) - 1
    if not file.source or extra < 0 or (extra and _is_number(rows[-1].cells[extra : extra + 1])):
        raise _not_counts(file.name, tool)
    positions = {"id": 0} | ({"label": 1} if extra else {})
    positions |= {title: at for at, title in enumerate(tool.counts, extra + 1)}
    body = (row for row in file.source if not COUNTER.fullmatch(row.front[0].strip()))
    table = table_below(file.source, ["column"] * width, body)
    return read_columns(table, list(positions.values())), positions


def _is_number(cells: list[str]) -> bool:
    return "".join(cells).strip().replace(".", "").isdecimal()


def _not_counts(name: str, tool: Tool) -> InputError:
    if tool is not HTSEQ:
        return InputError(f"{name} lacks some of its {tool.name} counts. Export it again.")
    tools = examples(dict.fromkeys(tool.name.split()[0] for tool in TOOLS[:-1]))
    return InputError(
        f"{name} is not an HTSeq file, with an id and one count on each line, nor a file of "
        f"{tools}. Move it out of the folder, or give the path of your table instead of a folder."
    )


def _strand(values: Floats) -> tuple[int, str]:
    """Which of the three strands' counts to take, and why. Every sample must agree."""
    first, second = values[1].sum(axis=1), values[2].sum(axis=1)
    for strand, reads in (1, first), (2, second):
        if (reads >= _STRANDED_SHARE * (first + second)).all() and reads.any():
            share = reads.sum() / (first + second).sum()
            return strand, f", since {share:.0%} of the reads are on that strand (see --layer)"
    return 0, ", since the samples' reads do not keep to one strand (see --layer)"


def _sample_names(files: list[Path], tool: Tool) -> list[str]:
    ending = re.compile(f"([._-]?({tool.ending}))?{_EXTENSIONS}", re.IGNORECASE)
    stems = [clean(ending.sub("", path.name, count=1)) for path in files]
    if all(stems) and len(set(stems)) == len(stems):
        return stems
    return file_stems(
        [f"{path.resolve().parent}/{s}" for path, s in zip(files, stems, strict=True)]
    )


def _file_names(files: list[Path], folder: Opened) -> list[str]:
    names = [path.name for path in files]
    return names if len(set(names)) == len(names) else [_shown(path, folder) for path in files]


def _shown(path: Path, folder: Opened) -> str:
    return path.relative_to(folder.path).as_posix()

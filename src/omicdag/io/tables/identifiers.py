"""Which column names the features, and what to call samples that are named by their files."""

import re
from collections.abc import Sequence

import numpy as np

from omicdag.errors import examples
from omicdag.io.source import ID_COLUMNS
from omicdag.io.tables import vocabulary
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.layout import Layout

_CHROMOSOME = re.compile(r"(chr)?(\d\d?|[XYMWZ]|MT)|chr([IVX]+|\d[LR]|Un.*|\w+_(random|alt))", re.I)
_CHROMOSOME_TITLES = {"chr", "chrom", "chromosome", "chromosomename", "seqnames", "seqname"}
_POSITION = re.compile(r"(chrom)?(start|end|stop|pos|bp)(pos|position|ition)?")
_FILE_ENDING = re.compile(
    r"(([._]?Aligned\.[\w.]*out|[._]sorted)?\.(bam|sam|cram)|\.(raw|d|mzml|wiff|htrms|dia))+$"
    r"|^\[\d+\] ",  # Spectronaut numbers its runs.
    re.IGNORECASE,
)


def feature_ids(layout: Layout) -> tuple[list[int], list[str]]:
    """The columns that the features' ids come from, and the ids. There may be none."""
    grid, first = layout.grid, layout.columns[0]
    usual = layout.id_columns or [first] * _holds_whole_ids(layout, first)
    leading = layout.columns[:ID_COLUMNS]
    later = [at for at in leading if layout.titles[at] in vocabulary.ID_HEADERS]
    placing, locus = place_columns(layout), _locus_columns(layout)
    if locus:  # A BED file's names follow the positions, under any title.
        later += [at for at in leading if layout.is_text[at]]
    candidates = [at for at in usual + later if at not in placing]
    # A column such as the biotype may stand before the ids.
    varied = [at for at in candidates if _is_varied(grid.text(at))]
    if len(locus) > 1 and not varied:
        places = zip(*map(grid.text, locus), strict=True)
        return locus, [f"{chromosome}:{'-'.join(span)}" for chromosome, *span in places]
    # With nothing else to go by, the rows' numbers at least lead back to the file.
    found = (varied or candidates or [at for at in usual if at not in locus])[:1]
    return found, grid.text(found[0]) if found else []


def place_columns(layout: Layout) -> list[int]:
    """The columns that say where a feature lies, in the table or in the genome."""
    first = layout.columns[0]
    is_counter = first in layout.id_columns and _counts_rows(layout, first)
    return [first] * is_counter + _locus_columns(layout)


def _locus_columns(layout: Layout) -> list[int]:
    """The column of chromosomes, if there is one, and those of the start and end."""
    leading = layout.columns[:ID_COLUMNS]
    chromosomes = [at for at in leading if _holds_chromosomes(layout, at)][:1]
    positions = [at for at in leading if _POSITION.fullmatch(layout.titles[at])][:2]
    return chromosomes + positions if chromosomes else []


def feature_labels(grid: Grid, annotations: Sequence[int], rows: Sequence[int]) -> list[str]:
    """Display names from the annotation column that holds symbols, if there is one."""
    titles = {vocabulary.plain(grid.header[at]): at for at in reversed(annotations)}
    named = sorted(at for title, at in titles.items() if title in vocabulary.LABEL_HEADERS)
    others = ("name", "gene", "genes", "pggenes", "description")
    for at in named + [titles[title] for title in others if title in titles]:
        text = grid.text(at)
        # GTEx keeps symbols under Description, where others keep sentences.
        if at in named or 10 * sum(" " in cell for cell in text) < len(text):
            return [text[row] for row in rows]
    return []


def without_summaries(positions: Sequence[int], ids: Sequence[str], notes: list[str]) -> list[int]:
    """Leave out read counters wherever they are, and totals at the end."""
    kept = [at for at in positions if not vocabulary.COUNTER.fullmatch(ids[at])]
    while kept and vocabulary.plain(ids[kept[-1]]) in vocabulary.TOTAL_HEADERS:
        kept.pop()
    if dropped := sorted({*positions} - {*kept}):
        notes.append(f"Left out summaries: {examples(ids[at] for at in dropped)}.")
    return kept


def file_stems(files: list[str]) -> list[str]:
    """The files' names, or their folders' where every file has the same name."""
    if not all(_FILE_ENDING.search(file) or re.search(r"[/\\].*[/\\]", file) for file in files):
        return files
    parts = [re.split(r"[/\\]", _FILE_ENDING.sub("", file)) for file in files]
    for depth in range(1, max(map(len, parts), default=0) + 1):
        names = [path[-depth] if len(path) >= depth else "" for path in parts]
        if all(names) and len(set(names)) == len(names):
            return names
    return files


def _holds_whole_ids(layout: Layout, column: int) -> bool:
    """Entrez ids under an unfamiliar header. In memory, ids would be the index."""
    whole = all(cell.isdecimal() for cell in layout.grid.text(column))
    return whole and layout.grid.lines is not None


def _holds_chromosomes(layout: Layout, column: int) -> bool:
    if layout.titles[column] in _CHROMOSOME_TITLES:
        return True
    if not layout.is_text[column]:
        return False
    cells = [layout.grid.cell(row, column) for row in range(min(len(layout.grid.numbers), 200))]
    return len(set(cells)) < len(cells) and all(map(_CHROMOSOME.fullmatch, cells))


def _counts_rows(layout: Layout, column: int) -> bool:
    """Numbers that run from 0 or 1, in any order, under a title that names no kind of feature."""
    if layout.word_counts[column] or layout.titles[column] in vocabulary.FEATURE_HEADERS:
        return False
    numbers = np.sort(layout.grid.numbers[:, column])
    return bool(numbers[0] in (0, 1) and (np.diff(numbers) == 1).all())


def _is_varied(cells: list[str]) -> bool:
    return 2 * len(set(cells)) >= len(cells) and len(set(cells)) > (len(cells) > 1)

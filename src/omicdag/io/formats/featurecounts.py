"""featureCounts tables: six columns about each gene, then one column per alignment file."""

import re

from omicdag.core.study import Study
from omicdag.io.formats.matrix import feature_labels
from omicdag.io.tables.assembly import assemble
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.measurements import Block, measure
from omicdag.io.tables.table import Table
from omicdag.io.tables.vocabulary import ANNOTATION_HEADERS, plain

_GENE_COLUMNS = ["geneid", "chr", "start", "end", "strand", "length"]
_ENDING = re.compile(r"([._]?Aligned\.[\w.]*out|[._]sorted)?\.(bam|sam|cram)$", re.IGNORECASE)


def is_featurecounts(table: Table) -> bool:
    return [plain(title) for title in table.header[:6]] == _GENE_COLUMNS


def read_featurecounts(table: Table) -> Study:
    grid = parse_grid(table)
    layout = Layout(grid)
    later = [at for at in layout.columns if at >= len(_GENE_COLUMNS)]
    # --extraAttributes adds columns such as gene_name before the counts.
    extra = [at for at in later if layout.is_text[at] or layout.titles[at] in ANNOTATION_HEADERS]
    columns = [at for at in later if at not in extra]
    files = [grid.header[at] for at in columns]
    samples = _sample_names(files)
    rows = range(len(grid.numbers))
    renamed = samples != files
    return assemble(
        grid.name,
        measure(Block(grid, rows, columns, True)),
        samples,
        grid.text(0),
        described="featureCounts output, samples in columns (from the format)",
        sheet={"file": files} if renamed else {},
        labels=feature_labels(grid, extra, rows),
        kind="counts",
        notes=[f"Named the samples after their files, such as {samples[0]}."] if renamed else [],
    )


def _sample_names(files: list[str]) -> list[str]:
    """The files' names, or their folders' where every file has the same name."""
    parts = [re.split(r"[/\\]", _ENDING.sub("", file)) for file in files]
    for depth in 1, 2:
        names = [path[-depth] if len(path) >= depth else "" for path in parts]
        if all(names) and len(set(names)) == len(names):
            return names
    return files

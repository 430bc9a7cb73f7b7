"""MaxQuant's proteinGroups.txt: several quantities per sample among many other columns."""

import re

import numpy as np

from omicdag.core.study import Study
from omicdag.errors import InputError, counted
from omicdag.io.formats.matrix import feature_labels
from omicdag.io.tables.assembly import assemble
from omicdag.io.tables.cells import find_column
from omicdag.io.tables.grid import parse_grid
from omicdag.io.tables.measurements import Block, measure
from omicdag.io.tables.table import Table
from omicdag.io.tables.vocabulary import plain

# In order of preference.
_QUANTITIES = ("LFQ intensity", "Reporter intensity corrected", "Intensity", "iBAQ")
_FLAGS = ("Reverse", "Decoy", "Potential contaminant", "Contaminant", "Only identified by site")


def is_protein_groups(table: Table) -> bool:
    titles = set(map(plain, table.header))
    has_quantities = any(_sample_columns(table.header, quantity) for quantity in _QUANTITIES)
    return "proteinids" in titles and (has_quantities or "peptidecountsall" in titles)


def read_protein_groups(table: Table, layer: str | None) -> Study:
    header = table.header
    offered = [quantity for quantity in _QUANTITIES if _sample_columns(header, quantity)]
    if not offered:
        raise InputError(
            f"{table.source.name} has no intensities per sample. Run MaxQuant with an experiment "
            "name for each raw file."
        )
    quantity = offered[0] if layer is None else find_column(layer, offered)
    if quantity is None:
        raise InputError(
            f"{table.source.name} has no {layer!r} columns. Set --layer to {' or '.join(offered)}."
        )
    columns = _sample_columns(header, quantity)
    titles = [plain(title) for title in header]
    grid = parse_grid(table)

    def text(title: str) -> list[str]:
        return grid.text(titles.index(plain(title))) if plain(title) in titles else []

    flagged = {row for flag in _FLAGS for row, cell in enumerate(text(flag)) if cell == "+"}
    rows = [row for row in range(len(grid.numbers)) if row not in flagged]
    measured = measure(Block(grid, rows, columns, True))
    measured.values[measured.values == 0] = np.nan
    notes = [f"Took the {quantity} columns, with zeros as missing."]
    if flagged:
        notes.append(
            f"Left out {counted(len(flagged), 'protein group')} flagged as decoy, contaminant "
            "or only identified by site."
        )
    ids = text("Protein IDs")
    return assemble(
        grid.name,
        measured,
        [header[at][len(quantity) + 1 :].strip() for at in columns],
        [ids[row] for row in rows],
        described="MaxQuant protein groups, samples in columns (from the format)",
        labels=feature_labels(grid, range(len(header)), rows),
        kind="continuous",
        notes=notes,
    )


def _sample_columns(header: list[str], quantity: str) -> list[int]:
    # A table that has passed through R has points for spaces.
    prefix = re.compile(f"{quantity} (?!peptides$)".replace(" ", "[ ._]"), re.IGNORECASE)
    names = {at: t[len(quantity) + 1 :] for at, t in enumerate(header) if prefix.match(t)}
    # With labels, there are also sums for each channel and for each experiment.
    channel = r"\d+" if quantity.startswith("Reporter") else "[LMH]"
    sums = {name for name in names.values() if re.fullmatch(channel, name)}
    labelled = [at for at, name in names.items() if re.match(f"{channel}[ ._].", name)]
    return labelled if len(sums) > 1 and labelled else list(names)

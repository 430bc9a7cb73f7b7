"""Tools' own tables of features by samples, which differ only in the names of their columns."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np

from omicdag.core.study import Kind, Study
from omicdag.errors import InputError, counted
from omicdag.io.opened import Opened
from omicdag.io.tables.assembly import assemble
from omicdag.io.tables.grid import Grid
from omicdag.io.tables.identifiers import feature_labels, file_stems, without_summaries
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.measurements import Block, measure
from omicdag.io.tables.samples import sample_columns
from omicdag.io.tables.vocabulary import plain


@dataclass(frozen=True)
class Tool:
    """How one tool names its columns.

    Attributes:
        ids: The titles under which it lists the features, the best first.
        signs: Other titles, of which one must be there.
        quantities: The titles of a sample's columns, with {} for its name, the usual one first.
            Without any, the samples are the columns after the ids that describe no feature.
        about: A pattern of the plain titles of other columns that could pass for a sample's.
        flags: For a title, the pattern of the cells whose rows are no real features.
        opening: The plain titles with which the header must start.
        overall: Titles that give away its table even when that has no columns for each sample.
        zero_is_missing: Whether it writes 0 for an intensity that it did not measure.
    """

    name: str
    ids: tuple[str, ...]
    signs: tuple[str, ...] = ()
    quantities: tuple[str, ...] = ()
    about: str = ""
    flags: Mapping[str, str] = field(default_factory=dict)
    opening: tuple[str, ...] = ()
    overall: tuple[str, ...] = ()
    kind: Kind = "continuous"
    zero_is_missing: bool = True

    def claims(self, title: str) -> bool:
        return bool(self.about and re.fullmatch(self.about, plain(title)))


_MAXQUANT_FLAGS = (
    "Reverse",
    "Decoy",
    "Potential contaminant",
    "Contaminant",
    "Only identified by site",
)
_CONTAMINANT = r"(contam_|Cont_|CON__|cRAP-|rev_).*"

# fmt: off
TOOLS = (
    Tool("MaxQuant protein groups", ("Protein IDs", "Majority protein IDs"),
         quantities=("LFQ intensity {}", "Reporter intensity corrected {}", "Reporter intensity {}",
                     "Intensity {}", "iBAQ {}", "Reporter intensity not corrected {}",
                     "Reporter intensity count {}", "MS/MS count {}"),
         about="ibaqpeptides", flags=dict.fromkeys(_MAXQUANT_FLAGS, r"\+"),
         overall=("Peptide counts (all)",)),
    Tool("a FragPipe table", ("Modified Sequence", "Peptide Sequence", "Protein ID", "Protein"),
         ("Protein Probability", "Entry Name"),
         quantities=("{} MaxLFQ Intensity", "{} MaxLFQ Razor Intensity", "{} Razor Intensity",
                     "{} Intensity", "{} MaxLFQ Total Intensity", "{} MaxLFQ Unique Intensity",
                     "{} Total Intensity", "{} Unique Intensity", "{} Spectral Count",
                     "{} Razor Spectral Count", "{} Total Spectral Count",
                     "{} Unique Spectral Count"),
         about="(combined|summarized)?(total|unique|razor)?(spectralcount|intensity)",
         flags={"Protein": _CONTAMINANT}, overall=("Razor Intensity", "Total Spectral Count")),
    Tool("a FragPipe TMT report", ("Index",), ("ReferenceIntensity",),
         about="numberpsm|maxpepprob|referenceintensity", zero_is_missing=False),
    Tool("a Spectronaut report of precursors", ("EG.PrecursorId",),
         quantities=("{}.EG.TotalQuantity (Settings)",)),
    Tool("a Spectronaut report of peptides", ("PEP.GroupingKey", "PEP.StrippedSequence"),
         quantities=("{}.PEP.Quantity",)),
    Tool("a Spectronaut report", ("PG.ProteinGroups", "PG.ProteinAccessions", "PG.Genes"),
         quantities=("{}.PG.Quantity", "{}.PG.MS2Quantity", "{}.PG.MS1Quantity", "{}.PG.IBAQ"),
         flags={"PG.ProteinGroups": _CONTAMINANT}),
    Tool("a DIA-NN matrix", ("Precursor.Id", "Protein.Group", "Genes"),
         ("First.Protein.Description", "N.Sequences"),
         about="n(proteotypic)?sequences|proteotypic|precursorcharge",
         flags={"Protein.Group": _CONTAMINANT}),
    Tool("featureCounts output", ("Geneid",), kind="counts", zero_is_missing=False,
         opening=("geneid", "chr", "start", "end", "strand", "length")),
)
# fmt: on

# With labels, MaxQuant also lists each channel's sum over the experiments.
_CHANNEL = {"Reporter": r"\d+", "Intensity": "[LMH]", "LFQ": "[LMH]", "iBAQ": "[LMH]"}


def recognises(data: Opened) -> bool:
    return _tool(data) is not None


def read(data: Opened) -> Study:
    tool = _tool(data)
    assert tool
    data.request.refuse_samples_in_rows(data.name)
    if tool.quantities:
        quantity, names = _chosen_quantity(data, tool)
        grid = data.grid(needed=max(names) + 1)
        kind: Kind = "counts" if "count" in quantity.casefold() else tool.kind
        notes = [f"Took the {quantity} columns."]
    else:
        grid, kind, notes = data.grid(), tool.kind, []
        layout, ids_at = Layout(grid), data.find(tool.ids)
        others = [
            at for at in layout.columns if at not in ids_at and not tool.claims(data.titles[at])
        ]
        names = sample_columns(layout, others, data.request, notes)
    rows = _unflagged_rows(data, tool, grid, notes)
    ids = grid.text(data.find(tool.ids)[0])
    labels = feature_labels(grid, [at for at in range(len(grid.header)) if at not in names], rows)
    measured = measure(Block(grid, rows, list(names), True))
    if tool.zero_is_missing and kind != "counts":
        measured.values[measured.values == 0] = np.nan
        notes.append("Took zeros as missing.")
    files = list(names.values())
    samples, sheet = file_stems(files), {}
    if samples != files:
        sheet = {"file": files}
        notes.append(f"Named the samples after their files, such as {samples[0]}.")
    return assemble(
        grid.name,
        measured,
        samples,
        [ids[row] for row in rows],
        described=f"{tool.name}, samples in columns (from the format)",
        sheet=sheet,
        labels=labels,
        kind=kind,
        notes=notes,
    )


def _tool(data: Opened) -> Tool | None:
    for tool in TOOLS:
        is_signed = not tool.signs or data.find(tool.signs)
        opens = tuple(data.titles[: len(tool.opening)]) == tool.opening
        if not (data.find(tool.ids) and is_signed and opens):
            continue
        if not tool.quantities or _quantities(data, tool):
            return tool
        if data.find(tool.overall):
            raise InputError(
                f"{data.name} is of one sample, or has no intensities per sample. Run the search "
                "with an experiment name for each raw file, and give its combined table."
            )
    return None


def _quantities(data: Opened, tool: Tool) -> dict[str, dict[int, str]]:
    """For each quantity that is there, the name of the sample in each of its columns."""
    found: dict[str, dict[int, str]] = {title: {} for title in tool.quantities}
    # A table that has passed through R has points for spaces and other signs.
    patterns = {
        title: re.compile(re.sub(r"[^\w{}]", r"[\\W_]", title).format("(.+)"), re.IGNORECASE)
        for title in sorted(tool.quantities, key=len, reverse=True)
    }
    for at, text in enumerate(data.header):
        matches = ((title, pattern.fullmatch(text)) for title, pattern in patterns.items())
        title, match = next((pair for pair in matches if pair[1]), ("", None))
        if match and not tool.claims(text):
            found[title][at] = match[1].strip()
    return {title.format("").strip(" ."): names for title, names in found.items() if names}


def _chosen_quantity(data: Opened, tool: Tool) -> tuple[str, dict[int, str]]:
    offered = _quantities(data, tool)
    quantity = data.request.layer_among(list(offered), data.name)
    names = offered[quantity]
    if channel := _CHANNEL.get(quantity.split()[0]):
        sums = [name for name in names.values() if re.fullmatch(channel, name)]
        labelled = {at: name for at, name in names.items() if re.match(f"{channel}[ ._].", name)}
        if len(sums) > 1 and labelled:
            return quantity, labelled
    return quantity, names


def _unflagged_rows(data: Opened, tool: Tool, grid: Grid, notes: list[str]) -> list[int]:
    flagged = {
        row
        for title, pattern in tool.flags.items()
        for at in data.find([title])
        for row, cell in enumerate(grid.text(at))
        if re.fullmatch(pattern, cell)
    }
    if flagged:
        notes.append(
            f"Left out {counted(len(flagged), 'row')} flagged as decoy, contaminant or only "
            "identified by site."
        )
    ids = grid.text(data.find(tool.ids)[0])
    if blank := {row for row, id_ in enumerate(ids) if not id_} - flagged:
        notes.append(f"Left out {counted(len(blank), 'row')} with no feature id.")
    return without_summaries(sorted({*range(len(ids))} - flagged - blank), ids, notes)

"""The file in which an aligner or quantifier leaves one sample's counts. Alone, it is refused."""

from dataclasses import dataclass

from omicdag.core.study import Study
from omicdag.errors import InputError
from omicdag.io.opened import Opened
from omicdag.io.tables.cells import clean
from omicdag.io.tables.table import header_names
from omicdag.io.tables.vocabulary import ID_HEADERS, plain

_STRANDS = ("unstranded", "stranded_first", "stranded_second")


@dataclass(frozen=True)
class Tool:
    """How one tool names its files and columns.

    Attributes:
        ending: A pattern of what follows the sample's name in the name of a file.
        ids: The title of the first column.
        counts: The titles of the counts. Three are the choices of strand.
        amounts: The titles of other quantities, which --layer can choose.
    """

    name: str
    ending: str
    ids: str
    counts: tuple[str, ...]
    amounts: tuple[str, ...] = ()

    @property
    def whole(self) -> bool:
        return self.counts == _STRANDS


# Where a folder holds several kinds for each sample, the first is taken.
# fmt: off
TOOLS = (
    Tool("RSEM", r"genes\.results", "gene_id", ("expected_count",), ("TPM", "FPKM")),
    Tool("RSEM", r"isoforms\.results", "transcript_id", ("expected_count",), ("TPM", "FPKM")),
    Tool("salmon", r"quant\.genes\.sf", "Name", ("NumReads",), ("TPM",)),
    Tool("salmon", r"quant\.sf", "Name", ("NumReads",), ("TPM",)),
    Tool("kallisto", r"abundance\.tsv", "target_id", ("est_counts",), ("tpm",)),
    Tool("GDC STAR", r"(rna_seq\.)?(augmented_)?star_gene_counts\.tsv", "gene_id", _STRANDS,
         ("tpm_unstranded", "fpkm_unstranded", "fpkm_uq_unstranded")),
    Tool("GDC STAR", r"star_gene_counts\.tsv", "gene", _STRANDS),
    Tool("GDC miRNA", r"mirnas?\.quantification\.txt", "miRNA_ID", ("read_count",),
         ("reads_per_million_miRNA_mapped",)),
    Tool("STAR", r"ReadsPerGene\.out\.tab", "", _STRANDS),
    Tool("HTSeq", r"htseq[._-]counts?", "", ("count",)),
)
# fmt: on
_STAR, HTSEQ = TOOLS[-2:]


def recognises(data: Opened) -> bool:
    return tool_of(data) is not None and not _names_a_sample(data)


def read(data: Opened) -> Study:
    tool = tool_of(data)
    assert tool
    raise InputError(
        f"{data.name} holds {tool.name} counts of one sample. Give the folder that holds "
        "every sample's file."
    )


def tool_of(data: Opened) -> Tool | None:
    """The tool that wrote a file, going by its first lines."""
    rows = [row for row in data.head[:6] if not row.is_comment]
    for row in data.head[:3]:
        titles = [plain(title) for title in header_names(row)]
        for tool in TOOLS:
            if tool.ids and plain(tool.ids) in titles and plain(tool.counts[0]) in titles:
                return tool
    if rows and clean(rows[0].cells[0]) == "N_unmapped" and len(rows[0].filled) == 4:
        return _STAR
    is_list = all(len(row.filled) == 2 and clean(row.cells[1]).isdecimal() for row in rows)
    return HTSEQ if rows and is_list else None


def _names_a_sample(data: Opened) -> bool:
    """A header such as 'gene, 1', or that of several samples' lines in one long table."""
    if tool_of(data) is HTSEQ:
        return plain(data.head[0].cells[0]) in ID_HEADERS
    return any(plain(cell).startswith("sample") for cell in data.head[0].cells)

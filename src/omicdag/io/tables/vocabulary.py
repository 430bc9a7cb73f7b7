"""The headers and ids that have a settled meaning in omics tables."""

import re


def plain(header: str) -> str:
    """A header without case, spaces or punctuation: 'Sample ID' and 'sample_id' are the same."""
    return re.sub(r"[\W_]+", "", header.casefold())


def _headers(nouns: str) -> frozenset[str]:
    endings = ("", "s", "id", "ids", "name", "names", "identifier", "no", "number", "accession")
    return frozenset(noun + ending for noun in nouns.split() for ending in endings)


SAMPLE_HEADERS = _headers(
    "sample patient subject donor individual participant specimen cell barcode run library "
    "animal mouse cellline obs"
)
SAMPLE_ID_HEADERS = ("sample", "sampleid")
FEATURE_HEADERS = _headers(
    "gene feature probe probeset transcript tx protein peptide metabolite compound lipid analyte "
    "mirna otu asv taxon snp cpg locus locustag orf symbol genesymbol hugosymbol hgncsymbol "
    "ensembl ensemblgene entrez entrezgene uniprot idref var entitystable compositeelementref"
)
INDEX_HEADERS = frozenset({"", "idx", "index", "no", "nr", "row", "unnamed0"})
ID_HEADERS = SAMPLE_HEADERS | FEATURE_HEADERS | {"id", "ids", "name", "names", "identifier"}
# What a list of features may call its column.
NAME_HEADERS = ID_HEADERS | {"regulator", "regulators", "tf", "tfs", "node", "nodes", "target"}

LABEL_HEADERS = _headers(
    "genename symbol genesymbol hugosymbol hgncsymbol mgisymbol externalgenename prgenesymbol"
) | {"featurename", "displayname"}

# Columns that describe a feature with a number, and so could pass for a sample.
ANNOTATION_HEADERS = (
    FEATURE_HEADERS
    | LABEL_HEADERS
    | _headers("chr chrom chromosome seq start end stop strand position description cytoband")
    | {"length", "genelength", "effectivelength", "width", "gc", "mz", "rt", "retentiontime"}
    | {"basemean", "logfc", "log2fc", "log2foldchange", "lfcse", "stat", "logcpm", "aveexpr"}
    | {"pvalue", "pval", "padj", "adjpval", "qvalue", "fdr"}
)

TOTAL_HEADERS = frozenset({"total", "totals", "grandtotal", "sum", "mean", "average"})

# HTSeq has spelt its counters with two underscores, one (DEXSeq) and none. The N_ rows are STAR's.
COUNTER = re.compile(
    r"_{0,2}(no_feature|ambiguous|too_low_aQual|not_aligned|alignment_not_unique)"
    r"|_(empty|lowaqual|notaligned|ambiguous_readpair_position)"
    r"|N_(unmapped|multimapping|noFeature|ambiguous)"
)

SAMPLE_ID = re.compile(
    r"GSM\d+|[SED]R[RXS]\d{5,}|SAM[NED][A-Z]?\d+|TCGA[-.]\w\w[-.].+|GTEX[-.].+|ACH-\d{6}"
    r"|[ACGT]{12,}([-_.]\d+)?|.+\.(bam|cel|fastq|fq)(\.gz)?"
    r"|(sample|patient|subject|donor)[-_. ]?\d+",
    re.IGNORECASE,
)
FEATURE_ID = re.compile(
    r"ENS[A-Z]*[GTP]\d{11}.*|FB(gn|tr)\d{7}.*|WBGene\d{8}|AT[1-5CM]G\d{5}.*|Y[A-P][LR]\d{3}[WC].*"
    r"|[NX][MRP]_\d{6,}.*|\w+_RS\d{5}|.+_at|ILMN_\d+|A_\d\d_P\d+|cg\d{8}|rs\d+|HMDB\d+"
    r"|[a-z]{3}-(miR|mir|let)-.+|(?i:gene|protein|feature)[-_. ]?\d+"
)
COMMON_GENES = frozenset(
    """A1BG A2M ACTB AKT1 APOE B2M BCL2 BRAF BRCA1 BRCA2 CCND1 CD44 CD8A CDH1 CDK4 CDKN1A CDKN2A
    COL1A1 CTNNB1 CXCL8 EEF1A1 EGFR ERBB2 ESR1 FN1 FOS GAPDH HIF1A HPRT1 IFNG IL1B IL6 JUN KRAS
    MAPK1 MDM2 MKI67 MTOR MYC NFKB1 PIK3CA PTEN RB1 RPLP0 STAT1 STAT3 TGFB1 TNF TP53 TRP53 VEGFA
    VIM""".split()  # noqa: SIM905
)

# Always missing, in a value cell.
MISSING = frozenset(
    {"", "na", "n/a", "n.a.", "n.a", "nan", "-nan", "<na>", "nat", "null", "n.d.", "n.d", ".", "?"}
    | {"#n/a", "#na", "#div/0!", "#value!", "#num!", "#ref!", "#name?", "#null!", "#nv"}
    | {"[not available]", "[not applicable]", "[not evaluated]", "[unknown]", "[pending]"}
    | {"[discrepancy]", "'--", "*"}
)
# Missing among numbers, but a category among words: ND is also a diet, and - a test result.
MISSING_AMONG_NUMBERS = frozenset({"none", "nd", "-", "--", "–", "missing", "filtered"})

"""Every option of reading and learning, declared once. Python and the command line read this."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omicdag.api import parsing
from omicdag.core.study import Study
from omicdag.families.scores import SCORES, Score
from omicdag.io import chosen
from omicdag.io.lists import read_gene_sets
from omicdag.methods.base import Method
from omicdag.methods.catalogue import METHODS

GROUPS = READING, DESIGN, FEATURES, SEARCH = (
    "Reading",
    "The study's design",
    "Features and prior knowledge",
    "Search and selection",
)


@dataclass(frozen=True)
class Option:
    """One option. Its value goes to the parameter of `read`, or the setting, of the same name.

    Attributes:
        text: What the command line makes of its words.
        parse: From what either interface is given to what the setting holds.
    """

    name: str
    group: str
    text: Any
    help: str
    parse: Callable[[Any, Study], Any] = lambda given, study: given


def _choice(name: str, *choices: str) -> Callable[[Any, Study], str]:
    return lambda given, _: parsing.one_of(f"--{name}", given, choices)


# fmt: off
_ALL = (
    Option("samples", READING, list[Path], "A sample sheet, joined by id. Repeat it for several."),
    Option("samples_in", READING, list[str],
           "rows or columns; needed only when nothing in the files settles it."),
    Option("values", READING, list[str],
           "counts, continuous or discrete; likewise. As mut=discrete, it is for one table."),
    Option("layer", READING, list[str],
           "An AnnData layer, a worksheet, or a quantity such as MaxQuant's iBAQ."),
    Option("missing", READING, list[str],
           "The numbers that stand for a missing value, as in --missing=-1; or none."),
    Option("labels", READING, Path, "A table of feature ids and the names to show for them."),

    Option("adjust", DESIGN, list[str],
           "Covariates to remove, such as batch,age. A donor gives the network within donors.",
           parsing.column_names),
    Option("categorical", DESIGN, list[str],
           "Columns to take as categories, whatever they look like.", parsing.column_names),
    Option("numeric", DESIGN, list[str],
           "Columns to take as numbers, whatever they look like.", parsing.column_names),
    Option("average", DESIGN, str,
           "Average the rows of each value of this column first: the network between donors.",
           parsing.text),
    Option("where", DESIGN, list[str], "Use only the samples with COLUMN=VALUE. Repeatable.",
           parsing.conditions),
    Option("nodes", DESIGN, list[str], "Columns of the sheet to make nodes of, or all.",
           parsing.column_names),
    Option("hidden", DESIGN, str,
           "auto, or how many hidden factors, such as unrecorded batches, to remove; 0 for none.",
           parsing.hidden),
    Option("outcome", DESIGN, str, "A column to model as an outcome."),
    Option("survival", DESIGN, str, "The columns TIME,EVENT of a survival outcome.",
           parsing.column_names),
    Option("event", DESIGN, str,
           "The value that means the event happened, or the class to set against the rest.",
           parsing.text),
    Option("strata", DESIGN, str, "A column whose groups each have their own baseline hazard."),
    Option("perturbed", DESIGN, str,
           "The column that names the feature knocked out or down in each sample.", parsing.text),
    Option("time", DESIGN, str,
           "The columns TIME,SERIES of a time course. With one series, TIME alone.",
           parsing.column_names),
    Option("transform", DESIGN, list[str], "auto, or none to take the values exactly as given.",
           parsing.for_tables("--transform", _choice("transform", "auto", "none"))),

    Option("most_variable", FEATURES, list[str],
           "Keep only this many features, by variance after adjustment. As rna=500, of one table.",
           parsing.for_tables("--most-variable", parsing.whole)),
    Option("features", FEATURES, Path, "A file of the features, or highly_variable.",
           chosen.features),
    Option("regulators", FEATURES, Path, "A file of the features that may be parents of others.",
           chosen.regulators),
    Option("require", FEATURES, Path, "A file of edges that must be present.",
           chosen.required),
    Option("dag", FEATURES, Path, "A file of arcs: fit this graph, with no search.",
           chosen.required),
    Option("forbid", FEATURES, Path, "A file of edges that must be absent.", chosen.forbidden),
    Option("prior", FEATURES, Path,
           "A file of believed edges, with optional weights. The data can overrule them.",
           chosen.believed),
    Option("gene_sets", FEATURES, Path, "A GMT file of gene sets, to name the hidden factors by.",
           lambda given, _: read_gene_sets(given)),
    Option("tiers", FEATURES, str,
           "Tables or nodes, earliest first, as in mut+cna,rna; or a file of node and tier. "
           "No arc leads to an earlier tier.", parsing.tiers),

    Option("method", SEARCH, str, f"One of {', '.join(METHODS)}. The first is the default.",
           lambda given, _: parsing.chosen("--method", given, METHODS, Method)),
    Option("score", SEARCH, str,
           f"One of {', '.join(SCORES)}. The default follows the method and the data.",
           lambda given, _: parsing.chosen("--score", given, SCORES, Score)),
    Option("fdr", SEARCH, float, "The share of false edges to accept. Default: 0.1."),
    Option("arrows", SEARCH, str,
           "trusted, the default of consensus, needs evidence that survives real data; "
           "compelled is the textbook CPDAG.", _choice("arrows", "trusted", "compelled")),
    Option("keep_all", SEARCH, bool, "Report all that the method returns."),
    Option("resamples", SEARCH, int,
           "How many subsamples to repeat the method on: 20 for consensus, otherwise 0."),
    Option("max_parents", SEARCH, int, "The most parents that a node may have."),
    Option("edge_penalty", SEARCH, float, "The cost of an edge in log-score units."),
    Option("seed", SEARCH, int, "The seed of every random choice. Default: 0."),
)
# fmt: on
OPTIONS = {option.name: option for option in _ALL}

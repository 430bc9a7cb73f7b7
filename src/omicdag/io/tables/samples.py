"""Which columns of a table of features by samples are samples.

A column is one if a sheet lists it, if its header follows the samples' pattern, or if its values
are like theirs.
"""

import re
from collections import Counter

from omicdag.errors import examples
from omicdag.io.options import ReadOptions
from omicdag.io.tables import vocabulary
from omicdag.io.tables.identifiers import place_columns
from omicdag.io.tables.layout import Layout
from omicdag.io.tables.likeness import Likeness
from omicdag.io.tables.quantities import one_quantity

# Tests of a feature. There may be a series of them, one for each contrast.
_TEST = re.compile(
    r"(?<![a-z])([pq][ ._-]?val(ue)?|padj|fdr|log2?[ ._]?fc|(log2)?fold[ ._]?change)s?(?![a-z])",
    re.IGNORECASE,
)
# Summaries, which are like the samples in their values. Total_WT and SUM159 are samples.
_SUMMARY = re.compile(
    r"(?<![a-z])(length|mean|median|average|avg)s?(?![a-z\d])"
    r"|^(row)?[ ._]?(total|sum)s?[ ._]?(counts?|reads|intensity)?$",
    re.IGNORECASE,
)
_FEWEST_IN_SERIES = 3  # So many headers that differ only in their numbers are a series of samples.


def sample_columns(
    layout: Layout, columns: list[int], request: ReadOptions, notes: list[str]
) -> dict[int, str]:
    """Those of the columns that are samples, each with its sample's name."""
    header, likeness = layout.grid.header, Likeness(layout)
    listed = {at for at in columns if request.sheet_ids and request.matches([header[at]])}
    described = set(_annotations(layout, columns, request)) - listed
    names = {at: header[at] for at in columns if at not in described}
    layout.require_names(list(names))
    if (chosen := one_quantity(names, likeness, request, notes)) is not None:
        # What the pattern leaves over describes the features, like the other quantities.
        names = chosen if request.layer == "all" else _without_strays(chosen, listed, likeness)
        others = sorted(described)
    else:
        request.refuse_layer(layout.grid.name)
        names = _without_strays(names, listed, likeness)
        others = [at for at in columns if at not in names]
    if others:
        titles = examples((header[at] or f"column {at + 1}" for at in others), 10)
        notes.append(f"Took these columns as annotations, not samples: {titles}.")
    return names


def _annotations(layout: Layout, columns: list[int], request: ReadOptions) -> list[int]:
    """The columns that hold prose, or whose titles have a settled meaning."""
    # In a table of categories every column is text, so only its header can give one away.
    numeric = (layout.number_counts[columns] > 2 * layout.word_counts[columns]).any()
    numeric = numeric and request.kind != "discrete"

    placing = place_columns(layout)

    def is_annotation(at: int) -> bool:
        # A sample with many cells such as <LOD is still a sample, and gets a message.
        is_prose = layout.word_counts[at] > 10 * layout.number_counts[at]
        is_settled = layout.titles[at] in vocabulary.ANNOTATION_HEADERS or at in placing
        return is_settled or bool(numeric and is_prose)

    return list(filter(is_annotation, columns))


def _without_strays(names: dict[int, str], listed: set[int], likeness: Likeness) -> dict[int, str]:
    form = {at: re.sub(r"\d+", "0", name) for at, name in names.items()}
    sizes, listed_forms = Counter(form.values()), {form[at] for at in listed if at in form}
    tests = {at for at, name in names.items() if _TEST.search(name)}
    summaries = {at for at, name in names.items() if _SUMMARY.search(name)}
    # Most columns may be averages of replicates, and then they are the samples.
    left_out = (tests | summaries if 2 * len(summaries) < len(names) else tests) - listed
    names = {at: name for at, name in names.items() if at not in left_out}
    sure = [
        at
        for at, name in names.items()
        if form[at] in listed_forms
        or sizes[form[at]] >= _FEWEST_IN_SERIES
        or vocabulary.SAMPLE_ID.fullmatch(name)
    ]
    doubtful = sorted(names.keys() - sure)
    if not doubtful or len(names) < 3:
        return names
    # Where the headers say little, the later columns are the samples: annotations come first.
    is_clear = len(listed) > 1 or 3 * len(sure) >= len(names)
    usual = sure if is_clear and sure else list(names)[len(names) // 3 :]
    unlike = dict(zip(doubtful, likeness.unlike(doubtful, usual), strict=True))
    alike_forms = {form[at] for at in names if not unlike.get(at)}
    strays = {at for at in doubtful if form[at] not in alike_forms}
    if is_clear and sure:
        # A column that stands further out than an annotation is one too.
        before = max((at for at in strays if at < sure[0]), default=-1)
        strays |= {at for at in doubtful if at < before}
    else:
        # Between samples, an odd column is a failed sample.
        inner = [at for at in names if at not in strays] or list(names)
        strays = {at for at in strays if not inner[0] <= at <= inner[-1]}
    return {at: name for at, name in names.items() if at not in strays}

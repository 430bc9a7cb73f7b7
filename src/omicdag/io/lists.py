"""Lists of features, of edges and of display names, with or without a header."""

from collections.abc import Collection, Mapping
from dataclasses import replace
from os import PathLike
from typing import Any

import pandas as pd

from omicdag.errors import InputError, examples
from omicdag.io.files import FilePath
from omicdag.io.listing import Listing, ListSource, read_listing
from omicdag.io.tables.cells import find_column, value_text
from omicdag.io.tables.vocabulary import ID_HEADERS, LABEL_HEADERS

_NAME_HEADERS = ID_HEADERS | {"regulator", "regulators", "tf", "tfs", "node", "nodes", "target"}
# In order of trust: Source may name a database, and Effect a sign.
_SOURCE_HEADERS = ("tf", "regulator", "source", "from", "parent", "cause", "node1", "gene1")
_TARGET_HEADERS = ("target", "targetgene", "to", "child", "node2", "gene2", "effect")
_ARROWS = {"->", "-->", "→"}


def read_names(source: ListSource, known: Collection[str] = ()) -> list[str]:
    """The distinct names in a list, in order. Names that are not `known` are returned too."""
    ids = frozenset(known)
    listing = read_listing(source, ids, _NAME_HEADERS, one_column=True)
    hits, rows = listing.hits(ids), listing.rows
    several_to_a_line = len(rows) == 1 or sum(count > len(rows) / 2 for count in hits) > 1
    if several_to_a_line and not listing.header:
        names = [cell for row in rows for cell in row.cells]
    elif any(hits):
        names = listing.column(hits.index(max(hits)))
    else:
        names = listing.column((listing.titled(_NAME_HEADERS) or listing.used_columns() or [0])[0])
    if not any(names):
        raise InputError(f"There are no names in {listing.name}. List one feature on each line.")
    return list(dict.fromkeys(filter(None, names)))


def read_pairs(source: ListSource, known: Collection[str] = ()) -> list[tuple[str, str]]:
    """The (source, target) pairs of an edge list, in order. A header alone is an empty list."""
    ids = frozenset(known)
    listing = read_listing(source, ids, {*_SOURCE_HEADERS, *_TARGET_HEADERS, *_NAME_HEADERS})
    if isinstance(source, str | PathLike) and _starts_with_own_header(listing, ids):
        listing = replace(listing, rows=listing.rows[1:])
    if not listing.rows:
        return []
    first, second = _pair_columns(listing, ids)
    if not listing.header:
        listing = _present_edges(listing, second + 1)
    pairs = list(zip(listing.column(first), listing.column(second), strict=True))
    for row, pair in zip(listing.rows, pairs, strict=True):
        if not all(pair):
            raise InputError(
                f"{listing.name}, line {row.line}: an edge needs a source and a target, but this "
                f"has {examples(repr(row.cells[at]) for at in row.filled)}. Complete or remove it."
            )
    return pairs


def read_labels(source: FilePath | Mapping[Any, Any], known: Collection[str]) -> dict[str, str]:
    """Display names for the `known` ids. Where an id has several, the first counts."""
    ids = frozenset(known)
    given = list(source.items()) if isinstance(source, Mapping | pd.Series) else source
    listing = read_listing(given, ids, ID_HEADERS)
    hits = listing.hits(ids)
    if not any(hits):
        raise InputError(
            f"No id in {listing.name} is a feature ({examples(known, 3)}). "
            "It needs a column of feature ids and a column of names."
        )
    key = hits.index(max(hits))
    others = [at for at in listing.used_columns() if at != key]
    if not others:
        raise InputError(f"There are only ids in {listing.name}. Add a column of display names.")
    titled = [at for at in listing.titled(LABEL_HEADERS | {"label"}) if at in others]
    column = (titled or [at for at in others if at > key] or others)[0]
    labels: dict[str, str] = {}
    for feature, cell in zip(listing.column(key), listing.column(column), strict=True):
        if feature in ids and (label := value_text(cell)):
            labels.setdefault(feature, label)
    return labels


def _starts_with_own_header(listing: Listing, known: frozenset[str]) -> bool:
    """Unknown names above nothing but known ones are a header in the user's own words."""
    if listing.header or len(listing.rows) < 2:
        return False
    first, *others = listing.rows
    if any(find_column(cell, known) for cell in first.cells[:3]):
        return False
    return all(len(known.intersection(row.cells)) > 1 for row in others)


def _pair_columns(listing: Listing, known: frozenset[str]) -> tuple[int, int]:
    header = listing.header
    sources = [header.index(title) for title in _SOURCE_HEADERS if title in header]
    targets = [header.index(title) for title in _TARGET_HEADERS if title in header]
    if sources and targets:
        return sources[0], targets[0]
    used = [at for at in listing.used_columns() if at not in listing.titled({""})]
    if len(used) > 2 and set(listing.column(used[1])) <= _ARROWS:
        return used[0], used[2]
    hits = listing.hits(known)
    columns = sorted(sorted(used, key=lambda at: not hits[at])[:2])
    if len(columns) < 2:
        raise InputError(
            f"There is only one column in {listing.name}. Give each edge as a source and a "
            "target, separated by a tab or a comma."
        )
    backwards = columns[0] in targets or columns[1] in sources
    return (columns[1], columns[0]) if backwards else (columns[0], columns[1])


def _present_edges(listing: Listing, column: int) -> Listing:
    """DREAM gold standards also list the absent edges, with 0 in a last column of 0 and 1."""
    if {tuple(row.cells[column:]) for row in listing.rows} != {("0",), ("1",)}:
        return listing
    return replace(listing, rows=[row for row in listing.rows if row.cells[column] == "1"])

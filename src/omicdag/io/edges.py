"""Edges and their weights, from a list or a matrix."""

import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from itertools import dropwhile
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats
from omicdag.errors import InputError, examples
from omicdag.io.listing import Listing, read_listing
from omicdag.io.tables.cells import GROUPED, WORD, CellParser, find_column
from omicdag.io.tables.vocabulary import NAME_HEADERS, TOTAL_HEADERS, plain

# In order of trust: Source may name a database, and Effect a sign.
_SOURCES = ("tf", "regulator", "source", "from", "parent", "cause", "node1", "gene1")
_TARGETS = ("target", "targetgene", "to", "child", "node2", "gene2", "effect")
_WEIGHTS = re.compile(r"weight|score|confidence|probability|prior|strength|importance|^mor$|^sign$")
_NOT_WEIGHTS = re.compile(r"[pq]val|^[pq]$|padj|fdr|ids?$|year|rank|reference|^$")
_ARROWS = {"->", "-->", "→"}
_WORDS = {"+": "1", "-": "-1", "true": "1", "false": "0", "yes": "1", "no": "0"}


class Edge(NamedTuple):
    source: str
    target: str
    weight: float = 1.0


def read_edges(
    source: Any, known: Collection[str] = (), regulators: Collection[str] | None = None
) -> list[Edge]:
    """The edges in order, without those of weight 0. Names that are not `known` are kept.

    Args:
        source: A file, a DataFrame, tuples, weights by pair, a networkx graph or a network.
        known: The names that tell a header from an edge.
        regulators: Names that tell which side of a matrix holds the sources.
    """
    ids = frozenset(known)
    listing = read_listing(_as_rows(source), ids, {*_SOURCES, *_TARGETS, *NAME_HEADERS})
    if _is_matrix(listing, ids):
        return _matrix_edges(listing, regulators)
    if isinstance(source, str | PathLike) and _starts_with_own_header(listing, ids):
        listing = replace(listing, titles=listing.rows[0].cells, rows=listing.rows[1:])
    return _listed_edges(listing, ids) if listing.rows else []


def read_pairs(source: Any, known: Collection[str] = ()) -> list[tuple[str, str]]:
    """The (source, target) of each edge, whatever its weight."""
    return [(edge.source, edge.target) for edge in read_edges(source, known)]


def _as_rows(source: Any) -> Any:
    if isinstance(source, pd.DataFrame):
        return source
    if hasattr(source, "dag"):
        return list(source.dag().edges())
    if hasattr(source, "is_directed"):
        return list(source.edges(data="weight", default=1))
    if isinstance(source, Mapping) and all(isinstance(pair, tuple) for pair in source):
        return [(*pair, weight) for pair, weight in source.items()]
    if isinstance(source, Mapping) or getattr(source, "dtype", np.dtype("O")).kind in "bf":
        raise InputError(
            "Give edges as (source, target) pairs, or as a DataFrame whose rows and columns "
            "are named."
        )
    return source


def _parsed(cells: list[str]) -> tuple[Floats, Bools]:
    """The cells as weights, NaN where they hold none, and which of them are words."""
    values, marks = CellParser().parsed([_WORDS.get(cell.casefold(), cell) for cell in cells])
    is_word = (marks == WORD) | (marks == GROUPED) | np.isinf(values)
    values[is_word | (marks >= GROUPED)] = np.nan
    return values, is_word


def _has_words(cells: list[str]) -> bool:
    return bool(_parsed(cells)[1].any())


def _listed_edges(listing: Listing, known: frozenset[str]) -> list[Edge]:
    first, second = _pair_columns(listing, known)
    weights = _weights(listing, [at for at in listing.used_columns() if at not in (first, second)])
    edges = list(map(Edge, listing.column(first), listing.column(second), weights))
    for row, edge in zip(listing.rows, edges, strict=True):
        if not (edge.source and edge.target):
            raise InputError(
                f"{listing.name}, line {row.line}: an edge needs a source and a target, but this "
                f"has {examples(repr(row.cells[at]) for at in row.filled)}. Complete or remove it."
            )
    return [edge for edge in edges if edge.weight]


def _weights(listing: Listing, others: list[int]) -> list[float]:
    """From the column that is named for weights, or else the first other column of numbers."""
    titles = dict(enumerate(listing.header))
    named = [at for at in others if _WEIGHTS.search(titles.get(at, ""))]
    if not titles:
        others = [at for at in others if at]
    elif "directed" in listing.header:  # A result's own table, whose numbers are findings.
        others = []
    others = [at for at in others if not _NOT_WEIGHTS.search(titles.get(at, "untitled"))]
    for at in named + others:
        cells = listing.column(at)
        values, is_word = _parsed(cells)
        numbers = np.count_nonzero(~np.isnan(values))
        # A slip among numbers must not turn the weights off. Grades such as A to E are no weights.
        if is_word.any() and (titles.get(at) == "weight" or numbers >= is_word.sum()):
            raise InputError(
                f"{listing.name}, line {listing.rows[is_word.argmax()].line}: the weight "
                f"{cells[is_word.argmax()]!r} is not a number. Correct it, or remove the column."
            )
        if at in named and 0 < numbers < len(cells) and not is_word.any():
            line = listing.rows[np.isnan(values).argmax()].line
            raise InputError(f"{listing.name}, line {line}: the edge has no weight. Give it one.")
        if numbers and not is_word.any():
            return [float(weight) for weight in np.nan_to_num(values, nan=1)]
    return [1.0] * len(listing.rows)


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
    sources = [header.index(title) for title in _SOURCES if title in header]
    targets = [header.index(title) for title in _TARGETS if title in header]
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


def _headed(listing: Listing) -> Listing:
    """The listing with its first row as the header, if it has no other."""
    if listing.titles:
        return listing
    width = max(len(row.filled) for row in listing.rows[:20])
    top, *rows = dropwhile(lambda row: len(row.filled) < width - 1, listing.rows)
    lacks_corner = bool(rows) and len(rows[0].cells) == len(top.cells) + 1
    return replace(listing, titles=[""] * lacks_corner + top.cells, rows=rows)


def _is_matrix(listing: Listing, known: frozenset[str]) -> bool:
    """Names along the top with only numbers below, which are not themselves ids as Entrez's are."""
    if not listing.rows or not (table := _headed(listing)).rows:
        return False
    corner, *names = table.titles
    _, is_word = _parsed([cell for row in table.rows[:20] for cell in row.cells[1:]])
    # A list with many columns has one word in each row; a matrix may have a stray one.
    if not names or 2 * is_word.sum() >= len(table.rows[:20]):
        return False
    if corner and (len(names) < 2 or not _has_words(names)):
        return False
    if not known.isdisjoint(names):
        return not (set(table.header[:3]) & {*_SOURCES} and set(table.header[1:3]) & {*_TARGETS})
    return known.isdisjoint(table.column(1)) and {*_SOURCES, *_TARGETS}.isdisjoint(table.header[1:])


def _matrix_edges(listing: Listing, regulators: Collection[str] | None) -> list[Edge]:
    table = _headed(listing)
    names, edges = table.titles[1:], []
    for row in table.rows:
        weights, is_word = _parsed(row.cells[1:])
        if is_word.any() or any(row.cells[len(table.titles) :]):
            raise InputError(
                f"{table.name}, line {row.line}: a matrix of edges needs one number under each "
                "name. Correct the line."
            )
        if not row.cells[0] or plain(row.cells[0]) in TOTAL_HEADERS:
            continue
        present = np.flatnonzero(np.nan_to_num(weights))
        edges += [Edge(row.cells[0], names[at], float(weights[at])) for at in present]
    turned = [Edge(edge.target, edge.source, edge.weight) for edge in edges]
    return edges if set(edges) == set(turned) or _sources_in_rows(table, regulators) else turned


def _sources_in_rows(table: Listing, regulators: Collection[str] | None) -> bool:
    """Tools differ in which way round they write a matrix, so only evidence settles it."""
    corner, *names = table.titles
    of_rows = plain(re.split(r"[\\/]", corner)[0]).removesuffix("s")
    if of_rows in _SOURCES + _TARGETS:
        return of_rows in _SOURCES
    listed = frozenset(regulators or ())
    in_rows, in_columns = (
        len(listed.intersection(side)) / len(side) for side in (table.column(0), names)
    )
    if max(in_rows, in_columns) > 2 * min(in_rows, in_columns):
        return in_rows > in_columns
    raise InputError(
        f"{table.name} is a matrix of edges, and does not say whether its rows "
        f"({examples(table.column(0)[:3])}) or its columns ({examples(names[:3])}) are the "
        "sources. Write 'source' or 'target' in its corner cell, as the name of its rows."
    )

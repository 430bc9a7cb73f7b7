"""Lists of features, display names, tiers and gene sets, with or without a header."""

import re
from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from omicdag.errors import InputError, examples
from omicdag.io.files import FilePath
from omicdag.io.listing import ListSource, read_listing
from omicdag.io.opening import open_rows
from omicdag.io.tables.cells import as_text, clean, value_text
from omicdag.io.tables.vocabulary import ID_HEADERS, LABEL_HEADERS, NAME_HEADERS

_TIER_HEADERS = {"tier", "tiers", "layer", "level", "order"}
_TIER = re.compile(r"(?i:tier|t)?[ _]?(-?\d+(\.\d+)?([eE]\+?\d+)?)")


def read_names(source: ListSource, known: Collection[str] = ()) -> list[str]:
    """The distinct names in a list, in order. Names that are not `known` are returned too."""
    ids = frozenset(known)
    listing = read_listing(source, ids, NAME_HEADERS, one_column=True)
    hits, rows = listing.hits(known), listing.rows
    several_to_a_line = len(rows) == 1 or sum(count > len(rows) / 2 for count in hits) > 1
    if several_to_a_line and not listing.header:
        names = [cell for row in rows for cell in row.cells]
    elif any(hits):
        names = listing.column(hits.index(max(hits)))
    else:
        names = listing.column((listing.titled(NAME_HEADERS) or listing.used_columns() or [0])[0])
    if not any(names):
        raise InputError(f"There are no names in {listing.name}. List one feature on each line.")
    return list(dict.fromkeys(filter(None, names)))


def read_labels(source: FilePath | Mapping[Any, Any], known: Collection[str]) -> dict[str, str]:
    """Display names for the `known` ids. Where an id has several, the first counts."""
    ids = frozenset(known)
    given = list(source.items()) if isinstance(source, Mapping | pd.Series) else source
    listing = read_listing(given, ids, ID_HEADERS)
    hits = listing.hits(known)
    if not any(hits):
        raise InputError(
            f"No id in {listing.name} is a feature ({examples(sorted(known), 3)}). "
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
        if feature in known and (label := value_text(cell)):
            labels.setdefault(feature, label)
    return labels


def read_tiers(source: ListSource, known: Collection[str] = ()) -> list[list[str]]:
    """The names in each tier, earliest first, from rows of a name and its tier's number."""
    ids = frozenset(known)
    given = list(source.items()) if isinstance(source, Mapping | pd.Series) else source
    listing = read_listing(given, ids, NAME_HEADERS | _TIER_HEADERS)
    hits, used = listing.hits(ids), listing.used_columns()
    numbered = [at for at in used if _TIER.fullmatch(listing.column(at)[-1])]
    numbered.sort(key=lambda at: (hits[at], -at))
    tier = (listing.titled(_TIER_HEADERS) or numbered or [0])[0]
    others = [at for at in used if at != tier]
    if not others or not numbered:
        raise InputError(f"Each line of {listing.name} needs a node and its tier, as 1, 2 or 3.")
    node = max(others, key=lambda at: (hits[at], at in listing.titled(NAME_HEADERS)))
    tier_of: dict[str, float] = {}
    for row, name, cell in zip(listing.rows, *map(listing.column, (node, tier)), strict=True):
        number = _TIER.fullmatch(cell)
        if not value_text(cell) or (row is listing.rows[0] and not number and name not in ids):
            continue
        if not (number and name):
            raise InputError(
                f"{listing.name}, line {row.line}: it needs a node and its tier, as 1, 2 or 3."
            )
        if tier_of.setdefault(name, float(number[1])) != float(number[1]):
            raise InputError(f"{listing.name}, line {row.line}: {name} is in two tiers. Keep one.")
    order = sorted(set(tier_of.values()))
    return [sorted(name for name in tier_of if tier_of[name] == number) for number in order]


def read_gene_sets(source: FilePath | Mapping[Any, Iterable[Any]]) -> dict[str, tuple[str, ...]]:
    """The members of each set, from a GMT file: a name, a description, then the members."""
    if isinstance(source, Mapping):
        lines = [[as_text(name), "", *map(as_text, members)] for name, members in source.items()]
    elif isinstance(source, str | PathLike):
        with open_rows(Path(source).expanduser(), separators="\t,;") as rows:
            lines = [list(map(clean, row.cells)) for row in rows if not row.is_comment]
    else:
        raise InputError(f"Gene sets must be a path or a mapping, not {type(source).__name__}.")
    sets: dict[str, list[str]] = {}
    for name, *cells in lines:
        sets.setdefault(name, []).extend(filter(None, cells[1:]))
    if not any(sets.values()):
        raise InputError(
            "The gene sets have no members. Each line of a GMT file holds a set's name, a "
            "description and then its genes, separated by tabs."
        )
    return {name: tuple(dict.fromkeys(members)) for name, members in sets.items() if members}

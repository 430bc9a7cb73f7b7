"""Whether samples are rows or columns. The shape of a table is never evidence."""

import re

from omicdag.errors import InputError, examples
from omicdag.io.options import Axis, ReadOptions
from omicdag.io.tables import vocabulary

_SYMBOL = re.compile(r"[A-Z][A-Za-z0-9]{2,11}(-\w+)?")


class UnclearAxisError(InputError):
    """Nothing says where the samples are. The ids of another table may yet."""


def orient(
    name: str, header: list[str], id_columns: list[tuple[str, list[str]]], request: ReadOptions
) -> tuple[Axis, str]:
    """The axis of the samples and the reason. `id_columns` has each one's header and cells."""
    if request.samples_in:
        return request.samples_in, "as requested"
    in_header = request.matches(header) / max(len(header), 1)
    in_rows = max((request.matches(ids) / len(ids) for _, ids in id_columns), default=0)
    # Numbers match by chance: samples 1 to 20 are also Entrez ids.
    if min(in_header, in_rows) == 0 and max(in_header, in_rows) > 0:
        by_sheet: Axis = "rows" if in_rows else "columns"
        matched = id_columns[0][1] if in_rows else header
        if request.matches([i for i in matched if not i.isdecimal()]):
            return by_sheet, "from the ids in the sheet"

    row_ids = id_columns[0][1] if id_columns else []
    votes = _corner_vote([title for title, _ in id_columns]) + _pattern_vote(header, row_ids)
    if id_columns and id_columns[0][0] == "sample" and _genes_by_series(row_ids, header):
        votes.append(
            ("columns", "from the form of the ids")
        )  # UCSC Xena's corner names the header.
    if len({axis for axis, _ in votes}) == 1:
        return votes[0]
    if max(in_header, in_rows) > 2 * min(in_header, in_rows):
        return "rows" if in_rows > in_header else "columns", "from the ids in the sheet"
    rows = f"rows ({examples(row_ids[:3])})" if row_ids else "rows"
    raise UnclearAxisError(
        f"Cannot tell whether the samples of {name} are its {rows} or its columns "
        f"({examples(header[:3])}). Add --samples-in rows or --samples-in columns."
    )


def _corner_vote(titles: list[str]) -> list[tuple[Axis, str]]:
    for title in titles:
        if vocabulary.plain(title) in vocabulary.SAMPLE_HEADERS:
            return [("rows", f"from the header {title!r}")]
        if vocabulary.plain(title) in vocabulary.FEATURE_HEADERS:
            return [("columns", f"from the header {title!r}")]
    return []


def _genes_by_series(row_ids: list[str], header: list[str]) -> bool:
    """Whether the rows could be gene symbols, and the columns are numbered as samples are."""

    def stems(ids: list[str]) -> set[str]:
        return {re.sub(r"\d+", "", id_) for id_ in ids}

    symbols = [id_ for id_ in row_ids if _SYMBOL.fullmatch(id_)]
    is_series = 4 * len(stems(header)) <= len(header) and _sample_likeness(header) >= 0
    # Samples too come in a few groups, as WT1, HET1 and KO1 do.
    return is_series and 2 * len(symbols) > len(row_ids) and len(stems(symbols)) > 3


def _pattern_vote(header: list[str], row_ids: list[str]) -> list[tuple[Axis, str]]:
    lean = _sample_likeness(row_ids) - _sample_likeness(header)
    return [("rows" if lean > 0 else "columns", "from the form of the ids")] if lean else []


def _sample_likeness(ids: list[str]) -> int:
    """1 for sample ids, -1 for feature ids, and 0 for ids that could be either."""
    some = ids[:: len(ids) // 500 + 1]
    if 2 * sum(bool(vocabulary.SAMPLE_ID.fullmatch(i)) for i in some) > len(some):
        return 1
    if 2 * sum(bool(vocabulary.FEATURE_ID.fullmatch(i)) for i in some) > len(some):
        return -1
    # The samples of a knock-out screen are named after genes too, so this is only one vote.
    return -(len(vocabulary.COMMON_GENES.intersection(i.upper() for i in ids)) >= 3)

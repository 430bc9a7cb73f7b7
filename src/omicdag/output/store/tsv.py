"""The result's tables as tab-separated text, with names kept exactly as they were given."""

import re
from collections.abc import Mapping
from pathlib import Path

import pandas as pd

# Apostrophes already in front are matched too, so that removing one always restores the name.
_FORMULA = re.compile(r"'*[=+\-@]")
_NEEDS_QUOTES = re.compile(r'[\t\r\n"]')


def write_tsv(table: pd.DataFrame, path: Path, *, digits: int = 6) -> None:
    path.write_bytes(tsv_text(table, digits=digits).encode())


def tsv_text(table: pd.DataFrame, *, digits: int = 6) -> str:
    """Numbers have `digits` significant digits, and missing values are empty cells."""
    columns = [_cells(table[name], digits) for name in table.columns]
    lines = ["\t".join(map(_cell, table.columns)), *map("\t".join, zip(*columns, strict=True)), ""]
    return "\n".join(lines)


def read_tsv(path: Path, types: Mapping[str, str]) -> pd.DataFrame:
    """Read the columns named in `types` from a file that `write_tsv` wrote.

    Those that an earlier format lacks are empty.
    """
    table = pd.read_csv(
        path,
        sep="\t",
        dtype=pd.Series(types).rename(_defused).to_dict(),
        keep_default_na=False,
        na_values={_defused(name): [""] for name, kind in types.items() if kind == "float64"},
    ).rename(columns=_text)
    for name, kind in types.items():
        if name not in table:
            table[name] = pd.Series("" if kind == "str" else None, table.index, kind)
        elif kind == "str":
            texts = {cell: _text(cell) for cell in table[name].unique()}
            table[name] = table[name].map(texts).astype("str")
    return table[list(types)]


def _cells(column: "pd.Series[float]", digits: int) -> list[str]:
    if column.dtype.kind == "b":
        return ["true" if value else "false" for value in column.tolist()]
    if column.dtype.kind in "iu":
        return list(map(str, column.tolist()))
    if column.dtype.kind == "f":
        form = f"%.{digits}g"
        # Adding zero turns -0.0 into 0.0.
        return [form % value if value == value else "" for value in (column + 0.0).tolist()]
    texts = column.tolist()
    cells = {text: _cell(str(text)) for text in set(texts)}
    return [cells[text] for text in texts]


def _defused(text: str) -> str:
    return "'" + text if _FORMULA.match(text) else text


def _cell(text: str) -> str:
    text = _defused(text)
    return '"' + text.replace('"', '""') + '"' if _NEEDS_QUOTES.search(text) else text


def _text(cell: str) -> str:
    return cell.removeprefix("'") if _FORMULA.match(cell) else cell

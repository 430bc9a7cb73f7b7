"""A spreadsheet in which every name is a text cell, so that MARCH1 never becomes a date."""

import os
from pathlib import Path

import pandas as pd

from omicdag.model.lookup import labelled_edges
from omicdag.model.result import Result
from omicdag.output.exports.xlsx import write_xlsx
from omicdag.output.methods_text import methods_text
from omicdag.output.summary import paragraphs

_NEAR_MISSES = 200


def write_workbook(result: Result, path: str | os.PathLike[str]) -> None:
    signals = result.tables.get("signals", pd.DataFrame())
    sheets = {
        "Edges": labelled_edges(result),
        **({"Signals": signals} if len(signals) else {}),
        "Near misses": result.near_misses.head(_NEAR_MISSES),
        "Nodes": result.nodes,
        "About": _about(result),
    }
    write_xlsx(sheets, Path(path))


def _about(result: Result) -> pd.DataFrame:
    methods = methods_text(result)
    rows = [
        *(("Result", "\n".join(lines)) for lines in paragraphs(result)),
        *(("Data", note) for note in result.run["shareable_notes"]),
        ("Methods", methods.paragraph),
        *(("Reference", reference) for reference in methods.references),
    ]
    return pd.DataFrame(rows, columns=["subject", "text"])

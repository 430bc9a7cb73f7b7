"""The fitted model for other programs: its coefficients as a table, or a discrete one as BIF."""

import re
from itertools import product
from math import prod

import numpy as np
import pandas as pd

from omicdag.errors import InputError, examples
from omicdag.model.contraction import MOST_CELLS, table_of
from omicdag.model.model import Model
from omicdag.model.result import typed_table

COLUMNS = {"node": "str", "family": "str", "level": "str", "term": "str", "coefficient": "float64"}
BIF_START = "network omicdag {\n}\n"
_RESERVED = {
    "network",
    "variable",
    "probability",
    "property",
    "type",
    "discrete",
    "default",
    "table",
}


def coefficients(model: Model) -> pd.DataFrame:
    """On the scale of the fit: a feature that was logged is in log2 of its units."""
    rows = []
    for node in np.flatnonzero(model.nodes.role != "factor").tolist():
        (conditional, at), levels = model.conditional(node), model.level_names[node]
        parents = [
            (model.nodes[p], model.level_names[p]) for p in model.graph.parents(node).tolist()
        ]
        rows += [
            (
                model.nodes[node],
                conditional.name,
                "" if level is None else levels[level],
                term,
                value,
            )
            for level, term, value in conditional.parameters(at, parents)
        ]
    columns = dict(zip(COLUMNS, np.array(rows, object).reshape(-1, len(COLUMNS)).T, strict=True))
    return typed_table(COLUMNS, **columns)


def bif_text(model: Model) -> str:
    nodes = model.nodes
    if not nodes.is_discrete.all():
        others = examples(np.array(nodes.names)[~nodes.is_discrete], 3)
        raise InputError(
            f"BIF holds only discrete nodes, and not such as {others}. Export the coefficients."
        )
    names = _words(nodes.names, r"[A-Za-z_]")
    states = [_words(levels, r"[A-Za-z_]|\d+$") for levels in model.level_names]
    lines = [
        f"variable {name} {{\n  type discrete [ {len(own)} ] {{ {', '.join(own)} }};\n}}"
        for name, own in zip(names, states, strict=True)
    ]
    for node, name in enumerate(names):
        if prod(nodes.levels[[*model.graph.parents(node), node]].tolist()) > MOST_CELLS:
            raise InputError(f"The table of {nodes[node]} is too large. Export the coefficients.")
        (*parents, _), table = table_of(model, node, {})
        given = f" | {', '.join(names[parent] for parent in parents)}" if parents else ""
        lines.append(f"probability ( {name}{given} ) {{")
        rows = table.reshape(-1, table.shape[-1]).tolist()
        for state, chances in zip(product(*(states[p] for p in parents)), rows, strict=True):
            key = f"({', '.join(state)})" if parents else "table"
            lines.append(f"  {key} {', '.join(f'{chance:.15f}' for chance in chances)};")
        lines.append("}")
    return BIF_START + "\n".join(lines) + "\n"


def _words(texts: tuple[str, ...], start: str) -> list[str]:
    """Distinct words that every reader takes: BIF has no way to quote that they all agree on."""
    words: dict[str, str] = {}
    for text in texts:
        word = re.sub(r"\W", "_", re.sub(r"^-(?=\d)", "minus", text), flags=re.ASCII)
        word = word if re.match(start, word) and word not in _RESERVED else f"x{word}"
        while word.lower() in words:
            word += "_"
        words[word.lower()] = word
    return [*words.values()]

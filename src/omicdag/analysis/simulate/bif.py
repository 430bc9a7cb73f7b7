"""Discrete networks in the Bayesian Interchange Format, and samples from them."""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.errors import InputError

_COMMENT = re.compile(r"//[^\n]*|/\*.*?\*/|\bproperty\b[^;]*;", re.DOTALL)
_VARIABLE = re.compile(r"variable\s+([^\s{]+)\s*\{\s*type\s+discrete\s*\[[^\]]*\]\s*\{([^}]*)\}")
_PROBABILITY = re.compile(r"probability\s*\(([^)]*)\)\s*\{([^}]*)\}")
_ENTRY = re.compile(r"(table|default|\([^)]*\))([^;]*);")


@dataclass(frozen=True, eq=False)
class DiscreteNetwork:
    """Each table has an axis for each parent's state, and a last one for the node's own."""

    states: dict[str, list[str]]
    parents: dict[str, list[str]]
    tables: dict[str, Floats]

    @property
    def arcs(self) -> list[tuple[str, str]]:
        return [(parent, node) for node, parents in self.parents.items() for parent in parents]

    def sample(self, samples: int, rng: np.random.Generator) -> pd.DataFrame:
        """Samples by nodes, as the states' names."""
        codes: dict[str, np.ndarray] = {}
        for node in TopologicalSorter(self.parents).static_order():
            chances = self.tables[node][tuple(codes[parent] for parent in self.parents[node])]
            codes[node] = (rng.random((samples, 1)) > chances.cumsum(axis=-1)[..., :-1]).sum(axis=1)
        return pd.DataFrame({v: np.array(names)[codes[v]] for v, names in self.states.items()})


def read_bif(path: str | Path) -> DiscreteNetwork:
    try:
        text = _COMMENT.sub(" ", Path(path).read_text(encoding="utf-8-sig"))
        return _parse(text.replace('"', " "))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, LookupError) as error:
        raise InputError(f"{path} is not a discrete network in BIF: {error.args[0]}.") from None


def _parse(text: str) -> DiscreteNetwork:
    states = {name: _words(listed) for name, listed in _VARIABLE.findall(text)}
    parents, tables = {}, {}
    for family, body in _PROBABILITY.findall(text):
        node, *given = _words(family)
        shape = [len(states[name]) for name in (*given, node)]
        table = np.full(shape, np.nan)
        for key, numbers in _ENTRY.findall(body):
            chances = np.array(_words(numbers), np.float64)
            if key == "table":  # The node's own state varies slowest.
                table = np.moveaxis(chances.reshape(shape[-1], *shape[:-1]), 0, -1)
            elif key == "default":
                table = np.where(np.isnan(table), chances, table)
            else:
                named = zip(given, _words(key[1:-1]), strict=True)
                table[tuple(states[parent].index(state) for parent, state in named)] = chances
        if (table < 0).any():
            raise ValueError(f"the probabilities of {node} include a negative one")
        if not np.allclose(table.sum(axis=-1), 1, atol=0.01):
            raise ValueError(f"the probabilities of {node} do not sum to one")
        parents[node], tables[node] = given, table
    if not states or states.keys() != tables.keys():
        raise ValueError("it needs variables, each with a probability table")
    TopologicalSorter(parents).prepare()
    return DiscreteNetwork(states, parents, tables)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\s,|]+", text)

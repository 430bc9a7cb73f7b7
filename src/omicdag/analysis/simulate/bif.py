"""Discrete networks in the Bayesian Interchange Format, and samples from them."""

import re
from dataclasses import dataclass
from graphlib import TopologicalSorter
from pathlib import Path

import numpy as np
import pandas as pd

from omicdag.arrays import Floats
from omicdag.core.graph import Graph
from omicdag.core.nodes import Nodes
from omicdag.errors import InputError
from omicdag.families.conditionals.table import Table
from omicdag.model.model import Model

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

    @property
    def model(self) -> Model:
        nodes = Nodes.with_levels(self.states, np.array([*map(len, self.states.values())]))
        each, number = np.arange(len(nodes)), nodes.number
        source, target = (
            np.array([[*map(number.get, arc)] for arc in self.arcs], int).reshape(-1, 2).T
        )
        rank = np.argsort([number[v] for v in TopologicalSorter(self.parents).static_order()])
        tables = Table.of([self.tables[name] for name in nodes])
        levels, graph = (
            tuple(map(tuple, self.states.values())),
            Graph.of(source, target, len(nodes)),
        )
        return Model(nodes, levels, graph, rank, (tables,), 0 * each, each)

    def sample(self, samples: int, rng: np.random.Generator) -> pd.DataFrame:
        """Samples by nodes, as the states' names."""
        codes = self.model.sample(samples, rng)
        named = enumerate(self.states.items())
        return pd.DataFrame({name: np.array(states)[codes[v]] for v, (name, states) in named})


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

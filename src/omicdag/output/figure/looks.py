"""How each node and edge is drawn, and what that means, in the figure and the report alike."""

import math
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import cycle
from typing import Self

import pandas as pd

from omicdag.model.lookup import of_perturbing, outcome_name, signs
from omicdag.model.phrases import consequence
from omicdag.model.result import Result
from omicdag.output.figure.excerpt import Excerpt

INK = "#1c2530"
MUTED = "#56616d"
# Okabe and Ito's vermilion and blue, which stay apart in each kind of colour blindness.
_SIGN_COLOURS = {1: "#d55e00", -1: "#0072b2", 0: "#66707a"}
_OF_LEVELS = {1: "Rise together", -1: "One rises, one falls", 0: "No sign"}
_OF_PERTURBING = {1: "Perturbing raises it", -1: "Perturbing lowers it", 0: "No sign"}
# Fills and outlines, in hues that the edges do not use.
_TABLE_COLOURS = (
    ("#d9f0e6", "#1b8a66"),
    ("#f8e0ef", "#b8538f"),
    ("#faf0bd", "#a88900"),
    ("#e0e0f7", "#5b57b8"),
    ("#d5f0f5", "#2a93a8"),
    ("#ecdfd3", "#8a6240"),
)


@dataclass(frozen=True)
class NodeLook:
    text: str = ""  # in the legend
    fill: str = "#f5f7f9"
    outline: str = "#8b96a1"
    ink: str = INK
    radius: float = 4.0
    dashes: tuple[float, ...] = ()

    @property
    def dot(self) -> str:
        """The fill of a node too small for a pale one to show."""
        return self.fill if self.outline == INK else self.outline

    def in_focus(self) -> Self:
        """A table keeps its colour."""
        return replace(self, outline=INK, fill=self.fill if self.text else "#fdf0c2")


@dataclass(frozen=True)
class Key:
    """A line in the legend."""

    text: str
    colour: str = MUTED
    width: float = 1.4
    dashes: tuple[float, ...] = ()
    arrow: bool = False


@dataclass(frozen=True)
class EdgeLook:
    colour: str
    dashes: tuple[float, ...]
    keys: tuple[Key, ...]


_ROLES = {
    "perturbation": NodeLook("Perturbation", "#ffffff", INK, radius=0),
    "factor": NodeLook("Hidden factor", "#e4e8ec", INK, radius=10, dashes=(3, 2)),
    "signal": NodeLook("Signal: its feature is uncertain", "#ffffff", INK, dashes=(3, 2)),
    "outcome": NodeLook("Outcome", INK, INK, "#ffffff"),
}


def _line_width(support: float) -> float:
    return 1.4 if math.isnan(support) else 0.6 + 3.6 * max(support - 0.5, 0)


_SUPPORT = tuple(Key(f"Support {support}", width=_line_width(support)) for support in (0.5, 1))
_ARROWS = {True: Key("Directed", arrow=True), False: Key("Direction unknown")}
_ORIGINS = {
    "assumed": Key("Assumed", dashes=(4, 3)),
    "in_prior": Key("In the prior", dashes=(9, 2)),
}


@dataclass(frozen=True)
class Looks:
    nodes: dict[str, NodeLook]
    edges: list[EdgeLook]
    widths: list[float]
    order: list[NodeLook | Key]  # of the legend

    def legend(self, excerpt: Excerpt) -> list[NodeLook | Key]:
        """Just the marks that this excerpt uses."""
        used: set[NodeLook | Key] = {self.nodes[name] for name in excerpt.nodes}
        used.update(key for row in excerpt.rows for key in self.edges[row].keys)
        return [key for key in self.order if key in used and key.text]


def looks_of(result: Result) -> Looks:
    nodes, edges = result.nodes, result.edges
    groups = list(zip(nodes["table"].tolist(), nodes["tier"].fillna(math.inf), strict=True))
    used = (nodes["role"] == "feature") & (nodes["dropped"] == "")
    tables = _table_looks({group for group, is_used in zip(groups, used, strict=True) if is_used})
    node_looks = {
        name: _ROLES.get(role) or tables.get(group, NodeLook())
        for name, role, group in zip(nodes["name"], nodes["role"], groups, strict=True)
    }

    @cache
    def edge_look(sign: int, meaning: str, resampled: bool, arrow: bool, why: str) -> EdgeLook:
        colour, origin = _SIGN_COLOURS[sign], [_ORIGINS[why]] if why else []
        keys = (Key(meaning, colour, 2), *_SUPPORT * resampled, _ARROWS[arrow], *origin)
        return EdgeLook(colour, origin[0].dashes if origin else (), keys)

    why = pd.Series("", edges.index).mask(edges.get("in_prior", edges["assumed"]), "in_prior")
    traits = [signs(edges).tolist(), _meanings(result).tolist(), edges["support"].notna().tolist()]
    origins = why.mask(edges["assumed"], "assumed").tolist()
    edge_looks = list(map(edge_look, *traits, edges["directed"].tolist(), origins))
    meanings = sorted({look.keys[0] for look in set(edge_looks)}, key=lambda key: key.text)
    marks = [*meanings[::-1], *_SUPPORT, *_ARROWS.values(), *_ORIGINS.values()]
    widths = list(map(_line_width, edges["support"].tolist()))
    return Looks(node_looks, edge_looks, widths, [*tables.values(), *_ROLES.values(), *marks])


def _table_looks(groups: set[tuple[str, float]]) -> dict[tuple[str, float], NodeLook]:
    """A colour for each table and tier, earliest first, if there are several."""
    looks = {}
    ordered = sorted(groups, key=lambda group: group[::-1]) if len(groups) > 1 else []
    for (table, tier), colours in zip(ordered, cycle(_TABLE_COLOURS), strict=False):
        parts = [f"Tier {tier:g}" * math.isfinite(tier), table]
        looks[table, tier] = NodeLook(": ".join(filter(None, parts)) or "Other features", *colours)
    return looks


def _meanings(result: Result) -> "pd.Series[str]":
    """What each edge's colour says."""
    edges = result.edges
    sign = pd.Series(signs(edges), edges.index)
    meanings = sign.map(_OF_LEVELS).mask(of_perturbing(edges), sign.map(_OF_PERTURBING))
    at_outcome = edges[["source", "target"]].isin([outcome_name(result)]).any(axis=1) & (sign != 0)
    return meanings.mask(at_outcome, sign[at_outcome].map(partial(_for_outcome, result)))


def _for_outcome(result: Result, sign: int) -> str:
    if result.run["outcome"]["kind"] == "multinomial":  # Each edge has a class of its own.
        return f"Higher value, {'higher' if sign > 0 else 'lower'} odds of a class"
    return f"Higher value, {consequence(result, sign > 0)}"

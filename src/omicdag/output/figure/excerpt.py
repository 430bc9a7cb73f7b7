"""Choosing the part of a network that one figure can show legibly.

An excerpt holds every reported edge among its nodes, so a missing line means a missing edge.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from omicdag.errors import InputError, counted
from omicdag.model.lookup import display_names, find_node, outcome_name
from omicdag.model.result import Result
from omicdag.output.figure.signals import is_signal

# The most nodes and edges of each kind of figure.
_WHOLE = (80, 100)
_PART = (48, 64)
_REQUESTED = (150, 300)
_GROUP_NODES = 12
_STEPS_TO_OUTCOME = 3
_FEWEST_AROUND_OUTCOME = 20


@dataclass(frozen=True)
class Excerpt:
    nodes: list[str]
    rows: list[int]  # positions in `Result.edges`
    caption: str
    focus: str | None = None


def choose_excerpt(result: Result, around: str | None = None, radius: int = 1) -> Excerpt:
    """A neighbourhood if one is asked for; else all, the outcome's ancestors or the strongest."""
    network = _Network(result)
    if around is not None:
        return _neighbourhood(result, network, _centre(result, around), radius)

    outcome = outcome_name(result)
    connected = list(network.links)
    if len(connected) <= _WHOLE[0] and len(network.ends) <= _WHOLE[1]:
        if not connected:
            return Excerpt([], [], "No edge is reported.")
        alone = [outcome] if outcome and outcome not in connected else []
        total = counted(sum(network.is_edge), "edge")
        caption = f"The whole network: {total}. Unconnected features are left out."
        return Excerpt(connected + alone, list(range(len(network.ends))), caption)

    if outcome is not None and outcome in connected:
        walk, part = _around_outcome(result, network, outcome)
    else:
        table = dict(zip(result.nodes["name"], result.nodes["table"], strict=True))
        between = [ends for ends in network.ends if table[ends[0]] != table[ends[1]]]
        walk = network.groups_around(between + network.ends)
        part = f"The best-supported edges{' between tables' * bool(between)} and their surroundings"
    nodes, rows = network.take(walk, *_PART)
    return Excerpt(nodes, rows, f"{part}: {network.share(rows)}.")


class _Network:
    def __init__(self, result: Result) -> None:
        edges = result.edges
        self.ends = list(zip(edges["source"].tolist(), edges["target"].tolist(), strict=True))
        self.directed = edges["directed"].tolist()
        self.is_edge = (~is_signal(result)).tolist()
        links: dict[str, list[tuple[int, str]]] = defaultdict(list)
        for row, (source, target) in enumerate(self.ends):
            links[source].append((row, target))
            links[target].append((row, source))
        self.links = dict(links)

    def walk(self, start: str, steps: float, *, upstream: bool = False) -> Iterator[str]:
        """Nodes within `steps` edges of `start`: the nearest first, then the best supported."""
        queue, seen = [(0, -1, start)], set()
        while queue:
            distance, _, node = heapq.heappop(queue)
            if node in seen or distance > steps:
                continue
            seen.add(node)
            yield node
            for row, other in self.links.get(node, []):
                if not (upstream and self.directed[row] and self.ends[row][0] == node):
                    heapq.heappush(queue, (distance + 1, row, other))

    def share(self, rows: list[int]) -> str:
        shown = sum(self.is_edge[row] for row in rows)
        return f"{shown:,} of {counted(sum(self.is_edge), 'edge')}"

    def groups_around(self, edges: list[tuple[str, str]]) -> Iterator[str]:
        """A small group of nodes around each of these edges in turn."""
        seen: set[str] = set()
        for source, target in edges:
            if source not in seen:
                near = islice(self.walk(source, math.inf), _GROUP_NODES)
                group = dict.fromkeys([source, target, *near])
                yield from (node for node in group if node not in seen)
                seen.update(group)

    def take(
        self, walk: Iterator[str], most_nodes: int, most_edges: int
    ) -> tuple[list[str], list[int]]:
        """The first nodes of `walk` that fit, and the rows of all edges among them."""
        nodes: list[str] = []
        rows: list[int] = []
        for node in islice(walk, most_nodes):
            added = [row for row, other in self.links.get(node, []) if other in nodes]
            if len(rows) + len(added) > most_edges:
                break
            nodes.append(node)
            rows += added
        joined = {node for row in rows for node in self.ends[row]}
        return [node for node in nodes if node in joined] or nodes, sorted(rows)


def _around_outcome(result: Result, network: _Network, outcome: str) -> tuple[Iterator[str], str]:
    """Where it has few ancestors, other nodes keep the figure from being nearly empty.

    Those are the nearest, then the neighbours of what may carry a signal, then the best edges.
    """
    is_root = all(network.ends[row][0] == outcome for row, _ in network.links[outcome])
    line = list(network.walk(outcome, _STEPS_TO_OUTCOME, upstream=not is_root))
    part = f"The nearest nodes that {'follow from' if is_root else 'may lead to'} the outcome"
    carriers = set(result.tables["signals"]["node"]) if "signals" in result.tables else set()
    near = [ends for ends in network.ends if carriers.intersection(ends)]
    others = chain(network.walk(outcome, math.inf), network.groups_around(near + network.ends))
    nodes = dict.fromkeys(line)
    while len(nodes) < _FEWEST_AROUND_OUTCOME and (node := next(others, None)) is not None:
        nodes[node] = None
    return iter(nodes), f"{part}, and other well-supported edges" if len(nodes) > len(
        line
    ) else part


def _neighbourhood(result: Result, network: _Network, centre: str, radius: int) -> Excerpt:
    if radius < 1:
        raise InputError(f"The radius must be at least 1, not {radius}.")
    within = list(network.walk(centre, radius))
    nodes, rows = network.take(iter(within), *_REQUESTED)
    label = display_names(result)[centre]
    if not rows:
        return Excerpt(nodes, rows, f"{label} has no reported edge.", centre)
    cut = f"The nearest {len(nodes) - 1:,} of " if len(nodes) < len(within) else ""
    caption = (
        f"{cut}{counted(len(within) - 1, 'node')} within {counted(radius, 'step')} of {label}: "
        f"{network.share(rows)}."
    )
    return Excerpt(nodes, rows, caption, centre)


def _centre(result: Result, name: str) -> str:
    node = find_node(result, name)
    if node["dropped"] and not node["alias_of"]:
        raise InputError(f"{name!r} was left out of the network: {node['dropped']}.")
    return str(node["alias_of"] or node["name"])

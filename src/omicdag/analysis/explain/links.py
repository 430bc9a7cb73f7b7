"""A result's edges as seen from its nodes."""

from collections import defaultdict, deque

from omicdag.model.result import Result


class Links:
    """Neighbours come best supported first."""

    def __init__(self, result: Result) -> None:
        self.neighbours: dict[str, list[str]] = defaultdict(list)
        self.arrows_from: dict[str, list[str]] = defaultdict(list)
        self.arrows_into: dict[str, list[str]] = defaultdict(list)
        for source, target, directed in result.edges[["source", "target", "directed"]].to_numpy():
            self.neighbours[source].append(target)
            self.neighbours[target].append(source)
            if directed:
                self.arrows_from[source].append(target)
                self.arrows_into[target].append(source)

    def path(self, start: str, end: str, *, along_arrows: bool = False) -> list[str]:
        """A shortest path with both its ends, or nothing if there is none."""
        onward = self.arrows_from if along_arrows else self.neighbours
        reached_from, queue = {start: start}, deque([start])
        while queue and end not in reached_from:
            node = queue.popleft()
            for other in onward[node]:
                if other not in reached_from:
                    reached_from[other] = node
                    queue.append(other)
        path = [end] if end in reached_from else []
        while path and path[-1] != start:
            path.append(reached_from[path[-1]])
        return path[::-1]

    def route(self, start: str, end: str) -> list[str]:
        """A path that follows the arrows, one way or the other, or else any shortest path."""
        backwards = self.path(end, start, along_arrows=True)[::-1]
        return self.path(start, end, along_arrows=True) or backwards or self.path(start, end)

    def leads_to(self, start: str, end: str) -> bool:
        return bool(self.path(start, end, along_arrows=True))

    def symbol(self, a: str, b: str) -> str:
        """How the edge between two neighbours is written."""
        return "->" if b in self.arrows_from[a] else "<-" if b in self.arrows_into[a] else "-"

"""One score for nodes that are judged in different data, as when tables cover different samples."""

from collections.abc import Callable, Sequence

import numpy as np

from omicdag.arrays import Array, Floats, Ints, Singles
from omicdag.families.local import LocalScore


class PartedScore(LocalScore):
    """Passes each question on to the score of its node's part. Every part knows every feature."""

    def __init__(self, parts: Sequence[tuple[Ints, LocalScore]]) -> None:
        self._scores = [score for _, score in parts]
        self._part_of = np.empty(sum(len(nodes) for nodes, _ in parts), np.int64)
        for part, (nodes, _) in enumerate(parts):
            self._part_of[nodes] = part
        self.tabulates = all(score.tabulates for score in self._scores)

    def local(self, nodes: Ints, parents: Ints) -> Floats:
        return self._ask(nodes, lambda score, rows: score.local(nodes[rows], parents[rows]))

    def affinity(self, nodes: Ints, parents: Ints, among: Ints | slice) -> Singles:
        return self._ask(nodes, lambda score, r: score.affinity(nodes[r], parents[r], among))

    def gains(self, nodes: Ints, parents: Ints, options: Ints) -> tuple[Floats, Floats]:
        both = self._ask(
            nodes, lambda score, r: np.stack(score.gains(nodes[r], parents[r], options[r]), axis=1)
        )
        return both[:, 0], both[:, 1]

    def losses(self, nodes: Ints, parents: Ints) -> Floats:
        return self._ask(nodes, lambda score, rows: score.losses(nodes[rows], parents[rows]))

    def families(self, nodes: Ints, candidates: Ints, most: int, slack: float = np.inf) -> Floats:
        return self._ask(nodes, lambda s, r: s.families(nodes[r], candidates[r], most, slack))

    def _ask(self, nodes: Ints, question: Callable[[LocalScore, Ints | slice], Array]) -> Array:
        part_of = self._part_of[nodes]
        parts = np.unique(part_of).tolist() or [0]
        if len(parts) == 1:
            return question(self._scores[parts[0]], slice(None))
        rows = [np.flatnonzero(part_of == part) for part in parts]
        answers = [question(self._scores[p], some) for p, some in zip(parts, rows, strict=True)]
        whole = np.empty((len(nodes), *answers[0].shape[1:]), answers[0].dtype)
        for some, answer in zip(rows, answers, strict=True):
            whole[some] = answer
        return whole

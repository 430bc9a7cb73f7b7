"""What some nodes would be, given that others were seen or set to have certain values."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from omicdag.analysis.use.naming import node_of, setting, value_of
from omicdag.arrays import Floats
from omicdag.errors import InputError, counted, examples
from omicdag.model.doubts import Doubts
from omicdag.model.inference import DRAWS, FEWEST_DRAWS, Marginal, infer
from omicdag.model.interventions import Intervention
from omicdag.model.model import SET, Model
from omicdag.model.result import Result

FAR = 5  # SDs from the mean, beyond which a straight line is no guide.
# Quadrature that takes a normal distribution back through a logarithm, to all printed digits.
_POINTS, _MASSES = np.polynomial.hermite_e.hermegauss(40)


class Answer(dict[str, dict[str, float]]):
    """For each node its `mean` and `sd`, or each level's probability, in the input's units.

    Attributes:
        errors: For each node whose answer was sampled, the standard error of its mean or of its
            least certain probability.
        ranges: For each node whose answer depends on what the data leave open, the lowest and
            highest mean, or probability of each level, among the possibilities.
        notes: What the answer rests on, as sentences.
    """

    def __init__(self) -> None:
        super().__init__()
        self.errors: dict[str, float] = {}
        self.ranges: dict[str, dict[str, tuple[float, float]]] = {}
        self.notes: list[str] = []

    def __str__(self) -> str:
        return "\n".join([*map(self._line, self), *self.notes])

    def _line(self, node: str) -> str:
        ranges = {k: f" ({a:.4g} to {b:.4g})" for k, (a, b) in self.ranges.get(node, {}).items()}
        parts = (f"{key} {value:.4g}{ranges.get(key, '')}" for key, value in self[node].items())
        error = f"; sampling error {self.errors[node]:.2g}" if node in self.errors else ""
        return f"{node}: {', '.join(parts)}{error}"


def query(
    result: Result,
    model: Model,
    doubts: Doubts,
    names: Iterable[str],
    given: Mapping[str, Any],
    do: Mapping[str, Any],
) -> Answer:
    asked = {str(name): node_of(result, model, name) for name in names}
    if not asked:
        raise InputError("Name at least one node to ask about.")
    answer, nodes, rng = Answer(), [*asked.values()], np.random.default_rng(0)
    seen = {node: value_of(model, node, x) for node, x in _by_node(result, model, given, "--given")}
    fixed: dict[int, float] = {}
    for node, value in _by_node(result, model, do, "--do"):
        fixed = setting(model, doubts, node, value, answer.notes) | fixed
    if fixed and model.nodes.lag.any():
        answer.notes.append(
            "The answer is for one time step later; targets follows the effects on."
        )
    for node in seen.keys() & fixed.keys():
        raise InputError(f"{model.nodes[node]} cannot be in both --given and --do.")
    _note_extremes(model, doubts, seen | fixed, answer)

    if not fixed:
        counts, found = [1], [_among_controls(model, nodes, seen, rng, DRAWS)]
    else:
        ends = np.array([*fixed]), np.array([*nodes, *seen])
        variants = list(Intervention(model, doubts, *ends, rng).variants())
        counts, found = [variant.draws for variant in variants], []
        for variant in variants:
            known = {variant.copy_of.get(node, node): x for node, x in (seen | fixed).items()}
            own = [variant.copy_of.get(node, node) for node in nodes]
            draws = max(DRAWS * variant.draws // sum(counts), FEWEST_DRAWS)
            found.append(_among_controls(variant.model, own, known, rng, draws))
        _note_assumptions(asked, [v.copy_of for v in variants], answer)
    for at, (name, node) in enumerate(asked.items()):
        _summarise(model, name, node, [each[at] for each in found], np.array(counts), answer)
    return answer


def _by_node(result: Result, model: Model, values: Any, option: str) -> list[tuple[int, Any]]:
    if not hasattr(values, "items"):
        raise InputError(f"{option} takes a mapping of nodes to their values.")
    return [(node_of(result, model, name), value) for name, value in values.items()]


def _among_controls(
    model: Model, nodes: list[int], known: dict[int, float], rng: np.random.Generator, draws: int
) -> list[Marginal]:
    """In a screen, no perturbation is made but those that the query names."""
    idle = model.nodes.role == "perturbation"
    idle[[*known]] = False
    model = replace(model, family=np.where(idle, SET, model.family))
    return infer(
        model, nodes, dict.fromkeys(np.flatnonzero(idle).tolist(), 0.0) | known, rng, draws
    )


def _note_extremes(model: Model, doubts: Doubts, known: dict[int, float], answer: Answer) -> None:
    moments = doubts.moments
    for node, value in known.items():
        if model.nodes.kind[node] == "continuous" and model.nodes.role[node] == "feature":
            column = moments.columns.first[node]
            if abs(value - moments.mean[column]) > FAR * moments.spread[column]:
                usual = float(model.to_input(node, moments.mean[column]))
                answer.notes.append(
                    f"The value for {model.nodes[node]} is over {FAR} SDs from its usual "
                    f"{usual:.4g}, so the answer extrapolates."
                )


def _note_assumptions(asked: dict[str, int], moved: list[dict[int, int]], answer: Answer) -> None:
    if len(moved) > 1:
        answer.notes.append(
            "The data leave open some directions, or carriers of a signal, on the way. The answer "
            f"is the average over {counted(len(moved), 'possible network')}, whose own answers "
            "may differ widely."
        )
    if still := [name for name, node in asked.items() if all(node not in each for each in moved)]:
        answer.notes.append(f"No path leads from what is set to {examples(still)}.")
    if len(still) < len(asked):
        answer.notes.append("It assumes that the edges are causal, with no cause left unmeasured.")


def _summarise(
    model: Model, name: str, node: int, marginals: list[Marginal], counts: Floats, answer: Answer
) -> None:
    shares, levels = counts / counts.sum(), model.level_names[node]
    means, variances, errors = np.stack([_moments(model, node, m) for m in marginals], axis=1)
    mean = shares @ means
    between = shares @ np.square(means - mean)
    if levels:
        answer[name] = dict(zip(levels, mean.tolist(), strict=True))
    else:
        answer[name] = {
            "mean": float(mean[0]),
            "sd": float(np.sqrt(shares @ variances + between)[0]),
        }
    if model.nodes.kind[node] == "survival":
        times = np.concatenate([marginal.values for marginal in marginals])
        weights = np.concatenate([m.weights * s for m, s in zip(marginals, shares, strict=True)])
        answer[name]["median"] = float(
            np.quantile(times, 0.5, weights=weights, method="inverted_cdf")
        )
        answer.notes.append(f"Times for {name} follow a Weibull curve, also beyond the follow-up.")
    error = float(np.sqrt(shares**2 @ errors + between / counts.sum()).max())
    if error > 1e-12 * np.abs(mean).max():
        answer.errors[name] = error
    if len(marginals) > 1:
        limits = zip(means.min(axis=0).tolist(), means.max(axis=0).tolist(), strict=True)
        answer.ranges[name] = dict(zip(levels or ["mean"], limits, strict=True))


def _moments(model: Model, node: int, marginal: Marginal) -> Floats:
    """The mean, variance and squared sampling error of the node, or of each level's indicator."""
    weights, within = marginal.weights, np.zeros(1)
    if model.level_names[node]:
        means = np.broadcast_to(marginal.values, (len(weights), model.nodes.levels[node]))
    else:
        points, masses = (_POINTS, _MASSES / _MASSES.sum()) if marginal.sd else ([0], np.ones(1))
        values = model.to_input(node, marginal.values[:, None] + marginal.sd * np.array(points))
        means = values @ masses[:, None]
        within = weights @ np.square(values - means) @ masses
    mean = weights @ means
    between = weights @ np.square(means - mean)
    return np.array([mean, within + between, between / marginal.effective])

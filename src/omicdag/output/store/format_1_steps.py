"""The steps behind a format 1 result, worked out from its settings and tables.

These describe the release that wrote it, so they do not follow today's methods.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Any

from omicdag.core import citations as cite
from omicdag.errors import counted
from omicdag.model.result import Result
from omicdag.wording import in_words, percent

_Step = tuple[str, ...]  # a sentence, then the works that it cites

_ORDERS = (cite.FRIEDMAN_ORDERS, cite.FRIEDMAN_CANDIDATES)
_METHODS = {
    "consensus": ("Edge probabilities were estimated by sampling node orders", *_ORDERS),
    "anneal": ("The network was found by simulated annealing over node orders", *_ORDERS),
    "exact": ("The highest-scoring network was found by dynamic programming", cite.SILANDER),
    "causnet": ("The network was found by CausNet", cite.SHARMA),
    "lbn": ("The network was assembled from local Bayesian networks", cite.LIU),
    "tlbsla": ("A tree-like network was grown from a root with TL-BSLA", cite.YIN),
    "chow-liu": ("The tree of greatest total mutual information was found", cite.CHOW),
    "sparse-candidate": ("The network was found by Sparse Candidate", cite.FRIEDMAN_CANDIDATES),
}
_SCORES = {
    "bge": ("the BGe score", cite.GEIGER),
    "bgecm": ("the BGeCM score", cite.KASZA),
    "bic": ("the Bayesian information criterion", cite.SCHWARZ),
    "bdeu": ("the BDeu score", cite.HECKERMAN),
    "response": ("a noisy-OR likelihood of which features respond to each perturbation",),
}
_TRANSFORMS = {
    "log2(count / depth + 1)": "Counts were divided by size factors and log-transformed",
    "log2": "The values of {} were log-transformed",
    "gaps filled": "Missing values were imputed in {}",
    "samples rescaled": "Samples were rescaled to even out their noise",
    "normal scores": "Normal scores were taken of {} that failed a normality check",
}
_GROUNDS = {
    "collider": "colliders and the directions that they compel",
    "perturbation": "perturbations",
    "constraint": "the constraints given",
    "outcome": "the outcome's having no children",
    "root": "the choice of the root",
    "method": "the method's own rule",
}


def was_tested(settings: dict[str, Any]) -> bool:
    tests = settings["method"]["name"] in ("tlbsla", "chow-liu", "sparse-candidate")
    return tests and not settings["keep_all"]


def steps_taken(result: Result) -> list[dict[str, Any]]:
    if (result.near_misses["reason"] == "too few samples").any():
        return []
    steps = [*_preparation(result), *_search(result.run), *_selection(result)]
    return [{"text": text, "references": references} for text, *references in steps]


def _preparation(result: Result) -> Iterator[_Step]:
    run, settings = result.run, result.run["settings"]
    if settings["average"]:
        yield (f"Rows with the same {settings['average']} were averaged",)
    used = result.nodes["transform"][result.nodes["dropped"] == ""]
    applied = Counter(step for text in used for step in text.split(", "))
    for step, sentence in _TRANSFORMS.items():
        if applied[step]:
            yield (sentence.format(counted(applied[step], "feature")),)
    hidden = len(run["hidden_factors"])
    if removed := [*settings["adjust"], *[counted(hidden, "hidden factor")] * bool(hidden)]:
        yield (f"The features were adjusted for {in_words(removed)}",)
    if (worth := run["data"].get("sample_worth", 1)) < 1 and settings["score"]:
        yield (f"Each sample counted as {worth:.2g} of an independent one",)
    if settings["perturbed"]:
        yield ("Perturbations were modelled as interventions on their targets",)


def _search(run: dict[str, Any]) -> Iterator[_Step]:
    settings, outcome = run["settings"], run["outcome"]
    method, score = settings["method"], settings["score"]
    text, *works = _METHODS.get(method["name"], (f"The method was {method['name']}",))
    yield (text + _own_settings(method), *works)
    if score:
        text, *works = _SCORES.get(score["name"], (score["name"],))
        yield (f"Networks were compared by {text}{_own_settings(score)}", *works)
    lists = {"regulators": "regulator", "require": "required edge", "forbid": "forbidden edge"}
    limits = [counted(len(settings[name]), noun) for name, noun in lists.items() if settings[name]]
    numbers = {"max_parents": "a limit of {} parents", "edge_penalty": "a penalty of {} an edge"}
    limits += [text.format(settings[name]) for name, text in numbers.items() if settings[name]]
    if limits:
        yield (f"The search was given {in_words(limits)}",)
    if outcome:
        model = {"survival": "Cox", "continuous": "linear"}.get(outcome["kind"], "logistic")
        subject = f"The {outcome['kind']} outcome, {outcome['name']},"
        if method["name"] == "tlbsla":
            yield (f"{subject} was the root",)
        else:
            role = f"had no children and was modelled by {model} regression"
            yield (f"{subject} {role}", *[cite.COX] * (model == "Cox"))


def _own_settings(settings: dict[str, Any]) -> str:
    stated = [
        f"{name.replace('_', ' ')} = {format(value, '.3g') if isinstance(value, float) else value}"
        for name, value in settings.items()
        if name != "name" and type(value) in (int, float, str)
    ]
    return f" ({', '.join(stated)})" if stated else ""


def _selection(result: Result) -> Iterator[_Step]:
    run, settings = result.run, result.run["settings"]
    rate = percent(settings["fdr"]) + ", separately for the outcome's edges" * bool(run["outcome"])
    if settings["resamples"]:
        yield (f"Support is the mean over {counted(settings['resamples'], 'subsample')}",)
    if was_tested(settings):
        yield (f"Each edge had to pass the Benjamini–Hochberg procedure at {rate}", cite.BENJAMINI)
    by_orders = settings["method"]["name"] in ("consensus", "anneal") and not settings["keep_all"]
    if by_orders and run["data"]["kind"] != "discrete" and settings["score"]["name"] != "response":
        yield ("Edges with an absolute partial correlation of 0.1 or less were left out",)
    if settings["resamples"]:
        limit = f", best first, while the mean of 1 − support stayed within {rate}"
        rule = "Edges with support of at least 0.5 were reported"
        yield (rule if settings["keep_all"] else rule + limit,)
    else:
        yield ("No resampling was done, so the share of false edges was not estimated",)
    counts = Counter(result.edges["arrow_reason"])
    if grounds := [f"{text} ({counts[name]:,})" for name, text in _GROUNDS.items() if counts[name]]:
        yield (f"Arrows were assigned from {in_words(grounds)}",)

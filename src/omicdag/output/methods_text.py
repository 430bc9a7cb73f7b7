"""A Methods paragraph for the run, with the works that it cites."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from omicdag.errors import counted
from omicdag.families.scores import SCORES
from omicdag.methods.catalogue import METHODS
from omicdag.model.result import Result
from omicdag.output.summary import has_edge_test
from omicdag.pipeline.selection import SMALLEST_PARTIAL_CORRELATION
from omicdag.version import __version__
from omicdag.wording import in_words, percent

_REFERENCES = {
    "chow": "Chow CK, Liu CN (1968). Approximating discrete probability distributions with "
    "dependence trees. IEEE Transactions on Information Theory 14:462–467.",
    "cox": "Cox DR (1972). Regression models and life-tables. Journal of the Royal Statistical "
    "Society B 34:187–220.",
    "order": "Friedman N, Koller D (2003). Being Bayesian about network structure. A Bayesian "
    "approach to structure discovery in Bayesian networks. Machine Learning 50:95–125.",
    "candidate": "Friedman N, Nachman I, Pe’er D (1999). Learning Bayesian network structure from "
    "massive datasets: the “sparse candidate” algorithm. Uncertainty in Artificial Intelligence, "
    "206–215.",
    "geiger": "Geiger D, Heckerman D (2002). Parameter priors for directed acyclic graphical "
    "models and the characterization of several probability distributions. Annals of Statistics "
    "30:1412–1440.",
    "heckerman": "Heckerman D, Geiger D, Chickering DM (1995). Learning Bayesian networks: the "
    "combination of knowledge and statistical data. Machine Learning 20:197–243.",
    "hochberg": "Benjamini Y, Hochberg Y (1995). Controlling the false discovery rate: a practical "
    "and powerful approach to multiple testing. Journal of the Royal Statistical Society B "
    "57:289–300.",
    "kasza": "Kasza J, Glonek G, Solomon P. Estimating Bayesian networks for high-dimensional "
    "data with complex mean structure and random effects.",
    "liu": "Liu F, Zhang SW, Guo WF, Wei ZG, Chen L (2016). Inference of gene regulatory network "
    "based on local Bayesian networks. PLoS Computational Biology 12:e1005024.",
    "schwarz": "Schwarz G (1978). Estimating the dimension of a model. Annals of Statistics "
    "6:461–464.",
    "sharma": "Sharma N, Millstein J (2023). CausNet: generational orderings based search for "
    "optimal Bayesian networks via dynamic programming with parent set constraints. "
    "BMC Bioinformatics 24:46.",
    "silander": "Silander T, Myllymäki P (2006). A simple approach for finding the globally "
    "optimal Bayesian network structure. Uncertainty in Artificial Intelligence, 445–452.",
    "yin": "Yin W, Garimalla S, Moreno A, et al. (2015). A tree-like Bayesian structure learning "
    "algorithm for small-sample datasets from complex biological model systems. "
    "BMC Systems Biology 9:49.",
}
_METHODS = {
    "consensus": "Edge probabilities were estimated by sampling node orders [order], with each "
    "node's parents drawn from an iteratively revised list of candidates [candidate]",
    "anneal": "A high-scoring network was found by simulated annealing over node orders [order], "
    "with each node's parents drawn from an iteratively revised list of candidates [candidate]",
    "exact": "The highest-scoring network was found by dynamic programming [silander]",
    "causnet": "The network was found by CausNet, which screens for possible parents and then "
    "applies dynamic programming [sharma]",
    "lbn": "The network was assembled from local Bayesian networks and pruned by conditional "
    "mutual information [liu]",
    "tlbsla": "A tree-like network was grown from a root by mutual information with TL-BSLA [yin]",
    "chow-liu": "The tree of greatest total mutual information was found [chow]",
    "sparse-candidate": "The network was found by the Sparse Candidate algorithm [candidate]",
}
_PREPARATION = {
    "log2(count / depth + 1)": "Counts were divided by size factors and log-transformed.",
    "log2": "The values of {} were log-transformed.",
    "gaps filled": "Missing values were imputed in {}.",
    "samples rescaled": "Samples were rescaled to even out their noise.",
    "normal scores": "Rank-based normal scores were taken of {} that failed a normality check.",
}
_SCORES = {
    "bge": "the Bayesian Gaussian equivalent (BGe) score [geiger]",
    "bgecm": "the BGeCM score, which treats covariates as random effects [kasza]",
    "bic": "the Bayesian information criterion [schwarz]",
    "response": "a noisy-OR likelihood of which features respond to each perturbation",
    "bdeu": "the Bayesian Dirichlet equivalent uniform (BDeu) score [heckerman]",
}


@dataclass(frozen=True)
class MethodsText:
    paragraph: str
    references: list[str]  # numbered from 1


class _Citations:
    """Numbers each work in the order of its first mention."""

    def __init__(self) -> None:
        self.keys: list[str] = []

    def number(self, text: str) -> str:
        for key in re.findall(r"\[(\w+)\]", text):
            if key not in self.keys:
                self.keys.append(key)
            text = text.replace(f"[{key}]", f"[{self.keys.index(key) + 1}]")
        return text


def methods_text(result: Result) -> MethodsText:
    run, citations = result.run, _Citations()
    settings, data = run["settings"], run["data"]
    if result.edges.empty and (result.near_misses["reason"] == "too few samples").any():
        return MethodsText("No search was run, since there are too few samples.", [])
    sentences = [
        f"A Bayesian network over {counted(data['features'], 'feature')} was learned from "
        f"{counted(data['samples'], 'sample')} with omicdag "
        f"{run['versions'].get('omicdag', __version__)} (random seed {settings['seed']}).",
        *_preparation(result),
        *_adjustment(run),
        *_search(settings, citations),
        *_constraints(settings),
        *_outcome(run, citations),
        *_selection(run, citations),
    ]
    return MethodsText(" ".join(sentences), [_REFERENCES[key] for key in citations.keys])


def _preparation(result: Result) -> list[str]:
    used = result.nodes["transform"][result.nodes["dropped"] == ""]
    steps = Counter(step for text in used for step in text.split(", "))
    return [
        sentence.format(counted(steps[step], "feature"))
        for step, sentence in _PREPARATION.items()
        if steps[step]
    ]


def _constraints(settings: dict[str, Any]) -> list[str]:
    limits = [
        phrase.format(counted(len(settings[option]), noun))
        for option, noun, phrase in (
            ("regulators", "regulator", "allowed only {} as parents of features"),
            ("require", "edge", "required {}"),
            ("forbid", "edge", "forbade {}"),
        )
        if settings.get(option)
    ]
    if (most := settings.get("max_parents")) is not None:
        limits.append(f"gave each node at most {counted(most, 'parent')}")
    if (penalty := settings.get("edge_penalty")) is not None:
        limits.append(f"charged {penalty:g} log-score units for each edge")
    return [f"The search {in_words(limits)}."] if limits else []


def _adjustment(run: dict[str, Any]) -> list[str]:
    settings, sentences = run["settings"], []
    if settings.get("average"):
        sentences.append(f"Rows with the same {settings['average']} were averaged first.")
    removed = list(settings["adjust"] or [])
    if hidden := len(run["hidden_factors"]):
        removed.append(f"{counted(hidden, 'hidden factor')} estimated from the network's residuals")
    if removed:
        sentences.append(f"The features were adjusted for {in_words(removed)}.")
    if (worth := run["data"].get("sample_worth", 1)) < 1:
        sentences.append(
            f"To allow for faint dependence among all features, each sample counted as {worth:.2g} "
            "of an independent one."
        )
    if settings.get("perturbed"):
        sentences.append("Perturbations were modelled as interventions on their target features.")
    return sentences


def _search(settings: dict[str, Any], citations: _Citations) -> list[str]:
    method, score = settings["method"], settings["score"]
    owner = METHODS[method["name"]]
    sentences = [f"{citations.number(_METHODS[owner.name])}{_own_settings(method, owner)}."]
    if score and owner.scores:
        described = citations.number(_SCORES[score["name"]])
        sentences.append(
            f"Networks were compared by {described}{_own_settings(score, SCORES[score['name']])}."
        )
    return sentences


def _own_settings(settings: dict[str, Any], owner: type) -> str:
    def is_default_flag(name: str) -> bool:
        return isinstance(settings[name], bool) and settings[name] == getattr(owner, name, None)

    stated = [
        f"{name.replace('_', ' ')} = {format(value, '.3g') if isinstance(value, float) else value}"
        for name, value in settings.items()
        if name != "name" and isinstance(value, int | float | str) and not is_default_flag(name)
    ]
    return f" ({', '.join(stated)})" if stated else ""


def _outcome(run: dict[str, Any], citations: _Citations) -> list[str]:
    outcome = run["outcome"]
    if not outcome:
        return []
    if run["settings"]["method"]["name"] == "tlbsla":
        role = "was the root"
    elif outcome["kind"] == "survival":
        role = citations.number("had no children and was modelled by Cox regression [cox]")
    else:
        model = "linear" if outcome["kind"] == "continuous" else "logistic"
        role = f"had no children and was modelled by {model} regression"
    return [f"The {outcome['kind']} outcome, {outcome['name']}, {role}."]


def _selection(run: dict[str, Any], citations: _Citations) -> list[str]:
    """The steps of `pipeline.selection`, in its order."""
    settings, sentences = run["settings"], []
    rate, resampled = percent(settings["fdr"]), bool(settings["resamples"])
    apart = ", separately for the outcome's edges" if run["outcome"] else ""
    if resampled:
        sentences.append(
            f"The search was repeated on {counted(settings['resamples'], 'subsample')}, and an "
            "edge's support is its mean probability across them."
        )
    if has_edge_test(settings):
        sentences.append(
            "Each edge was tested given its target's other parents, and kept if significant among "
            "all possible pairs by the Benjamini–Hochberg procedure "
            f"{citations.number('[hochberg]')} at {rate}{apart}."
        )
    drops_slight = METHODS[settings["method"]["name"]].finds_hidden and not settings["keep_all"]
    if (
        drops_slight
        and settings["score"]["name"] != "response"
        and run["data"]["kind"] != "discrete"
    ):
        sentences.append(
            "Edges between features with an absolute partial correlation of "
            f"{SMALLEST_PARTIAL_CORRELATION} or less were left out."
        )
    if not resampled:
        sentences.append("No resampling was done, so the share of false edges was not estimated.")
    elif settings["keep_all"]:
        sentences.append("Every edge with support of at least 0.5 was reported.")
    else:
        limited = "the mean of 1 − support"
        if run["expected_false_share"] is not None:
            limited = f"the expected share of false edges ({limited})"
        sentences.append(
            "Edges with support of at least 0.5 were reported, best first, while "
            f"{limited} stayed within {rate}{apart}."
        )
    return sentences

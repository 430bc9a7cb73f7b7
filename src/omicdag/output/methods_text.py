"""A Methods paragraph, made from the steps that the run recorded and from nothing else."""

from dataclasses import dataclass

from omicdag.errors import counted
from omicdag.model.comparison import Differences
from omicdag.model.result import Result


@dataclass(frozen=True)
class MethodsText:
    paragraph: str
    references: list[str]  # numbered from 1


def methods_text(result: Result | Differences) -> MethodsText:
    run = result.run
    if not run["methods"]:
        return MethodsText("No search was run, since there are too few samples.", [])
    references = list(dict.fromkeys(work for step in run["methods"] for work in step["references"]))
    sentences = [
        f"A Bayesian network over {counted(run['data']['features'], 'feature')} was learned from "
        f"{counted(run['data']['samples'], 'sample')} with omicdag {run['versions']['omicdag']} "
        f"(random seed {run['settings']['seed']})."
    ]
    for step in run["methods"]:
        numbers = ", ".join(str(references.index(work) + 1) for work in step["references"])
        sentences.append(f"{step['text']} [{numbers}]." if numbers else f"{step['text']}.")
    return MethodsText(" ".join(sentences), references)

"""What preparation did, for the Methods paragraph."""

from collections import Counter

import numpy as np

from omicdag.core.dataset import Dataset
from omicdag.core.decisions import Decisions
from omicdag.core.design import Design
from omicdag.errors import counted
from omicdag.wording import in_words

_STEPS = {
    "log2(count / depth + 1)": "Counts were divided by size factors and log-transformed",
    "log2": "The values of {} were log-transformed",
    "gaps filled": "Missing values were imputed in {}",
    "offset removed": "An offset common to {} was removed from each sample",
    "normal scores": "Rank-based normal scores were taken of {} that failed a normality check",
}


def state_steps(data: Dataset, design: Design, decisions: Decisions) -> None:
    if len(tables := data.features.tables) > 1:
        sizes = [
            f"{name or 'the table'} ({counted(len(nodes), 'feature')} in "
            f"{counted(int(np.sum(data.measured.get(name, data.samples))), 'sample')})"
            for name, nodes in tables.items()
        ]
        decisions.note(f"The nodes come from {in_words(sizes)}")
        decisions.state(f"The nodes came from {in_words(sizes)}, each prepared separately")
    if design.where:
        decisions.state(f"Samples were chosen by {in_words(sorted(dict(design.where)))}")
    steps = Counter(step for name in data.features for step in decisions.transforms.get(name, ()))
    for step, sentence in _STEPS.items():
        if steps[step]:
            decisions.state(sentence.format(counted(steps[step], "feature")))
    if design.average:
        decisions.state(f"Rows with the same {design.average} were averaged first")
    if design.adjust:
        decisions.state(f"The features were adjusted for {in_words(design.adjust)}")
    if design.perturbed:
        decisions.state("Perturbations were modelled as interventions on their target features")

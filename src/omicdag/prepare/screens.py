"""A screen's perturbations, as interventions on features or as nodes of their own."""

from dataclasses import replace

import numpy as np

from omicdag.core.nodes import Nodes
from omicdag.core.stand_ins import MANY_SAMPLES, PERTURBED
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples, suggestion
from omicdag.io.matching import Ids
from omicdag.prepare.extension import extended
from omicdag.prepare.prepare import Prepared
from omicdag.prepare.sheet.perturbations import perturbed_in


def with_perturbations(prepared: Prepared, study: Study) -> Prepared:
    """A data set marks one perturbed feature in a sample. Nodes of 0 and 1 hold all the rest."""
    column, data, decisions = prepared.design.perturbed, prepared.data, prepared.decisions
    if not column:
        return prepared
    samples, controls = perturbed_in(prepared.sheet[column], Ids.of(study))
    if not samples:
        raise InputError(f"{column} names no perturbation, only controls. Leave out --perturbed.")
    number = data.features.number
    measured = [name for name in samples if name in number]
    company = np.sum([np.zeros(data.samples), *(samples[name] for name in measured)], axis=0)
    perturbed, marks = np.full(data.samples, -1), {}
    for name, has in samples.items():
        if name not in number:
            marks[name] = has
            continue
        perturbed[has & (company == 1)] = number[name]
        if (company[has] > 1).any() or (has.sum() >= MANY_SAMPLES and data.levels is None):
            marks[name + PERTURBED] = has
    if data.outcome and data.outcome.name in marks:
        raise InputError(f"{column} names the outcome {data.outcome.name} as perturbed.")

    treated = int(np.any(list(samples.values()), axis=0).sum())
    decisions.note(
        f"{counted(len(samples), 'feature')} perturbed in {counted(treated, 'sample')}, according "
        f"to {column}, with {counted(data.samples - treated, 'control')}",
        examples(controls),
    )
    if unmeasured := [name for name in samples if name not in number]:
        hint = suggestion(unmeasured[0], data.features.names) if len(unmeasured) == 1 else ""
        decisions.note(
            f"{len(unmeasured):,} of those {'is' if len(unmeasured) == 1 else 'are'} not among the "
            "features, and will have outgoing edges only",
            f"{examples(unmeasured)}.{hint}".rstrip("."),
        )
        decisions.state("Each perturbed gene that was not measured became a node of its own")
    prepared = replace(prepared, data=replace(data, perturbed=perturbed))
    if not marks:
        return prepared
    kind = {} if data.levels is None else {"kind": "categorical", "levels": 2}
    nodes = Nodes.of(marks, role="perturbation", **kind)
    return extended(prepared, nodes, np.array(list(marks.values()), np.float64))

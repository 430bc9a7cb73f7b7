"""Testing a network's edges, signals, factors and predictor in a second cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.analysis.replicate.cohort import Cohort
from omicdag.analysis.replicate.factors import tested_factors
from omicdag.analysis.replicate.outcome import tested_predictor, tested_signals
from omicdag.analysis.replicate.replication import COLUMNS, LEVEL, Replication, p_values, verdicts
from omicdag.analysis.replicate.words import outcome_lines
from omicdag.arrays import Ints
from omicdag.core.dataset import Dataset
from omicdag.core.parents import NONE
from omicdag.core.stand_ins import ACTIVITY, OWN_PAST, PAST, PERTURBED, marked, origins
from omicdag.model.lookup import display_names, outcome_name, signs
from omicdag.model.result import Result, typed_table
from omicdag.pipeline.effects.edges import edge_effects
from omicdag.pipeline.recording.decoys import decoy_effects, decoys_of
from omicdag.pipeline.recording.stored_data import dataset_of, features_of
from omicdag.wording import in_words


def replicate(result: Result, cohort: Cohort) -> Replication:
    linked = {*result.edges["source"], *result.edges["target"]}
    found = Replication(
        edges=_tested_edges(result, cohort),
        signals=tested_signals(result, cohort),
        factors=tested_factors(result, cohort),
        decoys=_tested_decoys(result, cohort),
        samples=cohort.data.samples,
        absent={name: reason for name, reason in cohort.absent.items() if name in linked},
        prediction=tested_predictor(result, cohort),
        notes=cohort.notes,
    )
    return replace(found, outcome=tuple(outcome_lines(result, found)))


def _tested_edges(result: Result, cohort: Cohort) -> pd.DataFrame:
    """Each edge whose ends are here, given the same parents as before where they are too."""
    first, data, rows, unsigned = result.edges, cohort.data, dict(cohort.rows), cohort.unsigned
    if data.outcome:
        rows[result.run["outcome"]["name"]] = data.size
        if len(data.outcome.classes) > 2:
            unsigned = unsigned | {result.run["outcome"]["name"]}
    ends = {
        end: np.array([rows.get(name, NONE) for name in names], np.int64)
        for end, names in (("source", _acting(first, rows)), ("target", first["target"]))
    }
    here = first.assign(**ends)[(ends["source"] != NONE) & (ends["target"] != NONE)]
    if len(past := marked(data.features, *OWN_PAST)):
        own = {"source": past, "target": origins(data.features)[past], "in_dag": True}
        here = pd.concat([here[list(own)], pd.DataFrame(own, index=len(first) + past)])
    has_sign = ~first[["source", "target"]].isin(unsigned).any(axis=1).to_numpy()
    return typed_table(
        COLUMNS,
        source=first["source"],
        target=first["target"],
        **verdicts(first, edge_effects(here, data, cohort.prepared), has_sign),
        note=np.array(_notes(result, cohort), object),
    )


def _acting(edges: pd.DataFrame, rows: dict[str, int]) -> list[str]:
    """The node through which each source acts: its past, its being perturbed, or itself."""
    sources = edges["source"]
    if "lag" in edges:
        return list(sources.where(edges["lag"] == 0, sources + PAST))
    by_mark = edges["note"].str.contains("being perturbed") & (sources + PERTURBED).isin(rows)
    return list(sources.mask(by_mark, sources + PERTURBED))


def _tested_decoys(result: Result, cohort: Cohort) -> tuple[int, int]:
    """How many random pairs with no edge replicate, and how many were tested."""
    names, decoys = result.arrays["features"].tolist(), _decoys(result)
    rows = np.array([cohort.rows.get(name, NONE) for name in names], np.int64)[decoys[:, :2]]
    has_sign = np.array([name not in cohort.unsigned for name in names])[decoys[:, :2]].all(axis=1)
    here = (rows != NONE).all(axis=1)
    second = decoy_effects(cohort.data, rows[here])
    before = (decoys[:, 2] * has_sign)[here]
    p = p_values(before * np.abs(signs(second)), signs(second), second["p_value"].to_numpy(float))
    return int((p < LEVEL).sum()), int(np.isfinite(p).sum())


def _decoys(result: Result) -> Ints:
    """Format 1 kept none. Without its data, their signs are unknown and any association counts."""
    if "decoys" in result.arrays:
        return result.arrays["decoys"]
    nodes = features_of(result)
    blank = replace(Dataset.of(np.zeros((len(nodes), 2))), features=nodes)
    ends = result.edges[["source", "target"]].map(lambda name: nodes.number.get(name, len(nodes)))
    data = dataset_of(result) if result.has_data else blank
    return decoys_of(data, ends.to_numpy(np.int64), result.run["settings"]["seed"])


def _notes(result: Result, cohort: Cohort) -> list[str]:
    edges, labels, absent = result.edges, display_names(result), dict(cohort.absent)
    if (outcome := outcome_name(result)) and not cohort.data.outcome:
        absent[outcome] = "not given"
    lost: dict[str, list[str]] = {}
    for source, target in edges.loc[edges["in_dag"], ["source", "target"]].to_numpy():
        if source in cohort.absent:
            lost.setdefault(target, []).append(labels[source])
    notes = []
    for ends in edges[["source", "target"]].to_numpy():
        remarks = [f"{labels[end]} is {absent[end]}" for end in ends if end in absent]
        if not remarks:
            remarks = [
                f"{labels[twin]} stands for its twin {labels[end]}"
                for end in ends
                if (twin := cohort.stand_ins.get(end))
            ]
            if ends[0] + ACTIVITY in cohort.absent:
                remarks.append(f"tested by the level of {labels[ends[0]]}, not its activity")
            if ends[1] in lost:
                remarks.append(f"tested without the absent {in_words(lost[ends[1]])}")
        notes.append("; ".join(remarks))
    return notes

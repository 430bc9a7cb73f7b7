"""Finding a network's features in another study."""

from collections import Counter

import numpy as np

from omicdag.core.decisions import Decisions
from omicdag.core.nodes import SHEET, Nodes
from omicdag.core.study import Study
from omicdag.errors import InputError, counted, examples
from omicdag.io.matching import Ids
from omicdag.io.tables.cells import find_column
from omicdag.model.lookup import display_names
from omicdag.model.result import Result
from omicdag.pipeline.recording.stored_data import features_of
from omicdag.search.signals import is_measured


def measured_features(result: Result) -> Nodes:
    nodes = features_of(result)
    return nodes.take(np.flatnonzero(is_measured(nodes)))


def matched(
    result: Result, study: Study, decisions: Decisions
) -> tuple[dict[str, str], dict[str, str]]:
    """Each feature's id here, by id, another unique name or a twin; and the twins used."""
    labels, features, here = display_names(result), measured_features(result), Ids.of(study)
    uses, claimed = Counter(labels.values()), labels.keys() & set(study.features)
    taken = claimed | (set(study.sheet.columns) - set(study.features))

    def find(name: str) -> str | None:
        if name in claimed:
            return name
        found = here.find(name) or (here.find(labels[name]) if uses[labels[name]] == 1 else [])
        return found[0] if len(found) == 1 and found[0] not in taken else None

    of_sheet = [features[node] for node in features.tables.get(SHEET, ())]
    ids = {name: found for name in features if name not in of_sheet and (found := find(name))}
    rivals = Counter(ids.values())
    ids = {name: found for name, found in ids.items() if rivals[found] == 1}
    if renamed := [f"{name} as {found}" for name, found in ids.items() if found != name]:
        decisions.note(
            f"Matched {counted(len(renamed), 'feature')} by another name", examples(renamed, 3)
        )
    stand_ins = {}
    for twin, name in result.nodes[["name", "alias_of"]].to_numpy():
        if name and name not in ids and (found := find(twin)):
            ids[name], stand_ins[name] = found, twin
    tables = [table for table in features.tables if table not in ("", SHEET)]
    if not ids and len(of_sheet) < len(features):
        remedy = "Check --samples-in, or map their ids with --labels."
        if set(tables) != set(study.tables) and not set(tables) & set(study.tables):
            names = " ".join(f"{table}=FILE" for table in tables) or "FILE, with no name"
            remedy = f"Give the tables as the study had them: {names}."
        raise InputError(
            f"No feature of the network ({examples(features, 3)}) is in the new data "
            f"({examples(study.features, 3)}). {remedy}"
        )
    known = [*study.sheet.columns, *study.features]
    return ids | {
        name: found for name in of_sheet if (found := find_column(name, known))
    }, stand_ins

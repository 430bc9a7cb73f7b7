"""Testing a network's edges, and its outcome's model, in a second cohort."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from omicdag.analysis.replicate.cohort import Cohort
from omicdag.analysis.replicate.replication import COLUMNS, LEVEL, Prediction, Replication
from omicdag.arrays import Bools
from omicdag.core.parents import NONE
from omicdag.core.significance import benjamini_hochberg
from omicdag.families.outcome.discrimination import METRICS, discrimination
from omicdag.model.lookup import display_names, outcome_name, signs
from omicdag.model.result import Result, typed_table
from omicdag.pipeline.effects.edges import edge_effects
from omicdag.pipeline.outcome.predictor import Predictor, feature_columns
from omicdag.pipeline.stored_data import level_names_of
from omicdag.wording import in_words

_ESTIMATES = ["effect", "effect_low", "effect_high", "p_value"]


def replicate(result: Result, cohort: Cohort) -> Replication:
    tests = _Tests(result, cohort)
    linked = {*result.edges["source"], *result.edges["target"]}
    return Replication(
        edges=tests.table(),
        samples=cohort.data.samples,
        absent={name: reason for name, reason in cohort.absent.items() if name in linked},
        prediction=_prediction(result, cohort),
        notes=cohort.notes,
    )


@dataclass(frozen=True, eq=False)
class _Tests:
    result: Result
    cohort: Cohort

    def table(self) -> pd.DataFrame:
        first = self.result.edges
        second = self._estimates().reindex(first.index).astype(float)
        tested = second["p_value"].notna().to_numpy()
        before, now = signs(first), signs(second.assign(effect_type=first["effect_type"]))
        signed = tested & (before != 0) & self._keeps_its_sign()
        agrees, two_sided = before == now, second["p_value"].to_numpy()
        p = np.where(signed, np.where(agrees, two_sided / 2, 1 - two_sided / 2), two_sided)
        adjusted = np.full(len(p), np.nan)
        adjusted[tested] = benjamini_hochberg(p[tested])
        return typed_table(
            COLUMNS,
            **{name: first[name] for name in ("source", "target", "support", "effect_type")},
            **{name: second[name] for name in _ESTIMATES[:3]},
            first_effect=first["effect"],
            sign=np.where(signed, np.where(agrees, "same", "opposite"), ""),
            p_value=p,
            adjusted_p_value=adjusted,
            tested=tested,
            replicates=p < LEVEL,
            note=np.array(self._notes(), object),
        )

    def _estimates(self) -> pd.DataFrame:
        """Of each edge whose ends are here, given the same parents as before where they are too."""
        data, rows = self.cohort.data, dict(self.cohort.rows)
        if data.outcome:
            rows[self.result.run["outcome"]["name"]] = data.size
        edges = self.result.edges
        edges = edges.assign(
            **{
                end: np.array([rows.get(name, NONE) for name in edges[end]], np.int64)
                for end in ("source", "target")
            }
        )
        edges = edges[(edges["source"] != NONE) & (edges["target"] != NONE)]
        return edge_effects(edges, data, self.cohort.prepared)[_ESTIMATES]

    def _keeps_its_sign(self) -> Bools:
        """Whether an edge has one coefficient, which means the same here as before."""
        result, cohort = self.result, self.cohort
        unsigned = set(cohort.stand_ins)  # A twin may be a negative multiple.
        if cohort.data.outcome and len(cohort.data.outcome.classes) > 2:
            unsigned.add(result.run["outcome"]["name"])
        for name, levels in zip(result.arrays["features"], level_names_of(result), strict=False):
            here = cohort.prepared.level_names[cohort.rows[name]] if name in cohort.rows else ()
            if len(levels) != 2 or levels != here:
                unsigned.add(name)
        return ~result.edges[["source", "target"]].isin(unsigned).any(axis=1).to_numpy()

    def _notes(self) -> list[str]:
        edges, labels, cohort = self.result.edges, display_names(self.result), self.cohort
        absent = dict(cohort.absent)
        if (outcome := outcome_name(self.result)) and not cohort.data.outcome:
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
                if ends[1] in lost:
                    remarks.append(f"tested without the absent {in_words(lost[ends[1]])}")
            notes.append("; ".join(remarks))
        return notes


def _prediction(result: Result, cohort: Cohort) -> Prediction | None:
    """Nothing is fitted here: the outcome serves only to judge the first cohort's scores."""
    outcome, prepared = cohort.data.outcome, cohort.prepared
    if outcome is None:
        return None
    predictor = Predictor.of(result.arrays)
    parents = dict.fromkeys(predictor.names[predictor.is_feature].tolist())
    names = [name for name in parents if name in cohort.rows and name not in cohort.stand_ins]
    features = feature_columns(prepared, np.array([cohort.rows[name] for name in names], np.int64))
    columns = [replace(column, name=name) for column, name in zip(features, names, strict=True)]
    spellings = {name.casefold(): name for name in predictor.names[~predictor.is_feature]}
    for column in prepared.covariates.columns:
        columns.append(replace(column, name=spellings.get(column.name.casefold(), column.name)))
    design, supplied = predictor.design(columns, cohort.data.samples)
    used = dict.fromkeys(predictor.names[supplied].tolist())
    covariates = tuple(name for name in used if name not in parents)
    with_features = len(used) > len(covariates)
    return Prediction(
        outcome=result.run["outcome"]["name"],
        metric=METRICS[outcome.kind],
        network=discrimination(outcome, predictor.full @ design) if with_features else None,
        covariates_alone=(
            discrimination(outcome, predictor.baseline @ design) if covariates else None
        ),
        features=tuple(name for name in used if name in parents),
        covariates=covariates,
        left_out=tuple(n for n in dict.fromkeys(predictor.names.tolist()) if n not in used),
    )

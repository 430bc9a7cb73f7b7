"""The outcome's signals and its predictor, in a second cohort."""

from dataclasses import replace

import numpy as np
import pandas as pd

from omicdag.analysis.replicate.cohort import Cohort
from omicdag.analysis.replicate.factors import factor_scores
from omicdag.analysis.replicate.replication import SIGNAL_COLUMNS, Prediction, verdicts
from omicdag.core.regression import project_out, span
from omicdag.families.outcome.discrimination import METRICS, discrimination
from omicdag.model.predictor import Predictor
from omicdag.model.result import Result, typed_table
from omicdag.pipeline.effects.outcome import outcome_effects
from omicdag.prepare.sheet.covariates import Covariates
from omicdag.search.signals import with_factors_as_nodes


def tested_signals(result: Result, cohort: Cohort) -> pd.DataFrame:
    """Each by its likeliest carrier that is measured here, beside those of the others."""
    signals = result.tables.get("signals")
    if signals is None or signals.empty:
        return typed_table(SIGNAL_COLUMNS)
    carriers = list(dict.fromkeys(signals["node"][signals["role"] == "factor"]))
    scores = factor_scores(result, cohort, carriers)
    rows = {name: row for name, row in cohort.rows.items() if name not in cohort.stand_ins}
    rows |= {name: cohort.data.size + at for at, name in enumerate(scores)}
    signals = signals.assign(here=signals["node"].isin(rows) & bool(cohort.data.outcome))
    first = signals.sort_values(["signal", "here"], ascending=[True, False], kind="stable")
    first = first.drop_duplicates("signal").reset_index(drop=True)
    second = pd.DataFrame()
    if len(tested := first[first["here"]].drop_duplicates("node")):
        factors = np.reshape(list(scores.values()), (-1, cohort.data.samples)).T
        nodes = with_factors_as_nodes(
            replace(cohort.data.given({}), values=cohort.prepared.plain, factors=factors)
        )
        second = outcome_effects(
            nodes, np.array([rows[n] for n in tested["node"]], np.int64)
        ).set_axis(tested.index)
    has_sign = ~first["node"].isin(cohort.unsigned) & (len(result.arrays["outcome_classes"]) <= 2)
    lead = first["signal"].map(signals.drop_duplicates("signal").set_index("signal")["node"])
    absent = (
        "none of its nodes is measured here" if cohort.data.outcome else "the outcome is not given"
    )
    notes = np.where(lead == first["node"], "", "stands for the absent " + lead)
    return typed_table(
        SIGNAL_COLUMNS,
        signal=first["signal"],
        node=first["node"],
        **verdicts(first, second, has_sign.to_numpy()),
        note=np.where(first["here"], notes, absent),
    )


def tested_predictor(result: Result, cohort: Cohort) -> Prediction | None:
    """Nothing is fitted here: the outcome serves only to judge the first cohort's scores."""
    outcome, samples = cohort.data.outcome, cohort.data.samples
    if outcome is None or "predictor_full" not in result.arrays:
        return None
    predictor = Predictor.of(result.arrays)
    terms = predictor.terms
    spellings = {name.casefold(): name for name in terms.names[~terms.is_feature].tolist()}
    covariates = [
        replace(column, name=spellings.get(column.name.casefold(), column.name))
        for column in cohort.prepared.covariates.columns
    ]
    values = terms.values([*covariates, *cohort.columns()], samples)
    supplied = ~np.isnan(values).all(axis=1)
    used = dict.fromkeys(terms.names[supplied].tolist())

    # The model cannot allow for this cohort's own batches. That of format 1 allowed for nothing.
    foreign = [c for c in covariates if c.name not in used or not predictor.knows_its_scale]
    numbers = supplied & terms.is_feature & (terms.levels == "")
    centred = np.nan_to_num(values[numbers] - np.nanmean(values[numbers], axis=1, keepdims=True))
    adjusted = project_out(centred, span(Covariates(tuple(foreign), samples).matrix()))
    values[numbers] = np.where(np.isnan(values[numbers]), np.nan, adjusted)

    predictor = predictor.rescaled(values, np.ones(len(values), bool))
    features = tuple(dict.fromkeys(terms.names[supplied & terms.is_feature].tolist()))
    carried = tuple(dict.fromkeys(terms.names[supplied & ~terms.is_feature].tolist()))
    return Prediction(
        outcome=result.run["outcome"]["name"],
        metric=METRICS[outcome.kind],
        network=discrimination(outcome, predictor.scores(values)) if features else None,
        covariates_alone=(
            discrimination(outcome, predictor.baseline_scores(values)) if carried else None
        ),
        features=features,
        covariates=carried,
        left_out=tuple(name for name in dict.fromkeys(terms.names.tolist()) if name not in used),
    )

"""The values behind the report's plots: a byte for each feature and sample, in no known order."""

import base64
import hashlib
from typing import Any

import numpy as np
import pandas as pd

from omicdag.core.stand_ins import ACTIVITY, OWN_PAST, PAST, PERTURBED
from omicdag.model.lookup import of_perturbing
from omicdag.model.result import Result
from omicdag.pipeline.recording.stored_data import features_of, level_names_of

_MOST_POINTS = 600  # in one scatter plot
_MOST_COUNTED = 10_000  # samples in one count table
_MOST_VALUES = 5_000_000  # in the page
_MISSING = 255
_MARK_LEVELS = ("other samples", "perturbed")


class PlottedValues:
    """Holds the features that some pair's plot needs, and never the outcome."""

    def __init__(self, result: Result) -> None:
        self._result, self._features = result, features_of(result)
        self._rows: dict[int, int] = {}  # each feature's row in the page

    def with_rows(self, pairs: pd.DataFrame) -> pd.DataFrame:
        """The pairs with `source_row` and `target_row`, which are -1 where there is no plot."""
        perturbing = of_perturbing(pairs) if "note" in pairs else np.zeros(len(pairs), bool)
        sources = zip(pairs["source"].tolist(), perturbing.tolist(), strict=True)
        return pairs.assign(
            source_row=[
                self._row(name, (PERTURBED, "") if is_perturbing else (PAST, ACTIVITY, ""))
                for name, is_perturbing in sources
            ],
            target_row=[self._row(name, ("",)) for name in pairs["target"].tolist()],
        )

    def _row(self, name: str, marks: tuple[str, ...]) -> int:
        """Of the first of the feature's stand-ins that there is."""
        number = self._features.number
        node = next((number[name + mark] for mark in marks if name + mark in number), None)
        if node is None or self._features.levels[node] > _MISSING or not self._result.has_data:
            return -1
        return self._rows.setdefault(node, len(self._rows))

    def packed(self) -> dict[str, Any] | None:
        if not self._rows:
            return None
        names = [self._features[node] for node in self._rows]
        pasts = ([self._row(name, (mark,)) for mark in OWN_PAST] for name in names)
        own_past = {row: past for row, past in enumerate(pasts) if max(past) >= 0}
        arrays, nodes = self._result.arrays, np.array(list(self._rows))
        features, adjusted = self._features.take(nodes), arrays["adjusted"]
        continuous = ~features.is_discrete
        most = min(_MOST_POINTS if continuous.any() else _MOST_COUNTED, _MOST_VALUES // len(nodes))
        # Seeded by the exact values, which the page lacks, so a reader cannot undo the shuffle.
        seed = int.from_bytes(hashlib.sha256(adjusted[nodes[:20]].tobytes()).digest())
        samples = np.random.default_rng(seed).permutation(adjusted.shape[1])[:most]
        values = adjusted[nodes[:, None], samples].astype(np.float32)
        scaled = values[continuous] - values[continuous].min(axis=1, keepdims=True)
        values[continuous] = scaled * (_MISSING - 1) / scaled.max(axis=1, keepdims=True).clip(1e-30)
        is_mark = features.role == "perturbation"
        marks = arrays.get("sample_unadjusted", adjusted)[nodes[is_mark, None], samples]
        values[is_mark] = marks > marks.min(axis=1, keepdims=True)
        partial = arrays.get("partial_tables", ()), arrays.get("sample_measured", ())
        for table, measured in zip(*partial, strict=True):
            values[np.ix_(features.table == table, ~measured[samples])] = _MISSING
        named = level_names_of(self._result) or [()] * len(self._features)
        levels = [
            _MARK_LEVELS if mark else named[n] for n, mark in zip(nodes, is_mark, strict=True)
        ]
        return {
            "samples": len(samples),
            "allSamples": adjusted.shape[1],
            "levels": [names or None for names in levels],
            "ownPast": own_past,
            "activities": [row for row, name in enumerate(features) if name.endswith(ACTIVITY)],
            "categorical": (features.kind == "categorical").astype(int).tolist(),
            "bytes": base64.b64encode(np.rint(values).astype(np.uint8).tobytes()).decode(),
        }

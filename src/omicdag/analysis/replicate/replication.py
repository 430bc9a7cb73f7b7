"""What a second cohort says of a network, as tables and in plain words."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.significance import benjamini_hochberg
from omicdag.errors import counted, examples
from omicdag.families.outcome.discrimination import Estimate
from omicdag.model.lookup import signs
from omicdag.wording import in_words

LEVEL = 0.05
SAME_FACTOR = 0.7  # Loadings that correlate this well share half their variance.
FEWEST_DECOYS = 20
_VERDICT = {
    "replicates": "bool",
    "tested": "bool",
    "support": "float64",
    "effect_type": "str",
    "first_effect": "float64",
    "effect": "float64",
    "effect_low": "float64",
    "effect_high": "float64",
    "sign": "str",  # same, opposite, or empty where there is none to compare
    "p_value": "float64",  # one-sided where there is a sign
    "adjusted_p_value": "float64",
    "note": "str",
}
COLUMNS = {"source": "str", "target": "str", **_VERDICT}
SIGNAL_COLUMNS = {"signal": "int64", "node": "str", **_VERDICT}
FACTOR_COLUMNS = {
    "factor": "str",
    "label": "str",
    "replicates": "bool",
    "tested": "bool",
    "correlation": "float64",
}


def p_values(before: Ints, now: Ints, two_sided: Floats) -> Floats:
    """One-sided, in the direction of the sign before, where there was one."""
    return np.where(before, np.where(before == now, two_sided / 2, 1 - two_sided / 2), two_sided)


def verdicts(first: pd.DataFrame, second: pd.DataFrame, has_sign: Bools) -> dict[str, Any]:
    """A verdict on each of the first effects, as columns. `second` has those that were tested."""
    estimates = ["effect", "effect_low", "effect_high"]
    second = second.reindex(first.index, columns=[*estimates, "p_value", "effect_type"])
    tested, now = second["p_value"].notna().to_numpy(), signs(second)
    before = signs(first) * (
        tested & has_sign & (second["effect_type"] == first["effect_type"]).to_numpy()
    )
    p, adjusted = (
        p_values(before, now, second["p_value"].to_numpy(float)),
        np.full(len(first), np.nan),
    )
    adjusted[tested] = benjamini_hochberg(p[tested])
    return {
        **{name: first[name] for name in ("support", "effect_type")},
        **{name: second[name] for name in estimates},
        "first_effect": first["effect"],
        "sign": np.where(before, np.where(before == now, "same", "opposite"), ""),
        "p_value": p,
        "adjusted_p_value": adjusted,
        "tested": tested,
        "replicates": p < LEVEL,
    }


@dataclass(frozen=True)
class Prediction:
    """How well the first cohort's model of the outcome does in the second, with nothing refitted.

    Attributes:
        metric: "C-index", "AUC" or "R²".
        network: For the features with the covariates; None if none of them is measured here.
        covariates_alone: None without covariates.
        left_out: The model's features and covariates that the second cohort lacks.
    """

    outcome: str
    metric: str
    network: Estimate | None
    covariates_alone: Estimate | None
    features: tuple[str, ...]
    covariates: tuple[str, ...]
    left_out: tuple[str, ...]

    def __str__(self) -> str:
        lines = [f"{self.metric} for {self.outcome}, with the first cohort's coefficients:"]
        if self.network:
            beside = " and the covariates" if self.covariates else ""
            lines.append(f"  {self.network} from {counted(len(self.features), 'feature')}{beside}")
        else:
            lines.append("  none of the model's features is measured here")
        if self.covariates_alone:
            lines.append(f"  {self.covariates_alone} from {in_words(self.covariates)} alone")
        else:
            lines.append(f"  {0 if self.metric == 'R²' else 0.5:.2f} by chance, with no covariates")
        if self.left_out:
            lines.append(
                f"  Absent or coded otherwise, so taken as average: {examples(self.left_out)}"
            )
        return "\n".join(lines)


@dataclass(frozen=True, eq=False, repr=False)
class Replication:
    """What `Network.replicate` returns. Print it for a summary.

    Attributes:
        edges: One row for each edge of the network, in the same order.
        signals: One row for each of the outcome's signals.
        factors: One row for each hidden factor.
        decoys: How many random pairs with no edge replicate, and how many were tested.
        samples: How many samples of the second cohort were used.
        absent: Why each feature with an edge could not be tested, by id.
        prediction: None unless both cohorts have the outcome.
        notes: Each decision about the second cohort, as a sentence.
        outcome: The verdict on each association with the outcome, as lines of text.
    """

    edges: pd.DataFrame
    signals: pd.DataFrame
    factors: pd.DataFrame
    decoys: tuple[int, int]
    samples: int
    absent: dict[str, str]
    prediction: Prediction | None
    notes: tuple[str, ...]
    outcome: tuple[str, ...] = ()

    @property
    def chance(self) -> float:
        """The share of random pairs that replicate; NaN if too few could be tested."""
        passed, tested = self.decoys
        return passed / tested if tested >= FEWEST_DECOYS else math.nan

    @property
    def share(self) -> float:
        """The share of the tested edges that replicate; NaN if none could be tested."""
        counts = self.counts
        return counts["replicated"] / counts["tested"] if counts["tested"] else math.nan

    @property
    def counts(self) -> dict[str, int]:
        edges = self.edges
        return {
            "edges": len(edges),
            "tested": int(edges["tested"].sum()),
            "signed": int((edges["sign"] != "").sum()),
            "same_sign": int((edges["sign"] == "same").sum()),
            "replicated": int(edges["replicates"].sum()),
            "replicated_after_adjustment": int((edges["adjusted_p_value"] < LEVEL).sum()),
        }

    def as_record(self) -> Any:
        """Everything, as JSON values."""
        record = {
            "samples": self.samples,
            "counts": self.counts,
            "share": self.share,
            "chance": self.chance,
            "decoys": dict(zip(("replicated", "tested"), self.decoys, strict=True)),
            "absent": self.absent,
            "prediction": self.prediction and asdict(self.prediction),
            "notes": self.notes,
            "signals": self.signals.to_dict("records"),
            "factors": self.factors.to_dict("records"),
            "edges": self.edges.to_dict("records"),
        }
        return json.loads(json.dumps(record), parse_constant=lambda _: None)

    def __str__(self) -> str:
        outcome = [*self.outcome, *map(str, filter(None, [self.prediction]))]
        return "\n".join([*outcome, *self._edge_lines(), *self._factor_lines()])

    def __repr__(self) -> str:
        return f"<Replication: {self._edge_lines()[0]}>"

    def _edge_lines(self) -> list[str]:
        counts = self.counts
        tested, signed = counts["tested"], counts["signed"]
        if not counts["edges"]:
            return ["The network has no edge to test."]
        lines = []
        if tested:
            test = f"same sign, one-sided p < {LEVEL}" if signed else f"p < {LEVEL}"
            lines += [
                f"{counts['replicated']:,} of {counted(tested, 'tested edge')} replicate in "
                f"{counted(self.samples, 'sample')} ({self.share:.0%}; {test}).",
                f"So do {self.chance:.0%} of {self.decoys[1]:,} random pairs with no edge, which "
                "is the share to beat."
                if math.isfinite(self.chance)
                else "Too few pairs lack an edge to measure what chance would give.",
                "After Benjamini-Hochberg adjustment, "
                f"{counts['replicated_after_adjustment']:,} of the edges remain.",
            ]
        if signed:
            lines.append(f"The sign is the same for {counts['same_sign']:,} of {signed:,}.")
        if tested > signed:
            unsigned = counted(tested - signed, "edge")
            lines.append(f"With no one sign to compare, {unsigned} had a test of any association.")
        if untested := counts["edges"] - tested:
            lines.append(f"{counted(untested, 'edge')} could not be tested.")
        if self.absent:
            lines.append(f"Absent or unusable here: {examples(self.absent)}.")
        return lines

    def _factor_lines(self) -> list[str]:
        tested = self.factors[self.factors["tested"]]
        if tested.empty:
            return []
        again = tested[tested["replicates"]]
        names = [
            f"{f} ({label})" if label else f for f, label in again[["factor", "label"]].to_numpy()
        ]
        return [
            f"{len(again):,} of {counted(len(tested), 'hidden factor')} are found again, with "
            f"loadings that correlate at {SAME_FACTOR} or more"
            + (f": {examples(names)}." if names else ".")
        ]

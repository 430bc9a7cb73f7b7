"""What a second cohort says of a network, as tables and in plain words."""

import json
import math
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from omicdag.errors import counted, examples
from omicdag.families.outcome.discrimination import Estimate
from omicdag.wording import in_words

LEVEL = 0.05
COLUMNS = {
    "source": "str",
    "target": "str",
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


@dataclass(frozen=True)
class Prediction:
    """How well the first cohort's model of the outcome does in the second, with nothing refitted.

    Attributes:
        metric: "C-index", "AUC" or "R²".
        network: For the outcome's features with the covariates; None without such features.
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
            lines.append("  no feature that is measured here has an edge with it")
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
        samples: How many samples of the second cohort were used.
        absent: Why each feature with an edge could not be tested, by id.
        prediction: None unless both cohorts have the outcome.
        notes: Each decision about the second cohort, as a sentence.
    """

    edges: pd.DataFrame
    samples: int
    absent: dict[str, str]
    prediction: Prediction | None
    notes: tuple[str, ...]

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
            "absent": self.absent,
            "prediction": self.prediction and asdict(self.prediction),
            "notes": self.notes,
            "edges": self.edges.to_dict("records"),
        }
        return json.loads(json.dumps(record), parse_constant=lambda _: None)

    def __str__(self) -> str:
        return "\n".join([*self._edge_lines(), *map(str, filter(None, [self.prediction]))])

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
                f"Chance alone would give {LEVEL:.0%}. After Benjamini-Hochberg adjustment, "
                f"{counts['replicated_after_adjustment']:,} remain.",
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

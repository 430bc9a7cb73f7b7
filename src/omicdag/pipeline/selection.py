"""Which pairs are reported as edges, and why each of the others is not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats
from omicdag.core.citations import BENJAMINI
from omicdag.core.dataset import Dataset
from omicdag.core.significance import discoveries
from omicdag.core.stand_ins import OWN_PAST, marked
from omicdag.pipeline.effects.edges import edge_effects
from omicdag.pipeline.pairs import MAJORITY, with_dag
from omicdag.pipeline.planning.plan import Plan
from omicdag.wording import percent


@dataclass(frozen=True, eq=False)
class Selection:
    """Applies a plan's limits. `data` has the hidden factors that the plan's lacks."""

    plan: Plan
    data: Dataset

    def split(self, pairs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edges with their effects, and the other pairs, each with `why_not`."""
        settings = self.plan.settings
        why_not = pairs["doubt"].astype(object).replace("", "support below 0.5")
        why_not[pairs["support"] >= MAJORITY] = ""
        edges = self._estimated(pairs[why_not == ""])
        if not settings.keep_all:
            # Parents chosen by chance make each other look significant, so the test is repeated.
            while settings.method.needs_edge_test and len(failed := self._failing(edges)):
                why_not[failed] = "not significant among all pairs, at --fdr"
                edges = self._estimated(pairs[why_not == ""])
            if settings.method.needs_edge_test:
                self._state_test()
            optional = ~edges["assumed"]
            why_not[edges.index[optional & self._negligible(edges)]] = "a negligible effect"
            left = edges[optional & (why_not[edges.index] == "")]
            for _, group in left.groupby(self._has_outcome(left)):
                beyond = group.index[~within_rate(group["support"].to_numpy(), settings.fdr)]
                why_not[beyond] = "it would raise the share of false edges above --fdr"
        self._state_cut()
        if settings.max_parents is not None:  # An average of networks can pass their limit.
            is_settled = edges["directed"] | (edges["leaning"] == 1)
            is_settled &= ~edges["source"].isin(marked(self.data.features, *OWN_PAST))
            arrows = edges[is_settled & (why_not[edges.index] == "")]
            surplus = arrows.groupby("target").cumcount() >= settings.max_parents
            why_not[arrows.index[surplus & ~arrows["assumed"]]] = "beyond --max-parents"
        if (why_not == "").sum() < len(edges):
            edges = self._estimated(pairs[why_not == ""])
        return edges, pairs.assign(why_not=why_not)[why_not != ""]

    def _negligible(self, edges: pd.DataFrame) -> Bools:
        smallest = self.plan.settings.method.smallest_effect
        if (
            not smallest
            or self.data.levels is not None
            or not self.plan.problem.score.is_regression
        ):
            return np.zeros(len(edges), bool)
        self._state(
            f"Edges between features with an absolute partial correlation of {smallest} or less "
            "were left out"
        )
        return np.asarray(edges["size"] <= smallest)

    def _state(self, sentence: str, *references: str) -> None:
        self.plan.prepared.decisions.state(sentence, *references)

    def _state_test(self) -> None:
        self._state(
            "Each edge was tested given its target's other parents, and kept if significant among "
            f"all possible pairs by the Benjamini–Hochberg procedure at {self._rate}",
            BENJAMINI,
        )

    def _state_cut(self) -> None:
        settings, limited = self.plan.settings, "the mean of 1 − support"
        if settings.method.gives_posterior:
            limited = f"the expected share of false edges ({limited})"
        if not settings.resamples:
            self._state("No resampling was done, so the share of false edges was not estimated")
        elif settings.keep_all:
            self._state("Every edge with support of at least 0.5 was reported")
        else:
            self._state(
                "Edges with support of at least 0.5 were reported, best first, while "
                f"{limited} stayed within {self._rate}"
            )

    @property
    def _rate(self) -> str:
        apart = ", separately for the outcome's edges" if self.data.outcome else ""
        return percent(self.plan.settings.fdr) + apart

    def _has_outcome(self, pairs: pd.DataFrame) -> Bools:
        return np.asarray((pairs[["source", "target"]] == self.data.size).any(axis=1))

    def _failing(self, edges: pd.DataFrame) -> pd.Index:
        rules, rate = self.plan.problem.rules, self.plan.settings.fdr
        p_values, outcome = edges["p_value"].to_numpy(float), self._has_outcome(edges)
        passed = np.zeros(len(edges), bool)
        passed[~outcome] = discoveries(p_values[~outcome], rate, rules.possible_pairs())
        passed[outcome] = discoveries(p_values[outcome], rate, self.data.size)
        return edges.index[~passed & ~edges["assumed"]]

    def _estimated(self, pairs: pd.DataFrame) -> pd.DataFrame:
        edges = with_dag(pairs, self.data.size + 1)
        edges = edges.join(edge_effects(edges, self.data, self.plan.prepared))
        notes = zip(edges["note"], edges["remark"], strict=True)
        return edges.assign(note=["; ".join(filter(None, both)) for both in notes])


def within_rate(support: Floats, rate: float) -> Bools:
    """Of supports in falling order, the longest list whose mean of 1 - support is within `rate`."""
    return np.asarray(np.cumsum(1 - support) <= (rate + 1e-12) * np.arange(1, len(support) + 1))

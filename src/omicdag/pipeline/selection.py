"""Which pairs are reported as edges, and why each of the others is not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats
from omicdag.core.dataset import Dataset
from omicdag.core.significance import discoveries
from omicdag.families.scores import Response
from omicdag.pipeline.effects.edges import edge_effects
from omicdag.pipeline.pairs import MAJORITY, with_dag
from omicdag.pipeline.plan import Plan

# With very many samples, slight curvature is enough to make a significant edge.
SMALLEST_PARTIAL_CORRELATION = 0.1
LEVEL = 0.05


@dataclass(frozen=True, eq=False)
class Selection:
    """Applies a plan's limits. `data` has the hidden factors that the plan's lacks."""

    plan: Plan
    data: Dataset

    def split(self, pairs: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """The edges with their effects, and the other pairs, each with `why_not`."""
        settings = self.plan.settings
        why_not = pd.Series("support below 0.5", pairs.index, object)
        why_not[pairs["support"] >= MAJORITY] = ""
        edges = self._estimated(pairs[why_not == ""])
        if not settings.keep_all:
            # Parents chosen by chance make each other look significant, so the test is repeated.
            while settings.method.needs_edge_test and len(failed := self._failing(edges)):
                why_not[failed] = "not significant among all pairs, at --fdr"
                edges = self._estimated(pairs[why_not == ""])
            optional = ~edges["assumed"]
            why_not[edges.index[optional & self._negligible(edges)]] = "a negligible effect"
            left = edges[optional & (why_not[edges.index] == "")]
            for _, group in left.groupby(self._has_outcome(left)):
                beyond = group.index[~within_rate(group["support"].to_numpy(), settings.fdr)]
                why_not[beyond] = "it would raise the share of false edges above --fdr"
        if settings.max_parents is not None:  # An average of networks can pass their limit.
            arrows = edges[edges["directed"] & (why_not[edges.index] == "")]
            surplus = arrows.groupby("target").cumcount() >= settings.max_parents
            why_not[arrows.index[surplus & ~arrows["assumed"]]] = "beyond --max-parents"
        if (why_not == "").sum() < len(edges):
            edges = self._estimated(pairs[why_not == ""])
        return edges, pairs.assign(why_not=why_not)[why_not != ""]

    def _negligible(self, edges: pd.DataFrame) -> Bools:
        settings, among = self.plan.settings, ~self._has_outcome(edges)
        if self.data.levels is not None:
            # In many small groups, the score mistakes what a group shares for dependence.
            return np.asarray(among & self.data.groups.any() & (edges["p_value"] > LEVEL))
        regressed = settings.method.finds_hidden and not isinstance(settings.score, Response)
        return np.asarray(regressed & (edges["size"] <= SMALLEST_PARTIAL_CORRELATION))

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
        return edges.join(edge_effects(edges, self.data, self.plan.prepared))


def within_rate(support: Floats, rate: float) -> Bools:
    """Of supports in falling order, the longest list whose mean of 1 - support is within `rate`."""
    return np.asarray(np.cumsum(1 - support) <= (rate + 1e-12) * np.arange(1, len(support) + 1))

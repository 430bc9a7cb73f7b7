"""How well `--regulators` and `--prior` rank known regulation. Suite `regulation` times GENIE3."""

import numpy as np
import pandas as pd
from scipy.cluster.hierarchy import fcluster, linkage

import omicdag as od
from benchmarks.harness import Table, measure
from omicdag.analysis.evaluate import curve_areas

BACTERIA = "bsubtilis", "ecoli_m3d"
OTHERS = "yeast_gasch_stress", "beeline_mdc", *(f"dream4_multifactorial_{n}" for n in (1, 2, 3))
BLOCKS = 40


def run(context):
    cases = {name: Case(context, name) for name in (BACTERIA[1:] if context.quick else BACTERIA)}
    others = (Case(context, name) for name in (OTHERS[-1:] if context.quick else OTHERS))
    plain = {name: case.learn() for name, case in cases.items()}
    rows = [case.row(plain[name]) for name, case in cases.items()]
    yield Table("regulators", rows + [case.row(case.learn()) for case in others])
    rows = [row for name, case in cases.items() for row in priors(case, plain[name], context.seed)]
    yield Table("priors", rows)


class Case:
    def __init__(self, context, name):
        self.name, self.data = name, context.expression(f"grn/{name}")
        listed = context.folder(f"grn/{name}") / "regulators.txt"
        self.regulators = listed.read_text().split() if listed.exists() else None
        self.sources = len(self.regulators or self.data.columns)
        self.gold = [(a, b) for a, b in context.gold(f"grn/{name}") if a != b]

    def learn(self, prior=None):
        return od.learn(self.data, regulators=self.regulators, prior=prior, threads=1)

    def row(self, network):
        metrics, top = measure(network, self.gold, self.data.columns), network.ranking.head(100)
        return {
            "Data": f"`{self.name}`",
            "AUPR": self.aupr(network.ranking, set(self.data)),
            "By chance": f"{len(self.gold) / self.sources / self.data.shape[1]:.3f}",
            "Top 100 known": self.known(top).mean(),
            "Edges": metrics["edges"],
            "Edges known": metrics["ppv"],
        }

    def known(self, pairs):
        return pd.MultiIndex.from_frame(pairs[["source", "target"]]).isin(self.gold)

    def aupr(self, ranking, targets):
        """Among the pairs of a regulator and one of these genes."""
        ranking = ranking[ranking["target"].isin(targets)]
        true, pairs = sum(b in targets for _, b in self.gold), self.sources * len(targets)
        areas = curve_areas(ranking["score"].to_numpy(), self.known(ranking), true, pairs)
        return f"{areas['aupr']:.3f}"


def priors(case, plain, seed):
    """Half of the genes lend their known edges, and the other half are scored."""
    rng, genes = np.random.default_rng(seed), case.data.columns
    standard = ((case.data - case.data.mean()) / case.data.std()).fillna(0)
    block = fcluster(linkage(standard.T, "ward"), BLOCKS, "maxclust") - 1
    splits = {
        "Genes at random": rng.permutation(len(genes)) % 2 == 0,
        "Co-expressed blocks": rng.permutation(BLOCKS)[block] % 2 == 0,
    }
    for split, lends in splits.items():
        held_out = set(genes[~lends])
        prior = [(a, b) for a, b in case.gold if b not in held_out]
        sizes = pd.Series([a for a, _ in prior], name="source").value_counts().rename("score")
        by_size = sizes.reset_index().merge(genes.to_frame(name="target"), how="cross")
        runs = {split: prior}
        if split == "Genes at random":
            moved = dict(zip(genes[lends], rng.permutation(genes[lends]), strict=True))
            runs["The same, targets shuffled"] = [(a, moved[b]) for a, b in prior if b in moved]
        for label, believed in runs.items():
            network = case.learn(believed)
            edges = network.edges[network.edges["target"].isin(held_out)]
            before = plain.edges[plain.edges["target"].isin(held_out)]
            yield {
                "Data": f"`{case.name}`",
                "Prior": label,
                "Trust": network.run["search"]["prior"]["regulon_trust"],
                "AUPR": case.aupr(network.ranking, held_out),
                "With no prior": case.aupr(plain.ranking, held_out),
                "By regulon size": case.aupr(by_size, held_out),
                "Edges known / not": _tally(case, edges),
                "The same with no prior": _tally(case, before),
            }


def _tally(case, edges):
    return f"{case.known(edges).sum()} / {(~case.known(edges)).sum()}"

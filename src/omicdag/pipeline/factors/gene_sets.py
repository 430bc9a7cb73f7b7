"""Which gene sets are over-represented among a factor's leading features."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from omicdag.arrays import Floats, Ints
from omicdag.core.nodes import Nodes
from omicdag.io.matching import Ids

# The share of a table that may be a programme, at each end; and then a whole cell type.
CUTS = (("high", 0.05), ("low", 0.05), ("high", 0.2))
FEWEST_LEADING = 10
FEWEST_MEMBERS = 3
LEVEL = 0.01  # For any false name at all, since a name is believed at a glance.
MOST_LISTED = 3


def members_of(
    sets: Mapping[str, Sequence[str]], features: Nodes, labels: Mapping[str, str]
) -> dict[str, Ints]:
    """The features of each set that has enough. Case is ignored, so mouse symbols match too."""
    number = {name.upper(): at for at, name in enumerate(features)}
    shown = {name.upper(): label.upper() for name, label in labels.items()}
    ids = Ids(number, shown, [table.upper() for table in features.tables])
    genes = {gene for members in sets.values() for gene in members}
    found = {gene: [number[name] for name in ids.find(gene.upper())] for gene in genes}
    matched = {
        name: np.unique([at for gene in sets[name] for at in found[gene]]) for name in sorted(sets)
    }
    return {name: own for name, own in matched.items() if len(own) >= FEWEST_MEMBERS}


def enriched(
    loadings: Floats, tables: Sequence[Ints], members: Mapping[str, Ints]
) -> list[list[dict[str, Any]]]:
    """For each factor, the sets that pass a hypergeometric test at either end, best first.

    A factor is tested among the features of its own table, and the p-values are corrected by
    Bonferroni's rule for every factor, cut and set.
    """
    from scipy.stats import hypergeom

    names, tests = list(members), len(CUTS) * len(members) * loadings.shape[1]
    owner = np.arange(len(names)).repeat([len(own) for own in members.values()])
    listed = np.concatenate(list(members.values()))

    def counts(among: Ints) -> Ints:
        return np.bincount(owner[np.isin(listed, among)], minlength=len(names))

    found = []
    for column, table in zip(loadings.T, tables, strict=True):
        order, sizes = table[np.argsort(-column[table], kind="stable")], counts(table)
        hits = []
        for end, share in CUTS:
            leading = min(max(round(share * len(table)), FEWEST_LEADING), len(table) // 2)
            overlap = counts(order[:leading] if end == "high" else order[-leading:])
            p_values = hypergeom.sf(overlap - 1, len(table), sizes, leading) * tests
            for at in np.flatnonzero(p_values < LEVEL):
                hit = {"name": names[at], "end": end, "overlap": overlap[at], "size": sizes[at]}
                hits.append(((share, p_values[at]), hit | {"p_value": p_values[at]}))
        best: dict[str, dict[str, Any]] = {}
        for _, hit in sorted(hits, key=lambda ranked: ranked[0]):
            best.setdefault(hit["name"], hit)
        found.append(list(best.values())[:MOST_LISTED])
    return found


def labels_of(found: Sequence[Sequence[Mapping[str, Any]]], tables: Sequence[str]) -> list[str]:
    """Each factor's best set, unless another factor of its table matches that set better.

    A strong programme leaves a trace in many small factors, which are not that programme.
    """
    best: dict[tuple[str, str], float] = {}
    for table, hits in zip(tables, found, strict=True):
        for hit in hits:
            best[table, hit["name"]] = min(best.get((table, hit["name"]), 1), hit["p_value"])
    return [
        f"{'low ' * (hits[0]['end'] == 'low')}{hits[0]['name']}"
        if hits and hits[0]["p_value"] == best[table, hits[0]["name"]]
        else ""
        for table, hits in zip(tables, found, strict=True)
    ]

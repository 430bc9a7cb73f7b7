"""What was perturbed in each sample, and screens in which nobody said so."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats
from omicdag.io.matching import Ids

_CONTROL = re.compile(
    r"(si|sh|sg)?(neg(ative)?|nt|nc|(neg|negative|nt|wt|no)?(control|ctrl|ctl|ctr)s?|ntc|none|wt"
    r"|wildtype|mock|non?target(ing|ed)?(control|ctrl)?|scr(ambled?)?|untreated|unperturbed"
    r"|untransduced|vehicle|dmso|empty(vector)?|ev|vector|parental|safe(harbou?r|targeting)?"
    r"|intergenic|aavs|rosa|e?gfp|lacz|luc(iferase)?|observational|baseline)(sg|g|guide)?"
)
_SEVERAL = re.compile(r"\s*[+,;|&/]\s*")
_GUIDE = re.compile(r"([-_. ](sg|g|guide|sh|si)(RNA)?[-_ ]?|(?<=[A-Z\d])s?g)\d+$")
_HOW = r"(?i:ko|kd|oe|ox|del|null|knock-?(?:out|down)|over-?expression|crispr[ia]?)"
_DECORATION = re.compile(rf"^(si|sh|sg|[Δ∆]|{_HOW}[-_ ])|([Δ∆]|[-_ ]{_HOW}|[-_]\d+)$")


def perturbed_in(cells: "pd.Series[str]", ids: Ids) -> tuple[dict[str, Bools], list[str]]:
    """The samples of each perturbed gene, by its id if it has one, and the labels of controls."""
    codes, labels = pd.factorize(cells.fillna("").str.strip())
    folded = {name.casefold(): name for name in sorted(ids)}
    holders, controls = defaultdict(list), []
    for code, label in enumerate(labels):
        for gene in (genes := _genes(label, ids, folded)):
            holders[gene].append(code)
        if label and not genes:
            controls.append(label)
    return {gene: np.isin(codes, holders[gene]) for gene in sorted(holders)}, sorted(controls)


def _genes(label: str, ids: Ids, folded: dict[str, str]) -> list[str]:
    """An id wins over any reading of it, so that a feature may be called NT or A+B."""
    if found := ids.find(label):
        return found
    letters = re.sub(r"[\W\d_]", "", label).casefold()
    if _CONTROL.fullmatch(letters) or label in ("", "-", "0"):
        return []
    parts = _SEVERAL.split(label.replace("-/-", "").replace("+/-", ""))
    if parts != [label]:
        return [gene for part in parts for gene in _genes(part, ids, folded)]
    gene = _GUIDE.sub("", label) or label
    for name in (gene, _DECORATION.sub("", gene)):
        if found := ids.find(name) or ids.find(folded.get(name.casefold(), "")):
            return found
    parts = re.split(r"[_ ]", gene)
    if all(part in ids or not _genes(part, ids, folded) for part in parts if len(parts) > 1):
        return [gene] if len(parts) == 1 else [id_ for part in parts for id_ in ids.find(part)]
    return [gene]


def screen_hint(values: Floats, features: Sequence[str], sheet: pd.DataFrame) -> str | None:
    """A message if the sheet names features, or each sample has lost a feature of its own."""
    for name, cells in sheet.items():
        named = cells.dropna().drop_duplicates()
        if len(named) >= 3 and named.isin(features).mean() > 0.8 and not named.str.isdigit().all():
            return f"Column {name} names features: if they were perturbed, say --perturbed {name}"
    if not 8 <= values.shape[1] <= 5 * len(values) or values.min() < 0:
        return None
    quartiles = np.quantile(values, [0.25, 0.5], axis=1)
    steady = quartiles[0] > 0.75 * quartiles[1]
    second = np.quantile(values, 0.05, axis=1, method="higher")
    lost = steady & (values.min(axis=1) < 0.2 * quartiles[1]) & (second > 0.5 * quartiles[1])
    if len(np.unique(values[lost].argmin(axis=1))) >= max(0.4 * values.shape[1], 0.7 * lost.sum()):
        return (
            "This looks like a knock-out screen: most samples lack one feature of their own. "
            "If so, name that feature in a column of the sheet and give it to --perturbed"
        )
    return None

"""Headers that repeat a pattern, with several quantities for each sample."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from omicdag.errors import InputError, examples
from omicdag.io.options import ReadOptions
from omicdag.io.tables.likeness import Likeness

Groups = dict[str, dict[int, str]]  # For each quantity, the name of the sample in each column.

_SEPARATOR = re.compile(r"[ ._:|-]+")
# The quantities that one would analyse, the usual ones first.
_AMOUNTS = (
    r"counts?|reads|numreads",
    r"lfq|maxlfq|beta",
    r"signal|intensity|intensities|abundances?|area|expression|expr|quantity|npx|value|ratio",
    r"tpm",
    r"cpm|fpkm|rpkm",
)
# What is said about an amount.
_REMARKS = (
    r"p|pval|pvalue|q|qvalue|detection|sd|se|stderr|stdev|cv|error|call|flag|nbeads|beads|narrays"
    r"|length|cov|coverage|peptides|psms|spectral|score|rt"
)
_VARIANTS = r"norm|normali[sz]ed|scaled|log2?|log10|raw"
# These also name conditions: SD is a diet, RT a therapy, and norm normal tissue.
_DOUBTFUL = {"p", "q", "sd", "se", "cv", "rt", "norm", "raw"}
_PLAIN = "plain"  # The name of the quantity whose columns bear only their sample's name.


def one_quantity(
    names: Mapping[int, str], likeness: Likeness, request: ReadOptions, notes: list[str]
) -> dict[int, str] | None:
    """The chosen quantity's columns with their samples' names, if there are several quantities.

    WT_1, WT_2, KO_1, KO_2 repeat a pattern too, so the words or the values must show more.
    """
    if request.layer == "all":
        return dict(names)
    for groups in _patterns(names):
        if sum(bool(request.matches([names[at] for at in g])) for g in groups.values()) > 1:
            continue
        words = {quantity: _words(quantity) for quantity in groups if quantity != _PLAIN}
        by_words = all(words.values()) and len(set(words.values())) == len(words)
        by_words = by_words and any(found - _DOUBTFUL for found in words.values())
        if by_words or likeness.tells_apart([list(group) for group in groups.values()]):
            usual = _usual(list(groups)) if any(words.values()) else None
            if usual is None and request.layer is None:
                raise InputError(
                    f"{likeness.grid.name} seems to have several quantities for each sample: "
                    f"{examples(groups)}. Set --layer to one of them, or to all if every column "
                    "is a sample."
                )
            offered = sorted(groups, key=lambda quantity: quantity != usual)
            chosen = request.layer_among(offered, likeness.grid.name)
            others = examples(quantity for quantity in groups if quantity != chosen)
            notes.append(f"Took each sample's {chosen} column; --layer can choose {others}.")
            return groups[chosen]
    return None


def _patterns(names: Mapping[int, str]) -> Iterator[Groups]:
    """Ways to read most headers as a sample's name with one of a few endings, or beginnings."""
    for from_end in False, True:
        columns: dict[str, dict[str, int]] = defaultdict(dict)
        for at, name in names.items():
            columns[name][_PLAIN] = at
            for gap in _SEPARATOR.finditer(name, 1):
                parts = name[: gap.start()], name[gap.end() :]
                columns[parts[from_end]][parts[not from_end]] = at
        samples: dict[tuple[str, ...], list[str]] = defaultdict(list)
        for sample, own in columns.items():
            samples[tuple(sorted(own))].append(sample)
        for quantities in sorted(samples, key=len):
            count = len(samples[quantities])
            if min(count, len(quantities)) > 1 and 2 * count * len(quantities) > len(names):
                yield _groups(columns, quantities)


def _groups(columns: Mapping[str, Mapping[str, int]], quantities: tuple[str, ...]) -> Groups:
    """A sample that lacks one quantity keeps the others. The longest ending claims a column."""
    groups: Groups = {quantity: {} for quantity in quantities}
    claimed: set[int] = set()
    for quantity in sorted(quantities, key=lambda q: (q == _PLAIN, -len(q))):
        found = {own[quantity]: sample for sample, own in columns.items() if quantity in own}
        groups[quantity] = {at: found[at] for at in sorted(found.keys() - claimed)}
        claimed.update(found)
    return {quantity: group for quantity, group in groups.items() if group}


def _words(quantity: str) -> frozenset[str]:
    """The words in a name that speak of quantities."""
    words = re.findall(r"[a-z]+\d*", quantity.casefold())
    pattern = "|".join([*_AMOUNTS, _REMARKS, _VARIANTS])
    return frozenset(word for word in words if re.fullmatch(pattern, word))


def _usual(quantities: list[str]) -> str | None:
    """The quantity that most would choose, if one stands out."""

    def rank(quantity: str) -> tuple[bool, int, bool]:
        words = _words(quantity)

        def has(pattern: str) -> bool:
            return any(re.fullmatch(pattern, word) for word in words)

        amount = next((at for at, pattern in enumerate(_AMOUNTS) if has(pattern)), len(_AMOUNTS))
        is_derived = has(_VARIANTS) and "raw" not in words
        return has(_REMARKS), -1 if quantity == _PLAIN else amount, is_derived

    best, second = sorted(quantities, key=rank)[:2]
    return best if rank(best) < rank(second) and not rank(best)[0] else None

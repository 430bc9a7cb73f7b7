"""The sheet's columns: finding them, and telling quantities from categories."""

import re
import unicodedata
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from omicdag.arrays import Bools, Floats, Ints
from omicdag.core.design import Design, Survival
from omicdag.core.limits import MAX_LEVELS
from omicdag.core.study import Study
from omicdag.errors import InputError, examples, suggestion
from omicdag.io.tables.cells import find_column, numbers

_CATEGORY_WORDS = frozenset(
    """batch plate lane run chip slide flowcell pool site centre center cohort study group class
    condition cluster subtype type donor patient subject individual animal mouse litter cage family
    pair replicate genotype strain line id""".split()  # noqa: SIM905
)
_QUANTITY_WORDS = frozenset(
    """age weight height bmi dose size rin score count counts reads depth length level rate ratio
    pressure purity percent pct order""".split()  # noqa: SIM905
)
_UNKNOWN = ("unknown", "not reported", "not available", "missing")
_ALLELES = re.compile(r"(([a-z])/?\2)+", re.IGNORECASE)


@dataclass(frozen=True, eq=False)
class Column:
    """Numbers, or codes into `levels`. Codes follow first appearance, so labels play no part."""

    name: str
    values: Floats
    levels: tuple[str, ...] | None = None

    @property
    def codes(self) -> Ints:
        return self.values.astype(np.int64)

    @property
    def design(self) -> Floats:
        """Samples by columns: the numbers, or an indicator of each level."""
        if self.levels is None:
            return self.values[:, None]
        return np.asarray(self.codes[:, None] == np.arange(len(self.levels)), np.float64)


def locate(study: Study, design: Design) -> tuple[Design, pd.DataFrame]:
    """The design under the columns' true names, and the sheet with the features that it names."""
    sheet = study.sheet.copy()
    actual: dict[str, str] = {}

    def find(name: str) -> str:
        found = find_column(name, list(sheet.columns)) or find_column(name, study.features)
        if found is None:
            has = f"has {examples(sheet.columns, 12)}" if len(sheet.columns) else "is not given"
            hint = suggestion(name, sheet.columns) if len(sheet.columns) else " Use --samples."
            raise InputError(f"There is no column {name!r}: the sample sheet {has}.{hint}")
        if found not in sheet.columns:
            sheet[found] = feature_as_text(study, found)
        return found

    time = design.outcome.time if isinstance(design.outcome, Survival) else ""
    if "+" in time and not find_column(time, [*sheet.columns, *study.features]):
        actual[time], *others = (find(name) for name in time.split("+"))
        for other in others:
            cells = sheet[actual[time]]
            sheet[actual[time]] = cells.mask(absent(cells, design), sheet[other])
    actual |= {name: find(name) for name in design.columns if name not in actual}

    def true(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(sorted({actual[name] for name in names}))

    declared = [
        n for n in (*design.adjust, design.outcome) if actual.get(str(n)) in study.categorical
    ]
    numeric = true(design.numeric)
    categorical = true(
        (*design.categorical, *(str(n) for n in declared if actual[str(n)] not in numeric))
    )
    outcome = design.outcome
    if isinstance(outcome, Survival):
        outcome = Survival(*(actual[name] for name in design.outcome_columns))
    elif outcome:
        outcome = actual[outcome]
    design = replace(
        design,
        adjust=true(design.adjust),
        categorical=categorical,
        numeric=numeric,
        average=actual.get(design.average or ""),
        perturbed=actual.get(design.perturbed or ""),
        time=tuple(actual[name] for name in design.time),
        outcome=outcome,
        where=tuple((actual[name], value) for name, value in design.where),
        nodes=tuple(sorted({actual.get(name, name) for name in design.nodes})),
    )
    if both := [name for name in design.nodes if name in design.set_aside]:
        raise InputError(
            f"{both[0]} cannot be in --nodes, since it is also a covariate or part of the outcome."
        )
    return design, sheet


def feature_as_text(study: Study, feature: str) -> "pd.Series[str]":
    values, levels = study.dense([study.features.index(feature)])[:, 0], study.levels.get(feature)
    distinct, codes = np.unique(values, return_inverse=True)
    texts = [None if np.isnan(v) else levels[int(v)] if levels else f"{v:.17g}" for v in distinct]
    return pd.Series(np.array(texts, object)[codes], study.sheet.index, object, feature)


def absent(cells: "pd.Series[str]", design: Design) -> Bools:
    """Which samples have no value. Among numbers, cells such as '-' and 'None' hold none."""
    gaps = cells.isna().to_numpy()
    if cells.name in design.outcome_columns or cells.name not in design.set_aside:
        gaps = gaps | cells.str.casefold().isin(_UNKNOWN).to_numpy()
    values = None if cells.name in design.categorical else numbers(cells.mask(gaps))
    if values is not None and pd.Series(values).nunique() > 2:
        return np.isnan(values)
    return gaps


def categories(cells: "pd.Series[str]") -> Column:
    """A complete column as categories, each under its first spelling."""
    codes, _ = pd.factorize(cells.map({cell: level_key(cell) for cell in cells.unique()}))
    levels = tuple(cells.iloc[np.unique(codes, return_index=True)[1]])
    return Column(str(cells.name), codes.astype(np.float64), levels)


def level_key(cell: str) -> str:
    """One text for Dead, DEAD and 'dead.', and for 1 and 1.0. The genotypes Aa and aa differ."""
    text = re.sub(r"\.0*$", "", " ".join(unicodedata.normalize("NFKC", cell).split()))
    return text if _ALLELES.fullmatch(text) else text.casefold()


def quantities(cells: "pd.Series[str]", remedy: str) -> Floats:
    values = numbers(cells)
    if values is None or not np.isfinite(values).all():
        words = cells[~np.isfinite(_parsed(cells))]
        raise InputError(
            f"Column {cells.name!r} should hold numbers, but has "
            f"{examples(map(repr, words.unique()), 3)}. {remedy}"
        )
    return values


def typed(cells: "pd.Series[str]", design: Design, most_codes: int = MAX_LEVELS) -> Column:
    """A complete column as the user declared it, or else as it looks."""
    name = str(cells.name)
    if name in design.numeric or (
        name not in design.categorical and _is_quantity(cells, most_codes)
    ):
        remedy = f"Correct or empty those cells, or say --categorical {name}."
        return Column(name, quantities(cells, remedy))
    column = categories(cells)
    if len(column.levels or ()) > MAX_LEVELS:
        raise InputError(f"Column {name!r} is over the limit of {MAX_LEVELS:,} categories.")
    return column


def names_groups(name: str) -> bool:
    """Whether numbers under this heading would be mere labels, as those of batches are."""
    return _telling_word(name) in _CATEGORY_WORDS


def _telling_word(name: str) -> str | None:
    """The last one decides: patient_age is a quantity, and age_group is not."""
    words = [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
    return next((w for w in reversed(words) if w in _CATEGORY_WORDS | _QUANTITY_WORDS), None)


def _is_quantity(cells: "pd.Series[str]", most_codes: int) -> bool:
    word, values = _telling_word(str(cells.name)), numbers(cells)
    if values is None:  # A stray word among many numbers is a mistake, not one more category.
        parsed = _parsed(cells)
        many = parsed.nunique() > 10 or word in _QUANTITY_WORDS
        return parsed.notna().mean() > 0.7 and many and word not in _CATEGORY_WORDS
    distinct, counts = np.unique(values, return_counts=True)
    if len(distinct) <= 2 or np.isnan(distinct).any():
        return False
    if word in _QUANTITY_WORDS:
        return True
    whole, repeated = not (distinct % 1).any(), counts.mean() >= 2
    if word in _CATEGORY_WORDS and (whole or repeated):
        return False
    if not whole or not repeated or len(distinct) > most_codes:
        return True
    numbered = distinct[0] in (0, 1) and distinct[-1] - distinct[0] < len(distinct)
    few = len(distinct) <= 10 or (len(distinct) <= 30 and counts.min() >= 3)
    balanced = counts.min() == counts.max()  # The ids of donors, each with its replicates.
    return not (numbered or few or balanced)


def _parsed(cells: "pd.Series[str]") -> "pd.Series[float]":
    return pd.to_numeric(cells.str.replace(",", "."), errors="coerce")

"""Which features a name in a list stands for."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Self

from omicdag.core.study import Study
from omicdag.errors import InputError, examples

_REPEAT = re.compile(r"#\d+$")
# Only these ids have versions: the .1 of AC004556.1 is part of the symbol.
_VERSIONED = re.compile(r"((?:^|:)(?:ENS[A-Z]*\d{11}|[NX][MRP]_\d+))\.\d+(_PAR_Y)?$")
_PARTS = re.compile(r"\s*(?:\||;|///)\s*")


class Ids(Collection[str]):
    """A study's ids under each of their names. As a collection, it holds the names.

    An id also goes by its display name, by each part of TP53|7157 or P1;P2, without its version
    or the #2 of a repeat, and without its table's name.
    """

    def __init__(
        self,
        features: Iterable[str],
        labels: Mapping[str, str] | None = None,
        tables: Collection[str] = (),
        columns: Iterable[str] = (),
    ) -> None:
        """`columns` are those of the sheet, which go by their own names alone."""
        self._named: dict[str, list[str]] = {}
        listed, shown = list(features), labels or {}
        for feature in listed:
            table = feature.partition(":")[0]
            prefix = f"{table}:" if table in tables else ""
            texts = {text.removeprefix(prefix) for text in (feature, shown.get(feature, feature))}
            names = {name for text in texts for name in _names_in(text)}
            for name in names | {prefix + name for name in names}:
                self._named.setdefault(name, []).append(feature)
        self._named |= {column: [column] for column in columns}
        self._exact = frozenset(listed)

    @classmethod
    def of(cls, study: Study) -> Self:
        columns = set(study.sheet.columns) - set(study.features)
        return cls(study.features, study.labels, study.tables, columns)

    def find(self, name: str) -> list[str]:
        """Every id that goes by this name, sorted."""
        return sorted(self._named.get(name) or self._named.get(_unversioned(name), []))

    def one(self, name: str, option: str) -> str:
        """The only id that goes by this name, or the name itself if none does."""
        found = [name] if name in self._exact else self.find(name)
        if len(found) > 1:
            raise InputError(
                f"{option} names {name}, which could be {examples(found)}. Write the one you mean."
            )
        return found[0] if found else name

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and bool(self.find(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._named)

    def __len__(self) -> int:
        return len(self._named)


def _names_in(text: str) -> set[str]:
    if text.isalnum():
        return {text}
    whole = _REPEAT.sub("", text)
    parts = [whole, *_PARTS.split(whole)]
    return {text, *parts, *map(_unversioned, parts)} - {"", "?", "sp", "tr"}


def _unversioned(name: str) -> str:
    return _VERSIONED.sub(r"\1", name)

"""The record of every decision made about the data, and of every step taken."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Self

from omicdag.errors import counted, examples
from omicdag.runtime.progress import watcher

SMALLEST_GROUP = 5  # What is shared without the data describes no fewer samples than this.


@dataclass(frozen=True)
class Statement:
    """A sentence of the Methods paragraph, without its full stop, and the works that it cites."""

    text: str
    references: tuple[str, ...] = ()


@dataclass
class Decisions:
    """Sentences for people, and per feature what became of it."""

    notes: list[str] = field(default_factory=list)
    shareable_notes: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)
    dropped: dict[str, str] = field(default_factory=dict)
    aliases: dict[str, str] = field(default_factory=dict)
    transforms: dict[str, list[str]] = field(default_factory=dict)
    prefix: str = ""

    def about(self, table: str) -> Self:
        """The same record, with the table's name before each note that is made through it."""
        return replace(self, prefix=f"{table}: " if table else "")

    def note(self, sentence: str, private: str = "") -> None:
        """Record a sentence, without its full stop. Sample ids and sheet values go in `private`."""
        sentence = self.prefix + sentence
        self.shareable_notes.append(f"{sentence}.")
        self.note_privately(f"{sentence}: {private}." if private else f"{sentence}.")

    def note_privately(self, line: str) -> None:
        self.notes.append(line)
        watcher().say(line)

    def state(self, sentence: str, *references: str) -> None:
        """Record a step for the Methods paragraph, as it is taken. It may name no sample."""
        self.statements.append(Statement(sentence, references))

    def drop(self, features: Iterable[str], reason: str) -> None:
        if names := list(features):
            self.dropped.update(dict.fromkeys(names, reason))
            self.note(f"Dropped {counted(len(names), 'feature')} ({reason}): {examples(names, 3)}")

    def transformed(self, features: Iterable[str], how: str) -> None:
        for name in features:
            self.transforms.setdefault(name, []).append(how)

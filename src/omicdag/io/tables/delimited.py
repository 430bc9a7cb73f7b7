"""Delimited text as a stream of rows, so that a large file is never held in memory."""

import codecs
import csv
import re
from collections.abc import Generator, Iterator
from contextlib import closing
from itertools import chain, dropwhile
from operator import methodcaller
from pathlib import Path

from omicdag.core import limits
from omicdag.errors import InputError
from omicdag.io.files import decoding
from omicdag.io.source import ID_COLUMNS, Row, Source, is_blank

SEPARATORS = "\t,; "

_CHUNK_BYTES = 2**20
_SAMPLE_CHARACTERS = 20_000
_SAMPLE_LINES = 40
_LONG_LINE = 80  # Characters. A shorter line is split as quickly as it is checked for counts.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")


def open_delimited(path: Path, separators: str = SEPARATORS) -> Source:
    with decoding(path.name, "text"):
        line_count, evidence = _survey(path)
        encoding = _encoding(path, evidence)
        delimiter = _delimiter(path, encoding, separators)
    notes = [f"Read {path.name} as Windows-1252, since it is not UTF-8."] * (encoding == "cp1252")
    return Source(path.name, _rows(path, encoding, delimiter), line_count, delimiter, notes=notes)


def _survey(path: Path) -> tuple[int, bytes]:
    """Enforce the limits before anything is parsed, and keep the first text that is not ASCII."""
    from xopen import xopen

    size = unbroken = 0
    lines = 1
    evidence = b""
    with xopen(path, "rb", threads=0) as stream:
        # Ending a chunk at a line end keeps each UTF-8 character whole.
        while chunk := stream.read(_CHUNK_BYTES) + stream.readline(_CHUNK_BYTES):
            ends = chunk.count(b"\n")
            if b"\r" in chunk:
                ends += chunk.count(b"\r") - chunk.count(b"\r\n") - chunk.count(b"\r\0\n")
            size += len(chunk)
            lines += ends
            unbroken = 0 if ends else unbroken + len(chunk)
            limits.check(path.name, size, limits.MAX_BYTES, "bytes after decompression")
            limits.check(path.name, lines, limits.MAX_LINES, "lines")
            limits.check(path.name, unbroken, limits.MAX_LINE_BYTES, "bytes in a line")
            if not evidence and not chunk.isascii():
                evidence = b"".join(dropwhile(methodcaller("isascii"), chunk.splitlines(True)))
    return lines, evidence


def _encoding(path: Path, evidence: bytes) -> str:
    import chardet

    # A table has too few letters to tell one country's code page from another's.
    found = chardet.detect(evidence, include_encodings=_ENCODINGS)
    if found["encoding"] is None:
        raise _not_text(path)
    return codecs.lookup(found["encoding"]).name


def _not_text(path: Path) -> InputError:
    return InputError(
        f"{path.name} is a binary file, or text in an unknown encoding. "
        "Export the table as UTF-8 text (CSV or TSV) or as xlsx."
    )


def _lines(path: Path, encoding: str) -> Generator[str, None, None]:
    from xopen import xopen

    with decoding(path.name, "text"), xopen(path, "rt", encoding=encoding, threads=0) as stream:
        yield from stream


def _delimiter(path: Path, encoding: str, separators: str) -> str:
    from clevercsv import Detector

    sample = ""
    with closing(_lines(path, encoding)) as lines:
        for line in lines:
            if line.strip() and not line.lstrip('"').startswith(("#", "!", "sep=")):
                sample += line[: _SAMPLE_CHARACTERS - len(sample)]
            if len(sample) >= _SAMPLE_CHARACTERS or sample.count("\n") >= _SAMPLE_LINES:
                break
    if len(_CONTROL.findall(sample)) > 1 + len(sample) / 50:
        raise _not_text(path)
    dialect = Detector().detect(sample.replace("\0", ""), delimiters=list(separators))
    return dialect.delimiter if dialect and dialect.delimiter in list(separators) else "\t"


def _rows(path: Path, encoding: str, delimiter: str) -> Generator[Row, None, None]:
    # MaxQuant's lists of evidence ids outgrow the default.
    csv.field_size_limit(max(csv.field_size_limit(), limits.MAX_LINE_BYTES))
    with closing(_lines(path, encoding)) as lines, decoding(path.name, "a table"):
        yield from _split(path.name, lines, delimiter)


def _split(name: str, lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    line = 1
    for text in lines:
        if len(text) > _LONG_LINE and (row := _ending_in_counts(line, text, delimiter)):
            yield row
            line += 1
            continue
        if delimiter == " " or '"' in text:
            reader = csv.reader(chain([text], lines), delimiter=delimiter, skipinitialspace=True)
            cells, spanned = next(reader), reader.line_num
        else:  # The same cells in two thirds of the time.
            cells, spanned = text.removesuffix("\n").split(delimiter), 1
        if spanned > 1 and _swallowed_rows(cells, delimiter):
            raise InputError(
                f"{name}, line {line}: a quotation mark is not closed, so the lines below it "
                "run together. Remove it."
            )
        if not is_blank(cells):
            yield Row(line, cells)
        line += spanned


def _ending_in_counts(line: int, text: str, delimiter: str) -> Row | None:
    *front, counts = text.removesuffix("\n").split(delimiter, ID_COLUMNS)
    if len(front) < ID_COLUMNS or not (counts[:1] + counts[-1:]).isdecimal():
        return None
    if counts.encode().translate(None, f"0123456789{delimiter}".encode()):
        return None
    if delimiter == " " and "  " in counts:  # Aligned columns, not empty cells.
        return None
    start = delimiter.join(front)
    if delimiter == " " or '"' in start:
        front = next(csv.reader([start], delimiter=delimiter, skipinitialspace=True))
    is_whole = len(front) == ID_COLUMNS and start.count('"') % 2 == 0 and front[-1].strip()
    return Row(line, front, counts, delimiter) if is_whole else None


def _swallowed_rows(cells: list[str], delimiter: str) -> bool:
    """A note may hold a line break, but not a whole row's worth of separators as well."""
    return any("\n" in cell and cell.count(delimiter) >= len(cells) - 1 for cell in cells)

"""Replacing the result in a folder as one step, whatever else the folder holds.

The new files are written to a hidden folder. Renaming that to `.omicdag-complete` is the moment
at which the new result takes over. The old files then move to `.omicdag-earlier`, from where they
return if one will not move, and the new ones take their place. If the process dies during the
moves, `locate` still finds every new file, and the next save finishes the job.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from omicdag.errors import InputError, examples
from omicdag.output.store.record import (
    RECORD,
    RESULT,
    FolderKind,
    check_kind,
    checksum,
    is_unchanged,
    read_record,
    write_record,
)

_WRITING = ".omicdag-writing-"
_COMPLETE = ".omicdag-complete"
_EARLIER = ".omicdag-earlier"


def check_writable(folder: Path, kind: FolderKind = RESULT) -> None:
    """Refuse a folder that cannot take a result of this kind. Nothing is created or changed."""
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another output folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        record = read_record(locate(folder, RECORD))
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another output folder."
        ) from error
    if record:
        check_kind(folder, record, kind)
    if (folder / _COMPLETE / RECORD).exists():
        return  # an interrupted save, which made this check before it began
    ours = {RECORD, *record["files"]} if record else set()
    present = [name for name in (RECORD, *kind.files) if os.path.lexists(folder / name)]
    if in_the_way := [name for name in present if name not in ours or (folder / name).is_dir()]:
        doubt = f", or whose {RECORD} is damaged" * (RECORD in in_the_way)
        raise InputError(
            f"Saving to {folder} would overwrite files that are not part of an {kind.format}"
            f"{doubt}: {examples(in_the_way)}. Move them, or choose another output folder."
        )
    for name in present:
        _move(folder / name, folder / name)  # Windows refuses this while a program holds the file.


def locate(folder: Path, name: str) -> Path:
    """Where one file of the folder's current result is."""
    waiting = folder / _COMPLETE / name
    return waiting if waiting.exists() else folder / name


@contextmanager
def replacing(folder: Path, kind: FolderKind, run: dict[str, Any]) -> Iterator[Path]:
    """Yield an empty folder whose files, with the record of `run`, then become the result."""
    check_writable(folder, kind)
    draft = folder / f"{_WRITING}{os.getpid()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _take_over(folder, kind)
        for abandoned in folder.glob(_WRITING + "*"):
            shutil.rmtree(abandoned)
        try:
            draft.mkdir()
            yield draft
            write_record(draft, kind, run)
            draft.rename(folder / _COMPLETE)
            _take_over(folder, kind)
        except BaseException:
            _take_over(folder, kind)
            shutil.rmtree(draft, ignore_errors=True)
            raise
    except OSError as error:
        raise InputError(
            f"Cannot save to {folder}: {error.strerror}. Put that right, or choose another folder."
        ) from error


def _take_over(folder: Path, kind: FolderKind) -> None:
    """Safe to repeat after an interruption at any point."""
    complete, earlier = folder / _COMPLETE, folder / _EARLIER
    if record := read_record(complete / RECORD):
        # The record leaves first and arrives last, so the files beside one are always its own.
        waiting = [name for name in (*kind.files, RECORD) if (complete / name).exists()]
        stale = [name for name in kind.files if name not in record["files"]]
        earlier.mkdir(exist_ok=True)
        try:
            for name in [*reversed(waiting), *stale]:
                if os.path.lexists(folder / name):
                    _move(folder / name, earlier / name)
        except InputError:
            _move_all(earlier, folder, kind)
            earlier.rmdir()
            shutil.rmtree(complete.rename(folder / f"{_WRITING}{os.getpid()}"))
            raise
        _move_all(complete, folder, kind)
    if complete.exists():
        complete.rmdir()
    if earlier.exists():
        _discard(earlier, folder, kind)


def _move_all(source: Path, target: Path, kind: FolderKind) -> None:
    for name in (*kind.files, RECORD):
        if os.path.lexists(source / name):
            (source / name).replace(target / name)


def _move(path: Path, target: Path) -> None:
    try:
        path.replace(target)
    except OSError as error:
        raise InputError(
            f"Cannot replace {path}: {error.strerror}. Close it if another program has it open, "
            "and try again. The earlier result is still whole."
        ) from error


def _discard(earlier: Path, folder: Path, kind: FolderKind) -> None:
    """Delete the old files that are as they were saved. Any other holds somebody's work."""
    record = read_record(earlier / RECORD) or {"files": {}, "format_version": 0}
    for path in (earlier / name for name in (*kind.files, RECORD)):
        if not path.is_file():
            continue
        saved = record["files"].get(path.name)
        if is_unchanged(record) if path.name == RECORD else checksum(path) == saved:
            path.unlink()
            continue
        marks = (f"edited-{number}" if number > 1 else "edited" for number in count(1))
        names = (folder / f"{path.stem}.{mark}{path.suffix}" for mark in marks)
        kept = path.rename(next(name for name in names if not os.path.lexists(name)))
        logging.getLogger("omicdag").warning(
            "The earlier %s had been edited, so it is kept as %s.", path.name, kept
        )
    shutil.rmtree(earlier)

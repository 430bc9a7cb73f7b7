"""Replacing the result in a folder as one step, whatever else the folder holds.

The new files are written to a hidden folder. Renaming that to `.omicdag-complete` is the moment
at which the new result takes over; its files are then moved into place. If the process dies
during the moves, `locate` still finds every new file, and the next save finishes the job.
"""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from omicdag.errors import InputError, examples
from omicdag.model.result import OPTIONAL_TABLES

FORMAT = "omicdag result"
FORMAT_VERSION = 2
RECORD = "run.json"
FILES = (
    "edges.tsv",
    "ranking.tsv",
    "near_misses.tsv",
    "nodes.tsv",
    "covariate_effects.tsv",
    *(f"{name}.tsv" for name in OPTIONAL_TABLES),
    "model.npz",
    "report.html",
    "network.svg",
    "network.graphml",
    "network.xlsx",
    RECORD,
)
_WRITING = ".omicdag-writing-"
_COMPLETE = ".omicdag-complete"


def check_writable(folder: str | os.PathLike[str]) -> None:
    """Refuse a folder that cannot take a result. Nothing is created or changed."""
    folder = Path(folder)
    try:
        nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
        if not nearest.is_dir():
            raise InputError(f"{nearest} is not a folder. Choose another output folder.")
        tempfile.TemporaryFile(dir=nearest).close()
        record = read_record(folder)
    except OSError as error:
        raise InputError(
            f"Cannot write to {folder}: {error.strerror}. Choose another output folder."
        ) from error
    if (folder / _COMPLETE / RECORD).exists():
        return  # an interrupted save, which made this check before it began
    ours = {RECORD, *record["files"]} if record else set()
    in_the_way = [
        name
        for name in FILES
        if os.path.lexists(folder / name) and (name not in ours or (folder / name).is_dir())
    ]
    if in_the_way:
        raise InputError(
            f"Saving to {folder} would overwrite files that are not part of an omicdag result: "
            f"{examples(in_the_way)}. Move them, or choose another output folder."
        )


def locate(folder: Path, name: str) -> Path:
    """Where one file of the folder's current result is."""
    waiting = folder / _COMPLETE / name
    return waiting if waiting.exists() else folder / name


def read_record(folder: Path) -> dict[str, Any] | None:
    """The content of `run.json`, or None unless omicdag wrote it."""
    try:
        record = json.loads(locate(folder, RECORD).read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError):
        return None
    match record:
        case {"format": kind, "format_version": int(version)} if (
            kind == FORMAT and version > FORMAT_VERSION
        ):
            raise InputError(
                f"{folder} holds a result in format {version}, and this omicdag knows formats "
                f"up to {FORMAT_VERSION}. Upgrade omicdag."
            )
        case {"format": kind, "format_version": int(), "files": dict()} if kind == FORMAT:
            return dict(record)
    return None


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def replacing(folder: Path, run: dict[str, Any]) -> Iterator[Path]:
    """Yield an empty folder whose files, with the record of `run`, then become the result."""
    folder.mkdir(parents=True, exist_ok=True)
    _move_into_place(folder)
    check_writable(folder)
    for abandoned in folder.glob(_WRITING + "*"):
        shutil.rmtree(abandoned)
    draft = folder / f"{_WRITING}{os.getpid()}"
    try:
        draft.mkdir()
        yield draft
        _write_record(draft, run)
        draft.rename(folder / _COMPLETE)
        _move_into_place(folder)
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        _move_into_place(folder)
        raise


def _write_record(draft: Path, run: dict[str, Any]) -> None:
    record = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        # JSON has no NaN or infinity, and readers in other languages reject them.
        **json.loads(json.dumps(run), parse_constant=lambda _: None),
        "files": {path.name: checksum(path) for path in sorted(draft.iterdir())},
    }
    (draft / RECORD).write_bytes((json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode())


def _move_into_place(folder: Path) -> None:
    """Safe to repeat after an interruption at any point."""
    complete = folder / _COMPLETE
    if (complete / RECORD).exists():
        new = json.loads((complete / RECORD).read_bytes())["files"]
        waiting = [name for name in FILES if (complete / name).exists()]
        # Every old file goes before any new one arrives, so the two are never seen together.
        for name in reversed(FILES):
            if name in waiting or name not in new:
                (folder / name).unlink(missing_ok=True)
        for name in waiting:
            (complete / name).replace(folder / name)
    if complete.exists():
        complete.rmdir()

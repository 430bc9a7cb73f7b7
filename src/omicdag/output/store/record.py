"""`run.json`: the record of a run, which also says what kind of folder it is in."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from omicdag.errors import InputError
from omicdag.model.result import OPTIONAL_TABLES

RECORD = "run.json"


@dataclass(frozen=True)
class FolderKind:
    """What one command writes. `files` are all that it may, beside the record."""

    noun: str
    version: int
    files: tuple[str, ...]

    @property
    def format(self) -> str:
        return f"omicdag {self.noun}"


_TABLES = ("edges", "ranking", "near_misses", "nodes", "covariate_effects", *OPTIONAL_TABLES)
_VIEWS = ("report.html", "network.svg", "network.graphml", "network.xlsx", "regulons.gmt")
RESULT = FolderKind("result", 2, (*(f"{name}.tsv" for name in _TABLES), "model.npz", *_VIEWS))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def write_record(folder: Path, kind: FolderKind, run: dict[str, Any]) -> None:
    """With the checksum of every file that `folder` holds, and its own."""
    record = {
        "format": kind.format,
        "format_version": kind.version,
        # JSON has no NaN or infinity, and readers in other languages reject them.
        **json.loads(json.dumps(run), parse_constant=lambda _: None),
        "files": {path.name: checksum(path) for path in sorted(folder.iterdir())},
    }
    text = json.dumps(record | {"checksum": _digest(record)}, indent=2, ensure_ascii=False)
    (folder / RECORD).write_bytes(f"{text}\n".encode())


def read_record(path: Path) -> dict[str, Any] | None:
    """The file's content, or None unless omicdag wrote it."""
    try:
        record = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError, IsADirectoryError, ValueError, RecursionError):
        return None
    match record:
        case {"format": str(name), "format_version": int(version), "files": dict()}:
            is_ours = name.startswith("omicdag ") and version is not True and version >= 1
            return dict(record) if is_ours else None
    return None


def check_kind(folder: Path, record: dict[str, Any], kind: FolderKind) -> None:
    if record["format"] != kind.format:
        raise InputError(
            f"{folder} holds an {record['format']}, not an {kind.format}. Choose another folder."
        )
    if record["format_version"] > kind.version:
        raise InputError(
            f"{folder} holds a {kind.noun} in format {record['format_version']}, and this omicdag "
            f"knows formats up to {kind.version}. Upgrade omicdag."
        )


def is_unchanged(record: dict[str, Any]) -> bool:
    """Spacing and line ends may change. The first format had no checksum to go by."""
    if "checksum" not in record:
        return bool(record["format_version"] == 1)
    return bool(record["checksum"] == _digest({k: record[k] for k in record if k != "checksum"}))


def _digest(record: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()

"""What kind of file a path holds, its digest, and the wording of failures to read it."""

import hashlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import Literal

from omicdag.errors import InputError

FilePath = str | PathLike[str]
Container = Literal["text", "workbook", "parquet", "hdf5", "matrix market"]

# Extensions mislead: sequencing services name their tab-separated tables .xls.
_SIGNATURES: dict[bytes, Container] = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"PAR1\x15": "parquet",
    b"\x89HDF": "hdf5",
    b"%%Matrix": "matrix market",
}


def container(path: Path) -> Container:
    with decoding(str(path), "a file"):
        if not path.exists():
            raise InputError(f"{path} does not exist. Check the path.")
        if not path.is_file():
            raise InputError(f"{path} is not a regular file. Give the path of a saved file.")
        with path.open("rb") as stream:
            start = stream.read(8)
    if path.name.endswith(".mtx.gz"):
        return "matrix market"
    return next((kind for mark, kind in _SIGNATURES.items() if start.startswith(mark)), "text")


def digests(*paths: Path) -> dict[str, str]:
    """The SHA-256 of each file, by its name, with as many folders as tell the files apart."""
    found, depth = {}, 1
    while len({path.parts[-depth:] for path in paths}) < len(set(paths)):
        depth += 1
    for path in paths:
        with path.open("rb") as stream:
            found["/".join(path.parts[-depth:])] = hashlib.file_digest(stream, "sha256").hexdigest()
    return found


@contextmanager
def decoding(name: str, what: str) -> Iterator[None]:
    """Turn a library's failure into a refusal. On damaged input they raise all sorts."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit, GeneratorExit):
        raise
    except PermissionError as error:
        raise InputError(f"{name} may not be read. Check its permissions.") from error
    except BaseException as error:  # A panic in Rust is not an Exception.
        detail = " ".join(str(error).split())[:120] or type(error).__name__
        raise InputError(
            f"{name} cannot be read as {what} ({detail}). "
            "It may be damaged or cut short: download or export it again."
        ) from error

"""Finished resamples on disk, so that an interrupted run can go on from them."""

import hashlib
import os
import zipfile
from dataclasses import fields, is_dataclass
from pathlib import Path

import numpy as np

from omicdag.errors import InputError
from omicdag.methods.base import Fit


class Checkpoints:
    """Files are named by a digest of all that a fit depends on, so a stale one is never found."""

    def __init__(self, folder: Path, *inputs: object) -> None:
        digest = hashlib.sha256()
        _absorb(digest, inputs)
        self._folder, self._key = folder, digest.hexdigest()[:32]

    def load(self, number: int) -> Fit | None:
        try:
            with self._path(number).open("rb") as file, np.load(file) as arrays:
                return Fit(**{name: arrays[name] for name in Fit.ARRAYS})
        except (OSError, ValueError, EOFError, KeyError, zipfile.BadZipFile):
            return None

    def save(self, number: int, fit: Fit) -> None:
        draft = self._path(number).with_suffix(f".{os.getpid()}.part")
        try:
            self._folder.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                np.savez(file, **{name: getattr(fit, name) for name in Fit.ARRAYS})
            draft.replace(self._path(number))
        except OSError as error:
            raise InputError(f"Cannot write to {self._folder}: {error.strerror}.") from error

    def _path(self, number: int) -> Path:
        return self._folder / f"resample-{self._key}-{number}.npz"


def _absorb(digest: "hashlib._Hash", value: object) -> None:
    if isinstance(value, np.ndarray):
        digest.update(f"{value.dtype}{value.shape}".encode())
        digest.update(np.ascontiguousarray(value).reshape(-1).data)
    elif is_dataclass(value):
        _absorb(digest, (type(value).__name__, *(getattr(value, f.name) for f in fields(value))))
    elif isinstance(value, dict):
        _absorb(digest, tuple(value.items()))
    elif isinstance(value, tuple):
        for item in (len(value), *value):
            _absorb(digest, item)
    else:
        digest.update(f"{value!r};".encode())

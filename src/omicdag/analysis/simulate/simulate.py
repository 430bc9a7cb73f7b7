"""Simulated studies, whose true network is known."""

import hashlib
import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import expit

from omicdag.analysis.simulate.bif import read_bif
from omicdag.analysis.simulate.networks import Shape, random_network
from omicdag.arrays import Floats
from omicdag.core.limits import check_shape
from omicdag.core.regression import standardised
from omicdag.errors import InputError

OutcomeKind = Literal["survival", "binary", "continuous"]
_MANIFEST = "simulation.json"
_CENSORING_RATE = 0.4  # Beside a hazard of 1, about 30% of samples are censored.


@dataclass(frozen=True, eq=False)
class Simulation:
    """Samples by features, the sample sheet, and the true arcs as `source` and `target`."""

    data: pd.DataFrame
    sheet: pd.DataFrame
    truth: pd.DataFrame

    def save(self, folder: str | PathLike[str]) -> None:
        """Write expression.tsv, samples.tsv and truth.tsv, replacing only simulated ones."""
        texts = {
            "expression.tsv": self.data.to_csv(sep="\t", float_format="%.6g", lineterminator="\n"),
            "samples.tsv": self.sheet.to_csv(sep="\t", float_format="%.6g", lineterminator="\n"),
            "truth.tsv": self.truth.to_csv(sep="\t", index=False, lineterminator="\n"),
        }
        save_simulated(texts, folder)


def save_simulated(texts: dict[str, str], folder: str | PathLike[str]) -> None:
    """Write these files, with a record by which a later simulation may replace them."""
    folder, digests = Path(folder).expanduser(), {n: _digest(t.encode()) for n, t in texts.items()}
    texts = texts | {_MANIFEST: json.dumps(digests)}
    try:
        _check_replaceable(folder, list(texts))
        folder.mkdir(parents=True, exist_ok=True)
        for name, text in texts.items():
            (folder / name).write_bytes(text.encode())
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _check_replaceable(folder: Path, names: list[str]) -> None:
    manifest = (folder / _MANIFEST).read_bytes() if (folder / _MANIFEST).exists() else b""
    for path in (folder / name for name in names if (folder / name).exists()):
        mark = "truth.tsv" if path.name == _MANIFEST else _digest(path.read_bytes())
        if mark.encode() not in manifest:
            raise InputError(f"{path} is not from a simulation. Choose another output folder.")


def simulate(
    features: int = 100,
    samples: int = 100,
    *,
    edges: int | None = None,
    shape: Shape = "random",
    bif: str | PathLike[str] | None = None,
    batches: int = 1,
    batch_sd: float = 0.8,
    outcome: OutcomeKind | None = None,
    outcome_parents: int = 3,
    outcome_effect: float = 0.5,
    seed: int = 0,
) -> Simulation:
    """Sample a study from a random linear network, or from a discrete one in a BIF file.

    Args:
        features: The number of features.
        samples: The number of samples.
        edges: The number of edges; by default twice that of features.
        shape: "random" for equally likely edges, or "hubs" for preferential attachment.
        bif: A discrete network to sample from, in place of a random one.
        batches: The number of batches, named in the sheet's column `batch`.
        batch_sd: The SD of each batch's shift of each standardised feature.
        outcome: "survival" (columns `time` and `event`), "binary" or "continuous" (`outcome`).
        outcome_parents: How many features act on the outcome.
        outcome_effect: The size of each one's log hazard ratio, log odds ratio or slope, per SD.
        seed: The seed of every random choice.
    """
    _require(min(features, samples) >= 2, "--features and --samples must be at least 2.")
    _require(seed >= 0 and batch_sd >= 0, "--seed and --batch-sd cannot be negative.")
    _require(0 <= batches <= samples, "--batches cannot be negative, or above --samples.")
    _require(shape in ("random", "hubs"), f"--shape must be random or hubs, not {shape!r}.")
    check_shape("The simulation", samples, features)
    rng, ids = np.random.default_rng(seed), pd.Index(_numbered("S", samples), name="sample")
    sheet = pd.DataFrame(index=ids)
    if bif is not None:
        _require(batches < 2 and not outcome, "--bif cannot go with --batches or --outcome.")
        network = read_bif(Path(bif))
        return Simulation(network.sample(samples, rng).set_axis(ids), sheet, _arcs(network.arcs))

    pairs, names = features * (features - 1) // 2, _numbered("G", features)
    edges = min(2 * features, pairs) if edges is None else edges
    most = min(pairs, 50 * features)
    _require(0 <= edges <= most, f"--edges must be from 0 to {most:,} for {features:,} features.")
    linear = random_network(features, edges, shape, rng)
    values = standardised(linear.sample(samples, rng))
    arcs = [(names[u], names[v]) for u, v in zip(linear.source, linear.target, strict=True)]
    if outcome is not None:
        _require(0 <= outcome_parents <= features, "--outcome-parents is above --features.")
        parents = rng.choice(features, outcome_parents, replace=False)
        risk = outcome_effect * rng.choice([-1, 1], outcome_parents) @ values[parents]
        sheet = _outcome(outcome, risk, rng).set_axis(ids)
        arcs += [(names[parent], sheet.columns[0]) for parent in parents]
    if batches > 1:
        batch = rng.permutation(samples) % batches
        values += rng.normal(0, batch_sd, (features, batches))[:, batch]
        sheet.insert(0, "batch", [f"B{number + 1}" for number in batch])
    return Simulation(pd.DataFrame(values.T, ids, names), sheet, _arcs(arcs))


def _outcome(kind: OutcomeKind, risk: Floats, rng: np.random.Generator) -> pd.DataFrame:
    samples = len(risk)
    if kind == "survival":
        event, end = rng.exponential(np.exp(-risk)), rng.exponential(1 / _CENSORING_RATE, samples)
        return pd.DataFrame({"time": np.minimum(event, end), "event": (event <= end).astype(int)})
    if kind == "binary":
        return pd.DataFrame({"outcome": (rng.random(samples) < expit(risk)).astype(int)})
    _require(kind == "continuous", f"--outcome must be survival, binary or continuous: {kind!r}.")
    return pd.DataFrame({"outcome": risk + rng.standard_normal(samples)})


def _numbered(prefix: str, count: int) -> list[str]:
    return [f"{prefix}{number:0{len(str(count))}}" for number in range(1, count + 1)]


def _arcs(arcs: list[tuple[str, str]]) -> pd.DataFrame:
    return pd.DataFrame(sorted(arcs), columns=["source", "target"])


def _require(condition: bool, message: str) -> None:
    if not condition:
        raise InputError(message)

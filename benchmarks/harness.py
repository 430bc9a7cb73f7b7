"""What every suite needs: data, a clock, metrics and tables."""

import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

import omicdag as od
from omicdag.analysis.evaluate import compare
from omicdag.analysis.simulate.bif import read_bif


class UnavailableError(Exception):
    """A data set or a peer that a table needs is not here."""


@dataclass(frozen=True)
class Context:
    data: Path | None
    seed: int
    quick: bool  # Fewer and smaller cases, to see that a suite works.

    def seeds(self, count):
        return range(self.seed, self.seed + (1 if self.quick else count))

    def folder(self, name):
        """A public data set's folder, such as `grn/sos`."""
        if self.data is None or not (self.data / name).is_dir():
            raise UnavailableError(f"{name} is not in the --data folder")
        return self.data / name

    def expression(self, name):
        """Samples by features."""
        return pd.read_csv(next(self.folder(name).glob("expression.tsv*")), sep="\t", index_col=0)

    def sheet(self, name):
        return pd.read_csv(self.folder(name) / "samples.tsv", sep="\t", index_col=0)

    def gold(self, name, file="gold.tsv"):
        table = pd.read_csv(self.folder(name) / file, sep="\t", dtype=str)
        return list(zip(table.iloc[:, 0], table.iloc[:, 1], strict=True))

    def bif_sample(self, name, samples, seed):
        """Samples from a discrete network such as `alarm`, and its arcs."""
        network = read_bif(self.folder(f"networks/{name}") / f"{name}.bif")
        return network.sample(samples, np.random.default_rng(seed)), network.arcs


@dataclass(frozen=True)
class Table:
    """Rows are mappings from heading to cell. `name` marks the table's place in the docs."""

    name: str
    rows: list[dict]

    def markdown(self):
        headings = list(dict.fromkeys(heading for row in self.rows for heading in row))
        lines = [headings, ["---"] * len(headings)]
        lines += [[_cell(row.get(heading, "")) for heading in headings] for row in self.rows]
        return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value):
    if isinstance(value, float):
        return "" if np.isnan(value) else f"{value:.2f}" if abs(value) < 100 else f"{value:,.0f}"
    return str(value)


def timed(function, *args, **kwargs):
    """The function's value, and the seconds that it took."""
    start = time.perf_counter()
    value = function(*args, **kwargs)
    return value, time.perf_counter() - start


def seconds(value):
    return f"{value:.2g} s" if value < 10 else f"{value:.0f} s"


def measure(network, truth, nodes):
    """Flat metrics for a network or a peer's answer: `ppv` is undirected, `directed_ppv` not."""
    metrics = compare(network.edges, truth, list(nodes), network.ranking)
    directed = {f"directed_{name}": value for name, value in metrics["directed"].items()}
    return {**metrics["undirected"], **directed, "shd": metrics["shd"], "edges": len(network.edges)}


def mean(measurements):
    return pd.DataFrame(list(measurements)).mean().to_dict()


def precision_recall(metrics):
    return f"{metrics['ppv']:.3f} / {metrics['tpr']:.3f}"


def learned(data, truth, **options):
    """The metrics of `omicdag.learn`, with its `seconds`."""
    network, taken = timed(od.learn, data, **options)
    return measure(network, truth, network.nodes["name"]) | {"seconds": taken}


def answered(answer, truth, nodes):
    """The same for a peer."""
    return measure(answer, truth, nodes) | {"seconds": answer.seconds}


def warm_up():
    """Load the compiled code, which a timing should leave out as it does a peer's start-up."""
    data = od.simulate(30, 500, edges=120).data
    for table in (data, data > 0):
        od.learn(table)

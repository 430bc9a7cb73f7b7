"""The chance of finding edges and signals again, against the number of samples."""

from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from omicdag.errors import InputError, counted

if TYPE_CHECKING:
    from matplotlib.figure import Figure

MOST_SIGNALS = 6
_TITLE = "Power, simulated by omicdag"


def plot_power(table: pd.DataFrame) -> "Figure":
    """Draw the table that `Network.power` gives."""
    from matplotlib.figure import Figure

    figure = Figure(figsize=(6.5, 3.6), layout="constrained")
    axes = figure.add_subplot(xlabel="Samples", ylabel="Chance of being found", ylim=(-0.02, 1.02))
    edges = table[table["kind"] == "edge"].groupby("samples")["power"]
    if len(edges):
        mean, label = edges.mean(), f"Mean of {counted(edges.size().iloc[0], 'edge')}"
        axes.plot(mean.index, mean, "o-", color="black", label=label)
        quartiles = edges.quantile(0.25), edges.quantile(0.75)
        axes.fill_between(mean.index, *quartiles, color="0.85", label="Their middle half")
    signals = table[table["kind"] == "signal"].groupby("source", sort=False)
    for name, rows in [*signals][:MOST_SIGNALS]:
        axes.plot(rows["samples"], rows["power"], "s--", markersize=4, label=f"Signal of {name}")
    axes.set_xticks(table["samples"].unique())
    axes.spines[["top", "right"]].set_visible(False)
    for text in figure.legend(loc="outside right upper", frameon=False).get_texts():
        text.set_parse_math(False)
    return figure


class PowerFile:
    """Made before the work starts. It overwrites only an earlier plot of power."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if path.exists() and not (path.is_file() and _TITLE.encode() in path.read_bytes()):
            raise InputError(f"{path} holds something else. Choose another name for -o.")

    def write(self, table: pd.DataFrame) -> None:
        content = BytesIO()
        plot_power(table).savefig(content, format="svg", metadata={"Title": _TITLE, "Date": None})
        try:
            self.path.write_bytes(content.getvalue())
        except OSError as error:
            raise InputError(f"Cannot write {self.path}: {error.strerror}.") from error

"""`omicdag power`."""

from pathlib import Path

from omicdag.analysis.use.power import COLUMNS, REPEATS
from omicdag.api.network import load
from omicdag.cli.request import OptionalOutput, Threads
from omicdag.cli.terminal import reporting, say
from omicdag.errors import InputError, counted
from omicdag.output.figure.power import PowerFile
from omicdag.output.store.table_file import TableFile


def power(
    folder: Path,
    /,
    *,
    sizes: str,
    output: OptionalOutput = None,
    repeats: int = REPEATS,
    seed: int = 0,
    threads: Threads = None,
) -> None:
    """Estimate the chance of finding each edge and signal again, in studies of other sizes.

    Args:
        folder: The folder that learn wrote.
        sizes: Numbers of samples, such as 100,200,400.
        output: A file for the table; by default power.tsv in the folder. The plot goes beside it.
        repeats: How many studies of each size to simulate and learn from.
        seed: The seed of every random choice.
    """
    if not all(size.strip().isdecimal() for size in sizes.split(",")):
        raise InputError(f"--sizes takes whole numbers, as in 100,200,400, not {sizes!r}.")
    network = load(folder)
    file = TableFile(output or folder / "power.tsv", COLUMNS)
    if file.path.suffix == ".svg":
        raise InputError("-o names the table, as in power.tsv. The plot is written beside it.")
    plot = PowerFile(file.path.with_suffix(".svg"))
    with reporting():
        numbers = map(int, sizes.split(","))
        table = network.power(numbers, repeats=repeats, seed=seed, threads=threads)
    file.write(table)
    plot.write(table)
    for size, rows in table.groupby("samples"):
        parts = [
            f"{own['power'].mean():.0%} of {counted(len(own), str(kind))}"
            for kind, own in rows.groupby("kind")
        ]
        say(f"With {size:,} samples, expect to find {' and '.join(parts)} again.")
    say("Real studies fit a model less well than simulated ones, so take these as upper limits.")
    say(f"Wrote {file.path} and {plot.path}.")

"""`omicdag simulate`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from omicdag.analysis.simulate import simulate as simulation
from omicdag.api.parsing import one_of
from omicdag.cli.terminal import say
from omicdag.errors import counted


def simulate(
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    features: int = 100,
    samples: int = 100,
    edges: int | None = None,
    shape: str = "random",
    bif: Path | None = None,
    batches: int = 1,
    batch_sd: float = 0.8,
    outcome: str | None = None,
    outcome_parents: int = 3,
    outcome_effect: float = 0.5,
    seed: int = 0,
) -> None:
    """Write a simulated study and its true edges.

    Args:
        output: The folder for expression.tsv, samples.tsv and truth.tsv.
        features: The number of features.
        samples: The number of samples.
        edges: The number of edges; by default twice that of features.
        shape: random for equally likely edges, or hubs for preferential attachment.
        bif: A discrete network to sample from, in place of a random one.
        batches: The number of batches, named in the sheet's column batch.
        batch_sd: The SD of each batch's shift of each standardised feature.
        outcome: survival (columns time and event), binary or continuous (column outcome).
        outcome_parents: How many features act on the outcome.
        outcome_effect: The size of each one's log hazard ratio, log odds ratio or slope, per SD.
        seed: The seed of every random choice.
    """
    options: dict[str, Any] = {name: value for name, value in locals().items() if name != "output"}
    options["shape"] = one_of("--shape", shape, ["random", "hubs"])
    if outcome:
        options["outcome"] = one_of("--outcome", outcome, ["survival", "binary", "continuous"])
    study = simulation.simulate(**options)
    study.save(output)
    say(
        f"Wrote {counted(samples, 'sample')} of {counted(study.data.shape[1], 'feature')}, "
        f"with {counted(len(study.truth), 'true edge')}, to {output}."
    )

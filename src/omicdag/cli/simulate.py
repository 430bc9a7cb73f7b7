"""`omicdag simulate`."""

from pathlib import Path
from typing import Annotated, Any

from cyclopts import Parameter

from omicdag.analysis.simulate import simulate as simulation
from omicdag.api.parsing import one_of
from omicdag.cli.terminal import say
from omicdag.errors import InputError, counted


def simulate(
    *,
    output: Annotated[Path, Parameter(name=["--output", "-o"])],
    source: Annotated[Path | None, Parameter(name="--from")] = None,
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
        source: A folder that learn wrote, whose model to sample from. Named tables get a file each.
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
    if (source := options.pop("source")) is not None:
        defaults = simulate.__kwdefaults__ or {}
        for name in options.keys() - {"samples", "seed"}:
            if options[name] != defaults[name]:
                raise InputError(f"--{name.replace('_', '-')} cannot go with --from.")
        _from_network(source, output, samples, seed)
        return
    options["shape"] = one_of("--shape", shape, ["random", "hubs"])
    if outcome:
        options["outcome"] = one_of("--outcome", outcome, ["survival", "binary", "continuous"])
    study = simulation.simulate(**options)
    study.save(output)
    say(
        f"Wrote {counted(samples, 'sample')} of {counted(study.data.shape[1], 'feature')}, "
        f"with {counted(len(study.truth), 'true edge')}, to {output}."
    )


def _from_network(source: Path, output: Path, samples: int, seed: int) -> None:
    from omicdag.analysis.use.repeating import arcs_of, tables_of
    from omicdag.api.network import load
    from omicdag.output.store.tsv import tsv_text

    network = load(source)
    if (output.expanduser() / "run.json").exists():
        raise InputError(f"{output} holds a result. Choose another output folder.")
    tables, sheet = tables_of(network.model, network.sample(samples, seed=seed))
    for name in {"samples", "truth"} & set(map(str.lower, tables)):
        raise InputError(f"The table {name} would take the name of another file.")
    frames = {name or "expression": table for name, table in tables.items()} | {"samples": sheet}
    texts = {f"{name}.tsv": tsv_text(frame.reset_index()) for name, frame in frames.items()}
    truth = arcs_of(network.model)
    simulation.save_simulated(texts | {"truth.tsv": tsv_text(truth)}, output)
    say(
        f"Wrote {counted(samples, 'sample')}, with {counted(len(truth), 'true edge')}, to {output}."
    )

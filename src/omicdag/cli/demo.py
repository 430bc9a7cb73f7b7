"""`omicdag demo`."""

from pathlib import Path

from omicdag.analysis.simulate.cancer import save_cancer_study
from omicdag.cli.learn import learn
from omicdag.cli.predict import predict
from omicdag.cli.request import Output, Reading, Request
from omicdag.cli.targets import targets
from omicdag.cli.terminal import say
from omicdag.errors import InputError
from omicdag.output.store.folder import check_writable


def demo(*, output: Output = Path("omicdag-demo"), seed: int = 0) -> None:
    """Simulate a cancer study, learn it, score it against the truth, and put it to work.

    Args:
        output: The folder for the result. The study's files go in its subfolder study.
        seed: The seed of the simulation.
    """
    if seed < 0:
        raise InputError("--seed cannot be negative.")
    check_writable(output)
    files = output / "study"
    save_cancer_study(files, seed)
    sheet, sets = files / "samples.tsv", files / "gene_sets.gmt"
    say(f"Simulated copy number, RNA in three batches, a hidden programme and survival in {files}.")
    data = _tables(files)
    _show(
        f"learn {' '.join(data)}",
        f"--samples {sheet} --adjust batch --survival time,event",
        f"--tiers cna,rna --gene-sets {sets} -o {output}",
    )
    request = Request(
        samples=[sheet], adjust=["batch"], survival="time,event", tiers="cna,rna", gene_sets=sets
    )
    network = learn(data, output=output, request=request)
    found = network.evaluate(files / "truth.tsv")["undirected"]
    say(
        f"\nAgainst the truth: {found['tp']} of the {len(network.edges)} edges are real (precision "
        f"{found['ppv']:.2f}), of {found['tp'] + found['fn']} in all (recall {found['tpr']:.2f})."
    )

    _show(f"targets {output} time")
    targets(output, "time")
    new, risks = _tables(files, "new_"), output / "predictions.tsv"
    _show(f"predict {output} {' '.join(new)}", f"--samples {sheet} -o {risks}")
    predict(output, new, output=risks, reading=Reading(samples=[sheet]))
    say(f"\nThe report is {output / 'report.html'}.")


def _tables(files: Path, prefix: str = "") -> list[str]:
    return [f"cna={files / f'{prefix}copy_number.tsv'}", f"rna={files / f'{prefix}expression.tsv'}"]


def _show(*parts: str) -> None:
    say("\n  omicdag " + " \\\n    ".join(parts) + "\n")

"""`omicdag demo`."""

from pathlib import Path

from omicdag.analysis.simulate.simulate import simulate
from omicdag.cli.learn import learn
from omicdag.cli.request import Output, Request
from omicdag.cli.terminal import say
from omicdag.output.store.folder import check_writable


def demo(
    *,
    output: Output = Path("omicdag-demo"),
    seed: int = 0,
) -> None:
    """Simulate a study with batches and survival, learn it, and score it against the truth.

    Args:
        output: The folder for the result. The study's files go in its subfolder study.
        seed: The seed of the simulation.
    """
    check_writable(output)
    files = output / "study"
    data, sheet = files / "expression.tsv", files / "samples.tsv"
    study = simulate(200, 200, batches=3, outcome="survival", outcome_effect=0.7, seed=seed)
    study.save(files)
    say(f"Simulated a study with three batches and a survival outcome in {files}. Running:\n")
    say(
        f"  omicdag learn {data} --samples {sheet} \\\n"
        f"    --adjust batch --survival time,event -o {output}\n"
    )
    request = Request(samples=[sheet], adjust=["batch"], survival="time,event")
    network = learn([str(data)], output=output, request=request)

    found = network.evaluate(files / "truth.tsv")["undirected"]
    true, learned = (set(t["source"][t["target"] == "time"]) for t in (study.truth, network.edges))
    say(
        f"\nAgainst the truth: {found['tp']} of the {len(network.edges)} edges are real (precision "
        f"{found['ppv']:.2f}), of {len(study.truth)} in all (recall {found['tpr']:.2f})."
        f"\nOf the {len(true)} features that act on survival, {len(true & learned)} were found, "
        f"with {len(learned - true)} false."
    )

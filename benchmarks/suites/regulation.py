"""The default method's ranking beside GENIE3's, on data with known regulatory networks."""

import numpy as np

import omicdag as od
from benchmarks import peers
from benchmarks.harness import Table, measure, seconds, timed, warm_up

TREES = 100


def run(context):
    warm_up()
    names = [f"dream4_multifactorial_{number}" for number in (1, 2, 3)]
    names += [] if context.quick else ["bsubtilis", "ecoli_m3d"]
    yield Table("regulation", [row for name in names for row in beside_genie3(context, name)])


def beside_genie3(context, name):
    data, gold = context.expression(f"grn/{name}"), context.gold(f"grn/{name}")
    listed = context.folder(f"grn/{name}") / "regulators.txt"
    regulators = [r for r in listed.read_text().split() if r in data] if listed.exists() else None
    forests = peers.genie3(data, regulators, trees=TREES if regulators else 10 * TREES)
    runs = {
        "omicdag": timed(od.learn, data, regulators=regulators),
        "GENIE3": (forests, forests.seconds),
    }
    for tool, (network, taken) in runs.items():
        top = network.ranking.head(100)
        true = np.mean([arc in gold for arc in zip(top["source"], top["target"], strict=True)])
        yield {
            "Data": f"`{name}`",
            "Tool": tool,
            "Directed AUPR": f"{measure(network, gold, data.columns)['directed_aupr']:.3f}",
            "Precision of the top 100": true,
            "Time": seconds(taken),
        }

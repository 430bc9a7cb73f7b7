"""Mixed types and several tables: simulated, from published networks, and real."""

import numpy as np
import pandas as pd

import omicdag as od
from benchmarks.harness import Table, learned, mean, precision_recall, seconds, timed, warm_up

METABRIC = {"nodes": "er_status,neoplasm_histologic_grade", "tiers": "mut,rna"}


def run(context):
    warm_up()
    yield Table("mixed", list(mixed(context)))
    yield Table("layers", list(real(context)))
    yield Table("layers-speed", list(speed(context)))


def mixed_study(samples, seed, moderated, nodes=100, categories=30):
    """A random DAG in which the first nodes are categories. Each parent adds a term to its child.

    If `moderated`, a child's slopes also differ between the levels of a categorical parent.
    """
    rng, columns, arcs = np.random.default_rng(seed), {}, []
    names = [f"N{number:03}" for number in rng.permutation(nodes)]
    earlier, later = np.triu_indices(nodes, 1)
    chosen = rng.choice(len(later), 2 * nodes, replace=False)
    levels = rng.integers(2, 4, categories)

    def term(parent, width):
        values, size = columns[names[parent]], rng.uniform(0.25, 1)
        if parent >= categories:
            return size * rng.choice([-1, 1]) * (values / values.std())[:, None]
        effects = rng.normal(size=(levels[parent], width))
        effects -= effects.mean(axis=0)
        effects -= effects.mean(axis=1, keepdims=True) * (width > 1)
        return size * effects[values] / effects.std()

    for node, name in enumerate(names):
        parents = np.sort(earlier[chosen][later[chosen] == node])
        arcs += [(names[parent], name) for parent in parents]
        if node < categories:
            noise = rng.gumbel(size=(samples, levels[node]))
            columns[name] = sum((term(p, levels[node]) for p in parents), noise).argmax(axis=1)
            continue
        total = rng.normal(0, rng.uniform(0.7, 1.4), (samples, 1))
        for parent in parents:
            varies = moderated and parents[0] < categories <= parent
            total += term(parent, 1) * (1 + term(parents[0], 1) if varies else 1)
        columns[name] = total[:, 0]
    columns |= {name: np.array(list("abc"))[columns[name]] for name in names[:categories]}
    return pd.DataFrame(columns), arcs


def mixed(context):
    def row(label, studies):
        metrics = mean(learned(*study) for study in studies)
        found = {"Precision / recall": precision_recall(metrics), "F": metrics["f"]}
        return {"Data": label, **found, "Time": seconds(metrics["seconds"])}

    od.learn(mixed_study(50, 0, False)[0])
    for samples, moderated in (100, False), (500, False), (500, True):
        label = f"Simulated, n = {samples}" + ", slopes by category" * moderated
        yield row(label, (mixed_study(samples, seed, moderated) for seed in context.seeds(5)))
    for name in ("healthcare", "mehra"):
        draws = sorted(context.folder(f"networks/{name}").glob("draw*"))
        yield row(f"`{name}`, n = 500", ((d, context.gold(f"networks/{name}")) for d in draws))


def tables(context, study, **files):
    folder = context.folder(f"layers/{study}")
    paths = {name: next(folder.glob(f"{file}.tsv*")) for name, file in files.items()}
    return {name: pd.read_csv(path, sep="\t", index_col=0) for name, path in paths.items()}


def real(context):
    ovarian = tables(context, "ovarian", cna="cna", rna="rna", protein="protein")
    breast = tables(context, "metabric", mut="mutations", rna="rna")
    sheet = context.folder("layers/metabric") / "samples.tsv"
    rng = np.random.default_rng(context.seed)
    for study, data, options, links in (
        ("Ovarian", ovarian, {"tiers": "cna,rna,protein"}, [("cna", "rna"), ("rna", "protein")]),
        ("METABRIC", breast, {"samples": sheet, **METABRIC}, [("mut", "rna")]),
    ):
        edges = ends(od.learn(data, **options))
        for first, second in links:
            joined = edges[(edges["from"] == first) & (edges["to"] == second)]
            own, genes = joined["same"].sum(), len(set(data[first]) & set(data[second]))
            odd = second if second == "protein" else first
            mixed_up = data | {odd: data[odd].set_axis(rng.permutation(data[odd].index))}
            null = ends(od.learn(mixed_up, **options))
            yield {
                "Study": study,
                "Tables": f"`{first}` → `{second}`",
                "Genes with their own edge": f"{own} of {genes} ({own / genes:.0%})",
                "Other edges": len(joined) - own,
                "With one table shuffled": int(((null["from"] == odd) ^ (null["to"] == odd)).sum()),
            }


def ends(network):
    source, target = (network.edges[end].str.partition(":") for end in ("source", "target"))
    return pd.DataFrame({"from": source[0], "to": target[0], "same": source[2] == target[2]})


def speed(context):
    size = 500 if context.quick else 5000
    one = od.simulate(3 * size, 300, seed=context.seed).data
    three = {
        name: od.simulate(size, 300, seed=context.seed + at).data for at, name in enumerate("abc")
    }
    for label, data, options in (
        (f"One table of {3 * size:,}", one, {}),
        (f"Three of {size:,}", three, {}),
        ("The same, with tiers", three, {"tiers": "a,b,c"}),
    ):
        yield {"300 samples": label, "`od.learn`": seconds(timed(od.learn, data, **options)[1])}
